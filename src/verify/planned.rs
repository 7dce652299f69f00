//! One command that will run.

use crate::commands::{Resolution, Step};
use crate::model::{Job, Place, Text};
use crate::parse::shell;
use crate::scanner::Repo;

const MAX_RECIPE_LINES: usize = 20;

#[derive(Clone, Debug)]
pub struct Planned {
    pub job: Job,
    pub command: String,
    pub folder: String,
    pub resolution: Resolution,
    /// Where it is documented or defined.
    pub place: Option<Place>,
    /// Only convention suggests it, so its failure is not the repository's.
    pub is_guess: bool,
}

impl Planned {
    /// A step of our own that prepares the copy. It has the network, and is never judged.
    pub fn set_up(command: &str, folder: &str) -> Planned {
        Planned {
            job: Job::Install,
            command: command.to_owned(),
            folder: folder.to_owned(),
            resolution: Resolution::default(),
            place: None,
            is_guess: true,
        }
    }

    pub fn test_steps(&self) -> impl Iterator<Item = &Step> {
        let steps = self.resolution.steps.iter();
        steps.filter(|step| step.jobs.has(Job::Test))
    }

    /// The calls in it and in the recipes that it names, as written: with launchers such as `uv run`, which steps lose.
    pub fn calls(&self, repo: &Repo) -> Vec<Vec<String>> {
        let targets = self.resolution.targets.iter();
        let recipes = targets.flat_map(|target| recipe(repo, target));
        // A step may stand in a prerequisite of those recipes.
        let steps = self.resolution.steps.iter();
        let further = steps
            .filter(|_| !self.resolution.targets.is_empty())
            .filter_map(|step| line_at(repo, &step.place));
        let mut calls = Vec::new();
        let lines = std::iter::once(self.command.as_str())
            .chain(recipes)
            .chain(further);
        for call in lines.flat_map(shell::argvs) {
            if !calls.contains(&call) {
                calls.push(call);
            }
        }
        calls
    }

    pub fn directory(&self) -> &str {
        if self.folder.is_empty() {
            "."
        } else {
            &self.folder
        }
    }

    /// The file to name when it is skipped.
    pub fn path(&self) -> &str {
        self.place
            .as_ref()
            .map_or(self.directory(), |place| &place.path)
    }

    pub fn shown(&self) -> Text {
        let (command, folder) = (&self.command, &self.folder);
        match folder.is_empty() {
            true => Text::same(format!("`{command}`")),
            false => msg!("`{command}` (in {folder})", "`{command}`（在 {folder} 中）"),
        }
    }
}

/// The lines below a target that are indented further than it is.
fn recipe<'a>(repo: &'a Repo, target: &Place) -> Vec<&'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let text = repo.text(&target.path).unwrap_or("");
    let mut lines = text
        .lines()
        .skip(target.line.unwrap_or(1).saturating_sub(1));
    let depth = lines.next().map_or(0, indent);
    lines
        .take_while(|line| indent(line) > depth)
        .take(MAX_RECIPE_LINES)
        .map(without_prefix)
        .collect()
}

/// The command on a runner file's line.
pub fn line_at<'a>(repo: &'a Repo, place: &Place) -> Option<&'a str> {
    let mut lines = repo.text(&place.path)?.lines();
    lines.nth(place.line?.checked_sub(1)?).map(without_prefix)
}

fn without_prefix(line: &str) -> &str {
    line.trim_start().trim_start_matches(['@', '-', ' '])
}
