//! The hooks of pre-commit, Lefthook and their like.

use super::pipeline::{Ci, CiStep, Idle};
use crate::commands::hook_managers::{Hook, MANAGERS};
use crate::model::Place;
use crate::scanner::Repo;

const GATING_STAGES: &[&str] = &["pre-commit", "pre-push", "pre-merge-commit"];

pub fn read(repo: &Repo, ci: &mut Ci) {
    for manager in MANAGERS {
        let folders = repo.scope_and_parents();
        for file in folders.filter_map(|folder| (manager.file)(repo, folder)) {
            let found = (manager.read)(repo, &file);
            if found.is_partial {
                ci.unread.push(Place::file(&file));
            }
            ci.steps.extend(found.hooks.into_iter().map(step));
        }
    }
}

fn step(hook: Hook) -> CiStep {
    let is_manual = !GATING_STAGES.iter().any(|stage| hook.runs_at(stage));
    let step = CiStep {
        folder: hook.folder,
        ..CiStep::gating(hook.shell)
    };
    step.running(&hook.script, hook.place)
        .unless(hook.is_off.then_some(Idle::Off))
        .unless(is_manual.then_some(Idle::Manual))
}
