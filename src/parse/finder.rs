//! Finds many names at once, each where it stands whole.
//!
//! Where a name stands whole, so does each of its words. So the text's words are looked up, which is
//! quicker than to step an automaton through its bytes, and takes no time to set up.

use std::cmp::Reverse;
use std::collections::HashMap;

use aho_corasick::AhoCorasick;

use super::word_starts::{for_each_word, word_at};
use super::words::splits_word;

/// Of the filter, for each name. So few of a text's other words get through.
const BITS_PER_NAME: usize = 256;
/// A word that more names share is a poor one to find them by.
const FEW_NAMES: usize = 16;

/// The word by which a name is found.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Anchor {
    /// Its first bytes as a number.
    head: u64,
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
    /// A bit for each anchor's head. Its length is a power of two.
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
            let (slot, bit) = bit_in(&filter, anchor.head);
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
        for_each_word(text.as_bytes(), self.shortest, |at, head| {
            let (slot, bit) = bit_in(&self.filter, head);
            if self.filter[slot] & bit != 0 {
                self.try_anchors(text, at, head, &mut found);
            }
        });
    }

    #[inline(never)]
    fn try_anchors(&self, text: &str, at: usize, head: u64, found: &mut dyn FnMut(usize, usize)) {
        let (key, bytes) = ((head, word_at(text, at)), text.as_bytes());
        let order = |anchor: &Anchor| (anchor.head, anchor.word.as_str()).cmp(&key);
        let first = self.anchors.partition_point(|anchor| order(anchor).is_lt());
        for anchor in self.anchors[first..]
            .iter()
            .take_while(|anchor| order(anchor).is_eq())
        {
            let name = self.name(anchor.name).as_bytes();
            if let Some(start) = at.checked_sub(anchor.offset)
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
        for_each_word(name.as_bytes(), 1, |offset, head| {
            let word = word_at(name, offset);
            *uses.entry(word).or_default() += 1;
            words.push((word, offset, head));
        });
    }
    let (mut anchors, mut wordless) = (Vec::new(), Vec::new());
    for (index, (name, words)) in names.iter().zip(words).enumerate() {
        let merit = |word: &str| (Reverse(uses[word].max(FEW_NAMES)), word.len());
        match words.into_iter().max_by_key(|(word, ..)| merit(word)) {
            Some((word, offset, head)) => anchors.push(Anchor {
                head,
                word: word.to_owned(),
                offset,
                name: index,
            }),
            None => wordless.extend((!name.is_empty()).then_some(index)),
        }
    }
    anchors.sort_unstable();
    (anchors, wordless)
}

#[inline]
fn bit_in(filter: &[u64], head: u64) -> (usize, u64) {
    const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
    // A product's high bits are its best mixed.
    let hash = head.wrapping_mul(MIXER);
    let bit = (hash >> (58 - filter.len().trailing_zeros())) as usize;
    (bit / 64, 1 << (bit % 64))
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
