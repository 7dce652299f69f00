//! The files that a task sheet lets a change touch.

use crate::documents::sheets::Bounds;
use crate::facts::{Facts, Trial};
use crate::model::change::{OutOfScope, WhyOut};
use crate::parse::words::spaced;
use crate::parse::{glob, path, shell};
use crate::prose::document::Document;
use crate::scanner::role::Role;
use crate::sys::git::Change;

/// Each lock file with the manifest that it goes with.
const LOCK_FILES: &[(&str, &str)] = &[
    ("package-lock.json", "package.json"),
    ("pnpm-lock.yaml", "package.json"),
    ("yarn.lock", "package.json"),
    ("bun.lock", "package.json"),
    ("bun.lockb", "package.json"),
    ("deno.lock", "deno.json"),
    ("Cargo.lock", "Cargo.toml"),
    ("go.sum", "go.mod"),
    ("uv.lock", "pyproject.toml"),
    ("poetry.lock", "pyproject.toml"),
    ("pdm.lock", "pyproject.toml"),
    ("Pipfile.lock", "Pipfile"),
    ("Gemfile.lock", "Gemfile"),
    ("composer.lock", "composer.json"),
    ("mix.lock", "mix.exs"),
    ("pubspec.lock", "pubspec.yaml"),
    ("Package.resolved", "Package.swift"),
];
const TEST_WORDS: &[&str] = &["test", "tests", "spec", "specs"];

#[derive(Debug, Default)]
pub struct Scope {
    sheet: String,
    bounds: Bounds,
    /// Words of the acceptance commands, among which are the test files that the task may add.
    checked: Vec<String>,
    base: String,
}

impl Scope {
    pub fn read(facts: &Facts, doc: Document) -> Scope {
        let trial = Trial::Sheet(doc);
        let on_trial = Facts::new(facts.repo, facts.settings, Some(&trial));
        let doc = trial.document();
        let mut scope = Scope {
            sheet: doc.path.clone(),
            base: doc.base.clone(),
            ..Scope::default()
        };
        for task in on_trial.sheets().iter().flat_map(|source| &source.tasks) {
            scope.bounds.extend(&task.bounds);
            let words = task
                .acceptance
                .iter()
                .flat_map(|command| shell::argvs(&command.text))
                .flatten();
            scope
                .checked
                .extend(words.filter_map(|word| word.split("::").next().map(str::to_owned)));
        }
        scope
    }

    /// The longest of `entries` that covers the file: the more exact entry wins.
    fn closest<'a>(&self, entries: &'a [String], file: &str) -> Option<&'a String> {
        let covers = |entry: &&String| {
            let entry = entry.trim_start_matches("./").trim_matches('/');
            if glob::has_wildcard(entry) {
                let mut spellings = path::below(file, &self.base).into_iter().chain([file]);
                return spellings.any(|file| glob::ignore_style(entry, file));
            }
            path::ancestors(file).any(|above| !above.is_empty() && path::ends_with(above, entry))
        };
        entries
            .iter()
            .filter(covers)
            .max_by_key(|entry| entry.len())
    }

    pub fn names(&self, file: &str) -> bool {
        self.closest(&self.bounds.allowed, file).is_some()
    }

    /// The changed files that it does not allow. A moved file must be allowed in both places.
    pub fn overstepped_by(&self, changes: &[Change]) -> Vec<OutOfScope> {
        let files = changes
            .iter()
            .flat_map(|change| change.renamed_from.iter().chain([&change.path]));
        let files: Vec<&str> = files.map(String::as_str).collect();
        let in_scope: Vec<&str> = files
            .iter()
            .copied()
            .filter(|file| self.names(file))
            .collect();
        let judge = |file: &&str| {
            let why = self.why_out(file, &in_scope)?;
            Some(OutOfScope {
                file: (*file).to_owned(),
                sheet: self.sheet.clone(),
                why,
            })
        };
        files.iter().filter_map(judge).collect()
    }

    fn why_out(&self, file: &str, in_scope: &[&str]) -> Option<WhyOut> {
        let allowed = self.closest(&self.bounds.allowed, file);
        let ruled_out = self.closest(&self.bounds.ruled_out, file);
        match (allowed, ruled_out) {
            (_, Some(entry)) if allowed.is_none_or(|allowed| allowed.len() < entry.len()) => {
                Some(WhyOut::RuledOut(entry.clone()))
            }
            (Some(_), _) => None,
            // Ticking a box in the sheet is part of doing the task.
            _ if file == self.sheet => None,
            _ if self.bounds.allowed.is_empty() => Some(WhyOut::Unbounded),
            _ => (!self.goes_with_the_scope(file, in_scope)).then_some(WhyOut::LeftOut),
        }
    }

    /// It is a lock file or a test of something in scope.
    fn goes_with_the_scope(&self, file: &str, in_scope: &[&str]) -> bool {
        let named = || {
            self.bounds
                .allowed
                .iter()
                .map(String::as_str)
                .chain(in_scope.iter().copied())
        };
        if let Some((_, manifest)) = LOCK_FILES
            .iter()
            .find(|(lock, _)| *lock == path::name(file))
        {
            return named().any(|named| path::name(named) == *manifest);
        }
        if !matches!(Role::of(file), Role::Test | Role::Fixture) {
            return false;
        }
        let words = subject_words(file);
        let is_about = |named: &str| {
            let subject = subject_words(path::name(named.trim_end_matches(['/', '*'])));
            !subject.is_empty() && words.windows(subject.len()).any(|run| run == subject)
        };
        self.bounds.covers_tests
            || self.closest(&self.checked, file).is_some()
            || named().any(is_about)
    }
}

/// `tests/shop/test_late_fee.py` as shop, late, fee.
fn subject_words(file: &str) -> Vec<String> {
    let words = spaced(&path::child(path::parent(file), path::stem(file)));
    words
        .split_whitespace()
        .filter(|word| !TEST_WORDS.contains(word))
        .map(str::to_owned)
        .collect()
}
