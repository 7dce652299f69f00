//! MCP servers that a repository declares and that cannot start.

use super::answer::Defect;
use super::hooks::launch::Target;
use super::tool::Tool;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

pub fn missing_servers(repo: &Repo, tools: &[&Tool]) -> Vec<Defect> {
    let mut defects = Vec::new();
    for (name, key) in tools.iter().flat_map(|tool| tool.mcp_servers) {
        let Some(file) = repo.nearest(&repo.scope, &[name]) else {
            continue;
        };
        let project = file.trim_end_matches(name).trim_end_matches('/');
        for (server, declared) in repo.data(&file).unwrap_or_default()[key].entries() {
            let Some(script) = missing_script(repo, project, declared) else {
                continue;
            };
            let defect = Defect::new(
                Place::line(&file, declared["command"].line),
                msg!(
                    "the MCP server `{server}` starts {script}, which does not exist",
                    "MCP 服务器 `{server}` 要启动的 {script} 不存在"
                ),
                msg!(
                    "Commit {script}, or remove the server.",
                    "提交 {script}，或删掉这个服务器。"
                ),
            );
            defects.push(defect.aside_if(true));
        }
    }
    defects
}

/// A program on `PATH` differs from machine to machine, so only the repository's own files are looked for.
fn missing_script(repo: &Repo, project: &str, server: &Node) -> Option<String> {
    if server["enabled"].is_false() || server["disabled"].is_true() {
        return None;
    }
    let argv: Vec<String> = server["command"]
        .texts()
        .chain(server["args"].texts())
        .map(str::to_owned)
        .collect();
    let target = Target::of(repo, &argv, &path::join(project, server["cwd"].str())?)?;
    let is_one_word = !target.file.contains(' ');
    (is_one_word && target.is_missing(repo)).then_some(target.file)
}
