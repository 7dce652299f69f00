//! Reads one command line: which runner is asked for which targets.

use super::manifest::Runner;
use crate::parse::names::listed;
use crate::parse::path;
use crate::parse::shell::assignment;

/// Commands of npm, pnpm, yarn and bun themselves, which are never scripts.
const PACKAGE_COMMANDS: &str = "add remove rm uninstall update up upgrade link unlink publish pack audit outdated list ls why init create \
    config cache version view info login logout whoami dedupe prune rebuild store patch patch-commit import fetch env setup \
    approve-builds deploy licenses global set plugin pm x dlx exec help bin root doctor dist-tag search self-update constraints npm node";
const USUAL_SCRIPTS: &str = "test lint build dev start format fmt typecheck type-check check clean preview coverage e2e watch";
const COMPOSER_COMMANDS: &str = "install i update u require remove dump-autoload dumpautoload validate audit show outdated create-project \
    global config init self-update diagnose exec why clear-cache";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Packages {
    #[default]
    Nearest,
    Named(String),
    All,
}

/// What happens when no target has the name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Otherwise {
    #[default]
    Fails,
    /// The runner tries a program, or a command of its own, by that name.
    RunsProgram,
}

#[derive(Clone, Debug)]
pub struct Invocation {
    pub runner: Runner,
    /// Empty for the runner's default.
    pub targets: Vec<String>,
    /// What follows the first target.
    pub arguments: Vec<String>,
    pub folder: Option<String>,
    pub file: Option<String>,
    pub packages: Packages,
    pub otherwise: Otherwise,
}

pub enum Request {
    Targets(Invocation),
    Install,
    /// Not a runner, or a runner's own command.
    Program,
}

struct Line<'a> {
    options: Vec<(&'a str, &'a str)>,
    words: Vec<&'a str>,
}

impl<'a> Line<'a> {
    fn new(arguments: &'a [String], valued: &str) -> Line<'a> {
        let mut line = Line {
            options: Vec::new(),
            words: Vec::new(),
        };
        let mut rest = arguments
            .iter()
            .map(String::as_str)
            .take_while(|&word| word != "--");
        while let Some(word) = rest.next() {
            match word.split_once('=') {
                Some(option) if word.starts_with('-') => line.options.push(option),
                _ if word.starts_with('-') => line.options.push((
                    word,
                    if listed(valued, word) {
                        rest.next().unwrap_or("")
                    } else {
                        ""
                    },
                )),
                _ if assignment(word).is_some()
                    || word.bytes().all(|byte| byte.is_ascii_digit()) => {}
                _ => line.words.push(word),
            }
        }
        line
    }

    fn option(&self, names: &str) -> Option<String> {
        self.options
            .iter()
            .find(|(name, _)| listed(names, name))
            .map(|&(_, value)| value.to_owned())
    }

    fn word(&self, index: usize) -> &'a str {
        self.words.get(index).copied().unwrap_or("")
    }
}

pub fn request(argv: &[String]) -> Request {
    let Some((program, arguments)) = argv.split_first() else {
        return Request::Program;
    };
    let program = path::name(program);
    let valued = match program {
        "make" | "gmake" => "-C --directory -f --file --makefile -I -o -W",
        "just" => "-f --justfile -d --working-directory --set --shell --dotenv-path",
        "task" => "-d --dir -t --taskfile -o --output",
        "npm" => "--prefix -C -w --workspace --registry --loglevel",
        "pnpm" | "yarn" | "bun" | "turbo" => "--filter -F -C --dir --cwd --concurrency --log-order",
        "mise" | "composer" | "deno" => "-C --cd -E --env -j -d --working-dir --cwd -c --config",
        "tox" | "nox" | "pixi" | "nx" => "-e -s --session --environment -c -t --target -p --python",
        "cargo" | "rake" | "poe" | "hatch" | "pdm" | "lerna" | "run-s" | "run-p"
        | "npm-run-all" | "nr" => "",
        "ni" | "nci" if arguments.is_empty() => return Request::Install,
        _ => return Request::Program,
    };
    let line = Line::new(arguments, valued);
    let ask = |runner: Runner, targets: &[&str], otherwise: Otherwise| {
        let first = arguments
            .iter()
            .position(|word| Some(&word.as_str()) == targets.first())
            .map_or(arguments.len(), |at| at + 1);
        Invocation {
            runner,
            targets: targets
                .iter()
                .filter(|name| !name.is_empty())
                .map(|&name| name.to_owned())
                .collect(),
            arguments: arguments[first..].to_vec(),
            folder: line
                .option(
                    "-C --directory --dir --prefix --cwd --cd --working-dir --working-directory -d",
                )
                .filter(|folder| !folder.is_empty()),
            file: line
                .option("-f --file --makefile --justfile --taskfile")
                .filter(|file| !file.is_empty()),
            packages: Packages::Nearest,
            otherwise,
        }
    };
    let chosen = |names: &str| line.option(names).unwrap_or_default();
    let invocation = match (program, line.word(0)) {
        _ if line
            .option("--help --version --list --list-all --summary --show --init --choose")
            .is_some() =>
        {
            return Request::Program;
        }
        ("make" | "gmake", _) => ask(Runner::Make, &line.words, Otherwise::Fails),
        ("just" | "task" | "poe", "") if !line.options.is_empty() => return Request::Program,
        ("just", first) => ask(Runner::Just, &[first], Otherwise::Fails),
        ("task", _) => ask(Runner::Task, &line.words, Otherwise::Fails),
        ("poe", first) => ask(Runner::Poe, &[first], Otherwise::Fails),
        ("rake", _) => ask(Runner::Rake, &line.words, Otherwise::Fails),
        ("mise", "run" | "r") => ask(Runner::Mise, &[line.word(1)], Otherwise::Fails),
        ("mise", first) => ask(Runner::Mise, &[first], Otherwise::RunsProgram),
        ("deno", "task") => ask(Runner::Deno, &[line.word(1)], Otherwise::Fails),
        ("composer", "run" | "run-script") => {
            ask(Runner::Composer, &[line.word(1)], Otherwise::Fails)
        }
        ("composer", first) if !listed(COMPOSER_COMMANDS, first) => {
            ask(Runner::Composer, &[first], script_or_program(first))
        }
        ("cargo", first) => ask(Runner::CargoAlias, &[first], Otherwise::RunsProgram),
        ("tox", _) => ask(
            Runner::Tox,
            &Some(chosen("-e"))
                .filter(|names| !names.is_empty())
                .unwrap_or("py".to_owned())
                .split(',')
                .collect::<Vec<_>>(),
            Otherwise::Fails,
        ),
        ("nox", _) => ask(Runner::Nox, &[&chosen("-s -e --session")], Otherwise::Fails),
        ("pixi", "run") => ask(Runner::Pixi, &[line.word(1)], Otherwise::RunsProgram),
        ("pdm", "run") => ask(Runner::Pdm, &[line.word(1)], Otherwise::RunsProgram),
        ("hatch", "run") => ask(
            Runner::Hatch,
            &[line.word(1).rsplit(':').next().unwrap_or("")],
            Otherwise::RunsProgram,
        ),
        ("run-s" | "run-p" | "npm-run-all", _) => {
            ask(Runner::Package, &line.words, Otherwise::RunsProgram)
        }
        ("nr", first) => ask(Runner::Package, &[first], Otherwise::Fails),
        ("turbo" | "lerna" | "nx", first) => {
            let named = chosen("-t --target --targets");
            let targets = if named.is_empty() {
                line.words[usize::from(first == "run").min(line.words.len())..].to_vec()
            } else {
                named.split(',').collect()
            };
            Invocation {
                packages: Packages::All,
                ..ask(Runner::Package, &targets, Otherwise::RunsProgram)
            }
        }
        ("npm" | "pnpm" | "yarn" | "bun", _) => return package_request(program, &line, ask),
        _ => return Request::Program,
    };
    Request::Targets(invocation)
}

/// `pnpm vitest` runs a dependency's program, but no program is called `test:unit` or `lint`.
fn script_or_program(name: &str) -> Otherwise {
    if name.contains(':') || listed(USUAL_SCRIPTS, name) {
        Otherwise::Fails
    } else {
        Otherwise::RunsProgram
    }
}

fn package_request(
    program: &str,
    line: &Line,
    ask: impl Fn(Runner, &[&str], Otherwise) -> Invocation,
) -> Request {
    let mut words = line.words.as_slice();
    let mut packages = match line.option(if program == "npm" {
        "-w --workspace"
    } else {
        "--filter -F"
    }) {
        Some(name) => Packages::Named(name),
        None if line
            .option("-r --recursive --workspaces -ws --ws")
            .is_some() =>
        {
            Packages::All
        }
        None => Packages::Nearest,
    };
    match words {
        ["workspace", name, rest @ ..] => {
            (packages, words) = (Packages::Named((*name).to_owned()), rest)
        }
        ["workspaces", "foreach", rest @ ..] | ["workspaces", rest @ ..] => {
            (packages, words) = (Packages::All, rest)
        }
        _ => {}
    }
    let (name, otherwise) = match (program, words) {
        ("yarn", []) | (_, ["install" | "i" | "ci"]) if line.option("-g --global").is_none() => {
            return Request::Install;
        }
        (_, [] | ["install" | "i" | "ci", ..] | ["run" | "run-script"])
        | ("bun", ["test" | "build", ..]) => {
            return Request::Program;
        }
        ("npm" | "pnpm", ["run" | "run-script", name, ..]) => (*name, Otherwise::Fails),
        (_, ["run", name, ..]) => (*name, script_or_program(name)),
        ("npm" | "pnpm", ["test" | "t", ..]) => ("test", Otherwise::Fails),
        ("npm", ["start", ..]) => ("start", Otherwise::Fails),
        (_, [name, ..]) if program != "npm" && !listed(PACKAGE_COMMANDS, name) => {
            (*name, script_or_program(name))
        }
        _ => return Request::Program,
    };
    let otherwise = if line.option("--if-present").is_some() {
        Otherwise::RunsProgram
    } else {
        otherwise
    };
    let mut invocation = Invocation {
        packages,
        file: None,
        ..ask(Runner::Package, &[name], otherwise)
    };
    if program == "pnpm" && line.option("-w --workspace-root").is_some() {
        (invocation.packages, invocation.otherwise) =
            (Packages::Named("/".to_owned()), Otherwise::RunsProgram);
    }
    Request::Targets(invocation)
}
