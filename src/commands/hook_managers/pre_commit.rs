//! pre-commit, and prek, which reads the same settings.

use super::hook::{Hook, Hooks, Manager, Selection};
use crate::commands::runners::{Line, Options};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::path;
use crate::scanner::Repo;

pub const MANAGER: Manager = Manager {
    programs: &["pre-commit", "pre_commit", "prek"],
    file: |repo, folder| repo.first_of(folder, FILES),
    read,
    selection,
};

const FILES: &[&str] = &[
    "prek.toml",
    ".pre-commit-config.yaml",
    ".pre-commit-config.yml",
];
/// Sources whose hooks only look at files, whatever they are called.
const STOCK_SOURCES: &[&str] = &["/pre-commit-hooks", "/pygrep-hooks", "builtin", "meta"];
/// Their `entry` is a message or a pattern.
const NO_PROGRAM: &[&str] = &["fail", "pygrep"];
const STAGE_OPTIONS: &[&str] = &["--hook-stage", "--stage"];
const OPTIONS: Options = Options {
    flags: &["-a", "-v", "-q"],
    valued: &[
        "--hook-stage",
        "--stage",
        "--skip",
        "--group",
        "--glob",
        "--color",
        "-c",
        "--config",
        "-d",
        "--directory",
        "-s",
        "--from-ref",
        "-o",
        "--to-ref",
    ],
    lists: &["--files"],
    queries: &["-h", "-V", "--dry-run"],
    ..Options::NONE
};

fn selection(arguments: &[String]) -> Option<Selection<'_>> {
    let line = Line::whole(arguments, &OPTIONS);
    let names = match &line.words[..] {
        _ if line.is_query() => return None,
        ["run", names @ ..] => names,
        [] => &[],
        _ => return None,
    };
    Some(Selection {
        stage: line.value(STAGE_OPTIONS).unwrap_or("pre-commit"),
        names: names.to_vec(),
    })
}

fn read(repo: &Repo, file: &str) -> Hooks {
    let Some(root) = repo.data(file) else {
        return Hooks {
            is_partial: true,
            ..Hooks::default()
        };
    };
    let sources = root["repos"].items().iter();
    let hooks = sources
        .filter(|source| !is_stock(source))
        .flat_map(|source| source["hooks"].items())
        .filter(|node| !NO_PROGRAM.contains(&node["language"].str()))
        .map(|node| hook(file, root, node));
    Hooks {
        hooks: hooks.collect(),
        is_partial: false,
    }
}

fn is_stock(source: &Node) -> bool {
    let address = source["repo"].str().trim_end_matches(".git");
    STOCK_SOURCES.iter().any(|stock| address.ends_with(stock))
}

fn hook(file: &str, root: &Node, node: &Node) -> Hook {
    let stages = if node.has("stages") {
        &node["stages"]
    } else {
        &root["default_stages"]
    };
    let program = node["entry"].text().unwrap_or(node["id"].str());
    let words: Vec<&str> = [program].into_iter().chain(node["args"].texts()).collect();
    let names = node["id"].texts().chain(node["alias"].texts());
    Hook {
        names: names.map(str::to_owned).collect(),
        stages: stages.texts().map(git_name).collect(),
        script: words.join(" "),
        place: Place::line(file, node.line),
        folder: path::parent(file).to_owned(),
        shell: Shell::FOREIGN,
        is_off: false,
        is_borrowed: !node.has("entry"),
    }
}

/// Older settings leave the `pre-` off three stages.
fn git_name(stage: &str) -> String {
    match stage {
        "commit" | "push" | "merge-commit" => format!("pre-{stage}"),
        _ => stage.to_owned(),
    }
}
