//! What the lexer must be told about a language.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A string, character or regex literal.
    Text,
    Number,
    Mark,
    /// A bracket, or a keyword that `end` closes.
    Open,
    Close,
}

/// A token's kind, and the byte at which it ends.
pub type Lexed = (Kind, usize);

/// Where the lexer stands as it asks a language about a token.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub source: &'a str,
    pub at: usize,
    pub starts_line: bool,
    /// The text of the token before.
    pub previous: &'a str,
}

impl Cursor<'_> {
    /// A space past the end.
    #[inline]
    pub fn byte(&self, at: usize) -> u8 {
        self.source.as_bytes().get(at).copied().unwrap_or(b' ')
    }

    /// A literal that ends at `end`; without one, the opening byte is a mark on its own.
    pub fn literal(&self, end: Option<usize>) -> Lexed {
        end.map_or((Kind::Mark, self.at + 1), |end| (Kind::Text, end))
    }
}

pub struct Syntax {
    pub hash_comments: bool,
    pub slash_comments: bool,
    pub triple_quotes: bool,
    /// An ordinary string may run over several lines.
    pub long_strings: bool,
    /// An apostrophe may stand alone, as in a lifetime.
    pub lone_apostrophes: bool,
    pub regex_literals: bool,
    /// A call needs no brackets around its arguments.
    pub bare_calls: bool,
    /// `not` is an operator, and so no function's name.
    pub word_operators: bool,
    /// `->` reaches a member.
    pub arrow_members: bool,
    /// The quotes inside which, and the mark after which, `{` opens code.
    pub interpolation: Option<(&'static [u8], u8)>,
    pub here_document: Option<&'static str>,
    /// A token of the language's own that starts with punctuation.
    pub at_mark: fn(&Cursor) -> Option<Lexed>,
    /// A word, given with its end, that is more than a name: a string's prefix, or a block's keyword.
    pub at_word: fn(&Cursor, usize) -> Option<Lexed>,
}

impl Syntax {
    pub const C_LIKE: Syntax = Syntax {
        hash_comments: false,
        slash_comments: true,
        triple_quotes: false,
        long_strings: false,
        lone_apostrophes: false,
        regex_literals: false,
        bare_calls: false,
        word_operators: false,
        arrow_members: false,
        interpolation: None,
        here_document: None,
        at_mark: |_| None,
        at_word: |_, _| None,
    };
    pub const SCRIPT: Syntax = Syntax {
        hash_comments: true,
        slash_comments: false,
        word_operators: true,
        ..Syntax::C_LIKE
    };
}
