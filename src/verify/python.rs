//! Where a Python project declares the tools that its commands call.

use super::environment::{PYTHON_ENVIRONMENT, WHEELS};
use super::planned::Planned;
use crate::commands::Step;
use crate::model::Job;
use crate::parse::data::Node;
use crate::parse::words::has_word;
use crate::parse::{path, shell};
use crate::scanner::Repo;

pub fn calls_pip(planned: &Planned) -> bool {
    let mut steps = planned.resolution.steps.iter();
    planned.command.starts_with("pip ") || steps.any(is_pip)
}

/// The command that makes the environment which `install` expects.
pub fn new_environment(repo: &Repo, install: &Planned) -> String {
    let calls = install.calls(repo);
    let calls_uv = |action: &str| {
        let mut calls = calls.iter();
        calls.any(|call| matches!(&call[..], [uv, word, ..] if uv == "uv" && word == action))
    };
    let ours = format!("\"$HOME/{PYTHON_ENVIRONMENT}\"");
    // `uv run` uses the project's `.venv` whatever is active, so `uv pip` must fill that one.
    let link = format!("ln -s \"$PWD/.venv\" {ours}");
    match (calls_uv("pip"), calls_uv("venv")) {
        (true, true) => link,
        (true, false) => format!("uv venv --seed && {link}"),
        _ => format!("python3 -m venv --system-site-packages {ours}"),
    }
}

fn is_pip(step: &Step) -> bool {
    matches!(step.program(), "pip" | "pip3")
}

/// Where a project names a tool.
pub enum Declaration {
    Extra(String),
    Group {
        name: String,
        requirements: Vec<String>,
    },
    /// A requirements file, from the project's folder.
    File(String),
}

/// Runners that a project may leave to the machine, each in the package of its own name.
const USUAL_RUNNERS: &[&str] = &["pytest"];
/// What a build backend may ask for beyond `build-system.requires`, and the backend of a project that names none.
const BUILD_TOOLS: &[&str] = &["setuptools", "wheel", "editables"];

impl Declaration {
    fn pip_install(&self) -> Option<String> {
        let arguments = match self {
            Declaration::Extra(extra) => vec!["-e".to_owned(), format!(".[{extra}]")],
            // Only a recent pip has `--group`.
            Declaration::Group { requirements, .. } => requirements.clone(),
            Declaration::File(file) => vec!["-r".to_owned(), file.clone()],
        };
        let arguments = shlex::try_join(arguments.iter().map(String::as_str)).ok()?;
        Some(format!("pip install {arguments}"))
    }
}

/// The tools that do `planned`'s job.
fn tools(planned: &Planned) -> impl Iterator<Item = &str> {
    let steps = planned.resolution.steps.iter();
    steps
        .filter(|step| step.jobs.has(planned.job) && planned.job != Job::Run)
        .map(|step| step.program())
}

pub fn declaration_for(repo: &Repo, planned: &Planned) -> Option<Declaration> {
    tools(planned).find_map(|tool| declaration(repo, &planned.folder, tool))
}

/// The install that brings the tool which does `planned`'s job: as the project declares it, or else a usual runner by itself.
/// Tests need the project beside it, which `lacks_project` says no other install has put there.
pub fn install_for(repo: &Repo, planned: &Planned, lacks_project: bool) -> Option<Planned> {
    let mut command = match declaration_for(repo, planned) {
        Some(declared) => declared.pip_install()?,
        None => format!(
            "pip install {}",
            tools(planned).find(|tool| USUAL_RUNNERS.contains(tool))?
        ),
    };
    // CI often installs this plugin in a step of its own.
    let mut words = planned.test_steps().flat_map(|step| &step.argv);
    if words.any(|word| word == "--cov" || word.starts_with("--cov=")) {
        command += " pytest-cov";
    }
    if lacks_project && planned.job == Job::Test && !command.contains(" -e ") {
        command += " -e .";
    }
    Some(Planned::set_up(&command, &planned.folder))
}

/// The `pip install` of the extra, dependency group or requirements file in `folder` that names `tool`.
pub fn install_of(repo: &Repo, folder: &str, tool: &str) -> Option<String> {
    declaration(repo, folder, tool)?.pip_install()
}

/// The `pip install` calls inside `planned`, and then what lets them run again without the network.
pub fn inner_installs(repo: &Repo, planned: &Planned) -> Vec<Planned> {
    let is_install = |step: &&Step| {
        let is_literal = !step
            .argv
            .iter()
            .any(|word| shell::is_dynamic(word) && !word.starts_with(".["));
        is_pip(step) && step.argv.get(1).is_some_and(|word| word == "install") && is_literal
    };
    let set_up = |step: &Step| {
        let command = shlex::try_join(step.argv[1..].iter().map(String::as_str)).ok()?;
        Some(Planned::set_up(&format!("pip {command}"), &step.folder))
    };
    let steps = planned.resolution.steps.iter();
    let mut installs: Vec<Planned> = steps.filter(is_install).filter_map(set_up).collect();
    if !installs.is_empty() {
        let keep = keep_wheels(repo, &planned.folder, &format!("~/{PYTHON_ENVIRONMENT}"));
        installs.push(Planned::set_up(&keep, &planned.folder));
    }
    installs
}

/// A command that saves what pip has put into `environments`, and what builds the project, for installs without the network.
pub fn keep_wheels(repo: &Repo, folder: &str, environments: &str) -> String {
    let project = repo.data(&path::child(folder, "pyproject.toml"));
    let backend = project
        .into_iter()
        .flat_map(|root| root["build-system"]["requires"].texts());
    let build = shlex::try_join(backend.chain(BUILD_TOOLS.iter().copied())).unwrap_or_default();
    // An environment that uv made has no pip, and uv's cache serves it.
    format!(
        "for pip in {environments}/bin/pip; do test -x $pip || continue; \
        $pip wheel -w ~/{WHEELS} {build} && \
        $pip freeze --local | grep == | $pip wheel -w ~/{WHEELS} --no-deps -r /dev/stdin; done"
    )
}

fn declaration(repo: &Repo, folder: &str, tool: &str) -> Option<Declaration> {
    from_project(repo, folder, tool)
        .or_else(|| from_requirements(repo, folder, tool))
        .or_else(|| from_setuptools(repo, folder, tool))
}

fn names(requirement: &str, tool: &str) -> bool {
    let mut parts = requirement
        .trim()
        .split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
    parts
        .next()
        .is_some_and(|name| name.eq_ignore_ascii_case(tool))
}

fn from_project(repo: &Repo, folder: &str, tool: &str) -> Option<Declaration> {
    let project = repo.data(&path::child(folder, "pyproject.toml"))?;
    let (poetry, pdm) = (&project["tool"]["poetry"], &project["tool"]["pdm"]);
    // `test` is a smaller download than a `dev` that holds it.
    let smallest = |lists: Vec<(&str, Vec<String>)>| {
        let lists = lists.into_iter();
        let holders = lists.filter(|(_, list)| list.iter().any(|entry| names(entry, tool)));
        let (name, list) = holders.min_by_key(|(_, list)| list.len())?;
        Some((name.to_owned(), list))
    };
    if let Some((extra, _)) = smallest(lists(&project["project"]["optional-dependencies"])) {
        return Some(Declaration::Extra(extra));
    }
    let mut groups = lists(&project["dependency-groups"]);
    groups.extend(lists(&pdm["dev-dependencies"]));
    // Poetry's version ranges are not pip's, so only the names carry over.
    let keys = |table: &Node| table.entries().map(|(name, _)| name.to_owned()).collect();
    groups.push(("dev", keys(&poetry["dev-dependencies"])));
    for (name, group) in poetry["group"].entries() {
        groups.push((name, keys(&group["dependencies"])));
    }
    let (name, requirements) = smallest(groups)?;
    Some(Declaration::Group { name, requirements })
}

/// Each list of requirements in `table`, with those of the groups that it includes.
fn lists(table: &Node) -> Vec<(&str, Vec<String>)> {
    let requirements = |list: &Node| {
        let included = list
            .items()
            .iter()
            .map(|item| &table[item["include-group"].str()]);
        let all = included.flat_map(Node::texts).chain(list.texts());
        all.map(str::to_owned).collect()
    };
    let entries = table.entries();
    entries
        .map(|(name, list)| (name, requirements(list)))
        .collect()
}

/// `setup.py` is a program, so this takes the usual name of an extra in a file that also names `tool`.
fn from_setuptools(repo: &Repo, folder: &str, tool: &str) -> Option<Declaration> {
    let files = ["setup.cfg", "setup.py"].map(|name| path::child(folder, name));
    let texts = files.iter().filter_map(|file| repo.text(file));
    let mut extras = texts.filter_map(|text| Some(text.split_once("extras_require")?.1));
    let extras = extras.find(|extras| has_word(extras, tool))?;
    let before_tool = &extras[..extras.find(tool)?];
    let mut words = before_tool.rsplit(|c: char| !c.is_alphanumeric());
    let extra = words.find(|word| matches!(*word, "test" | "tests" | "testing" | "dev"))?;
    Some(Declaration::Extra(extra.to_owned()))
}

fn from_requirements(repo: &Repo, folder: &str, tool: &str) -> Option<Declaration> {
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
    Some(Declaration::File(path::relative(file, folder)))
}
