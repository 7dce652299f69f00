//! How to tell each test runner to stop at its first failure, and to run only some of its tests.
//!
//! Both are added to the test command itself, so the build, the variables and the runner's own filters stay as they are.
//! A selection must be a part of what that command runs. Where that is in doubt there is none.

use crate::commands::Step;
use crate::parse::{path, shell};
use crate::scanner::Repo;
use crate::suite::tests_in;
use crate::verify::planned::Planned;

struct Runner {
    programs: &'static [&'static str],
    channel: Channel,
    fail_fast: &'static str,
    select: fn(&Selection) -> Option<String>,
}

/// How options reach the runner.
enum Channel {
    /// Through any recipe or launcher. `current` is the shell's word for its value so far.
    Variable {
        name: &'static str,
        current: &'static str,
    },
    /// Only where the command hands its last words to the runner.
    Arguments,
}

struct Selection<'a> {
    repo: &'a Repo,
    step: &'a Step,
    /// The test files to run.
    files: &'a [&'a str],
    /// What the whole command printed without a fault.
    green: &'a str,
}

const RUNNERS: &[Runner] = &[
    Runner {
        programs: &["pytest", "py.test", "hatch"],
        channel: Channel::Variable {
            name: "PYTEST_ADDOPTS",
            current: "$PYTEST_ADDOPTS",
        },
        fail_fast: "-x",
        select: pytest,
    },
    Runner {
        programs: &["unittest"],
        channel: Channel::Arguments,
        fail_fast: "-f",
        select: unittest,
    },
    Runner {
        programs: &["jest", "ava"],
        channel: Channel::Arguments,
        // They run files side by side, so stopping early saves little.
        fail_fast: "",
        select: file_filters,
    },
    Runner {
        programs: &["vitest"],
        channel: Channel::Arguments,
        fail_fast: "--bail=1",
        select: file_filters,
    },
    Runner {
        programs: &["mocha"],
        channel: Channel::Arguments,
        fail_fast: "--bail",
        // Files that it is given add to its settings, or replace them.
        select: |_| None,
    },
    Runner {
        programs: &["go", "gotestsum"],
        channel: Channel::Variable {
            name: "GOFLAGS",
            current: "$(go env GOFLAGS)",
        },
        fail_fast: "-failfast",
        select: go,
    },
    Runner {
        programs: &["cargo"],
        channel: Channel::Arguments,
        // It stops after the first target that fails.
        fail_fast: "",
        select: cargo,
    },
    Runner {
        programs: &["mvn", "mvnw"],
        channel: Channel::Variable {
            name: "MAVEN_OPTS",
            current: "$MAVEN_OPTS",
        },
        fail_fast: "",
        select: maven,
    },
];
/// Programs that hand further words to the script that they run, and what must come before those words.
const FORWARDERS: &[(&str, &str)] = &[("npm", " --"), ("pnpm", ""), ("yarn", "")];
const PYTEST_SETTINGS: &[&str] = &[
    "pyproject.toml",
    "pytest.ini",
    "pytest.toml",
    "setup.cfg",
    "tox.ini",
];
/// pytest-cov warns of the option, and a project may make warnings errors.
const WITHOUT_COVERAGE: &str = " --no-cov -W 'ignore:Coverage disabled'";
/// Words of a JavaScript runner that take no value.
const SWITCHES: &[&str] = &["run", "--run", "--coverage", "--verbose", "--ci"];
/// The words of a `cargo test` that choose neither targets nor tests.
const PLAIN_CARGO: &[&str] = &[
    "cargo",
    "test",
    "--all",
    "--workspace",
    "--all-features",
    "--no-default-features",
    "--locked",
    "--release",
    "--verbose",
    "-v",
];

/// `test`, stopping at its first failure if its runner can be told to.
pub fn failing_fast(test: &Planned) -> Planned {
    let hurried = runner_of(test).and_then(|(runner, _)| runner.given(test, runner.fail_fast));
    hurried.unwrap_or_else(|| test.clone())
}

/// `test`, cut down to those of its tests that are in `files`.
pub fn selecting(repo: &Repo, test: &Planned, files: &[&str], green: &str) -> Option<Planned> {
    let (runner, step) = runner_of(test)?;
    let selection = (runner.select)(&Selection {
        repo,
        step,
        files,
        green,
    })?;
    runner.given(test, &format!("{} {selection}", runner.fail_fast))
}

fn runner_of(test: &Planned) -> Option<(&'static Runner, &Step)> {
    let step = test.test_steps().last()?;
    let runs = |runner: &&Runner| runner.programs.contains(&step.program());
    Some((RUNNERS.iter().find(runs)?, step))
}

impl Runner {
    fn given(&self, test: &Planned, options: &str) -> Option<Planned> {
        if options.is_empty() {
            return None;
        }
        let command = match self.channel {
            Channel::Variable { name, current } => {
                let options = shlex::try_quote(options).ok()?;
                format!("export {name}=\"{current} \"{options}\n{}", test.command)
            }
            Channel::Arguments => format!("{} {options}", open_ended(test)?),
        };
        Some(Planned {
            command,
            ..test.clone()
        })
    }
}

/// The command, spelled so that further words reach its last step, which is the runner.
fn open_ended(test: &Planned) -> Option<String> {
    let step = test.resolution.steps.last()?;
    let call = shell::argvs(&test.command).pop()?;
    let ends_with_runner = std::ptr::eq(step, test.test_steps().last()?);
    let ends_with_call = test.command.ends_with(call.last()?.as_str());
    if !ends_with_runner || !ends_with_call || step.argv.iter().any(|word| word == "--") {
        return None;
    }
    if call.ends_with(&step.argv) {
        return Some(test.command.clone());
    }
    let (_, separator) = FORWARDERS.iter().find(|(name, _)| *name == call[0])?;
    let is_in_named_script = test.resolution.targets.first() == Some(&step.place);
    let is_bare = call.iter().all(|word| !word.starts_with('-'));
    (is_in_named_script && is_bare).then(|| format!("{}{separator}", test.command))
}

impl Selection<'_> {
    /// The files' names without their extensions, unless one would need quoting.
    fn stems(&self) -> Option<Vec<&str>> {
        let is_plain = |stem: &&str| stem.chars().all(|c| c.is_alphanumeric() || c == '_');
        let stems = self.files.iter().map(|file| path::stem(file));
        stems.map(|stem| Some(stem).filter(is_plain)).collect()
    }
}

/// A `-k` on the command line wins over ours, while one in the settings would lose to it.
fn pytest(selection: &Selection) -> Option<String> {
    let Selection { repo, step, .. } = selection;
    let mut settings = PYTEST_SETTINGS
        .iter()
        .filter_map(|name| repo.text(&repo.nearest(&step.folder, &[name])?));
    let has_filter = |text: &str| [" -k", "\"-k", "'-k"].iter().any(|k| text.contains(k));
    if settings.any(has_filter) {
        return None;
    }
    // A part of the tests would fall short of a coverage threshold.
    let has_coverage = selection.green.contains(" coverage: platform ");
    let coverage = if has_coverage { WITHOUT_COVERAGE } else { "" };
    Some(format!(
        "-k '{}'{coverage}",
        selection.stems()?.join(" or ")
    ))
}

/// Each further `-k` would add tests.
fn unittest(selection: &Selection) -> Option<String> {
    let mut words = selection.step.argv.iter();
    if words.any(|word| word.starts_with("-k")) {
        return None;
    }
    Some(format!("-k {}", selection.stems()?.join(" -k ")))
}

/// Paths narrow what the settings find, but add to paths that the command already gives.
fn file_filters(selection: &Selection) -> Option<String> {
    let Selection { step, files, .. } = selection;
    let is_option = |word: &String| word.starts_with('-') || word == "run";
    if !step.argv[1..].iter().all(is_option) {
        return None;
    }
    let files: Vec<String> = files
        .iter()
        .map(|file| path::relative(file, &step.folder))
        .collect();
    // An option before them might take the first for its value.
    let is_switch = |word: &String| word.contains('=') || SWITCHES.contains(&word.as_str());
    let may_follow = step.argv[1..].last().is_none_or(is_switch);
    shlex::try_join(files.iter().map(String::as_str))
        .ok()
        .filter(|_| may_follow)
}

/// A `-run` on the command line wins over ours.
fn go(selection: &Selection) -> Option<String> {
    let tests = selection
        .files
        .iter()
        .flat_map(|file| tests_in(file, selection.repo.text(file).unwrap_or("")));
    let names: Vec<&str> = tests.map(|test| test.name).collect();
    (!names.is_empty()).then(|| format!("-run=^({})$", names.join("|")))
}

/// Only targets that the whole run was seen to start.
fn cargo(selection: &Selection) -> Option<String> {
    let mut words = selection.step.argv.iter();
    if !words.all(|word| PLAIN_CARGO.contains(&word.as_str())) {
        return None;
    }
    let target = |(file, stem): (&&str, &str)| {
        let (option, started) = match path::name(path::parent(file)) {
            "tests" => (format!("--test {stem}"), format!("tests/{stem}.rs")),
            _ => ("--lib".to_owned(), "unittests src/lib.rs".to_owned()),
        };
        let has_run = selection.green.contains(&format!("Running {started} "));
        has_run.then_some(option)
    };
    let files = selection.files.iter().zip(selection.stems()?);
    let mut targets: Vec<String> = files.filter_map(target).collect();
    targets.sort();
    targets.dedup();
    (!targets.is_empty()).then(|| targets.join(" "))
}

/// `-Dtest` overrides the project's exclusions, so it names only classes that the whole run was seen to start.
fn maven(selection: &Selection) -> Option<String> {
    let mut classes = selection.stems()?;
    classes.retain(|class| {
        let mut lines = selection.green.lines();
        lines.any(|line| line.contains("Running ") && line.ends_with(&format!(".{class}")))
    });
    let classes = Some(classes.join(",")).filter(|classes| !classes.is_empty())?;
    Some(format!(
        "-Dtest={classes} -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false"
    ))
}
