//! The kinds of word in kinds.txt, which let a few thousand sentences teach about words that they never use.

use std::sync::LazyLock;

use foldhash::{HashMap, HashMapExt};

/// A set of kinds: one bit for each line of the file.
pub type Kinds = u64;

/// Each ending, with what the plain form has in its place.
const ENDINGS: [(&str, &str); 9] = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ied", "y"),
    ("ing", ""),
    ("ing", "e"),
    ("ly", ""),
];

static BY_WORD: LazyLock<HashMap<&str, Kinds>> = LazyLock::new(|| {
    let lines = include_str!("kinds.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let mut by_word = HashMap::with_capacity(2048);
    for (bit, (_name, words)) in lines.filter_map(|line| line.split_once(':')).enumerate() {
        for word in words.split_ascii_whitespace() {
            *by_word.entry(word).or_default() |= 1 << bit;
        }
    }
    by_word
});

pub fn listed(word: &str) -> Option<Kinds> {
    BY_WORD.get(word).copied()
}

/// The kinds of a lower-case English word in any of its forms.
pub fn of_english(word: &str) -> Kinds {
    let plain_form = |(ending, plain): &(&str, &str)| {
        let stem = word.strip_suffix(ending).filter(|stem| stem.len() > 2)?;
        if plain.is_empty() {
            listed(stem)
        } else {
            listed(&[stem, plain].concat())
        }
    };
    listed(word)
        .or_else(|| ENDINGS.iter().find_map(plain_form))
        .unwrap_or(0)
}
