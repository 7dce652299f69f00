//! Finds many names at once, each where it stands whole.
//!
//! Where a name stands whole, so does each of its words. So the text's words are looked up, which is several
//! times quicker than to step an automaton through its bytes, and takes no time to set up.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use super::words::{for_each_word, splits_word};

/// Of the filter, for each name. So few of a text's other words get through.
const BITS_PER_NAME: usize = 256;

/// A word that more names share is a poor one to find them by.
const FEW_NAMES: usize = 16;

/// One word of a name.
struct Anchor {
    hash: u64,
    name: usize,
    offset: usize,
}

pub struct Finder {
    names: Vec<String>,
    /// Sorted by hash.
    anchors: Vec<Anchor>,
    /// The length of the shortest anchor. Most of a text's words are shorter.
    shortest: usize,
    /// A bit for each anchor's hash. Its length is a power of two.
    filter: Vec<u64>,
    /// The names that have no word, such as Chinese ones.
    wordless: Vec<usize>,
}

impl Finder {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Finder {
        let names = Vec::from_iter(names.into_iter().map(str::to_owned));
        let mut uses: HashMap<u64, usize> = HashMap::new();
        let words = Vec::from_iter(names.iter().map(|name| words_of(name)));
        for &(hash, _) in words.iter().flatten() {
            *uses.entry(hash).or_default() += 1;
        }
        let mut finder = Finder {
            filter: vec![0; (names.len() * BITS_PER_NAME / 64).next_power_of_two()],
            names,
            anchors: Vec::new(),
            shortest: usize::MAX,
            wordless: Vec::new(),
        };
        for (name, words) in words.into_iter().enumerate() {
            let merit = |(hash, word): &(u64, Range<usize>)| {
                (Reverse(uses[hash].max(FEW_NAMES)), word.len())
            };
            let Some((hash, word)) = words.into_iter().max_by_key(merit) else {
                finder
                    .wordless
                    .extend((!finder.name(name).is_empty()).then_some(name));
                continue;
            };
            finder.shortest = finder.shortest.min(word.len());
            let (slot, bit) = finder.bit_of(hash);
            finder.filter[slot] |= bit;
            finder.anchors.push(Anchor {
                hash,
                name,
                offset: word.start,
            });
        }
        finder.anchors.sort_by_key(|anchor| anchor.hash);
        finder
    }

    pub fn name(&self, index: usize) -> &str {
        &self.names[index]
    }

    /// Calls `found` with the index of a name and its offset, for each place in `text`.
    pub fn find_in(&self, text: &str, mut found: impl FnMut(usize, usize)) {
        let bytes = text.as_bytes();
        for &index in &self.wordless {
            memchr::memmem::find_iter(bytes, self.name(index))
                .for_each(|start| found(index, start));
        }
        if self.anchors.is_empty() {
            return;
        }
        for_each_word(bytes, self.shortest, |word| {
            let hash = hash(bytes, &word);
            let (slot, bit) = self.bit_of(hash);
            if self.filter[slot] & bit != 0 {
                self.try_anchors(bytes, hash, word.start, &mut found);
            }
        });
    }

    #[inline(never)]
    fn try_anchors(&self, text: &[u8], hash: u64, at: usize, found: &mut dyn FnMut(usize, usize)) {
        let anchors = &self.anchors[self.anchors.partition_point(|anchor| anchor.hash < hash)..];
        for anchor in anchors.iter().take_while(|anchor| anchor.hash == hash) {
            let name = self.name(anchor.name).as_bytes();
            if let Some(start) = at.checked_sub(anchor.offset)
                && text[start..].starts_with(name)
                && !splits_word(text, start)
                && !splits_word(text, start + name.len())
            {
                found(anchor.name, start);
            }
        }
    }

    #[inline]
    fn bit_of(&self, hash: u64) -> (usize, u64) {
        let slot = (hash >> 58 ^ hash >> 44) as usize & (self.filter.len() - 1);
        (slot, 1 << (hash >> 58))
    }
}

fn words_of(name: &str) -> Vec<(u64, Range<usize>)> {
    let mut words = Vec::new();
    for_each_word(name.as_bytes(), 1, |word| {
        words.push((hash(name.as_bytes(), &word), word))
    });
    words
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
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_finds_what_a_search_for_each_name_finds(
            names in prop::collection::vec("([ab_./ ]|long_word|文){1,3}", 1..12),
            text in "([ab_./ ]|long_word|文){0,120}",
        ) {
            let names = names.iter().filter(|name| name.contains(['a', 'b', '_']) || *name == "文");
            let finder = Finder::new(names.map(String::as_str));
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
