//! The scripts and workspaces of package.json, which npm, pnpm, Yarn and Bun share.

use std::collections::HashSet;
use std::sync::Arc;

use super::call::{Call, Want};
use super::files::{Format, Search};
use super::manifest::{Manifest, Script, Target, UNREAD, is_literal};
use super::workspace::Workspace;
use crate::commands::missing::{Absence, Certainty, Missing};
use crate::commands::status::Shell;
use crate::commands::toolchains::package_manager;
use crate::commands::tools;
use crate::model::Label;
use crate::parse::names::closest;
use crate::parse::{glob, path};
use crate::scanner::{Limit, Repo};

/// Only pnpm reads the last two.
pub static FORMAT: Format = Format {
    files: &["package.json", "package.yaml", "package.json5"],
    search: Search::Upwards,
    read,
};

/// Names that scripts have, and that no dependency's program has.
pub const USUAL_SCRIPTS: &[&str] = &[
    "test",
    "lint",
    "build",
    "dev",
    "start",
    "format",
    "fmt",
    "typecheck",
    "type-check",
    "check",
    "clean",
    "preview",
    "coverage",
    "e2e",
    "watch",
];
/// How many packages' scripts are followed for one command.
const PACKAGES: Limit = (
    12,
    Label::new(
        "workspace packages behind one command",
        "个工作区包（由一条命令触发）",
    ),
);
const SHELL_SETTINGS: &[&str] = &[
    "script-shell",
    "scriptShell",
    "shell-emulator",
    "shellEmulator",
];

fn read(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    manifest.package_name = root["name"].str().to_owned();
    let tables = [
        "dependencies",
        "devDependencies",
        "optionalDependencies",
        "bin",
    ];
    manifest.dependencies = tables
        .iter()
        .flat_map(|table| root[table].entries())
        .map(|(name, _)| name.to_owned())
        .collect();
    manifest.fallback = Some(|repo, manifest, name| {
        name == "start" && repo.is_file(&path::child(&manifest.folder, "server.js"))
    });
    let shell = if sets_shell(repo, &manifest.folder) {
        Shell::UNKNOWN
    } else {
        Shell::PLAIN
    };
    let names: HashSet<&str> = root["scripts"].entries().map(|(name, _)| name).collect();
    for (name, script) in root["scripts"].entries() {
        let hook = |when: &str| {
            Vec::from_iter(
                Some(format!("{when}{name}")).filter(|hook| names.contains(hook.as_str())),
            )
        };
        manifest.targets.push(Target {
            needs: hook("pre"),
            then: hook("post"),
            scripts: vec![Script::new(
                script.str().replace('\n', ";"),
                &manifest.path,
                script.line,
                shell,
            )],
            appends_arguments: true,
            ..Target::at(name, &manifest.path, script)
        });
    }
}

fn sets_shell(repo: &Repo, folder: &str) -> bool {
    let files = path::ancestors(folder).flat_map(|folder| {
        [".npmrc", ".yarnrc", "pnpm-workspace.yaml"].map(|name| path::child(folder, name))
    });
    files
        .filter_map(|file| repo.text(&file))
        .any(|text| SHELL_SETTINGS.iter().any(|key| text.contains(key)))
}

/// The package manager that the repository pins for `folder`; npm if it pins none.
pub fn manager(repo: &Repo, folder: &str) -> &'static str {
    package_manager(repo, folder).map_or("npm", |(name, _)| name)
}

/// The script `name` of the package that holds `folder`.
pub fn script(call: &Call, folder: Option<&str>, name: &str, arguments: &[String]) -> Want {
    let Some(folder) = folder else {
        return Want::Unknown(name.to_owned());
    };
    match call.files.nearest(&FORMAT, folder) {
        None if is_literal(name) => Want::Absent(call.absent(None, name)),
        manifest => call.want(manifest.as_ref(), name, arguments),
    }
}

/// For a manager that starts a dependency's program when no script has the name.
/// Which programs the dependencies bring is not written in the repository, so the name's shape decides.
pub fn or_program(
    call: &Call,
    want: Want,
    says_run: bool,
    arguments: &[String],
    folder: Option<&str>,
) -> Vec<Want> {
    let (name, missing) = match want {
        Want::Absent(missing) if missing.kind == Absence::Target => {
            (missing.name.clone(), Some(missing))
        }
        Want::Unknown(name) if !name.contains(':') && !USUAL_SCRIPTS.contains(&name.as_str()) => {
            (name, None)
        }
        other => return vec![other],
    };
    let program = Want::program(&name, arguments, folder);
    let packages: Vec<_> = folder
        .iter()
        .flat_map(|folder| call.files.upwards(&FORMAT, folder))
        .collect();
    let mut dependencies = packages.iter().flat_map(|package| &package.dependencies);
    let is_supplied = dependencies
        .clone()
        .any(|dependency| path::name(dependency) == name);
    let Some(missing) = missing.filter(|_| !is_supplied) else {
        return vec![program];
    };
    if name.contains(':') || USUAL_SCRIPTS.contains(&name.as_str()) {
        return vec![Want::Absent(missing)];
    }
    let mut scripts = packages
        .iter()
        .flat_map(|package| &package.targets)
        .flat_map(|target| &target.scripts);
    let is_started_elsewhere = scripts.any(|script| script.text.split(' ').next() == Some(&name));
    if is_started_elsewhere
        || tools::is_known(&name)
        || dependencies.any(|dependency| dependency.contains(&name))
    {
        return vec![program];
    }
    let first_word = |name: &'_ str| name.split([':', '-', '_']).next().unwrap_or("").to_owned();
    let family = first_word(&name);
    let is_of_a_family = USUAL_SCRIPTS.contains(&family.as_str())
        || packages
            .iter()
            .flat_map(|package| package.names())
            .any(|script| first_word(script) == family);
    let certainty = if says_run || is_of_a_family {
        Certainty::Likely
    } else {
        Certainty::Possible
    };
    vec![Want::Absent(missing.at_most(certainty)), program]
}

impl Workspace {
    /// The workspace that a package.json at or above `folder` declares.
    pub fn of_package(call: &Call, folder: &str) -> Arc<Workspace> {
        let declared = call.files.upwards(&FORMAT, folder).find_map(|package| {
            let list = &call.repo.data(&package.path)?["workspaces"];
            let patterns: Vec<&str> = list.texts().chain(list["packages"].texts()).collect();
            (!patterns.is_empty()).then(|| Workspace::new(call, &package.path, &patterns))
        });
        declared.unwrap_or_else(|| Workspace::undeclared(call, folder))
    }

    /// Every package below `folder`.
    pub fn undeclared(call: &Call, folder: &str) -> Arc<Workspace> {
        call.files.workspace(folder, || Workspace {
            listed_in: None,
            ..Workspace::list(call, &path::child(folder, "package.json"), &["**"])
        })
    }

    pub fn new(call: &Call, file: &str, patterns: &[&str]) -> Arc<Workspace> {
        call.files
            .workspace(file, || Workspace::list(call, file, patterns))
    }

    fn list(call: &Call, file: &str, patterns: &[&str]) -> Workspace {
        let folder = path::parent(file);
        let matches = |pattern: &str, member: &str| {
            glob::path_glob(
                pattern.trim_start_matches("./").trim_end_matches('/'),
                member,
            )
        };
        let is_member = |member: &str| patterns.iter().any(|pattern| matches(pattern, member));
        let is_left_out = |member: &str| {
            patterns
                .iter()
                .filter_map(|pattern| pattern.strip_prefix('!'))
                .any(|pattern| matches(pattern, member))
        };
        let files = FORMAT.files.iter().flat_map(|name| call.repo.named(name));
        let is_listed = |file: &&str| {
            path::below(path::parent(file), folder).is_some_and(|member| {
                !member.is_empty() && is_member(member) && !is_left_out(member)
            })
        };
        let members: Vec<_> = files
            .filter(is_listed)
            .filter(|file| !file.contains("node_modules/"))
            .map(|file| call.files.read(&FORMAT, path::parent(file), file))
            .collect();
        let is_plain = patterns
            .iter()
            .all(|pattern| !pattern.contains(['(', '[']) && !pattern.starts_with(".."));
        let is_in_sight = !call.repo.is_file(".gitmodules")
            && members.iter().all(|member| member.unread.is_empty());
        Workspace {
            root: call.files.in_folder(&FORMAT, folder),
            members,
            selectable: Default::default(),
            listed_in: (is_plain && is_in_sight).then(|| file.to_owned()),
        }
    }

    pub fn with_root(&self) -> impl Iterator<Item = &Arc<Manifest>> {
        self.members.iter().chain(&self.root)
    }

    /// No member answers to `selector`.
    pub fn lacks(&self, selector: &str) -> Want {
        match &self.listed_in {
            Some(file) if is_literal(selector) => Want::Absent(Missing {
                manifest: Some(file.clone()),
                nearest: closest(
                    selector,
                    self.members
                        .iter()
                        .map(|member| member.package_name.as_str()),
                )
                .map(str::to_owned),
                ..Missing::new(Absence::Package, selector)
            }),
            _ => Want::Unknown(selector.to_owned()),
        }
    }
}

/// The script `name` of a package that the line picks, so that no other folder's can be meant.
pub fn script_of(call: &Call, package: &Arc<Manifest>, name: &str, arguments: &[String]) -> Want {
    match call.want(Some(package), name, arguments) {
        Want::Absent(missing) => Want::Absent(Missing {
            format: None,
            ..missing
        }),
        other => other,
    }
}

/// The script in each of `packages` that has it.
pub fn where_present(
    call: &Call,
    packages: &[&Arc<Manifest>],
    name: &str,
    arguments: &[String],
) -> Vec<Want> {
    let having: Vec<_> = packages
        .iter()
        .filter(|package| package.has(name))
        .collect();
    let mut wants: Vec<Want> = call
        .repo
        .up_to(PACKAGES, ".", &having)
        .map(|package| Want::target(package, name, arguments))
        .collect();
    if wants.len() < having.len() {
        wants.push(Want::program(UNREAD, &[], None));
    }
    wants
}

/// For a manager that fails when none of `packages` has the script.
pub fn in_any(
    call: &Call,
    packages: &[&Arc<Manifest>],
    name: &str,
    arguments: &[String],
) -> Vec<Want> {
    let found = where_present(call, packages, name, arguments);
    match packages.first() {
        _ if !found.is_empty() => found,
        Some(first) => vec![script_of(call, first, name, arguments)],
        None => vec![Want::Unknown(name.to_owned())],
    }
}

/// For a manager that fails when one of `packages` lacks the script.
pub fn in_every(
    call: &Call,
    packages: &[&Arc<Manifest>],
    name: &str,
    arguments: &[String],
) -> Vec<Want> {
    let mut wants = in_any(call, packages, name, arguments);
    if let Some(lacking) = packages.iter().find(|package| !package.has(name)) {
        wants.push(script_of(call, lacking, name, arguments));
    }
    wants
}
