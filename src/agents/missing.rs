//! The guards that a repository lacks.

use super::actions::{Action, Risk};
use super::answer::Answer;
use super::guard::{Entry, Guard, command_prefix};
use super::prohibitions::Prohibition;
use super::tool::{Agent, Tool};
use super::tools::TOOLS;
use crate::model::Access;
use crate::scanner::Repo;

/// Which manifest makes each way of publishing worth a rule.
const PUBLISHERS: [(&str, &str); 9] = [
    ("npm", "package.json"),
    ("pnpm", "pnpm-lock.yaml"),
    ("yarn", "yarn.lock"),
    ("bun", "bun.lock"),
    ("cargo", "Cargo.toml"),
    ("uv", "uv.lock"),
    ("poetry", "poetry.lock"),
    ("twine", "pyproject.toml"),
    ("docker", "Dockerfile"),
];

/// How the committed guards stand to one prohibition.
pub enum Backing {
    Guarded,
    /// A hook that could not be followed may cover it.
    Unknown,
    /// These tools would let it through.
    Lacking(Vec<&'static Tool>),
}

/// Each tool that our settings name must guard it. Where they name none, one guard is enough.
pub fn backing(action: &Action, agents: &[Agent]) -> Backing {
    let answers: Vec<(&Agent, Answer)> = agents
        .iter()
        .map(|agent| (agent, agent.answer(action)))
        .collect();
    let open = answers
        .iter()
        .filter(|(_, answer)| !answer.is_guarded() && !answer.is_up_to_a_hook);
    let open: Vec<&'static Tool> = open.map(|(agent, _)| agent.tool).collect();
    let guarding = answers
        .iter()
        .filter(|(_, answer)| answer.is_guarded())
        .count();
    let are_named = agents.iter().any(|agent| agent.is_named);
    match guarding {
        _ if are_named && !open.is_empty() => Backing::Lacking(open),
        0 if open.len() == agents.len() => Backing::Lacking(tools_in_use(agents)),
        0 => Backing::Unknown,
        _ => Backing::Guarded,
    }
}

/// The tools that are judged, or else the first of the list.
fn tools_in_use(agents: &[Agent]) -> Vec<&'static Tool> {
    match agents {
        [] => vec![TOOLS[0]],
        _ => agents.iter().map(|agent| agent.tool).collect(),
    }
}

/// The rule that backs a prohibition. One on a command often has exceptions, so a person is asked where the tool can ask.
pub fn guard_for(
    agents: &[Agent],
    tool: &'static Tool,
    prohibition: &Prohibition,
) -> Option<Guard> {
    let (action, subject) = (prohibition.action.as_ref()?, &prohibition.subject);
    let blank = Agent::new(tool, tool.settings);
    let agent = agents
        .iter()
        .find(|agent| agent.tool == tool)
        .unwrap_or(&blank);
    match action {
        Action::Shell(command, _) => agent.guard(action, subject, Access::Ask).or_else(|| {
            // The subject of "never force-push" is `git push`, which is too much to ban.
            agent.guard(
                action,
                command
                    .strip_suffix(" origin main")
                    .filter(|rest| rest != subject)
                    .unwrap_or(command),
                Access::Deny,
            )
        }),
        _ => agent.guard(action, subject, Access::Deny),
    }
}

/// The rules that would back the written prohibitions, hide the secret files and put a question before risky commands.
pub fn missing_guards(
    repo: &Repo,
    agents: &[Agent],
    prohibitions: &[Prohibition],
    secret_files: &[String],
) -> Vec<Guard> {
    let mut guards = Vec::new();
    for tool in tools_in_use(agents) {
        let blank = Agent::new(tool, tool.settings);
        let agent = agents
            .iter()
            .find(|agent| agent.tool == tool)
            .unwrap_or(&blank);
        let is_open = |prohibition: &&Prohibition| {
            prohibition
                .action
                .as_ref()
                .is_some_and(|action| !agent.answer(action).is_guarded())
        };
        let written = prohibitions
            .iter()
            .filter(is_open)
            .map(|prohibition| guard_for(agents, tool, prohibition));
        let secrets = secret_files.iter().map(|file| {
            let action = Action::Read(file.clone());
            let answer = agent.answer(&action);
            let is_readable = answer.access <= Access::Unknown && !answer.is_guarded();
            agent
                .guard(&action, file, Access::Deny)
                .filter(|_| is_readable)
        });
        let risky = Risk::IRREVERSIBLE
            .iter()
            .flat_map(|risk| risk.spellings(repo, &[]));
        let questions = risky.map(|action| {
            let command = action.spelling();
            let needs_a_rule = match agent.answer(&action).access {
                Access::Allow => true,
                Access::Unknown => is_plausible(repo, &command),
                Access::Ask | Access::Deny => false,
            };
            agent
                .guard(&action, &command_prefix(&command), Access::Ask)
                .filter(|_| needs_a_rule)
        });
        for guard in written.chain(secrets).chain(questions).flatten() {
            if !guards.contains(&guard) {
                guards.push(guard);
            }
        }
    }
    guards
}

/// The edits that mend broken guards. A rule that backs a prohibition is not taken out.
pub fn mends<'a>(agents: &'a [Agent], prohibitions: &[Prohibition]) -> Vec<&'a Guard> {
    let mut found = Vec::new();
    for agent in agents {
        let actions = prohibitions
            .iter()
            .filter_map(|prohibition| prohibition.action.as_ref());
        let in_use: Vec<String> = actions
            .filter_map(|action| Some(agent.answer(action).by?.text))
            .collect();
        let is_needed = |mend: &&Guard| matches!(&mend.entry, Entry::Removal(rule) if in_use.iter().any(|used| rule == used));
        found.extend(
            agent
                .defects
                .iter()
                .flat_map(|defect| &defect.mends)
                .filter(|mend| !is_needed(mend)),
        );
    }
    found
}

/// False for a way of publishing that this project has no use for.
fn is_plausible(repo: &Repo, command: &str) -> bool {
    let is_idle = |(program, manifest): &(&str, &str)| {
        command.starts_with(program) && !repo.is_file(manifest)
    };
    !PUBLISHERS.iter().any(is_idle) && !command.starts_with("gem")
}
