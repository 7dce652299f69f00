//! What a drill takes from a task sheet: the commands that decide it, and the files that it may change.

use super::acceptance::{self, Check};
use crate::commands::Suggestion;
use crate::documents::sheets::Bounds;
use crate::facts::{Facts, Trial};
use crate::model::Place;
use crate::parse::{glob, path, shell};
use crate::prose::document::Document;
use crate::scanner::role::Role;
use crate::verify::refusal::refused_part;
use anyhow::{bail, ensure};

pub struct Sheet {
    pub name: String,
    pub text: String,
    pub checks: Vec<Check>,
    pub scope: Scope,
}

#[derive(Debug, Default)]
pub struct Scope {
    bounds: Bounds,
    /// Words of the acceptance commands, among which are the test files that the task may add.
    checked: Vec<String>,

    base: String,
}

impl Sheet {
    pub fn read(facts: &Facts, doc: Document) -> anyhow::Result<Sheet> {
        let trial = Trial::Sheet(doc);
        let (doc, on_trial) = (
            trial.document(),
            Facts::new(facts.repo, facts.settings, Some(&trial)),
        );

        let tasks = on_trial.sheets().iter().flat_map(|source| &source.tasks);
        let known: Vec<_> = tasks.clone().flat_map(|task| &task.acceptance).collect();
        let labelled: Vec<_> = tasks.clone().flat_map(|task| &task.criteria).collect();
        let checks = acceptance::checks(&known, &labelled, &doc.base);
        ensure!(
            !checks.is_empty(),
            "{0} gives no acceptance command; `repo-audit task {0}` says what to add",
            doc.path
        );
        for Check { command, folder } in &checks {
            let resolved =
                Suggestion::new(&facts.resolver, command, folder, &Place::file(&doc.path));
            if let Some(part) = refused_part(facts.repo, &resolved) {
                bail!(
                    "{}: the acceptance command leads to `{part}`, which reaches beyond the copy",
                    doc.path
                );
            }
        }
        let checked = checks
            .iter()
            .flat_map(|check| shell::argvs(&check.command))
            .flatten();
        let checked = checked
            .map(|word| word.split("::").next().unwrap_or("").to_owned())
            .collect();
        let mut bounds = Bounds::default();
        tasks.for_each(|task| bounds.extend(&task.bounds));
        let scope = Scope {
            bounds,
            checked,
            base: doc.base.clone(),
        };
        Ok(Sheet {
            name: doc.path.clone(),
            text: doc.source.clone(),
            checks,
            scope,
        })
    }
}

impl Scope {
    /// The length of the longest of `entries` that covers the file: the more exact entry wins.
    fn closest(&self, entries: &[String], file: &str) -> Option<usize> {
        let covers = |entry: &&String| {
            let entry = entry.trim_start_matches("./").trim_matches('/');
            match glob::has_wildcard(entry) {
                true => [path::below(file, &self.base), Some(file)]
                    .into_iter()
                    .flatten()
                    .any(|file| glob::ignore_style(entry, file)),
                false => path::ancestors(file)
                    .any(|above| !above.is_empty() && path::ends_with(above, entry)),
            }
        };
        entries.iter().filter(covers).map(String::len).max()
    }

    pub fn names(&self, file: &str) -> bool {
        self.closest(&self.bounds.allowed, file).is_some()
    }

    /// A sheet that names no path to change rules out only what it says to leave alone.
    pub fn excludes(&self, file: &str) -> bool {
        let (allowed, ruled_out) = (
            self.closest(&self.bounds.allowed, file),
            self.closest(&self.bounds.ruled_out, file),
        );
        let is_its_test = Role::of(file) == Role::Test
            && (self.bounds.covers_tests || self.closest(&self.checked, file).is_some());
        if ruled_out > allowed {
            return true;
        }
        let is_left_out = allowed.is_none() && !self.bounds.allowed.is_empty();
        is_left_out && !is_its_test
    }
}
