//! All that a repository can commit to restrict it is hooks. Whether other calls run is up to how it is started.

use crate::agents::hooks::read::read_hooks;
use crate::agents::tool::{Agent, Tool};
use crate::scanner::Repo;

const HOOKS_FOLDER: &str = ".github/hooks";
pub const SETTINGS: &str = ".github/copilot/settings.json";
/// The CLI also runs the hooks of this file.
pub const CLAUDE_SETTINGS: &str = ".claude/settings.json";

pub fn read(repo: &Repo, tool: &'static Tool) -> Agent {
    let files = repo.children(HOOKS_FOLDER).map(|file| file.path.as_str());
    let files: Vec<&str> = files.filter(|file| file.ends_with(".json")).collect();
    let mut agent = Agent::new(tool, files.first().unwrap_or(&tool.settings));
    let settings = agent.load(repo, SETTINGS).unwrap_or_default();
    agent.is_configured = !files.is_empty() || settings.has("hooks");
    if settings["disableAllHooks"].is_true() {
        return agent;
    }
    read_hooks(repo, &mut agent, SETTINGS, &settings["hooks"]);
    for file in files {
        let root = agent.load_strict(repo, file).unwrap_or_default();
        if !root["disableAllHooks"].is_true() {
            read_hooks(repo, &mut agent, file, &root["hooks"]);
        }
    }
    if agent.is_configured
        && let Some(root) = repo.data(CLAUDE_SETTINGS)
    {
        // Their defects are reported for the tool that they are written for.
        let own_defects = agent.defects.len();
        read_hooks(repo, &mut agent, CLAUDE_SETTINGS, &root["hooks"]);
        agent.defects.truncate(own_defects);
    }
    agent
}
