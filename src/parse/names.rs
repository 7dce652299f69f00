//! Lists of exact names, such as programs, extensions and keywords.

/// A list that is asked about every token or path. A filter, built at compile time, turns nearly
/// every other word away without reading the list.
pub struct Names {
    list: &'static [&'static str],
    filter: [u64; 16],
}

impl Names {
    pub const fn new(list: &'static [&'static str]) -> Names {
        let (mut filter, mut index) = ([0; 16], 0);
        while index < list.len() {
            let slot = Names::slot(list[index].as_bytes());
            filter[slot / 64] |= 1 << (slot % 64);
            index += 1;
        }
        Names { list, filter }
    }

    #[inline]
    const fn slot(word: &[u8]) -> usize {
        match *word {
            [first, .., last] => {
                (first as usize * 131
                    + last as usize * 31
                    + word[word.len() / 2] as usize * 7
                    + word.len() * 257)
                    % 1024
            }
            [only] => only as usize,
            [] => 0,
        }
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        let slot = Names::slot(word.as_bytes());
        self.filter[slot / 64] & 1 << (slot % 64) != 0 && self.list.contains(&word)
    }
}

/// The known name that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(word, name), name));
    scored
        .filter(|&(score, _)| score >= 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_hold_whole_entries() {
        let names = Names::new(&["go", "rust", "c"]);
        assert!(names.has("rust") && names.has("c"));
        assert!(!names.has("us") && !names.has("go rust") && !names.has(""));
    }
}
