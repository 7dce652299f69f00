//! Where a Python project declares the tools that its commands call.

use super::planned::Planned;
use crate::model::Job;
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

pub fn calls_pip(planned: &Planned) -> bool {
    let mut steps = planned.resolution.steps.iter();
    planned.command.starts_with("pip ")
        || steps.any(|step| matches!(step.program(), "pip" | "pip3"))
}

/// The install that brings the tool which does `planned`'s job, if the project declares that tool.
pub fn install_for(repo: &Repo, planned: &Planned) -> Option<Planned> {
    let steps = planned.resolution.steps.iter();
    let mut tools = steps.filter(|step| step.jobs.has(planned.job) && planned.job != Job::Run);
    let command = tools.find_map(|step| install_of(repo, &planned.folder, step.program()))?;
    Some(Planned::set_up(&command, &planned.folder))
}

/// The `pip install` of the extra, dependency group or requirements file in `folder` that names `tool`.
pub fn install_of(repo: &Repo, folder: &str, tool: &str) -> Option<String> {
    let arguments =
        from_project(repo, folder, tool).or_else(|| from_requirements(repo, folder, tool))?;
    let arguments = shlex::try_join(arguments.iter().map(String::as_str)).ok()?;
    Some(format!("pip install {arguments}"))
}

fn names(requirement: &str, tool: &str) -> bool {
    let mut parts = requirement
        .trim()
        .split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
    parts
        .next()
        .is_some_and(|name| name.eq_ignore_ascii_case(tool))
}

fn from_project(repo: &Repo, folder: &str, tool: &str) -> Option<Vec<String>> {
    let project = repo.data(&path::child(folder, "pyproject.toml"))?;
    let has_tool =
        |(_, list): &(&str, &Node)| list.texts().any(|requirement| names(requirement, tool));
    // `test` is a smaller download than a `dev` that holds it.
    let size = |(_, list): &(&str, &Node)| list.items().len();
    let extras = project["project"]["optional-dependencies"].entries();
    if let Some((extra, _)) = extras.filter(has_tool).min_by_key(size) {
        return Some(vec!["-e".to_owned(), format!(".[{extra}]")]);
    }
    // Only a recent pip has `--group`.
    let (_, group) = project["dependency-groups"]
        .entries()
        .filter(has_tool)
        .min_by_key(size)?;
    Some(group.texts().map(str::to_owned).collect())
}

fn from_requirements(repo: &Repo, folder: &str, tool: &str) -> Option<Vec<String>> {
    let folders = ["requirements", "tests"].map(|name| path::child(folder, name));
    let below = folders.iter().flat_map(|folder| repo.children(folder));
    let file = repo
        .children(folder)
        .chain(below)
        .map(|file| file.path.as_str())
        .filter(|file| file.contains("requirements") && path::extension(file) == "txt")
        .find(|file| {
            repo.text(file)
                .is_some_and(|text| text.lines().any(|line| names(line, tool)))
        })?;
    Some(vec!["-r".to_owned(), path::relative(file, folder)])
}
