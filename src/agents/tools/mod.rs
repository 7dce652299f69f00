//! The list of agent tools. To add one, write its module and name it here.

mod aider;
mod amazonq;
mod amp;
mod antigravity;
mod augment;
mod claude;
mod cline;
mod codebuddy;
mod codex;
mod continue_dev;
mod copilot;
mod cursor;
mod gemini;
mod junie;
mod kiro;
mod opencode;
mod qwen;
mod roo;
mod trae;
mod vscode;
mod warp;
mod windsurf;

use super::headless::Adapter;
use super::tool::{Agent, Tool};
use crate::scanner::Repo;

/// Reports keep this order. `fix` writes for the first when a repository configures none.
pub static TOOLS: &[&Tool] = &[
    &claude::TOOL,
    &codex::TOOL,
    &gemini::TOOL,
    &cursor::TOOL,
    &opencode::TOOL,
    &copilot::TOOL,
    &vscode::TOOL,
    &aider::TOOL,
    &amazonq::TOOL,
    &amp::TOOL,
    &antigravity::TOOL,
    &augment::TOOL,
    &cline::TOOL,
    &codebuddy::TOOL,
    &continue_dev::TOOL,
    &junie::TOOL,
    &kiro::TOOL,
    &qwen::TOOL,
    &roo::TOOL,
    &trae::TOOL,
    &warp::TOOL,
    &windsurf::TOOL,
];

/// The tools that `named` lists, or all if it is empty.
pub fn chosen(named: &[String]) -> Vec<&'static Tool> {
    let is_chosen = |tool: &&Tool| named.is_empty() || named.iter().any(|id| id == tool.id);
    TOOLS.iter().copied().filter(is_chosen).collect()
}

pub fn tool_ids() -> Vec<&'static str> {
    TOOLS.iter().map(|tool| tool.id).collect()
}

/// The tools whose guards are judged: those that `named` lists, or else those for which settings are committed.
pub fn configured(repo: &Repo, named: &[String]) -> Vec<Agent> {
    let mut agents = Vec::new();
    for tool in chosen(named) {
        let mut agent = (tool.read)(repo, tool);
        agent.is_named = !named.is_empty();
        agent.has_guard |= agent.has_blocking_hook();
        agent.is_configured |=
            agent.has_guard || agent.may_be_held_by_a_hook() || !agent.defects.is_empty();
        if agent.is_named && tool.settings.is_empty() {
            let name = tool.name;
            repo.skip(
                &repo.scope,
                msg!(
                    "{name}'s permissions are not read",
                    "不读取 {name} 的权限设置"
                ),
            );
        } else if agent.is_configured || agent.is_named {
            agents.push(agent);
        }
    }
    agents
}

pub fn adapters() -> impl Iterator<Item = &'static Adapter> {
    TOOLS.iter().filter_map(|tool| tool.adapter.as_ref())
}

/// Whether a lower-case path is one that configures a tool.
pub fn is_configuration(path: &str) -> bool {
    TOOLS.iter().any(|tool| tool.is_configured_by(path))
}
