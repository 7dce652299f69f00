//! The walk through the hooks that a hook manager runs.

use super::frame::Frame;
use super::walk::Walk;
use crate::commands::hook_managers::{self, Hook};
use crate::commands::jobs::Jobs;
use crate::commands::tools;
use crate::model::Job;
use crate::parse::shell::Simple;
use crate::parse::text::contains_any;

impl Walk<'_> {
    /// False if `argv` is no run of a hook manager.
    pub fn hook_run(&mut self, argv: &[String], simple: &Simple, frame: &Frame) -> bool {
        let folder = frame.folder.as_deref().unwrap_or("");
        let Some(hooks) = hook_managers::run_by(self.files.repo, argv, folder) else {
            return false;
        };
        let (borrowed, own): (Vec<Hook>, Vec<Hook>) =
            hooks.into_iter().partition(|hook| hook.is_borrowed);
        // The run fails when a hook does or when one changes a file, so it is a check in itself.
        let mut jobs = Jobs::of(Job::Lint);
        if borrowed.iter().any(formats) {
            jobs = jobs.and(Job::Format);
        }
        self.step(argv, jobs, simple, frame);
        for hook in own {
            let place = hook.place.to_string();
            if self.is_new(&place, hook.script.clone(), frame) && self.has_room(frame) {
                // The manager chooses the files and the environment.
                let mut inner = frame.enter(Some(hook.folder), hook.place, hook.shell);
                inner.is_altered = true;
                self.script(&hook.script, &mut inner);
            }
        }
        true
    }
}

/// A borrowed hook is named after its program or its job: `black`, `black-jupyter`, `ruff-format`, `go-fmt`.
fn formats(hook: &Hook) -> bool {
    let argv = |line: &str| -> Vec<String> { line.split(' ').map(str::to_owned).collect() };
    let as_written = argv(&hook.script);
    if tools::jobs_of(&as_written).has(Job::Format) {
        return true;
    }
    let name = &as_written[0];
    let with_a_subcommand = argv(&hook.script.replacen('-', " ", 1));
    let jobs = tools::jobs_of(&with_a_subcommand) | Jobs::promised_by(name);
    jobs.has(Job::Format) && !contains_any(name, &["check", "lint"])
}
