//! The guards that a repository lacks.

use super::actions::{Action, Risk};
use super::guard::{Guard, command_prefix};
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

/// The prohibitions that name an action which no tool guards against.
pub fn unguarded<'a>(
    prohibitions: &'a [Prohibition],
    agents: &'a [Agent],
) -> impl Iterator<Item = (&'a Prohibition, &'a Action)> {
    prohibitions.iter().filter_map(|prohibition| {
        let action = prohibition.action.as_ref()?;
        let is_guarded = agents.iter().any(|agent| agent.answer(action).is_guarded());
        (!is_guarded).then_some((prohibition, action))
    })
}

/// The tools with committed settings, or else the first of the list.
pub fn tools_in_use(agents: &[Agent]) -> Vec<&'static Tool> {
    match agents {
        [] => vec![TOOLS[0]],
        _ => agents.iter().map(|agent| agent.tool).collect(),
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
        let agent = agents.iter().find(|agent| agent.tool == tool);
        let access =
            |action: &Action| agent.map_or(Access::Unknown, |agent| agent.answer(action).access);
        let mut add = |action: &Action, subject: &str, access: Access| {
            let guard = (tool.guard)(action, subject, access);
            if let Some(new) = guard.filter(|guard| !guards.contains(guard)) {
                guards.push(new);
            }
        };
        for (prohibition, action) in unguarded(prohibitions, agents) {
            // A prohibition on a command often has exceptions, so a person is asked.
            let is_command = matches!(action, Action::Shell(..));
            add(
                action,
                &prohibition.subject,
                if is_command {
                    Access::Ask
                } else {
                    Access::Deny
                },
            );
        }
        for file in secret_files {
            let action = Action::Read(file.clone());
            if access(&action) <= Access::Unknown {
                add(&action, file, Access::Deny);
            }
        }
        for action in Risk::IRREVERSIBLE
            .iter()
            .flat_map(|risk| risk.spellings(repo, &[]))
        {
            let command = action.spelling();
            let needs_a_rule = match access(&action) {
                Access::Allow => true,
                Access::Unknown => is_plausible(repo, &command),
                Access::Ask | Access::Deny => false,
            };
            if needs_a_rule {
                add(&action, &command_prefix(&command), Access::Ask);
            }
        }
    }
    guards
}

/// False for a way of publishing that this project has no use for.
fn is_plausible(repo: &Repo, command: &str) -> bool {
    let is_idle = |(program, manifest): &(&str, &str)| {
        command.starts_with(program) && !repo.is_file(manifest)
    };
    !PUBLISHERS.iter().any(is_idle) && !command.starts_with("gem")
}
