//! The package managers and toolchain versions that the repository pins.

use crate::parse::path;
use crate::scanner::Repo;

/// A toolchain as docs name it, the file that sets its lowest version, and the keys that lead there.
const TOOLCHAINS: [(&[&str], &str, &[&str]); 3] = [
    (&["Node.js ", "Node "], "package.json", &["engines", "node"]),
    (
        &["Python "],
        "pyproject.toml",
        &["project", "requires-python"],
    ),
    (&["Rust "], "Cargo.toml", &["package", "rust-version"]),
];
/// Files that pin one version outright.
const PINS: [(&[&str], &[&str]); 2] = [
    (&["Node.js ", "Node "], &[".nvmrc", ".node-version"]),
    (&["Python "], &[".python-version"]),
];

const LOCK_FILES: [(&[&str], &str); 4] = [
    (&["pnpm-lock.yaml"], "pnpm"),
    (&["yarn.lock"], "yarn"),
    (&["bun.lock", "bun.lockb"], "bun"),
    (&["package-lock.json"], "npm"),
];

/// The Node package manager that the repository pins for `folder`, and the file that pins it.
pub fn package_manager(repo: &Repo, folder: &str) -> Option<(&'static str, String)> {
    path::ancestors(folder).find_map(|folder| {
        let manifest = path::child(folder, "package.json");
        let is_declared = repo
            .text(&manifest)
            .is_some_and(|text| text.contains("\"packageManager\""));
        let declared = is_declared
            .then(|| repo.data(&manifest))
            .flatten()
            .unwrap_or_default();
        if let Some(&(_, name)) = LOCK_FILES
            .iter()
            .find(|(_, name)| declared["packageManager"].str().starts_with(name))
        {
            return Some(Some((name, manifest)));
        }
        let locked: Vec<_> = LOCK_FILES
            .iter()
            .filter_map(|&(files, name)| Some((name, repo.first_of(folder, files)?)))
            .collect();
        // Two lock files pin nothing.
        (!locked.is_empty()).then(|| locked.first().filter(|_| locked.len() == 1).cloned())
    })?
}

/// The manager that the repository pins in place of, or as, `program`, and the file that pins it.
pub fn pinned_manager(repo: &Repo, program: &str, folder: &str) -> Option<(&'static str, String)> {
    let locked = |tool, lock| Some((tool, repo.nearest(folder, &[lock])?));
    match program {
        "npm" | "pnpm" | "yarn" | "bun" => package_manager(repo, folder),
        "uv" | "poetry" | "pipenv" => locked("uv", "uv.lock").xor(locked("poetry", "poetry.lock")),
        _ => None,
    }
}

/// A version of a toolchain that some file asks for.
pub struct Pin {
    /// What docs call the toolchain, each with the space before its version.
    pub names: &'static [&'static str],
    pub file: String,
    pub version: Vec<u32>,
    /// It is the one version to use, as opposed to the lowest.
    pub is_exact: bool,
}

pub fn pins(repo: &Repo) -> Vec<Pin> {
    let pin = |names, file: &str, text: &str, is_exact| Pin {
        names,
        file: file.to_owned(),
        version: version(text),
        is_exact,
    };
    let lowest = TOOLCHAINS.iter().filter_map(|&(names, file, keys)| {
        let wanted = keys.iter().fold(repo.data(file)?, |node, key| &node[key]);
        Some(pin(names, file, wanted.str(), false))
    });
    let go = repo
        .text("go.mod")
        .and_then(|text| text.lines().find_map(|line| line.strip_prefix("go ")))
        .map(|wanted| pin(&["Go "], "go.mod", wanted, false));
    let exact = PINS.iter().filter_map(|&(names, files)| {
        let file = repo.first_of("", files)?;
        Some(pin(names, &file, repo.text(&file)?.trim(), true))
    });
    lowest
        .chain(go)
        .chain(exact)
        .filter(|pin| !pin.version.is_empty())
        .collect()
}

/// The first two numbers of the version that `text` starts with.
pub fn version(text: &str) -> Vec<u32> {
    let digits = text
        .trim_start_matches(['v', '>', '=', '≥', '^', '~', ' '])
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()
        .unwrap_or("");
    digits
        .split('.')
        .map_while(|part| part.parse().ok())
        .take(2)
        .collect()
}
