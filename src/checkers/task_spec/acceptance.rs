//! Whether the command that decides a task exists and can fail.

use super::examples::{MAKEFILE, SHEET};
use crate::checkers::execution_entry::why_unknown;
use crate::checkers::prelude::*;
use crate::commands::Standing;
use crate::documents::sheets::Part;
use crate::drafts;

pub const RULES: &[Rule] = &[Rule {
    id: "task/acceptance-not-runnable",
    severity: Error,
    evidence: Read,
    weight: 20,
    title: Label::new(
        "The acceptance command exists and can fail",
        "验收命令真实存在且能失败",
    ),
    why: Label::new(
        "An agent that cannot run the check invents another, or declares success.",
        "跑不了验收命令，智能体就会另编一条，或直接宣布完成。",
    ),
    bad: &[
        (
            SHEET,
            "Goal: spaces round a query are ignored.\nAcceptance: `make test-trim`\n",
        ),
        MAKEFILE,
    ],
    good: &[(
        SHEET,
        "Goal: spaces round a query are ignored.\nAcceptance: `pytest tests/test_trim.py`\n",
    )],
    check: not_runnable,
}];

fn not_runnable(facts: &Facts) -> Outcome {
    let current = facts
        .sheets()
        .iter()
        .filter(|source| !source.is_template && !source.is_done);
    let problems = current
        .flat_map(|source| &source.tasks)
        .flat_map(|task| task.acceptance.iter().map(move |command| (task, command)))
        .filter_map(|(task, command)| {
            let text = &command.text;
            let message = match &command.standing {
                Standing::Unknown(missing) => why_unknown(text, missing),
                _ if command.checks_nothing() && !task.has(Part::Acceptance) => {
                    msg!("`{text}` succeeds whatever the code does", "无论代码对错，`{text}` 都会成功")
                }
                _ => return None,
            };
            let fix = match facts.command_for(Job::Test).filter(|found| found.command != *text) {
                Some(found) => msg!(
                    "Name a command that exists and can fail, such as {command}.",
                    "改用真实存在且能失败的命令，如 {command}。",
                    command = drafts::quoted(&found)
                ),
                None => msg!("Name a command that exists and can fail.", "改用真实存在且能失败的命令。"),
            };
            // A plan for work not yet begun may rightly name commands that the work will bring.
            let is_ahead = facts.trial.is_none()
                && matches!(&command.standing, Standing::Unknown(missing) if missing.manifest.is_none());
            Some(Problem::new(message, fix).at(&command.place).key(text).severity_if(is_ahead, Warning))
        });
    Outcome::of(problems)
}
