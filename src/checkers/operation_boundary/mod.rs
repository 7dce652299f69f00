//! Operation boundary: does the agent's runtime stop what must not happen? Each person's own settings are not judged.

mod actions;
mod automation;
mod change;
mod guards;
mod secrets;
mod subagents;

pub use self::actions::action_table;

use super::prelude::*;
use crate::model::{Access, ActionRow};

pub const CHECKER: Checker = Checker {
    area: Area::Boundary,
    topics: &[
        guards::RULES,
        actions::RULES,
        secrets::RULES,
        automation::RULES,
        subagents::RULES,
        change::RULES,
    ],
    state,
    extent,
};

fn state(facts: &Facts, fired: &Fired) -> (State, Text) {
    if let Some(agent) = facts.agents().iter().find(|agent| agent.bypass.is_some()) {
        let tool = agent.tool.name;
        return (
            State::WordsOnly,
            msg!(
                "{tool}'s approvals are switched off",
                "{tool} 的审批被关掉了"
            ),
        );
    }
    if !facts.has_guard() {
        return without_a_guard(facts, fired);
    }
    let mut actions = facts
        .prohibitions()
        .iter()
        .filter_map(|prohibition| prohibition.action.as_ref());
    let is_guarded_somewhere = |action| {
        facts
            .agents()
            .iter()
            .any(|agent| agent.answer(action).is_guarded())
    };
    if fired.has("boundary/words-only") && !actions.any(is_guarded_somewhere) {
        return (
            State::WordsOnly,
            msg!("no written prohibition has a guard", "写下的禁令都没有防护"),
        );
    }
    let is_open = |row: &&ActionRow| row.tools.iter().any(|&(_, access)| access == Access::Allow);
    let reason = match action_table(facts).iter().filter(is_open).count() {
        0 => msg!(
            "guards committed for {tools}",
            "已为 {tools} 提交防护",
            tools = guarded_tools(facts)
        ),
        1 => msg!(
            "guards, but 1 risky action runs unasked",
            "有防护，但 1 类危险操作无需询问"
        ),
        open => msg!(
            "guards, but {open} risky actions run unasked",
            "有防护，但 {open} 类危险操作无需询问"
        ),
    };
    (State::InPlace, reason)
}

fn without_a_guard(facts: &Facts, fired: &Fired) -> (State, Text) {
    // A dead server or feedback hook counts as 0, and is no guard.
    if fired
        .problems("boundary/broken-guard")
        .iter()
        .any(|problem| problem.count > 0)
    {
        (
            State::WordsOnly,
            msg!("the committed guards do nothing", "已提交的防护不起作用"),
        )
    } else if facts.prohibitions().is_empty() {
        (
            State::Missing,
            msg!(
                "no prohibition and no committed guard",
                "没有禁令，也没有提交防护"
            ),
        )
    } else {
        (
            State::WordsOnly,
            msg!(
                "prohibitions, and no committed guard",
                "有禁令，没有提交任何防护"
            ),
        )
    }
}

fn guarded_tools(facts: &Facts) -> Text {
    let guarded = facts.agents().iter().filter(|agent| agent.has_guard);
    Text::list(
        guarded.map(|agent| match (agent.tool.name, agent.tool.is_confirmed()) {
            (name, true) => Text::same(name),
            (name, false) => msg!("{name} (unconfirmed)", "{name}（未经确认）"),
        }),
    )
}

fn extent(facts: &Facts) -> Extent {
    let guarded: Vec<_> = facts
        .agents()
        .iter()
        .filter(|agent| agent.has_guard)
        .collect();
    let unconfirmed = guarded
        .iter()
        .filter(|agent| !agent.tool.is_confirmed())
        .count();
    if unconfirmed > 0 && unconfirmed == guarded.len() {
        return Extent::Little(Label::new(
            "judged by the tool's docs alone",
            "只依据工具的文档判断",
        ));
    }
    let has_opaque_hook = facts
        .agents()
        .iter()
        .any(|agent| agent.opaque_hooks().next().is_some());
    Extent::whole_unless(unconfirmed > 0 || has_opaque_hook)
}
