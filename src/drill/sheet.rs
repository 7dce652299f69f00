//! What a drill takes from a task sheet: the commands that decide it, and the files that it may change.

use anyhow::{bail, ensure};

use super::acceptance::{self, Check};
use crate::commands::Suggestion;
use crate::documents::sheets::{LIMITS_SCOPE, Part, is_under};
use crate::facts::{Facts, Trial};
use crate::model::Place;
use crate::parse::words::Words;
use crate::parse::{glob, path, shell};
use crate::prose::document::Document;
use crate::prose::labels::{Statement, statements};
use crate::prose::paths::paths_in;
use crate::scanner::Repo;
use crate::scanner::role::Role;
use crate::verify::refusal::refused_part;

static RULES_OUT: Words = Words::new(&[
    "not", "don't", "never", "except", "leave", "without", "不要", "不改", "不动", "不得", "禁止",
    "除了",
]);
static TESTS: Words = Words::new(&["test", "tests", "测试"]);

pub struct Sheet {
    pub name: String,
    pub text: String,
    pub checks: Vec<Check>,
    pub scope: Scope,
}

#[derive(Debug, Default)]
pub struct Scope {
    /// Paths and globs, as written.
    allowed: Vec<String>,
    ruled_out: Vec<String>,
    /// Words of the acceptance commands, among which are the test files that the task may add.
    checked: Vec<String>,
    covers_tests: bool,
    base: String,
}

impl Sheet {
    pub fn read(facts: &Facts, doc: Document) -> anyhow::Result<Sheet> {
        let trial = Trial::Sheet(doc);
        let (doc, on_trial) = (
            trial.document(),
            Facts::new(facts.repo, facts.settings, Some(&trial)),
        );
        let said = statements(doc);
        let tasks = on_trial.sheets().iter().flat_map(|source| &source.tasks);
        let known: Vec<_> = tasks.flat_map(|task| &task.acceptance).collect();
        let labelled: Vec<_> = said
            .iter()
            .filter(|statement| is_under(statement, Part::Acceptance))
            .collect();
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
        let scope = Scope {
            checked,
            ..Scope::read(facts.repo, doc, &said)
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
    fn read(repo: &Repo, doc: &Document, said: &[Statement]) -> Scope {
        let mut scope = Scope {
            base: doc.base.clone(),
            ..Scope::default()
        };
        for statement in said {
            let is_non_goal = is_under(statement, Part::NonGoals);
            let gives_scope = is_under(statement, Part::Scope)
                || !is_non_goal && LIMITS_SCOPE.is_in(statement.text);
            if statement.is_code && gives_scope {
                let first_words = statement
                    .text
                    .lines()
                    .filter_map(|line| line.split_whitespace().next());
                scope.allowed.extend(first_words.map(str::to_owned));
            }
            let mut sentences = doc
                .sentences_of(statement.block)
                .iter()
                .filter(|_| gives_scope || is_non_goal);
            let Some(sentence) = sentences.find(|sentence| sentence.text.ends_with(statement.text))
            else {
                continue;
            };
            let block = doc.block(sentence);
            let turn = if is_non_goal {
                Some(0)
            } else {
                RULES_OUT.find(&sentence.prose).map(|found| found.start)
            };
            let others = sentence
                .code_spans(block)
                .filter(|(_, text)| repo.is_folder(text) || text.starts_with("*."));
            let paths = paths_in(sentence, block)
                .into_iter()
                .map(|(range, path, _)| (range.start, path));
            for (at, path) in paths.chain(others.map(|(at, text)| (at, text.to_owned()))) {
                if turn.is_some_and(|turn| at >= turn) {
                    scope.ruled_out.push(path);
                } else {
                    scope.allowed.push(path);
                }
            }
            scope.covers_tests |=
                TESTS.is_in(&sentence.prose[..turn.unwrap_or(sentence.prose.len())]);
        }
        scope
    }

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
        self.closest(&self.allowed, file).is_some()
    }

    /// A sheet that names no path to change rules out only what it says to leave alone.
    pub fn excludes(&self, file: &str) -> bool {
        let (allowed, ruled_out) = (
            self.closest(&self.allowed, file),
            self.closest(&self.ruled_out, file),
        );
        let is_its_test = Role::of(file) == Role::Test
            && (self.covers_tests || self.closest(&self.checked, file).is_some());
        if ruled_out > allowed {
            return true;
        }
        let is_left_out = allowed.is_none() && !self.allowed.is_empty();
        is_left_out && !is_its_test
    }
}
