//! Task spec: does a task say what to build, where, what not to do, and how "done" is decided?

mod acceptance;
mod examples;
mod parts;
mod scope;

use super::prelude::*;
use crate::documents::sheets::{Part, judged};
use crate::parse::path;
use crate::prose::document::other_language;

pub const CHECKER: Checker = Checker {
    area: Area::Task,
    topics: &[parts::RULES, acceptance::RULES, scope::RULES],
    state,
    extent,
};

fn state(facts: &Facts, fired: &Fired) -> (State, Text) {
    let sources = judged(facts.sheets());
    let Some(first) = sources.first() else {
        return (
            State::Missing,
            msg!("no issue template or task sheet", "没有 issue 模板或任务单"),
        );
    };
    for source in sources.iter().filter(|source| !source.readable) {
        facts.skip(&source.path, other_language());
    }
    let tasks: Vec<_> = sources.iter().flat_map(|source| &source.tasks).collect();
    let (all, accepted) = (
        tasks.len(),
        tasks
            .iter()
            .filter(|task| task.has(Part::Acceptance))
            .count(),
    );
    let file = path::below(&first.path, facts.scope()).unwrap_or(&first.path);
    match (accepted, first.is_template, sources.len()) {
        (0, ..) if sources.iter().all(|source| !source.readable) => (
            State::NotApplicable,
            msg!("its language cannot be judged", "无法判断这种语言"),
        ),
        (0, true, _) => (
            State::WordsOnly,
            msg!(
                "no template asks for an acceptance command",
                "没有模板要求写验收命令"
            ),
        ),
        (0, false, 1) => (
            State::WordsOnly,
            msg!(
                "{file} gives no acceptance command",
                "{file} 没有给出验收命令"
            ),
        ),
        (0, false, _) => (
            State::WordsOnly,
            msg!(
                "no sheet gives an acceptance command",
                "没有任务单给出验收命令"
            ),
        ),
        (_, true, _) if fired.has("task/no-scope") || fired.has("task/no-non-goals") => (
            State::InPlace,
            msg!(
                "a template asks for a command, not for limits",
                "模板要求验收命令，但没问范围"
            ),
        ),
        (_, true, _) => (
            State::InPlace,
            msg!(
                "a template asks for an acceptance command",
                "模板要求写出验收命令"
            ),
        ),
        _ => (
            State::InPlace,
            msg!(
                "{accepted} of {all} tasks have an acceptance command",
                "{all} 个任务中 {accepted} 个有验收命令"
            ),
        ),
    }
}

fn extent(facts: &Facts) -> Extent {
    let sources = judged(facts.sheets());
    let unread = sources.iter().filter(|source| !source.readable).count();
    if unread > 0 && unread == sources.len() {
        return Extent::Nothing(Label::new("its language is not read", "无法阅读这种语言"));
    }
    if sources.iter().any(|source| source.is_template) && !are_sheets_in_use(facts) {
        return Extent::Little(Label::new("no sign of its use", "看不出有人在用"));
    }
    Extent::whole_unless(unread > 0)
}

/// Most written tasks give an acceptance command, or CI checks each new one.
fn are_sheets_in_use(facts: &Facts) -> bool {
    let sheets = facts.sheets().iter().filter(|source| !source.is_template);
    let (accepted, others): (Vec<_>, Vec<_>) = sheets
        .flat_map(|source| &source.tasks)
        .partition(|task| task.has(Part::Acceptance));
    accepted.len() > others.len()
        || facts
            .ci()
            .steps
            .iter()
            .any(|step| step.script.contains("repo-audit task"))
}
