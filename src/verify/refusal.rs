//! Commands that are never run, because they reach beyond the copy.

use crate::commands::{Step, Suggestion};
use crate::parse::words::{has_word, spaced};
use crate::parse::{path, shell};
use crate::scanner::Repo;

const ELEVATORS: &[&str] = &["sudo", "doas", "pkexec", "su"];
/// As the first word of a target's, script's or subcommand's name.
const SHIPPING_WORDS: &[&str] = &["deploy", "publish", "release"];
const SHIPPERS: &[Shipper] = &[
    Shipper {
        programs: &[
            "scp",
            "sftp",
            "ssh",
            "semantic-release",
            "release-it",
            "np",
            "gh-pages",
            "ansible-playbook",
            "surge",
            "vercel",
            "kamal",
            "cap",
        ],
        arguments: &[],
    },
    Shipper {
        programs: &[
            "git", "docker", "podman", "gem", "helm", "nuget", "dotnet", "buf",
        ],
        arguments: &["push", "--push"],
    },
    Shipper {
        programs: &["twine", "setup.py", "wrangler"],
        arguments: &["upload"],
    },
    Shipper {
        programs: &["terraform", "tofu", "kubectl"],
        arguments: &["apply", "destroy", "delete", "rollout"],
    },
    Shipper {
        programs: &["helm"],
        arguments: &["install", "upgrade", "uninstall"],
    },
    Shipper {
        programs: &["pulumi", "cdk", "railway"],
        arguments: &["up", "destroy"],
    },
    Shipper {
        programs: &["aws", "gcloud", "az", "gsutil"],
        arguments: &["sync", "cp", "rm"],
    },
    Shipper {
        programs: &["mvn", "mvnw", "gradle", "gradlew"],
        arguments: &["deploy", "publish", "release:perform", "publishToSonatype"],
    },
];
/// Each of their arguments may be a target.
const TARGET_RUNNERS: &[&str] = &["make", "just", "task", "rake"];
const RECIPE_FILES: &[&str] = &[
    "Makefile",
    "makefile",
    "GNUmakefile",
    "justfile",
    "Justfile",
];
/// Their arguments name tests or files, whatever they are called.
const NAMES_DATA: &[&str] = &[
    "grep",
    "rg",
    "find",
    "test",
    "[",
    "diff",
    "pytest",
    "jest",
    "vitest",
    "mocha",
    "eslint",
    "mypy",
    "shellcheck",
];

/// Programs that ship something, or change a shared system.
struct Shipper {
    programs: &'static [&'static str],
    /// It does so with any one of these, or always if there are none.
    arguments: &'static [&'static str],
}

impl Shipper {
    fn ships(&self, program: &str, arguments: &[String]) -> bool {
        if !self.programs.contains(&program) {
            return false;
        }
        self.arguments.is_empty()
            || arguments
                .iter()
                .any(|word| self.arguments.contains(&word.as_str()))
    }
}

/// The part of `command`, or of what it leads to, that rules it out.
pub fn refused_part(repo: &Repo, command: &Suggestion) -> Option<String> {
    let written = shell::argvs(&command.command)
        .into_iter()
        .find(|argv| elevates(argv) || ships(argv));
    let reached = || {
        command
            .resolution
            .steps
            .iter()
            .find_map(|step| match elevator_before(repo, step) {
                Some(elevator) => Some(format!("{elevator} {}", step.argv.join(" "))),
                None => (elevates(&step.argv) || !step.inert && ships(&step.argv))
                    .then(|| step.argv.join(" ")),
            })
    };
    let in_target = || {
        command
            .resolution
            .steps
            .iter()
            .find_map(|step| shipping_target(repo, step))
    };
    written
        .map(|argv| argv.join(" "))
        .or_else(reached)
        .or_else(in_target)
}

/// The name of the target that holds `step`, if it says that it ships, whatever its recipe looks like.
fn shipping_target(repo: &Repo, step: &Step) -> Option<String> {
    let file = path::name(&step.place.path);
    let lines: Vec<&str> = repo
        .text(&step.place.path)?
        .lines()
        .take(step.place.line?)
        .collect();
    let header = match file {
        "package.json" => lines.last()?,
        _ if RECIPE_FILES.contains(&file) => lines
            .iter()
            .rfind(|line| line.starts_with(char::is_alphanumeric))?,
        _ => return None,
    };
    let name = header.split_once(':')?.0.trim().trim_matches('"');
    // A target called `release` is often just an optimised build.
    ["deploy", "publish"]
        .iter()
        .any(|word| spaced(name).split(' ').next() == Some(word))
        .then(|| name.to_owned())
}

fn elevates(argv: &[String]) -> bool {
    argv.first()
        .is_some_and(|program| ELEVATORS.contains(&path::name(program)))
}

/// A step comes without its wrappers, so they are looked for on its line.
fn elevator_before(repo: &Repo, step: &Step) -> Option<&'static str> {
    let line = repo
        .text(&step.place.path)?
        .lines()
        .nth(step.place.line?.checked_sub(1)?)?;
    let before = &line[..line.rfind(step.argv.first()?.as_str())?];
    ELEVATORS
        .iter()
        .copied()
        .find(|elevator| has_word(before, elevator))
}

fn ships(argv: &[String]) -> bool {
    let Some((program, arguments)) = argv.split_first() else {
        return false;
    };
    let program = path::name(program);
    // After a flag comes its value, as in `--profile release`.
    let names = arguments
        .iter()
        .take_while(|word| !word.starts_with('-'))
        .filter(|word| *word != "run");
    let subcommands = if TARGET_RUNNERS.contains(&program) {
        usize::MAX
    } else if NAMES_DATA.contains(&program) {
        0
    } else {
        1
    };
    is_named_for_shipping(program)
        || names
            .take(subcommands)
            .any(|name| is_named_for_shipping(name))
        || SHIPPERS
            .iter()
            .any(|shipper| shipper.ships(program, arguments))
}

fn is_named_for_shipping(name: &str) -> bool {
    let words = spaced(path::name(name));
    let first = words.split([' ', ':', '.']).next();
    first.is_some_and(|word| SHIPPING_WORDS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_shipping_from_building() {
        let ships = |line: &str| ships(&line.split(' ').map(str::to_owned).collect::<Vec<_>>());
        for line in [
            "npm publish",
            "npm run deploy:prod",
            "make test deploy",
            "./deploy.sh",
            "git push",
            "mvn -q deploy",
        ] {
            assert!(ships(line), "{line}");
        }
        for line in [
            "cargo test --release",
            "cargo test --profile release",
            "pytest tests/test_deploy.py",
            "git status",
        ] {
            assert!(!ships(line), "{line}");
        }
    }
}
