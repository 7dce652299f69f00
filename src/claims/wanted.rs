//! Names from the docs that the sweep looks for in the code.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU8, Ordering};

use aho_corasick::{AhoCorasick, Input, MatchKind};

use super::symbols::Symbol;
use crate::parse::path;
use crate::parse::words::splits_word;
use crate::scanner::File;
use crate::scanner::role::{self, Role};

const IN_CODE: u8 = 1;
const IN_TESTS: u8 = 2;
const IN_ITS_PACKAGE: u8 = 4;
/// A shorter name would slow the search for all the others, so it is looked for alone.
const MIN_SEARCHED_BYTES: usize = 4;

pub struct Wanted {
    /// Sorted.
    names: Vec<Name>,
    /// Finds `searched`, which are indexes of `names`.
    searcher: Option<AhoCorasick>,
    searched: Vec<usize>,
}

struct Name {
    text: String,
    /// The Go package that should declare it.
    package: Option<String>,
    seen: AtomicU8,
}

impl Name {
    fn is_short(&self) -> bool {
        self.text.len() < MIN_SEARCHED_BYTES
    }

    /// Notes it, if it stands whole at `start`.
    fn look_at(&self, file: &File, text: &str, start: usize, inline_tests: Option<usize>) {
        let splits = |at: usize| splits_word(text.as_bytes(), at);
        if splits(start)
            || !text[start..].starts_with(&self.text)
            || splits(start + self.text.len())
        {
            return;
        }
        let in_tests = file.role == Role::Test || inline_tests.is_some_and(|tests| start > tests);
        let in_package = self.package.as_ref().is_some_and(|package| {
            let before = &text[..start];
            let is_declared = ["type ", "func ", "var ", "const ", "\t", ") "]
                .iter()
                .any(|lead| before.ends_with(lead));
            is_declared && path::name(file.folder()) == package
                || before
                    .strip_suffix('.')
                    .is_some_and(|before| before.ends_with(package))
        });
        self.seen.fetch_or(
            IN_CODE | (u8::from(in_tests) * IN_TESTS) | (u8::from(in_package) * IN_ITS_PACKAGE),
            Ordering::Relaxed,
        );
    }

    fn was_seen(&self, place: u8) -> bool {
        self.seen.load(Ordering::Relaxed) & place != 0
    }
}

impl Wanted {
    pub fn new<'a>(symbols: &[Symbol], names: impl Iterator<Item = &'a str>) -> Wanted {
        let symbols = symbols
            .iter()
            .map(|symbol| (symbol.name.clone(), symbol.package.clone()));
        let plain = names.filter(|name| !name.is_empty());
        let sorted: BTreeSet<_> = symbols
            .chain(plain.map(|name| (name.to_owned(), None)))
            .collect();
        let names: Vec<Name> = sorted
            .into_iter()
            .map(|(text, package)| Name {
                text,
                package,
                seen: AtomicU8::new(0),
            })
            .collect();
        let searched: Vec<usize> = (0..names.len())
            .filter(|&index| !names[index].is_short())
            .collect();
        let build = || {
            AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                .build(searched.iter().map(|&index| &names[index].text))
                .ok()
        };
        Wanted {
            searcher: (!searched.is_empty()).then(build).flatten(),
            names,
            searched,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn look_in(&self, file: &File, text: &str, inline_tests: Option<usize>) {
        if role::is_prose(&file.path) || file.name().ends_with("rules") {
            return;
        }
        for name in self
            .names
            .iter()
            .filter(|name| name.is_short() && (name.package.is_some() || !name.was_seen(IN_TESTS)))
        {
            memchr::memmem::find_iter(text.as_bytes(), &name.text)
                .for_each(|start| name.look_at(file, text, start, inline_tests));
        }
        let mut from = 0;
        while let Some(hit) = self
            .searcher
            .as_ref()
            .and_then(|searcher| searcher.find(Input::new(text).span(from..text.len())))
        {
            from = hit.start() + 1;
            // The hit is the shortest name here, and the names that it begins follow it in the sorted list.
            let rest = &self.names[self.searched[hit.pattern()]..];
            for name in rest
                .iter()
                .take_while(|name| name.text.starts_with(&rest[0].text))
            {
                name.look_at(file, text, hit.start(), inline_tests);
            }
        }
    }

    /// A name that was never asked for counts as seen, since nothing shows otherwise.
    fn has(&self, name: &str, package: Option<&str>, place: u8) -> bool {
        let index = self.names.binary_search_by(|known| {
            (known.text.as_str(), known.package.as_deref()).cmp(&(name, package))
        });
        let asked = index
            .ok()
            .map(|index| &self.names[index])
            .filter(|name| name.is_short() || self.searcher.is_some());
        asked.is_none_or(|name| name.was_seen(place))
    }

    /// Whether anything but prose holds this name.
    pub fn mentions(&self, name: &str) -> bool {
        self.has(name, None, IN_CODE)
    }

    pub fn tests_mention(&self, name: &str) -> bool {
        self.has(name, None, IN_TESTS)
    }

    pub fn has_symbol(&self, symbol: &Symbol) -> bool {
        self.has(
            &symbol.name,
            symbol.package.as_deref(),
            if symbol.package.is_some() {
                IN_ITS_PACKAGE
            } else {
                IN_CODE
            },
        )
    }
}
