//! Which jobs a program does.

mod builds;
mod checks;
pub mod testing;
mod tool;

pub use self::tool::Tool;
use self::tool::{INSTALL, LINT, TEST};
use super::jobs::Jobs;
use crate::model::Job;
use crate::parse::path;

/// Programs that no table names, but that make a line of a document a command.
const OTHER_PROGRAMS: &[&str] = &[
    "cd",
    "git",
    "gh",
    "python",
    "python3",
    "py",
    "pip",
    "pip3",
    "pipx",
    "node",
    "bash",
    "sh",
    "zsh",
    "ruby",
    "php",
    "java",
    "curl",
    "wget",
    "cp",
    "mv",
    "rm",
    "mkdir",
    "export",
    "source",
    "sudo",
    "brew",
    "apt",
    "apt-get",
    "chmod",
    "kubectl",
    "helm",
    "psql",
    "mysql",
    "redis-cli",
    "sqlite3",
    "alembic",
    "prisma",
    "coverage",
    "corepack",
    "nvm",
    "rustup",
    "echo",
    "twine",
];
/// With one of these, a program does none of its jobs.
const QUESTIONS: &[&str] = &[
    "--version",
    "--help",
    "--collect-only",
    "--co",
    "--list",
    "--listTests",
    "--no-run",
    "--init",
];
const ALWAYS_SUCCEED: &[&str] = &[
    "--exit-zero",
    "--issues-exit-code=0",
    "-Dmaven.test.failure.ignore=true",
];
/// Every word on their line is a task, which may be prefixed with its project.
const TAKE_TASKS: &[&str] = &[
    "mvn", "mvnw", "gradle", "gradlew", "sbt", "sbtn", "mill", "zig", "ninja", "moon", "rebar3",
];
/// Their subcommand may come after other words.
const NESTED: &[&str] = &[
    "docker",
    "docker-compose",
    "go",
    "bazel",
    "bazelisk",
    "xcodebuild",
    "cargo",
    "swift",
    "dotnet",
    "bazelw",
    "nix",
];

fn all() -> impl Iterator<Item = &'static Tool> {
    testing::ALL
        .iter()
        .copied()
        .flatten()
        .chain(checks::TOOLS)
        .chain(builds::TOOLS)
}

pub fn known_programs() -> impl Iterator<Item = &'static str> {
    all()
        .flat_map(|tool| tool.programs)
        .chain(OTHER_PROGRAMS)
        .copied()
}

pub fn is_known(program: &str) -> bool {
    known_programs().any(|known| known == program)
}

pub fn jobs_of(argv: &[String]) -> Jobs {
    let Some((program, arguments)) = argv.split_first() else {
        return Jobs::NONE;
    };
    let program = path::name(program);
    let on_windows = [".bat", ".cmd"]
        .iter()
        .find_map(|ending| program.strip_suffix(ending));
    let program = on_windows.unwrap_or(program);
    let has = |words: &[&str]| {
        arguments
            .iter()
            .any(|argument| words.contains(&argument.as_str()))
    };
    if has(QUESTIONS) {
        return Jobs::NONE;
    }
    let words = telling_words(program, arguments);
    let applies = |tool: &&Tool| tool.programs.contains(&program) && tool.fits(&words, arguments);
    let mut jobs = all()
        .filter(applies)
        .fold(Jobs::NONE, |all, tool| all | tool.jobs);
    if TAKE_TASKS.contains(&program) {
        if words.iter().any(|task| is_a_test_task(task)) {
            jobs = jobs | TEST;
        }
        if skips_tests(arguments) {
            jobs = jobs.without(TEST.and(Job::TestingBuild));
        }
    }
    if jobs.has(Job::Format)
        && has(&[
            "--check",
            "--test",
            "--dry-run",
            "--verify-no-changes",
            "--set-exit-if-changed",
        ])
    {
        jobs = jobs | LINT;
    }
    if installs_this_project(program, arguments) {
        jobs = jobs | INSTALL;
    }
    jobs
}

/// An option makes it exit 0 whatever it finds.
pub fn is_told_to_succeed(argv: &[String]) -> bool {
    let joined = argv.windows(2).map(|pair| pair.join("="));
    let mut options = argv.iter().cloned().chain(joined);
    options.any(|option| ALWAYS_SUCCEED.contains(&option.as_str()))
}

/// The arguments that may be a subcommand, a task or an option.
fn telling_words<'a>(program: &str, arguments: &'a [String]) -> Vec<&'a str> {
    let arguments = arguments.iter().map(String::as_str);
    if TAKE_TASKS.contains(&program) {
        // `app:test`, `core/test`, `+test` and `"testOnly a.B"`.
        let task = |command: &'a str| {
            let mut words = command.split_whitespace();
            // sbt's `++ 3.3 test` first picks a version.
            let task = match command.trim_start().starts_with("++") {
                true => words.next_back(),
                false => words.next(),
            };
            task.and_then(|task| task.rsplit([':', '/', '+']).next())
        };
        let with_its_tasks = |word: &'a str| word.split(';').filter_map(task).chain([word]);
        return arguments.flat_map(with_its_tasks).collect();
    }
    let (flags, words): (Vec<&str>, Vec<&str>) =
        arguments.partition(|word| word.starts_with(['-', '+']));
    let names_its_subject = matches!(
        words.first(),
        Some(&("run" | "build" | "install" | "new" | "add"))
    );
    let most = if NESTED.contains(&program) && !names_its_subject {
        usize::MAX
    } else {
        1
    };
    words
        .into_iter()
        .take(most)
        .map(|word| word.split(':').next().unwrap_or(word))
        .chain(flags)
        .collect()
}

fn is_a_test_task(task: &str) -> bool {
    !task.starts_with('-')
        && !task.contains(['/', '.'])
        && (task.starts_with("test") || task.ends_with("Test"))
}

fn skips_tests(arguments: &[String]) -> bool {
    let is_property = |word: &String| {
        (word.starts_with("-DskipTests") || word.starts_with("-Dmaven.test.skip"))
            && !word.ends_with("=false")
    };
    let excludes_tests =
        |pair: &[String]| pair[0] == "-x" && matches!(pair[1].as_str(), "test" | "check");
    arguments.iter().any(is_property) || arguments.windows(2).any(excludes_tests)
}

/// `pip install -e .` sets a developer up; `pip install name` is for the project's users.
fn installs_this_project(program: &str, arguments: &[String]) -> bool {
    let is_local = |word: &String| {
        matches!(
            word.as_str(),
            "-e" | "-r" | "--editable" | "--requirement" | "--group"
        ) || word.starts_with('.')
    };
    matches!(program, "pip" | "pip3")
        && arguments.first().is_some_and(|first| first == "install")
        && arguments.iter().any(is_local)
}
