//! Which file of the repository a hook or server starts.

use crate::parse::{path, shell};
use crate::scanner::Repo;

const SHELLS: &[&str] = &["bash", "sh", "zsh"];
const INTERPRETERS: &[&str] = &[
    "python", "python3", "node", "bun", "deno", "tsx", "ts-node", "ruby", "php", "perl", "pwsh",
    "uv", "npx", "source", ".",
];
const SCRIPT_EXTENSIONS: &[&str] = &[
    "sh", "bash", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "php", "pl", "ps1",
];
/// Options after which no word is the script.
const INLINE_OPTIONS: &[&str] = &["-c", "-e", "-m", "-p", "--eval", "-Command"];
/// Node and its kin try these for a name that has none.
const IMPLIED_ENDINGS: &[&str] = &[".js", ".ts", "/index.js"];
/// Folders that an install or a build fills.
const BUILT_FOLDERS: &[&str] = &[
    "node_modules",
    "vendor",
    ".venv",
    "venv",
    "dist",
    "build",
    "target",
    "out",
];

pub struct Target {
    pub file: String,
    /// It is run as a program, with no interpreter named.
    pub is_direct: bool,
    pub has_arguments: bool,
}

impl Target {
    /// The file that `argv` starts from `folder`, if that is in the repository.
    pub fn of(repo: &Repo, argv: &[String], folder: &str) -> Option<Target> {
        let program = path::name(argv.first()?);
        let is_direct = !SHELLS.contains(&program) && !INTERPRETERS.contains(&program);
        let (at, folder) = match is_direct {
            true => (argv[0].contains('/').then_some(0)?, folder.to_owned()),
            false => script_argument(argv, folder)?,
        };
        let written = path::join(&folder, without_project_folder(&argv[at]))?;
        if shell::is_dynamic(&written) || written.contains(['@', ':', '\\', '*']) {
            return None;
        }
        let implied = IMPLIED_ENDINGS
            .iter()
            .map(|ending| format!("{written}{ending}"));
        let found = implied
            .filter(|_| !is_direct && !repo.is_file(&written))
            .find(|file| repo.is_file(file));
        Some(Target {
            file: found.unwrap_or(written),
            is_direct,
            has_arguments: at + 1 < argv.len(),
        })
    }

    /// It is absent, and no install or build would put it there.
    pub fn is_missing(&self, repo: &Repo) -> bool {
        let file = &self.file;
        if repo.exists(file) || repo.is_ignored(file) || repo.is_out_of_sight(file) {
            return false;
        }
        !path::folders(file).any(|folder| BUILT_FOLDERS.contains(&folder))
    }
}

/// Where an interpreter's script stands among its arguments, and the folder that it is found from.
fn script_argument(argv: &[String], folder: &str) -> Option<(usize, String)> {
    let (mut folder, mut at) = (folder.to_owned(), 1);
    loop {
        let word = argv.get(at)?.as_str();
        match word {
            _ if INLINE_OPTIONS.contains(&word) || word == "-lc" => return None,
            "--directory" | "--cwd" => {
                at += 1;
                folder = path::join(&folder, without_project_folder(argv.get(at)?))?;
            }
            "--project" | "--with" | "--python" | "--import" | "--require" | "-r"
            | "--env-file" => at += 1,
            _ if word == "run" || word.starts_with('-') || INTERPRETERS.contains(&word) => {}
            _ if may_be_an_options_value(argv, at) => {}
            _ => return names_a_script(&argv[0], word).then_some((at, folder)),
        }
        at += 1;
    }
}

/// It follows an option, and a later word looks more like the script.
fn may_be_an_options_value(argv: &[String], at: usize) -> bool {
    argv[at - 1].starts_with('-')
        && !has_script_extension(&argv[at])
        && argv[at + 1..].iter().any(|word| has_script_extension(word))
}

fn names_a_script(interpreter: &str, word: &str) -> bool {
    match path::name(interpreter) {
        "uv" if path::extension(word) == "py" => true,
        // These also take packages, whose names may hold a slash or end in `.js`.
        "npx" | "bun" | "uv" | "deno" => word.contains('/') && has_script_extension(word),
        _ => word.contains('/') || has_script_extension(word),
    }
}

pub fn has_script_extension(file: &str) -> bool {
    SCRIPT_EXTENSIONS.contains(&path::extension(file))
}

/// The script of `bash -c SCRIPT`.
pub fn inline_script(argv: &[String]) -> Option<&str> {
    match argv {
        [shell, option, script, ..] if matches!(option.as_str(), "-c" | "-lc") => {
            SHELLS.contains(&path::name(shell)).then_some(script)
        }
        _ => None,
    }
}

/// Each tool has a variable for the project's folder, named `…_PROJECT_DIR`.
fn without_project_folder(word: &str) -> &str {
    let Some((start, rest)) = word.split_once('/') else {
        return word;
    };
    let variable = start.trim_end_matches('}').trim_end_matches(":-.");
    let is_root = variable.ends_with("_PROJECT_DIR")
        || matches!(
            start,
            "$(git rev-parse --show-toplevel)" | "${workspaceFolder}"
        );
    if start.starts_with('$') && is_root {
        rest
    } else {
        word
    }
}
