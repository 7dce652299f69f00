//! Cargo's aliases, and the packages and programs that its options name.

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target, is_literal};
use super::runner::Runner;
use crate::commands::missing::{Absence, Certainty, Missing};
use crate::commands::status::Shell;
use crate::parse::names::closest;
use crate::parse::{data, path};
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("cargo", &["cargo"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &[".cargo/config.toml", ".cargo/config"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "-q",
        "--quiet",
        "-v",
        "--verbose",
        "--locked",
        "--offline",
        "--frozen",
    ],
    valued: &[
        "-p",
        "--package",
        "--bin",
        "--example",
        "--manifest-path",
        "-F",
        "--features",
        "-j",
        "--color",
        "--target",
    ],
    queries: &["-h", "-V", "--list"],
    ..Options::NONE
};
/// The commands whose `-p` and `--bin` pick from this workspace. No alias can replace them.
const BUILDS: &[&str] = &[
    "build", "check", "test", "run", "bench", "doc", "clippy", "nextest",
];
/// Cargo's own aliases for them, which the settings can replace.
const SHORT_FORMS: &[&str] = &["b", "c", "t", "r", "d"];
/// The options that name a program, with its table in Cargo.toml and the folder in which it is found by itself.
const PROGRAMS: &[(&str, &str, &str)] = &[
    ("--bin", "bin", "src/bin"),
    ("--example", "example", "examples"),
];

fn request(call: &Call) -> Request {
    let has_toolchain = call
        .arguments
        .first()
        .is_some_and(|word| word.starts_with('+'));
    let mut line = Line::up_to(1, &call.arguments[usize::from(has_toolchain)..], &OPTIONS);
    let (name, arguments) = (line.word(0), line.rest);
    let Some(folder) = call.folder.filter(|_| !line.is_query()) else {
        return Request::Program;
    };
    let is_in_a_project = call.repo.nearest(folder, &["Cargo.toml"]).is_some();
    let settings: Vec<_> = call.files.upwards(&FORMAT, folder).collect();
    let defining = settings
        .iter()
        .find(|manifest| !manifest.surely_lacks(call.repo, name));
    let is_a_short_form = defining.is_none() && SHORT_FORMS.contains(&name);
    if BUILDS.contains(&name) || is_a_short_form {
        // What follows the first further word of `cargo run` is the program's.
        line.read_up_to(if matches!(name, "run" | "r") {
            2
        } else {
            usize::MAX
        });
        line.allow_unknown_after(1);
        let is_here = is_in_a_project && !line.has(&["--manifest-path"]) && !line.is_query();
        return Invocation::new(
            &line,
            is_here.then(|| absent_part(call.repo, &line)).flatten(),
        )
        .into();
    }
    let want = match defining {
        Some(manifest) if manifest.has(name) => Some(Want::target(manifest, name, arguments)),
        // By convention it is an alias, never an installed subcommand.
        None if name == "xtask" && is_in_a_project => {
            Some(Want::Absent(call.absent(settings.first(), name)))
        }
        None if is_literal(name) => Some(Want::Absent(
            call.absent(settings.first(), name)
                .at_most(Certainty::Possible),
        )),
        _ => None,
    };
    Invocation::new(&line, want).into()
}

/// A package or program that the line names and that no Cargo.toml in the repository has.
fn absent_part(repo: &Repo, line: &Line) -> Option<Want> {
    if !line.has(&["-p", "--package", "--bin", "--example"]) || repo.is_file(".gitmodules") {
        return None;
    }
    let files = repo.named("Cargo.toml");
    let manifests: Vec<(&str, &data::Node)> = files
        .map(|file| Some((path::parent(file), repo.data(file)?)))
        .collect::<Option<_>>()?;
    let packages = || {
        manifests
            .iter()
            .map(|(_, root)| root["package"]["name"].str())
    };
    // `-p` also takes a dependency.
    let is_a_dependency = |name: &str| {
        let is_locked = repo.named("Cargo.lock").any(|file| {
            repo.text(file)
                .is_none_or(|text| text.contains(&format!("name = \"{name}\"")))
        });
        is_locked
            || manifests
                .iter()
                .flat_map(|(_, root)| root.descendants())
                .any(|node| node.has(name))
    };
    let is_name = |name: &&str| is_literal(name) && !name.contains(['@', ':', '/', ',']);
    let mut named = line.all(&["-p", "--package"]).into_iter().filter(is_name);
    if let Some(name) =
        named.find(|&name| packages().all(|package| package != name) && !is_a_dependency(name))
    {
        return Some(Want::Absent(Missing {
            nearest: closest(name, packages()).map(str::to_owned),
            ..Missing::new(Absence::Package, name)
        }));
    }
    PROGRAMS.iter().find_map(|&(option, table, home)| {
        let name = line.value(&[option]).filter(is_name)?;
        let builds_it = |&(folder, root): &(&str, &data::Node)| {
            let is_main = table == "bin"
                && root["package"]["name"].str() == name
                && repo.is_file(&path::child(folder, "src/main.rs"));
            let files = [
                format!("{home}/{name}.rs"),
                format!("{home}/{name}/main.rs"),
            ];
            is_main
                || root[table]
                    .items()
                    .iter()
                    .any(|entry| entry["name"].str() == name)
                || files
                    .iter()
                    .any(|file| repo.is_file(&path::child(folder, file)))
        };
        (!manifests.iter().any(builds_it))
            .then(|| Want::Absent(Missing::new(Absence::Binary, name)))
    })
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let Ok(root) = data::toml(repo.text(&manifest.path).unwrap_or("")) else {
        return manifest.open();
    };
    if root.has("include") {
        manifest.open();
    }
    for (name, alias) in root["alias"].entries() {
        let command = format!("cargo {}", alias.texts().collect::<Vec<_>>().join(" "));
        manifest.targets.push(Target {
            scripts: vec![Script::new(
                command,
                &manifest.path,
                alias.line,
                Shell::FOREIGN,
            )],
            appends_arguments: true,
            ..Target::at(name, &manifest.path, alias)
        });
    }
}
