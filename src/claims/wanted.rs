//! Names from the docs, and where the source holds them.

use std::sync::atomic::{AtomicU8, Ordering};

use super::definitions::is_defined_at;
use crate::parse::finder::Finder;
use crate::parse::lines::last_line;
use crate::parse::path;
use crate::parse::text::{starts_with_any, tail};
use crate::scanner::File;
use crate::scanner::role::{self, Role};

const IN_CODE: u8 = 1;
const IN_TESTS: u8 = 2;
const DEFINED: u8 = 4;
const IN_ITS_PACKAGE: u8 = 8;
const OUTSIDE_COMMENTS: u8 = 16;
const COMMENT_MARKS: &[&str] = &["//", "/*", "* ", "# "];

/// A name, and the package that should hold it if it must be in one.
pub type Sought = (String, Option<String>);

pub struct Wanted {
    /// Sorted.
    names: Vec<Sought>,
    finder: Finder,
    /// For each name, the flags of where it was seen.
    seen: Vec<AtomicU8>,
}

impl Wanted {
    pub fn new(names: impl Iterator<Item = Sought>) -> Wanted {
        let mut names: Vec<Sought> = names.filter(|(name, _)| !name.is_empty()).collect();
        names.sort();
        names.dedup();
        Wanted {
            finder: Finder::new(names.iter().map(|(name, _)| name.as_str())),
            seen: names.iter().map(|_| AtomicU8::new(0)).collect(),
            names,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    /// `inline_tests` is where the tests start in a file that also holds other code.
    pub fn look_in(&self, file: &File, text: &str, inline_tests: Option<usize>) {
        if role::is_prose(&file.path) || file.name().ends_with("rules") {
            return;
        }
        let is_code = role::is_code(&file.path);
        self.finder.find_in(text, |index, start| {
            let (name, package) = &self.names[index];
            let known = self.seen[index].load(Ordering::Relaxed);
            let mut flags = IN_CODE;
            if file.role == Role::Test || inline_tests.is_some_and(|tests| start > tests) {
                flags |= IN_TESTS;
            }
            if known & OUTSIDE_COMMENTS == 0 && !(is_code && is_in_a_comment(&text[..start])) {
                flags |= OUTSIDE_COMMENTS;
            }
            if is_code && known & DEFINED == 0 && is_defined_at(text, start, start + name.len()) {
                flags |= DEFINED;
            }
            if package
                .as_ref()
                .is_some_and(|package| is_in_package(file, &text[..start], package))
            {
                flags |= IN_ITS_PACKAGE;
            }
            if flags & !known != 0 {
                self.seen[index].fetch_or(flags, Ordering::Relaxed);
            }
        });
    }

    /// Takes over what a search for these names, and perhaps more, has seen in other files.
    pub fn learn_from(&self, other: &Wanted) {
        for (name, seen) in self.names.iter().zip(&self.seen) {
            if let Ok(index) = other.names.binary_search(name) {
                seen.fetch_or(other.seen[index].load(Ordering::Relaxed), Ordering::Relaxed);
            }
        }
    }

    /// `None` for a name that was never asked for.
    fn has(&self, name: &str, package: Option<&str>, flag: u8) -> Option<bool> {
        let names = &self.names;
        let index = names
            .binary_search_by(|(known, of)| (known.as_str(), of.as_deref()).cmp(&(name, package)));
        Some(self.seen[index.ok()?].load(Ordering::Relaxed) & flag != 0)
    }

    /// Whether anything but prose holds this name. One that was never asked for counts as seen.
    pub fn mentions(&self, name: &str) -> bool {
        self.has(name, None, IN_CODE) != Some(false)
    }

    /// As `mentions`, where a comment does not count.
    pub fn uses(&self, name: &str) -> bool {
        self.has(name, None, OUTSIDE_COMMENTS) != Some(false)
    }

    pub fn tests_mention(&self, name: &str) -> bool {
        self.has(name, None, IN_TESTS) != Some(false)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.has(name, None, DEFINED) == Some(true)
    }

    pub fn package_has(&self, package: &str, name: &str) -> bool {
        self.has(name, Some(package), IN_ITS_PACKAGE) != Some(false)
    }
}

fn is_in_a_comment(before: &str) -> bool {
    let line = last_line(tail(before, 300));
    starts_with_any(line.trim_start(), COMMENT_MARKS)
}

/// It is declared in the package's folder, or used with the package's name before it.
fn is_in_package(file: &File, before: &str, package: &str) -> bool {
    let is_declared = ["type ", "func ", "var ", "const ", "\t", ") "]
        .iter()
        .any(|lead| before.ends_with(lead));
    let is_qualified = before
        .strip_suffix('.')
        .is_some_and(|before| before.ends_with(package));
    is_qualified || is_declared && path::name(file.folder()) == package
}
