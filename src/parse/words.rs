//! Word lists for English and Chinese prose.
//!
//! Regexes would do, but compiling a hundred of them costs more than a whole audit, and `\b` finds no
//! boundary between Chinese and Latin letters.

use std::ops::Range;
use std::sync::OnceLock;

/// How far apart, in bytes, the two sides of a `~` may be.
const GAP: usize = 60;

/// Lower-case phrases separated by `|`. Latin phrases match whole words in any letter case. A final `*`
/// lets a word go on, `~` skips a few words, and a leading `^` holds the phrase to the start of the text.
pub struct Words {
    source: &'static str,
    by_first_bytes: OnceLock<Vec<Vec<&'static str>>>,
}

impl Words {
    pub const fn new(source: &'static str) -> Words {
        Words { source, by_first_bytes: OnceLock::new() }
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.find_all(text).next()
    }

    /// The longest match at each place where one starts.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let table = self.by_first_bytes.get_or_init(|| {
            let mut table = vec![Vec::new(); 256];
            for phrase in self.source.split('|').map(str::trim).filter(|phrase| phrase.len() > 1) {
                table[bucket(phrase.trim_start_matches('^').as_bytes())].push(phrase);
            }
            table
        });
        let bytes = text.as_bytes();
        let first_word = text.find(char::is_alphabetic).unwrap_or(0);
        (0..bytes.len()).filter(move |&at| starts_word(bytes, at)).filter_map(move |at| {
            let phrases = table[bucket(&bytes[at..])].iter().filter_map(|phrase| match phrase.strip_prefix('^') {
                Some(anchored) => (at == first_word).then_some(anchored),
                None => Some(*phrase),
            });
            phrases.filter_map(|phrase| match_at(bytes, at, phrase)).max().map(|end| at..end)
        })
    }
}

fn bucket(bytes: &[u8]) -> usize {
    let byte = |at: usize| bytes.get(at).map_or(0, |&byte| usize::from(fold(byte)));
    (byte(0) * 31 + byte(1)) % 256
}

fn fold(byte: u8) -> u8 {
    if byte == b'\n' { b' ' } else { byte.to_ascii_lowercase() }
}

#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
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
                at += text[at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
                open_ended = true;
            }
            b'~' => {
                if splits_word(text, at) {
                    return None;
                }
                let mut starts = (at..text.len().min(at + GAP)).filter(|&next| starts_word(text, next));
                return starts.find_map(|next| match_at(text, next, &phrase[index + 1..]));
            }
            b'\'' if text[at..].starts_with("’".as_bytes()) => at += "’".len(),
            _ if text.get(at).is_some_and(|&byte| fold(byte) == wanted) => (at, open_ended) = (at + 1, false),
            _ => return None,
        }
    }
    (open_ended || !splits_word(text, at)).then_some(at)
}

pub fn splits_word(text: &[u8], at: usize) -> bool {
    at > 0 && is_word_byte(text[at - 1]) && text.get(at).is_some_and(|&byte| is_word_byte(byte))
}

/// Whether `word` stands in `text` as a whole identifier, in the same letter case.
pub fn has_word(text: &str, word: &str) -> bool {
    let bytes = text.as_bytes();
    !word.is_empty()
        && memchr::memmem::find_iter(bytes, word)
            .any(|at| !splits_word(bytes, at) && !splits_word(bytes, at + word.len()))
}

/// `listUsers_byID` as `list users by id`, so that word lists can read identifiers.
pub fn spaced(identifier: &str) -> String {
    let mut out = String::with_capacity(identifier.len() + 8);
    let mut previous = ' ';
    for c in identifier.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            out.push(' ');
        }
        out.push(if matches!(c, '_' | '-' | ':' | '.' | '/') { ' ' } else { c.to_ascii_lowercase() });
        previous = c;
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    static LIST: Words = Words::new("make|generat*|don't~edit|^note|不要");

    #[test]
    fn phrases_match_whole_words_in_any_case() {
        assert!(LIST.is_in("请运行MAKE命令"));
        assert!(LIST.is_in("Generated files"));
        assert!(!LIST.is_in("a Makefile, cmake"));
    }

    #[test]
    fn gaps_anchors_and_curly_apostrophes() {
        assert!(LIST.is_in("Don’t ever\nedit it"));
        assert!(LIST.is_in("- Note: x"));
        assert!(!LIST.is_in("a note"));
        assert_eq!(LIST.find("请不要"), Some(3..9));
    }
}
