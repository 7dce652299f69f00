//! A repository, opened together with its settings.

use std::path::Path;

use super::baseline::Baseline;
use super::gate::conclude;
use super::judge::judge;
use super::options::{Gate, Options};
use super::stored;
use crate::config::Settings;
use crate::facts::Facts;
use crate::model::{Area, Report};
use crate::parse::path;
use crate::prose::document::Document;
use crate::scanner::{Location, Repo, Revision, read_document};

pub struct Session {
    pub repo: Repo,
    pub settings: Settings,
}

impl Session {
    pub fn open(folder: &Path, options: &Options) -> anyhow::Result<Session> {
        Session::at(&Location::find(folder)?, options)
    }

    pub(super) fn at(location: &Location, options: &Options) -> anyhow::Result<Session> {
        let repo = Repo::open(location, Revision::WorkingTree)?;
        let settings = stored::settings(&repo, options)?;
        Ok(Session::new(repo, settings))
    }

    pub(super) fn new(mut repo: Repo, settings: Settings) -> Session {
        repo.exclude(|file| settings.excludes(file));
        Session { repo, settings }
    }

    pub fn baseline(&self, options: &Options) -> anyhow::Result<Option<Baseline>> {
        stored::baseline(&self.repo, options)
    }

    /// A file inside the repository is named from its root, and starts its commands in its own package.
    pub fn document(&self, file: &Path) -> anyhow::Result<Document> {
        let (repo, text) = (&self.repo, read_document(file)?);
        if file == Path::new("-") {
            return Ok(Document::new("stdin", &repo.scope, &text));
        }
        Ok(match repo.path_of(file) {
            Some(inside) if repo.scope.is_empty() => {
                Document::new(&inside, &repo.package_of(path::parent(&inside)), &text)
            }
            Some(inside) => Document::new(&inside, &repo.scope, &text),
            None => Document::new(&file.display().to_string(), &repo.scope, &text),
        })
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
