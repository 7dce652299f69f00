//! A command that a document gives.

use crate::commands::missing::Missing;
use crate::commands::resolution::Resolution;
use crate::model::{Job, Place};
use crate::parse::{path, shell};

#[derive(Clone, Debug)]
pub enum Standing {
    /// It resolves, or nothing shows that it does not.
    Holds,
    /// It resolves only in this folder, which the text does not name.
    OnlyIn(String),
    Unknown(Missing),
    /// It probably does not resolve, but something that we cannot read may supply it.
    Suspect(Missing),
    /// It does not resolve, but the text may not mean it to.
    Doubtful,
}

#[derive(Clone, Debug)]
pub struct Documented {
    pub text: String,
    pub place: Place,
    /// Index of its block in the document.
    pub block: usize,
    pub folder: String,
    /// Its folder is the root, or a package of its own.
    pub is_in_a_package: bool,
    pub standing: Standing,
    pub lack: Option<Lack>,
    pub resolution: Resolution,
    /// The text says not to run it.
    pub forbidden: bool,
    /// It runs somewhere that is not this repository.
    pub elsewhere: bool,
}

/// What a command lacks where its text has it run, before any excuse is heard.
#[derive(Clone, Debug)]
pub struct Lack {
    pub missing: Missing,
    /// The command as it was resolved, and the folders in which it was tried.
    pub script: String,
    pub folders: Vec<String>,
    /// A folder that has what is missing, and that the section names.
    pub named_home: Option<String>,
}

impl Documented {
    pub fn is_usable(&self) -> bool {
        !self.forbidden
            && !self.elsewhere
            && matches!(
                self.standing,
                Standing::Holds | Standing::OnlyIn(_) | Standing::Suspect(_)
            )
    }

    /// The docs offer it for `job`, even if it turns out to do nothing.
    pub fn is_for(&self, job: Job) -> bool {
        let is_hollow = self.resolution.promised.has(job) && self.resolution.does_nothing();
        // A build that checks types on its way is not what a reader would take for the lint command.
        let is_by_the_way = job == Job::Lint
            && self.resolution.promised.has(Job::Build)
            && !self.resolution.promised.has(job);
        self.is_usable() && !is_by_the_way && (self.resolution.jobs().has(job) || is_hollow)
    }

    /// It succeeds whatever the code does.
    pub fn checks_nothing(&self) -> bool {
        let only_prints = !self.resolution.steps.is_empty() && self.resolution.only_prints();
        self.resolution.does_nothing() && (only_prints || !self.resolution.targets.is_empty())
            || self.resolution.swallowed(Job::Test).is_some()
    }

    /// It starts with a script's name alone, which a shell looks for on PATH and does not find.
    pub fn is_bare_script(&self) -> bool {
        let program = self.text.split_whitespace().next().unwrap_or("");
        !program.contains('/')
            && matches!(path::extension(program), "py" | "sh" | "js" | "rb" | "php")
    }

    /// It can be pasted as it stands.
    pub fn is_complete(&self) -> bool {
        let is_given = |word: &String| {
            word.contains([';', '(']) || !shell::is_dynamic(word) && !word.contains("path/to")
        };
        !self.resolution.needs_a_build && shell::argvs(&self.text).iter().flatten().all(is_given)
    }
}
