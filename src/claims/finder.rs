//! Finds many names at once, each where it stands whole.
//!
//! Where a name stands whole, so does each of its words. So the text's words are looked up, which is several
//! times quicker than to step an automaton through its bytes, and takes no time to set up.

use std::collections::HashMap;
use std::ops::Range;

use crate::parse::words::{for_each_word, splits_word};

/// Of the filter, for each name. So few of a text's other words get through.
const BITS_PER_NAME: usize = 256;

/// A name, and the package that should hold it if it must be in one.
pub type Sought = (String, Option<String>);

/// One word of a name.
struct Anchor {
    hash: u64,
    name: usize,
    offset: usize,
}

pub struct Finder {
    /// Sorted.
    pub(super) names: Vec<Sought>,
    /// Sorted by hash.
    anchors: Vec<Anchor>,
    /// A bit for each anchor's hash. Its length is a power of two.
    filter: Vec<u64>,
    /// The names that have no word, such as Chinese ones.
    wordless: Vec<usize>,
}

impl Finder {
    pub fn new(names: impl Iterator<Item = Sought>) -> Finder {
        let mut names: Vec<Sought> = names.filter(|(name, _)| !name.is_empty()).collect();
        names.sort();
        names.dedup();
        let mut uses: HashMap<u64, usize> = HashMap::new();
        let words = Vec::from_iter(names.iter().map(|(name, _)| words_of(name)));
        for &(hash, _) in words.iter().flatten() {
            *uses.entry(hash).or_default() += 1;
        }
        let mut finder = Finder {
            filter: vec![0; (names.len() * BITS_PER_NAME / 64).next_power_of_two()],
            names,
            anchors: Vec::new(),
            wordless: Vec::new(),
        };
        for (name, words) in words.into_iter().enumerate() {
            let rarity = |(hash, word): &(u64, Range<usize>)| word.len() * BITS_PER_NAME / uses[hash];
            let Some((hash, word)) = words.into_iter().max_by_key(rarity) else {
                finder.wordless.push(name);
                continue;
            };
            let (slot, bit) = finder.bit_of(hash);
            finder.filter[slot] |= bit;
            finder.anchors.push(Anchor { hash, name, offset: word.start });
        }
        finder.anchors.sort_by_key(|anchor| anchor.hash);
        finder
    }

    pub fn name(&self, index: usize) -> &str {
        &self.names[index].0
    }

    /// Calls `found` with the index of a name and its offset, for each place in `text`.
    pub fn find_in(&self, text: &str, mut found: impl FnMut(usize, usize)) {
        let bytes = text.as_bytes();
        for &index in &self.wordless {
            memchr::memmem::find_iter(bytes, self.name(index)).for_each(|start| found(index, start));
        }
        if self.anchors.is_empty() {
            return;
        }
        for_each_word(bytes, |word| {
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
        let slot = (hash >> 32) as usize & (self.filter.len() - 1);
        (slot, 1 << (hash >> 58))
    }
}

fn words_of(name: &str) -> Vec<(u64, Range<usize>)> {
    let mut words = Vec::new();
    for_each_word(name.as_bytes(), |word| words.push((hash(name.as_bytes(), &word), word)));
    words
}

/// Of a word's length and its first and last eight bytes, which takes no loop.
#[inline]
fn hash(text: &[u8], word: &Range<usize>) -> u64 {
    const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
    let length = word.len().min(8);
    let eight_at = |start: usize| {
        let bytes = match text[start..].first_chunk() {
            Some(&bytes) => bytes,
            None => std::array::from_fn(|at| text.get(start + at).copied().unwrap_or(0)),
        };
        u64::from_le_bytes(bytes) << (64 - 8 * length)
    };
    let ends = eight_at(word.start).swap_bytes().wrapping_mul(MIXER) ^ eight_at(word.end - length);
    (ends.rotate_left(32) ^ word.len() as u64).wrapping_mul(MIXER)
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
            let names = names.into_iter().filter(|name| name.contains(['a', 'b', '_']) || name == "文");
            let finder = Finder::new(names.map(|name| (name, None)));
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
