//! The list of agent tools. To add one, write its module and name it here.

mod aider;
mod amp;
mod claude;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod kiro;
mod opencode;
mod qwen;
mod windsurf;

use super::headless::Adapter;
use super::hooks::hook::Hook;
use super::tool::{Agent, Tool};
use crate::parse::glob;
use crate::scanner::Repo;

/// Reports keep this order. `fix` writes for the first when a repository configures none.
pub static TOOLS: &[&Tool] = &[
    &claude::TOOL,
    &codex::TOOL,
    &gemini::TOOL,
    &cursor::TOOL,
    &opencode::TOOL,
    &copilot::TOOL,
    &aider::TOOL,
    &amp::TOOL,
    &cline::TOOL,
    &kiro::TOOL,
    &qwen::TOOL,
    &windsurf::TOOL,
];

/// The tools for which the repository commits settings.
pub fn configured(repo: &Repo) -> Vec<Agent> {
    let mut agents: Vec<Agent> = TOOLS
        .iter()
        .filter_map(|tool| (tool.read)(repo, tool))
        .collect();
    for agent in &mut agents {
        agent.has_guard |= agent.hooks.iter().any(Hook::can_block);
    }
    agents
}

pub fn adapters() -> impl Iterator<Item = &'static Adapter> {
    TOOLS.iter().filter_map(|tool| tool.adapter.as_ref())
}

/// Whether a lower-case path is one that configures a tool.
pub fn is_configuration(path: &str) -> bool {
    let mut patterns = TOOLS.iter().flat_map(|tool| tool.configuration);
    patterns.any(|pattern| glob::path_glob(pattern, path))
}
