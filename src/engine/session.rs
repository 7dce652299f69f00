//! A repository, opened together with its settings.

use std::path::Path;

use super::baseline::{self, Baseline};

use super::gate::conclude;
use super::judge::judge;
use super::options::{Counted, Gate, Options};
use crate::checkers::rule_ids;
use crate::config::{self, Settings};
use crate::facts::Facts;
use crate::model::{Area, Report};
use crate::parse::path;
use crate::scanner::{Location, Repo, Revision, read_text};

pub struct Session {
    pub repo: Repo,
    pub settings: Settings,
    is_staged: bool,
}

/// A settings or baseline file.
struct Stored {
    text: String,
    /// As messages name it.
    name: String,
    /// The folder that it speaks for.
    folder: String,
}

impl Session {
    pub fn open(folder: &Path, options: &Options) -> anyhow::Result<Session> {
        Session::at(&Location::find(folder)?, options)
    }

    pub(super) fn at(location: &Location, options: &Options) -> anyhow::Result<Session> {
        let is_staged = options.counted == Counted::Staged;
        let revision = if is_staged {
            Revision::Index
        } else {
            Revision::WorkingTree
        };
        let mut session = Session {
            repo: Repo::open(location, revision)?,
            settings: Settings::default(),
            is_staged,
        };
        if let Some(file) = session.stored(options.config.as_deref(), config::FILE_NAME)? {
            session.settings = Settings::parse(
                &file.text,
                &file.name,
                &file.folder,
                &rule_ids(),
                &crate::agents::tool_ids(),
            )?;
            session.repo.exclude(|file| session.settings.excludes(file));
        }
        Ok(session)
    }

    /// The file that a flag names, or else the nearest one called `name`.
    fn stored(&self, given: Option<&Path>, name: &str) -> anyhow::Result<Option<Stored>> {
        if let Some(file) = given {
            return Ok(Some(Stored {
                text: read_text(file)?,
                name: file.display().to_string(),
                folder: String::new(),
            }));
        }
        let repo = &self.repo;
        // On disk it counts even if git ignores it.
        let is_there = |file: &String| {
            if self.is_staged {
                repo.is_file(file)
            } else {
                repo.root.join(file).is_file()
            }
        };
        let mut places = repo
            .scope_and_parents()
            .map(|folder| path::child(folder, name));
        let Some(name) = places.find(is_there) else {
            return Ok(None);
        };
        let text = match repo.text(&name).filter(|_| self.is_staged) {
            Some(text) => text.to_owned(),
            None => read_text(&repo.root.join(&name))?,
        };
        Ok(Some(Stored {
            text,
            folder: path::parent(&name).to_owned(),
            name,
        }))
    }

    pub fn baseline(&self, options: &Options) -> anyhow::Result<Option<Baseline>> {
        let file = self.stored(options.baseline.as_deref(), baseline::FILE_NAME)?;
        file.map(|file| Baseline::parse(&file.text, &file.name, file.folder))
            .transpose()
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts::new(&self.repo, &self.settings, None)
    }

    pub(super) fn judge(&self, facts: &Facts, areas: &[Area]) -> anyhow::Result<Report> {
        Ok(Report {
            name: self.name(),
            ..judge(facts, areas)?
        })
    }

    /// Every finding of `areas` with the fixes ranked, whatever the baseline accepts.
    pub fn whole_report(&self, areas: &[Area]) -> anyhow::Result<Report> {
        let mut report = self.judge(&self.facts(), areas)?;
        conclude(&mut report, Gate::default());
        Ok(report)
    }

    /// The repository's folder name, and the audited folder below it.
    pub fn name(&self) -> String {
        let root = self
            .repo
            .root
            .file_name()
            .map_or("/".into(), |name| name.to_string_lossy());
        if self.repo.scope.is_empty() {
            root.into_owned()
        } else {
            format!("{root}/{}", self.repo.scope)
        }
    }
}
