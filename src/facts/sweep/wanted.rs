//! Names from the docs that the sweep looks for in the code.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU8, Ordering};

use aho_corasick::{AhoCorasick, Input, MatchKind};

use super::Sweep;
use crate::facts::Facts;
use crate::facts::symbols::Symbol;
use crate::parse::path;
use crate::parse::words::splits_word;
use crate::scanner::File;
use crate::scanner::role::{self, Role};

const IN_CODE: u8 = 1;
const IN_TESTS: u8 = 2;
const IN_ITS_PACKAGE: u8 = 4;

pub struct Wanted {
    /// Sorted names, each perhaps with the Go package that should declare it.
    names: Vec<(String, Option<String>)>,
    seen: Vec<AtomicU8>,
    searcher: Option<AhoCorasick>,
}

impl Wanted {
    pub fn of(facts: &Facts) -> Wanted {
        let symbols = facts.symbols().iter().map(|symbol| (symbol.name.clone(), symbol.package.clone()));
        let requirements = facts.sheets().iter().flat_map(|source| &source.finished).map(|named| named.name.as_str());
        let plain = facts.mentions().names_to_look_for().chain(requirements).filter(|name| !name.is_empty());
        let names: Vec<_> =
            symbols.chain(plain.map(|name| (name.to_owned(), None))).collect::<BTreeSet<_>>().into_iter().collect();
        let searcher = (!names.is_empty())
            .then(|| {
                AhoCorasick::builder()
                    .match_kind(MatchKind::LeftmostFirst)
                    .build(names.iter().map(|(name, _)| name))
                    .ok()
            })
            .flatten();
        Wanted { seen: names.iter().map(|_| AtomicU8::new(0)).collect(), names, searcher }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn look_in(&self, file: &File, text: &str, inline_tests: Option<usize>) {
        let Some(searcher) =
            self.searcher.as_ref().filter(|_| !role::is_prose(&file.path) && !file.name().ends_with("rules"))
        else {
            return;
        };
        let splits = |at: usize| splits_word(text.as_bytes(), at);
        let mut from = 0;
        while let Some(hit) = searcher.find(Input::new(text).span(from..text.len())) {
            let start = hit.start();
            from = start + 1;
            // The hit is the shortest name here, and the names that it begins follow it in the sorted list.
            let first = hit.pattern().as_usize();
            let longer = self
                .names
                .iter()
                .zip(&self.seen)
                .skip(first)
                .take_while(|((name, _), _)| name.starts_with(&self.names[first].0));
            for ((_, package), seen) in longer.filter(|((name, _), _)| {
                !splits(start) && text[start..].starts_with(name) && !splits(start + name.len())
            }) {
                let in_tests = file.role == Role::Test || inline_tests.is_some_and(|tests| start > tests);
                let in_package = package.as_ref().is_some_and(|package| {
                    let before = &text[..start];
                    let is_declared =
                        ["type ", "func ", "var ", "const ", "\t", ") "].iter().any(|lead| before.ends_with(lead));
                    is_declared && path::name(file.folder()) == package
                        || before.strip_suffix('.').is_some_and(|before| before.ends_with(package))
                });
                seen.fetch_or(
                    IN_CODE | (u8::from(in_tests) * IN_TESTS) | (u8::from(in_package) * IN_ITS_PACKAGE),
                    Ordering::Relaxed,
                );
            }
        }
    }

    /// A name that was never asked for counts as seen, since nothing shows otherwise.
    fn has(&self, name: &str, package: Option<&str>, place: u8) -> bool {
        let index = self.names.binary_search_by(|(known, of)| (known.as_str(), of.as_deref()).cmp(&(name, package)));
        self.searcher.is_none() || index.ok().is_none_or(|index| self.seen[index].load(Ordering::Relaxed) & place != 0)
    }
}

impl Sweep {
    /// Whether anything but prose holds this name.
    pub fn mentions(&self, name: &str) -> bool {
        self.wanted.has(name, None, IN_CODE)
    }

    pub fn tests_mention(&self, name: &str) -> bool {
        self.wanted.has(name, None, IN_TESTS)
    }

    pub fn has_symbol(&self, symbol: &Symbol) -> bool {
        self.wanted.has(
            &symbol.name,
            symbol.package.as_deref(),
            if symbol.package.is_some() { IN_ITS_PACKAGE } else { IN_CODE },
        )
    }
}
