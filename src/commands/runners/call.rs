//! A command line that starts a runner, and what it asks for.

use std::sync::Arc;

use super::files::{Files, Format};
use super::line::Line;
use super::manifest::Manifest;
use crate::commands::jobs::Jobs;
use crate::commands::missing::{Absence, Certainty, Missing};
use crate::parse::names::closest;
use crate::parse::path;
use crate::scanner::Repo;

pub struct Call<'a> {
    pub files: &'a Files<'a>,
    pub repo: &'a Repo,
    pub format: &'static Format,
    pub program: &'a str,
    pub arguments: &'a [String],
    /// `None` after a `cd` that could not be followed.
    pub folder: Option<&'a str>,
}

pub enum Request {
    /// One of the runner's own commands, which the table of tools may know.
    Program,
    /// One of the runner's own commands, with its jobs.
    Does(Jobs),
    Targets(Invocation),
}

#[derive(Default)]
pub struct Invocation {
    pub wants: Vec<Want>,
    /// The line changes what the targets do, so nothing is claimed about their insides.
    pub is_altered: bool,
    pub ignores_errors: bool,
    /// What the line promises, where its targets' names do not say.
    pub promised: Jobs,
}

pub enum Want {
    Target {
        manifest: Arc<Manifest>,
        name: String,
        arguments: Vec<String>,
    },
    /// A program that the runner starts in place of a target.
    Program {
        argv: Vec<String>,
        folder: Option<String>,
    },
    Absent(Missing),
    /// A target that may exist.
    Unknown(String),
}

impl Want {
    pub fn target(manifest: &Arc<Manifest>, name: &str, arguments: &[String]) -> Want {
        Want::Target {
            manifest: Arc::clone(manifest),
            name: name.to_owned(),
            arguments: arguments.to_vec(),
        }
    }

    pub fn program(name: &str, arguments: &[String], folder: Option<&str>) -> Want {
        Want::Program {
            argv: [&[name.to_owned()], arguments].concat(),
            folder: folder.map(str::to_owned),
        }
    }

    /// Claims no absence.
    pub fn doubted(self) -> Want {
        match self {
            Want::Absent(missing) => Want::Unknown(missing.name),
            other => other,
        }
    }

    pub fn at_most(self, certainty: Certainty) -> Want {
        match self {
            Want::Absent(missing) => Want::Absent(missing.at_most(certainty)),
            other => other,
        }
    }
}

impl Invocation {
    /// What `line` asks for. After an unknown option, the targets are still followed, and nothing is claimed.
    pub fn new(line: &Line, wants: impl IntoIterator<Item = Want>) -> Invocation {
        let wants = wants.into_iter();
        if line.is_understood() {
            return Invocation {
                wants: wants.collect(),
                ..Invocation::default()
            };
        }
        let is_meant = |want: &Want| !matches!(want, Want::Absent(missing) if missing.certainty == Certainty::Possible);
        Invocation {
            wants: wants.filter(is_meant).map(Want::doubted).collect(),
            is_altered: true,
            ..Invocation::default()
        }
    }

    pub fn altered_if(self, applies: bool) -> Invocation {
        Invocation {
            is_altered: self.is_altered || applies,
            ..self
        }
    }
}

impl From<Invocation> for Request {
    fn from(invocation: Invocation) -> Request {
        if invocation.wants.is_empty() {
            Request::Program
        } else {
            Request::Targets(invocation)
        }
    }
}

impl Call<'_> {
    /// Where the runner works after changing to each of `steps`. `None` if that is not a folder here.
    pub fn folder_after(&self, steps: &[&str]) -> Option<String> {
        let folder = steps
            .iter()
            .try_fold(self.folder?.to_owned(), |folder, to| {
                path::join(&folder, to)
            })?;
        self.repo.is_folder(&folder).then_some(folder)
    }

    /// The manifest that the line addresses, given the options that name a folder and those that name a file.
    pub fn manifest(
        &self,
        line: &Line,
        folder_options: &[&str],
        file_options: &[&str],
    ) -> Option<Arc<Manifest>> {
        let Some(file) = line.value(file_options) else {
            return self
                .files
                .nearest(self.format, &self.folder_after(&line.all(folder_options))?);
        };
        let file = path::join(self.folder?, file)?;
        if self.repo.is_folder(&file) {
            return self.files.in_folder(self.format, &file);
        }
        let folder = if line.has(folder_options) {
            self.folder_after(&line.all(folder_options))?
        } else {
            path::parent(&file).to_owned()
        };
        self.repo
            .is_file(&file)
            .then(|| self.files.read(self.format, &folder, &file))
    }

    /// The target `name`, if the manifest has it; absent only if the manifest was read completely.
    pub fn want(&self, manifest: Option<&Arc<Manifest>>, name: &str, arguments: &[String]) -> Want {
        let Some(manifest) = manifest else {
            return Want::Unknown(name.to_owned());
        };
        match manifest.find(name).next() {
            Some(target) if target.is_internal => Want::Absent(Missing {
                manifest: Some(manifest.path.clone()),
                ..Missing::new(Absence::InternalTarget, name)
            }),
            Some(_) => Want::target(manifest, name, arguments),
            None if manifest.surely_lacks(self.repo, name) => {
                Want::Absent(self.absent(Some(manifest), name))
            }
            None => Want::Unknown(name.to_owned()),
        }
    }

    /// Each of `names`, or the manifest's defaults if there are none.
    pub fn wants(&self, manifest: Option<&Arc<Manifest>>, names: &[&str]) -> Vec<Want> {
        match manifest {
            Some(manifest) if names.is_empty() => manifest
                .defaults
                .iter()
                .map(|name| Want::target(manifest, name, &[]))
                .collect(),
            _ => names
                .iter()
                .map(|name| self.want(manifest, name, &[]))
                .collect(),
        }
    }

    /// For a runner that starts a program when it has no target of the name.
    pub fn target_or_program(
        &self,
        manifest: Option<&Arc<Manifest>>,
        name: &str,
        arguments: &[String],
    ) -> Vec<Want> {
        let program = || Want::program(name, arguments, self.folder);
        match self.want(manifest, name, arguments) {
            _ if name.is_empty() => Vec::new(),
            found @ Want::Target { .. } => vec![found],
            Want::Absent(missing) => vec![
                Want::Absent(missing.at_most(Certainty::Possible)),
                program(),
            ],
            _ => vec![program()],
        }
    }

    pub fn absent(&self, manifest: Option<&Arc<Manifest>>, name: &str) -> Missing {
        Missing {
            format: Some(self.format),
            manifest: manifest.map(|manifest| manifest.path.clone()),
            nearest: manifest
                .and_then(|manifest| closest(name, manifest.names()))
                .map(str::to_owned),
            ..Missing::new(Absence::Target, name)
        }
    }
}
