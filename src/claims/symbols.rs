//! Functions, types and constants as docs spell them, and whether the source has them.

use super::claim::Claim;
use super::pages::Rank;
use super::wanted::{Sought, Wanted};
use crate::parse::path;
use crate::parse::words::{is_word_byte, spaced};
use crate::scanner::Repo;

/// Shorter words turn up in any source by chance.
const MIN_NAME_BYTES: usize = 4;
/// Packages of Go's standard library that repositories like to reuse as folder names.
const GO_STANDARD: &[&str] = &[
    "context", "errors", "fmt", "http", "io", "json", "log", "os", "path", "strings", "sync",
    "testing", "time", "url", "slices", "maps", "sql", "template", "filepath", "exec", "net",
    "hash",
];

/// The qualified name in a code span such as `Cart.merge_lines(a, b)` or `MAX_LINES=9`, if it is one.
pub fn name_in(span: &str) -> Option<&str> {
    let end = span.find(['(', '<', '=']).unwrap_or(span.len());
    let (name, rest) = span.split_at(end);
    let is_closed =
        rest.is_empty() || rest.ends_with([')', '>']) || rest.starts_with('=') && is_constant(name);
    let is_identifier = |part: &str| {
        part.bytes().all(is_word_byte) && !part.starts_with(|c: char| c.is_ascii_digit())
    };
    let is_whole = !name.starts_with(['.', ':', '#']) && !name.ends_with(['.', ':', '#', '_']);
    // One colon makes a script's name or a key, as in `test:unit`.
    let is_qualified_name =
        is_whole && !name.replace("::", "").contains(':') && parts(name).all(is_identifier);
    let is_telling = parts(name).any(is_compound)
        || rest.starts_with('(')
        || is_qualified_type(name)
        || is_plain_type(name);
    (is_closed && is_qualified_name && is_telling && name.len() >= MIN_NAME_BYTES).then_some(name)
}

fn parts(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(['.', ':', '#']).filter(|part| !part.is_empty())
}

/// Of two or more words, in any spelling, so that it is unlikely to be anything but an identifier.
pub fn is_compound(part: &str) -> bool {
    spaced(part).trim().contains(' ')
}

/// What is left of a name without its last word, and without its first, where that is still a compound.
/// A name that was renamed, or made up by analogy, is often one word away from a real one.
pub fn shorter_names(name: &str) -> impl Iterator<Item = &str> {
    let bytes = name.as_bytes();
    let starts_word = |&at: &usize| {
        bytes[at - 1] == b'_'
            || bytes[at - 1].is_ascii_lowercase() && bytes[at].is_ascii_uppercase()
    };
    let starts: Vec<usize> = (1..bytes.len()).filter(starts_word).collect();
    let without_last = starts.last().map(|&at| name[..at].trim_end_matches('_'));
    let without_first = starts.first().map(|&at| &name[at..]);
    without_last
        .into_iter()
        .chain(without_first)
        .filter(|shorter| is_compound(shorter))
}

pub fn is_constant(name: &str) -> bool {
    name.contains('_') && !name.contains(char::is_lowercase)
}

/// `Ledger`, which may as well be a key, a state or a product.
pub fn is_plain_type(name: &str) -> bool {
    let mut letters = name.chars();
    letters
        .next()
        .is_some_and(|first| first.is_ascii_uppercase())
        && letters.all(|c| c.is_ascii_lowercase())
}

fn is_qualified_type(name: &str) -> bool {
    parts(name).count() == 2
        && parts(name)
            .next_back()
            .is_some_and(|last| last.starts_with(char::is_uppercase))
}

/// In Go, `folder.Name` can only mean the repository's own package, or a variable named after it.
pub fn is_go_package(repo: &Repo, name: &str) -> bool {
    let holds_go = |folder: &str| {
        path::name(folder) == name && repo.children(folder).any(|file| file.path.ends_with(".go"))
    };
    repo.has_extension("go") && !GO_STANDARD.contains(&name) && repo.named(name).any(holds_go)
}

/// A claim's name, split into what qualifies it and what it is.
pub struct Symbol<'a> {
    pub owner: Option<&'a str>,
    pub member: &'a str,
    pub is_call: bool,
    /// The owner is a Go package of this repository.
    pub is_in_package: bool,
}

impl<'a> Symbol<'a> {
    pub fn of(repo: &Repo, claim: &'a Claim) -> Symbol<'a> {
        let mut from_the_end = parts(&claim.name).rev();
        let (member, owner) = (from_the_end.next().unwrap_or(""), from_the_end.next());
        let is_exported = member.starts_with(char::is_uppercase) && from_the_end.next().is_none();
        Symbol {
            owner,
            member,
            is_call: claim.written.contains('('),
            is_in_package: is_exported && owner.is_some_and(|owner| is_go_package(repo, owner)),
        }
    }

    /// A lower-case owner is a variable or a module, which docs name as they please.
    fn owning_type(&self) -> Option<&'a str> {
        self.owner
            .filter(|owner| owner.starts_with(char::is_uppercase))
    }

    fn searched(&self) -> impl Iterator<Item = &'a str> {
        let is_telling =
            self.is_call || is_compound(self.member) || self.member.starts_with(char::is_uppercase);
        let names = self
            .owning_type()
            .into_iter()
            .chain(is_telling.then_some(self.member));
        names.filter(|name| name.len() >= MIN_NAME_BYTES)
    }

    pub fn sought(&self, rank: Rank) -> Vec<Sought> {
        let mut sought: Vec<Sought> = self
            .searched()
            .map(|name| (name.to_owned(), None))
            .collect();
        if rank == Rank::Instruction {
            sought.extend(
                self.searched()
                    .flat_map(shorter_names)
                    .map(|name| (name.to_owned(), None)),
            );
        }
        let halves = self
            .halves()
            .into_iter()
            .flat_map(|(prefixes, rests)| prefixes.into_iter().chain(rests));
        sought.extend(halves.map(|half| (half, None)));
        if self.is_in_package {
            sought.push((self.member.to_owned(), self.owner.map(str::to_owned)));
        }
        sought
    }

    /// How source may spell the prefix and the rest of a variable such as `SHOP_LATE_FEE`.
    fn halves(&self) -> Option<([String; 2], [String; 2])> {
        let (prefix, rest) = self.member.split_once('_')?;
        (is_constant(self.member) && is_constant(rest) && !prefix.is_empty()).then(|| {
            (
                [format!("\"{prefix}_\""), format!("\"{prefix}\"")],
                [rest.to_owned(), rest.to_lowercase()],
            )
        })
    }

    /// Programs often read their variables as one prefix and the name of each setting.
    pub fn may_be_put_together(&self, wanted: &Wanted) -> bool {
        let is_used = |spellings: &[String; 2]| spellings.iter().any(|half| wanted.uses(half));
        self.halves()
            .is_some_and(|(prefixes, rests)| is_used(&prefixes) && is_used(&rests))
    }

    /// The part that no source file holds outside its comments, and that no file is named after.
    pub fn absent_part(&self, repo: &Repo, wanted: &Wanted) -> Option<&'a str> {
        match self.owner {
            Some(package) if self.is_in_package => {
                (!wanted.package_has(package, self.member)).then_some(self.member)
            }
            _ => self
                .searched()
                .find(|name| !wanted.uses(name) && !repo.has_stem(name)),
        }
    }

    /// It is this repository's own, as opposed to a library's that the code uses.
    pub fn is_own(&self, wanted: &Wanted) -> bool {
        self.is_in_package || self.searched().any(|name| wanted.defines(name))
    }

    pub fn has_own_owner(&self, wanted: &Wanted) -> bool {
        self.is_in_package
            || self
                .owning_type()
                .is_some_and(|owner| wanted.defines(owner))
    }
}
