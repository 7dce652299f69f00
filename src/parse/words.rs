//! Word lists for English and Chinese prose.
//!
//! Regexes would do, but compiling a hundred of them costs more than a whole audit, and `\b` finds no
//! boundary between Chinese and Latin letters.

use std::ops::Range;
use std::sync::OnceLock;

/// How far apart, in bytes, the two sides of a `~` may be.
const GAP: usize = 60;
const SLOTS: usize = 2048;
const SPACES: [&str; 4] = [" ", "\n", "\t", "\u{3000}"];
const MAX_SPACES: usize = 4;

/// Lower-case phrases. Latin phrases match whole words in any letter case. A final `*`
/// lets a word go on, `~` skips a few words, and a leading `^` holds the phrase to the start of the text.
pub struct Words {
    source: &'static [&'static str],
    index: OnceLock<Index>,
}

/// The phrases by their first bytes, so that nearly every place in a text is passed over with one look.
struct Index {
    is_used: [u64; SLOTS / 64],
    /// Sorted by slot.
    phrases: Vec<(usize, &'static str)>,
}

impl Index {
    fn new(source: &'static [&'static str]) -> Index {
        let phrases = source.iter().copied();
        let mut phrases: Vec<_> = phrases
            .map(|phrase| (slot(phrase.trim_start_matches('^').as_bytes()), phrase))
            .collect();
        phrases.sort_unstable_by_key(|&(slot, _)| slot);
        let mut is_used = [0; SLOTS / 64];
        phrases
            .iter()
            .for_each(|(slot, _)| is_used[slot / 64] |= 1 << (slot % 64));
        Index { is_used, phrases }
    }

    /// The longest match at the first place, from `from` on, at which one starts.
    fn next_match(&self, text: &str, from: usize) -> Option<Range<usize>> {
        let bytes = text.as_bytes();
        let mut is_after_word = from > 0 && is_word_byte(*bytes.get(from - 1)?);
        (from..bytes.len()).find_map(|at| {
            let (slot, is_word) = (slot(&bytes[at..]), is_word_byte(bytes[at]));
            // Both are worked out with no branch, since either alone is often true.
            let is_inside_a_word = std::mem::replace(&mut is_after_word, is_word) & is_word;
            let is_used = self.is_used[slot / 64] & 1 << (slot % 64) != 0;
            let may_match = is_used & !is_inside_a_word && starts_word(bytes, at);
            may_match
                .then(|| self.longest_at(text, at, slot))
                .flatten()
                .map(|end| at..end)
        })
    }

    fn longest_at(&self, text: &str, at: usize, slot: usize) -> Option<usize> {
        let first = self.phrases.partition_point(|&(other, _)| other < slot);
        let phrases = self.phrases[first..]
            .iter()
            .take_while(|&&(other, _)| other == slot);
        let end = |&(_, phrase): &(usize, &str)| match phrase.strip_prefix('^') {
            Some(anchored) => match_at(text.as_bytes(), at, anchored)
                .filter(|_| at == text.find(char::is_alphabetic).unwrap_or(0)),
            None => match_at(text.as_bytes(), at, phrase),
        };
        phrases.filter_map(end).max()
    }
}

impl Words {
    pub const fn new(source: &'static [&'static str]) -> Words {
        Words {
            source,
            index: OnceLock::new(),
        }
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.find_all(text).next()
    }

    /// The longest match at each place where one starts.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let (index, mut from) = (self.index.get_or_init(|| Index::new(self.source)), 0);
        std::iter::from_fn(move || {
            index
                .next_match(text, from)
                .inspect(|found| from = found.start + 1)
        })
    }
}

/// The same for two bytes in either letter case, and for a space, a line end and the end of a one-letter phrase.
#[inline]
fn slot(bytes: &[u8]) -> usize {
    let byte = |at: usize| usize::from(bytes.get(at).map_or(b' ', |&byte| byte.max(b' ') | 0x20));
    (byte(0) * 97 + byte(1)) % SLOTS
}

static WORD_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[usize::from(byte)]
}

fn starts_word(text: &[u8], at: usize) -> bool {
    match text[at] {
        b' ' | 0x80..=0xBF => false,
        byte => at == 0 || !is_word_byte(byte) || !is_word_byte(text[at - 1]),
    }
}

fn match_at(text: &[u8], start: usize, phrase: &str) -> Option<usize> {
    let mut at = start;
    let mut open_ended = false;
    for (index, wanted) in phrase.bytes().enumerate() {
        match wanted {
            b'*' => {
                at += text[at..]
                    .iter()
                    .take_while(|&&byte| is_word_byte(byte))
                    .count();
                open_ended = true;
            }
            b'~' => {
                if splits_word(text, at) {
                    return None;
                }
                let mut starts =
                    (at..text.len().min(at + GAP)).filter(|&next| starts_word(text, next));
                return starts.find_map(|next| match_at(text, next, &phrase[index + 1..]));
            }
            b'\'' if text[at..].starts_with("’".as_bytes()) => at += "’".len(),
            b' ' => (at, open_ended) = (after_spaces(text, at)?, false),
            _ if text
                .get(at)
                .is_some_and(|&byte| byte.to_ascii_lowercase() == wanted) =>
            {
                (at, open_ended) = (at + 1, false)
            }
            _ => return None,
        }
    }
    (open_ended || !splits_word(text, at)).then_some(at)
}

/// `None` if there is no space at `start`. A few of any kind count as one.
fn after_spaces(text: &[u8], start: usize) -> Option<usize> {
    let next = |&at: &usize| {
        SPACES
            .iter()
            .find(|space| text[at..].starts_with(space.as_bytes()))
            .map(|space| at + space.len())
    };
    std::iter::successors(next(&start), next)
        .take(MAX_SPACES)
        .last()
}

pub fn splits_word(text: &[u8], at: usize) -> bool {
    at > 0 && is_word_byte(text[at - 1]) && text.get(at).is_some_and(|&byte| is_word_byte(byte))
}

/// Whether `word` stands in `text` as a whole identifier, in the same letter case.
pub fn has_word(text: &str, word: &str) -> bool {
    /// In a shorter text, a searcher takes longer to set up than it saves.
    const LONG: usize = 256;
    let (bytes, word) = (text.as_bytes(), word.as_bytes());
    let is_whole = |at: usize| !splits_word(bytes, at) && !splits_word(bytes, at + word.len());
    match word.first() {
        None => false,
        Some(_) if bytes.len() >= LONG => memchr::memmem::find_iter(bytes, word).any(is_whole),
        Some(&first) => memchr::memchr_iter(first, bytes)
            .any(|at| bytes[at..].starts_with(word) && is_whole(at)),
    }
}

/// `listUsers_byID` as `list users by id`, so that word lists can read identifiers.
pub fn spaced(identifier: &str) -> String {
    let mut out = String::with_capacity(identifier.len() + 8);
    for (at, c) in identifier.char_indices() {
        if c.is_ascii_uppercase() && opens_a_word(identifier.as_bytes(), at) {
            out.push(' ');
        }
        out.push(if matches!(c, '_' | '-' | ':' | '.' | '/') {
            ' '
        } else {
            c.to_ascii_lowercase()
        });
    }
    out
}

/// Whether the capital at `at` follows a word, or an abbreviation as in `HTTPServer`. `URLs` is one word.
fn opens_a_word(name: &[u8], at: usize) -> bool {
    matches!(
        (&name[..at], &name[at + 1..]),
        ([.., b'a'..=b'z'], _)
            | (
                [.., b'A'..=b'Z', b'A'..=b'Z'],
                [b'a'..=b'z', b'a'..=b'z', ..]
            )
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    static LIST: Words = Words::new(&["make", "generat*", "don't~edit", "^note", "不要"]);

    #[test]
    fn phrases_match_whole_words_in_any_case() {
        assert!(LIST.is_in("请运行MAKE命令"));
        assert!(LIST.is_in("Generated files"));
        assert!(!LIST.is_in("a Makefile, cmake"));
        assert_eq!(
            Words::new(&["a", "an"])
                .find_all("A cat and an ant")
                .collect::<Vec<_>>(),
            [0..1, 10..12]
        );
    }

    #[test]
    fn an_abbreviation_is_a_word_of_its_name() {
        assert_eq!(spaced("HTTPServer_byID"), "http server by id");
        assert_eq!(spaced("listURLs"), "list urls");
    }

    #[test]
    fn gaps_anchors_and_curly_apostrophes() {
        assert!(LIST.is_in("Don’t ever\nedit it"));
        assert!(LIST.is_in("- Note: x"));
        assert!(!LIST.is_in("a note"));
        assert_eq!(LIST.find("请不要"), Some(3..9));
    }
}
