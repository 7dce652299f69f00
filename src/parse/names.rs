//! Space-separated lists of exact names, such as programs, extensions and keywords.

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

/// The known name that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|name| (strsim::normalized_damerau_levenshtein(word, name), name));
    scored.filter(|&(score, _)| score >= 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_hold_whole_entries() {
        assert!(listed("go rust\n c", "rust") && listed("go rust\n c", "c"));
        assert!(!listed("go rust", "us") && !listed("go rust", "go rust") && !listed("go", ""));
        assert!(
            Names::new("go rust\n c").has("c") && Names::new("go rust").has("rust") && !Names::new("go  rust").has("")
        );
    }
}
