//! Operation boundary: does the agent's runtime stop what must not happen? Only committed settings are judged.

mod actions;
mod automation;
mod guards;
mod secrets;
mod subagents;

pub use self::actions::action_table;

use super::prelude::*;
use crate::model::Access;

pub const CHECKER: Checker = Checker {
    area: Area::Boundary,
    topics: &[
        guards::RULES,
        actions::RULES,
        secrets::RULES,
        automation::RULES,
        subagents::RULES,
    ],
    state,
};

fn state(facts: &Facts, fired: &Fired) -> (State, Text) {
    let concrete = facts
        .prohibitions()
        .iter()
        .filter(|prohibition| prohibition.action.is_some())
        .count();
    let unguarded = fired.count("boundary/words-only");
    if let Some(agent) = facts.agents().iter().find(|agent| agent.bypass.is_some()) {
        let tool = agent.tool.name;
        return (
            State::WordsOnly,
            msg!(
                "{tool}'s approvals are switched off",
                "{tool} 的审批被关掉了"
            ),
        );
    } else if !facts.has_guard() {
        return match (
            fired.has("boundary/broken-guard"),
            facts.prohibitions().is_empty(),
        ) {
            (true, _) => (
                State::WordsOnly,
                msg!("the committed guards do nothing", "已提交的防护不起作用"),
            ),
            (false, false) => (
                State::WordsOnly,
                msg!(
                    "prohibitions, and no committed guard",
                    "有禁令，没有提交任何防护"
                ),
            ),
            (false, true) => (
                State::Missing,
                msg!(
                    "no prohibition and no committed guard",
                    "没有禁令，也没有提交防护"
                ),
            ),
        };
    } else if concrete > 0 && unguarded >= concrete {
        return (
            State::WordsOnly,
            msg!("no written prohibition has a guard", "写下的禁令都没有防护"),
        );
    }
    let tools = Text::list(
        facts
            .agents()
            .iter()
            .filter(|agent| agent.has_guard)
            .map(|agent| Text::same(agent.tool.name)),
    );
    match action_table(facts)
        .iter()
        .filter(|row| row.tools.iter().any(|&(_, access)| access == Access::Allow))
        .count()
    {
        0 => (
            State::InPlace,
            msg!(
                "guards committed for {tools}",
                "已为 {tools} 提交防护",
                tools = tools
            ),
        ),
        1 => (
            State::InPlace,
            msg!(
                "guards, but 1 risky action runs unasked",
                "有防护，但 1 类危险操作无需询问"
            ),
        ),
        open => (
            State::InPlace,
            msg!(
                "guards, but {open} risky actions run unasked",
                "有防护，但 {open} 类危险操作无需询问"
            ),
        ),
    }
}
