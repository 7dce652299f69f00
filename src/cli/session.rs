//! Opens a repository together with its settings and baseline.

use std::path::Path;

use anyhow::Context;

use super::Common;
use crate::checkers::rule_ids;
use crate::config::{self, Settings};
use crate::engine::baseline::{self, Baseline};
use crate::engine::{self, Renames};
use crate::facts::Facts;
use crate::model::{Area, Report};
use crate::parse::path;
use crate::scanner::decode::decode;
use crate::scanner::{Location, Repo, Revision};

pub struct Session {
    pub location: Location,
    pub repo: Repo,
    pub settings: Settings,
    is_staged: bool,
}

impl Session {
    pub fn open(folder: &Path, revision: Revision, common: &Common) -> anyhow::Result<Session> {
        let location = Location::find(folder)?;
        let mut session = Session {
            repo: Repo::open(&location, revision)?,
            location,
            settings: Settings::default(),
            is_staged: matches!(revision, Revision::Index),
        };
        if let Some((text, file, folder)) =
            session.stored(common.config.as_deref(), config::FILE_NAME)?
        {
            session.settings = Settings::parse(&text, &file, &folder, &rule_ids())?;
            session.repo.exclude(|file| session.settings.excludes(file));
        }
        Ok(session)
    }

    /// The text, name and folder of the file that a flag names, or else of the nearest one called `name`.
    fn stored(
        &self,
        given: Option<&Path>,
        name: &str,
    ) -> anyhow::Result<Option<(String, String, String)>> {
        if let Some(file) = given {
            return Ok(Some((
                read_text(file)?,
                file.display().to_string(),
                String::new(),
            )));
        }
        let is_there = |file: &String| {
            if self.is_staged {
                self.repo.is_file(file)
            } else {
                self.repo.root.join(file).is_file()
            }
        };
        let Some(file) = self
            .repo
            .scope_and_parents()
            .map(|folder| path::child(folder, name))
            .find(is_there)
        else {
            return Ok(None);
        };
        let text = match self.repo.text(&file).filter(|_| self.is_staged) {
            Some(text) => text.to_owned(),
            None => read_text(&self.repo.root.join(&file))?,
        };
        Ok(Some((text, file.clone(), path::parent(&file).to_owned())))
    }

    /// The baseline, and the folder whose audit it was written for.
    pub fn baseline(&self, common: &Common) -> anyhow::Result<Option<(Baseline, String)>> {
        self.stored(common.baseline.as_deref(), baseline::FILE_NAME)?
            .map(|(text, file, folder)| Ok((Baseline::parse(&text, &file)?, folder)))
            .transpose()
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts::new(&self.repo, &self.settings, None)
    }

    pub fn audit(&self, areas: &[Area]) -> anyhow::Result<Report> {
        Ok(Report {
            name: self.name(),
            ..engine::audit(&self.facts(), areas, &Renames::new())?
        })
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

pub fn read_text(file: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(decode(&bytes)
        .with_context(|| format!("{} is not text", file.display()))?
        .into_owned())
}
