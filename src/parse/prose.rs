//! How long prose is, and whether it is in a language that word lists can judge.

use super::words::Words;

static ENGLISH: Words = Words::new(&[
    "the", "and", "of", "to", "is", "are", "with", "for", "this", "that", "use", "run", "not",
    "when", "before", "from", "you", "it",
]);
static OTHER_LATIN: Words = Words::new(&[
    "der", "die", "das", "und", "nicht", "mit", "ist", "für", "les", "des", "est", "pour", "dans",
    "une", "avec", "los", "las", "para", "con", "una", "que", "del", "por", "não", "uma", "della",
    "che", "sono", "het", "een", "van", "niet", "jest", "się", "yang", "dan", "untuk", "và", "của",
    "ve", "bir", "için",
]);

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}')
}

/// A length that is fair to both languages: two Chinese characters count as one word.
pub fn word_count(text: &str) -> usize {
    let (mut latin, mut han, mut in_word) = (0, 0_usize, false);
    for c in text.chars() {
        let is_letter =
            c.is_ascii_alphanumeric() || !c.is_ascii() && !is_han(c) && c.is_alphanumeric();
        latin += usize::from(is_letter && !in_word);
        han += usize::from(is_han(c));
        in_word = is_letter;
    }
    latin + han.div_ceil(2)
}

/// Whether the word lists can judge this prose, which must be English or Chinese.
pub fn is_readable(prose: &str) -> bool {
    let (mut known, mut foreign) = (0, 0);
    for c in prose.chars().filter(|&c| is_han(c) || c.is_alphabetic()) {
        match c {
            // Japanese is part Han, and a syllable says more than a Latin letter.
            '\u{3040}'..='\u{30FF}' | '\u{AC00}'..='\u{D7AF}' => foreign += 8,
            _ if c < '\u{250}' || is_han(c) => known += 1,
            _ => foreign += 2,
        }
    }
    let other = OTHER_LATIN.find_all(prose).count();
    // A Chinese page has few English words to outweigh a tool's name that looks Polish or Spanish.
    let ours = || ENGLISH.find_all(prose).count() + prose.matches(is_han).count();
    foreign <= known && (other < 3 || other <= ours())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_languages_are_not_readable() {
        assert!(is_readable("Run the tests. 然后提交。"));
        assert!(is_readable("用 jest 测试 DEL，再用 jest 检查。"));
        assert!(!is_readable("テストを実行してからコミットしてください。"));
        assert!(!is_readable(
            "Die Tests sind nicht schnell und das ist mit Absicht so."
        ));
    }
}
