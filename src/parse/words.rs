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

fn splits_word(text: &[u8], at: usize) -> bool {
    at > 0 && is_word_byte(text[at - 1]) && text.get(at).is_some_and(|&byte| is_word_byte(byte))
}

/// Whether `word` is one of the space-separated entries of `list`.
pub fn listed(list: &str, word: &str) -> bool {
    !word.is_empty()
        && list
            .as_bytes()
            .split(|&byte| byte <= b' ')
            .any(|entry| entry.len() == word.len() && entry.iter().eq(word.as_bytes()))
}

/// A space-separated list that is asked about every token or path. A filter, built at compile time,
/// turns nearly every other word away without reading the list.
pub struct Names {
    list: &'static str,
    filter: [u64; 16],
}

impl Names {
    pub const fn new(list: &'static str) -> Names {
        let (bytes, mut filter) = (list.as_bytes(), [0; 16]);
        let (mut start, mut at) = (0, 0);
        while at <= bytes.len() {
            if at == bytes.len() || bytes[at] <= b' ' {
                let slot = Names::slot(bytes.split_at(at).0.split_at(start).1);
                filter[slot / 64] |= 1 << (slot % 64);
                start = at + 1;
            }
            at += 1;
        }
        Names { list, filter }
    }

    #[inline]
    const fn slot(word: &[u8]) -> usize {
        match *word {
            [first, .., last] => {
                (first as usize * 131 + last as usize * 31 + word[word.len() / 2] as usize * 7 + word.len() * 257)
                    % 1024
            }
            [only] => only as usize,
            [] => 0,
        }
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        let slot = Names::slot(word.as_bytes());
        self.filter[slot / 64] & 1 << (slot % 64) != 0 && listed(self.list, word)
    }
}

/// Whether `word` stands in `text` as a whole identifier, in the same letter case.
pub fn has_word(text: &str, word: &str) -> bool {
    let bytes = text.as_bytes();
    !word.is_empty()
        && memchr::memmem::find_iter(bytes, word)
            .any(|at| !splits_word(bytes, at) && !splits_word(bytes, at + word.len()))
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}')
}

/// A length that is fair to both languages: two Chinese characters count as one word.
pub fn word_count(text: &str) -> usize {
    let (mut latin, mut han, mut in_word) = (0, 0_usize, false);
    for c in text.chars() {
        let is_letter = c.is_ascii_alphanumeric() || !c.is_ascii() && !is_han(c) && c.is_alphanumeric();
        latin += usize::from(is_letter && !in_word);
        han += usize::from(is_han(c));
        in_word = is_letter;
    }
    latin + han.div_ceil(2)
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

/// The known name that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|name| (strsim::normalized_damerau_levenshtein(word, name), name));
    scored.filter(|&(score, _)| score >= 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

static ENGLISH: Words = Words::new("the|and|of|to|is|are|with|for|this|that|use|run|not|when|before|from|you|it");
static OTHER_LATIN: Words = Words::new(
    "der|die|das|und|nicht|mit|ist|für|les|des|est|pour|dans|une|avec|los|las|para|con|una|que|del|por|não|uma|della|\
     che|sono|het|een|van|niet|jest|się|yang|dan|untuk|và|của|ve|bir|için",
);

/// Whether the word lists can judge this prose, which must be English or Chinese.
pub fn is_readable(prose: &str) -> bool {
    let (mut known, mut foreign) = (0, 0);
    for c in prose.chars().filter(|c| c.is_alphabetic()) {
        match c {
            // Japanese is part Han, and a syllable says more than a Latin letter.
            '\u{3040}'..='\u{30FF}' | '\u{AC00}'..='\u{D7AF}' => foreign += 8,
            _ if c < '\u{250}' || is_han(c) => known += 1,
            _ => foreign += 2,
        }
    }
    let other = OTHER_LATIN.find_all(prose).count();
    foreign <= known && (other < 3 || other <= ENGLISH.find_all(prose).count())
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

    #[test]
    fn lists_hold_whole_entries() {
        assert!(listed("go rust\n c", "rust") && listed("go rust\n c", "c"));
        assert!(!listed("go rust", "us") && !listed("go rust", "go rust") && !listed("go", ""));
        assert!(
            Names::new("go rust\n c").has("c") && Names::new("go rust").has("rust") && !Names::new("go  rust").has("")
        );
    }

    #[test]
    fn other_languages_are_not_readable() {
        assert!(is_readable("Run the tests. 然后提交。"));
        assert!(!is_readable("テストを実行してからコミットしてください。"));
        assert!(!is_readable("Die Tests sind nicht schnell und das ist mit Absicht so."));
    }
}
