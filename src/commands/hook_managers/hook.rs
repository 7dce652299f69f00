//! What every hook manager's settings and command line come down to.

use crate::commands::status::Shell;
use crate::model::Place;
use crate::scanner::Repo;

pub struct Manager {
    pub programs: &'static [&'static str],
    /// Its settings, if they stand in this very folder.
    pub file: fn(&Repo, &str) -> Option<String>,
    pub read: fn(&Repo, &str) -> Hooks,
    /// Which hooks these arguments run. `None` for the manager's other commands.
    pub selection: fn(&[String]) -> Option<Selection<'_>>,
}

#[derive(Default)]
pub struct Hooks {
    pub hooks: Vec<Hook>,
    /// Some of the settings could not be read, or lie elsewhere.
    pub is_partial: bool,
}

#[derive(Clone, Default)]
pub struct Hook {
    /// What a command line may call it.
    pub names: Vec<String>,
    /// Git's names for the moments at which it runs. Empty for all.
    pub stages: Vec<String>,
    pub script: String,
    pub place: Place,
    pub folder: String,
    pub shell: Shell,
    pub is_off: bool,
    /// Another repository defines it, so its script is only its name and arguments.
    pub is_borrowed: bool,
}

impl Hook {
    pub fn runs_at(&self, stage: &str) -> bool {
        self.stages.is_empty() || self.stages.iter().any(|own| own == stage)
    }
}

pub struct Selection<'a> {
    pub stage: &'a str,
    /// Empty for all.
    pub names: Vec<&'a str>,
}

impl Selection<'_> {
    pub fn takes(&self, hook: &Hook) -> bool {
        let is_named = |name: &String| self.names.contains(&name.as_str());
        let is_asked_for = self.names.is_empty() || hook.names.iter().any(is_named);
        is_asked_for && hook.runs_at(self.stage) && !hook.is_off
    }
}
