//! Finds many names at once, each where it stands whole.
//!
//! Where a name stands whole, so does each of its words. So the text's words are looked up, which is several
//! times quicker than to step an automaton through its bytes, and takes no time to set up.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::words::{for_each_word, splits_word};

/// Of the filter, for each name. So few of a text's other words get through.
const BITS_PER_NAME: usize = 256;
/// A word that more names share is a poor one to find them by.
const FEW_NAMES: usize = 16;

/// The word by which a name is found.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Anchor {
    hash: u64,
    word: String,
    /// Of the word in the name.
    offset: usize,
    name: usize,
}

pub struct Finder {
    names: Vec<String>,
    /// Sorted.
    anchors: Vec<Anchor>,
    /// The length of the shortest anchor. Most of a text's words are shorter.
    shortest: usize,
    /// A bit for each anchor's hash. Its length is a power of two.
    filter: Vec<u64>,
    /// Finds the names that have no word, such as Chinese ones, which are at these indexes.
    wordless: Option<(AhoCorasick, Vec<usize>)>,
}

impl Finder {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Finder {
        let names = Vec::from_iter(names.into_iter().map(str::to_owned));
        let (anchors, wordless) = anchors_of(&names);
        let mut filter = vec![0; (names.len() * BITS_PER_NAME / 64).next_power_of_two()];
        for anchor in &anchors {
            let (slot, bit) = bit_in(&filter, anchor.hash);
            filter[slot] |= bit;
        }
        let searcher = || AhoCorasick::new(wordless.iter().map(|&name| &names[name])).ok();
        Finder {
            shortest: anchors
                .iter()
                .map(|anchor| anchor.word.len())
                .min()
                .unwrap_or(0),
            wordless: (!wordless.is_empty())
                .then(searcher)
                .flatten()
                .zip(Some(wordless)),
            names,
            anchors,
            filter,
        }
    }

    pub fn name(&self, index: usize) -> &str {
        &self.names[index]
    }

    /// Calls `found` with the index of a name and its offset, for each place in `text`.
    pub fn find_in(&self, text: &str, mut found: impl FnMut(usize, usize)) {
        if let Some((searcher, names)) = &self.wordless {
            for hit in searcher.find_overlapping_iter(text) {
                found(names[hit.pattern()], hit.start());
            }
        }
        if self.anchors.is_empty() {
            return;
        }
        for_each_word(text.as_bytes(), self.shortest, |word| {
            let hash = hash(text.as_bytes(), &word);
            let (slot, bit) = bit_in(&self.filter, hash);
            if self.filter[slot] & bit != 0 {
                self.try_anchors(text, word, hash, &mut found);
            }
        });
    }

    #[inline(never)]
    fn try_anchors(
        &self,
        text: &str,
        word: Range<usize>,
        hash: u64,
        found: &mut dyn FnMut(usize, usize),
    ) {
        let (key, bytes) = ((hash, &text[word.clone()]), text.as_bytes());
        let order = |anchor: &Anchor| (anchor.hash, anchor.word.as_str()).cmp(&key);
        let first = self.anchors.partition_point(|anchor| order(anchor).is_lt());
        for anchor in self.anchors[first..]
            .iter()
            .take_while(|anchor| order(anchor).is_eq())
        {
            let name = self.name(anchor.name).as_bytes();
            if let Some(start) = word.start.checked_sub(anchor.offset)
                && bytes[start..].starts_with(name)
                && !splits_word(bytes, start)
                && !splits_word(bytes, start + name.len())
            {
                found(anchor.name, start);
            }
        }
    }
}

/// Sorted, with the indexes of the names that have no word.
fn anchors_of(names: &[String]) -> (Vec<Anchor>, Vec<usize>) {
    let mut words = vec![Vec::new(); names.len()];
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for (name, words) in names.iter().zip(&mut words) {
        for_each_word(name.as_bytes(), 1, |word| {
            *uses.entry(&name[word.clone()]).or_default() += 1;
            words.push(word);
        });
    }
    let (mut anchors, mut wordless) = (Vec::new(), Vec::new());
    for (index, (name, words)) in names.iter().zip(words).enumerate() {
        let merit = |word: &Range<usize>| {
            (
                Reverse(uses[&name[word.clone()]].max(FEW_NAMES)),
                word.len(),
            )
        };
        match words.into_iter().max_by_key(merit) {
            Some(word) => anchors.push(Anchor {
                hash: hash(name.as_bytes(), &word),
                offset: word.start,
                word: name[word].to_owned(),
                name: index,
            }),
            None => wordless.extend((!name.is_empty()).then_some(index)),
        }
    }
    anchors.sort_unstable();
    (anchors, wordless)
}

/// A product's high bits are its best mixed.
#[inline]
fn bit_in(filter: &[u64], hash: u64) -> (usize, u64) {
    let slot = (hash >> 58 ^ hash >> 44) as usize & (filter.len() - 1);
    (slot, 1 << (hash >> 58))
}

/// Of a word's length and its last eight bytes, which takes no loop.
#[inline]
fn hash(text: &[u8], word: &Range<usize>) -> u64 {
    const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
    let before = &text[..word.end];
    let last = match before.last_chunk() {
        Some(&eight) => u64::from_le_bytes(eight),
        None => before
            .iter()
            .fold(0, |last, &byte| last >> 8 | u64::from(byte) << 56),
    };
    let own = last >> (8 * 8_usize.saturating_sub(word.len()));
    own.wrapping_add(word.len() as u64).wrapping_mul(MIXER)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_finds_what_a_search_for_each_name_finds(
            names in prop::collection::vec("([ab_./ ]|long_word|文){1,3}", 1..6),
            text in "([ab_./ ]|long_word|文){0,120}",
        ) {
            let finder = Finder::new(names.iter().map(String::as_str));
            let mut found = Vec::new();
            finder.find_in(&text, |name, start| found.push((name, start)));
            found.sort_unstable();
            let is_whole = |&(name, start): &(usize, usize)| {
                let (name, text) = (finder.name(name).as_bytes(), text.as_bytes());
                text[start..].starts_with(name) && !splits_word(text, start) && !splits_word(text, start + name.len())
            };
            let places = (0..finder.names.len()).flat_map(|name| (0..text.len()).map(move |start| (name, start)));
            prop_assert_eq!(found, places.filter(is_whole).collect::<Vec<_>>());
        }
    }
}
