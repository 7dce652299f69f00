//! Which job a program, or a target's name, stands for.

use crate::model::Job;
use crate::parse::path;
use crate::parse::words::spaced;

/// Conventional target names, the most usual first.
pub fn target_names(job: Job) -> &'static [&'static str] {
    match job {
        Job::Install => &["install", "setup", "bootstrap", "deps", "sync"],
        Job::Run => &["run", "dev", "start", "serve", "server", "up"],
        Job::Test => &["test", "tests", "spec", "pytest", "unit", "e2e"],
        Job::Lint => &["lint", "clippy", "vet", "typecheck", "check"],
        Job::Format => &["format", "fmt", "prettify", "prettier"],
        Job::Build | Job::TestingBuild => &["build", "compile"],
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Jobs(u8);

impl Jobs {
    pub const NONE: Jobs = Jobs(0);

    pub const fn of(job: Job) -> Jobs {
        Jobs(1 << job as u8)
    }

    const fn and(self, job: Job) -> Jobs {
        Jobs(self.0 | Jobs::of(job).0)
    }

    pub fn has(self, job: Job) -> bool {
        self.0 & Jobs::of(job).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// What a name such as `test:unit` or `run-tests.sh` promises.
    pub fn promised_by(name: &str) -> Jobs {
        let name = spaced(path::name(name));
        let says = |job: Job| {
            name.split(' ')
                .any(|word| target_names(job).contains(&word))
        };
        let first = name.split(' ').next().unwrap_or("");
        let job = match [
            Job::Format,
            Job::Test,
            Job::Lint,
            Job::Install,
            Job::Build,
            Job::Run,
        ]
        .into_iter()
        .find(|&job| says(job))
        {
            _ if matches!(
                first,
                "clean" | "generate" | "gen" | "update" | "publish" | "release" | "deploy"
            ) =>
            {
                None
            }
            _ if target_names(Job::Install).contains(&first) => Some(Job::Install),
            _ if first == "build" => Some(Job::Build),
            found => found,
        };
        job.map_or(Jobs::NONE, Jobs::of)
    }
}

impl std::ops::BitOr for Jobs {
    type Output = Jobs;

    fn bitor(self, other: Jobs) -> Jobs {
        Jobs(self.0 | other.0)
    }
}

const INSTALL: Jobs = Jobs::of(Job::Install);
const RUN: Jobs = Jobs::of(Job::Run);
const TEST: Jobs = Jobs::of(Job::Test);
const LINT: Jobs = Jobs::of(Job::Lint);
const FORMAT: Jobs = Jobs::of(Job::Format);
const BUILD: Jobs = Jobs::of(Job::Build);

/// Programs, the words of which one must be among their arguments (none for any use), and their jobs.
const TOOLS: &[(&[&str], &[&str], Jobs)] = &[
    (
        &[
            "pytest",
            "py.test",
            "unittest",
            "nose2",
            "nosetests",
            "jest",
            "vitest",
            "mocha",
            "ava",
            "tap",
            "tape",
            "jasmine",
            "karma",
            "uvu",
            "rspec",
            "phpunit",
            "pest",
            "paratest",
        ],
        &[],
        TEST,
    ),
    (
        &[
            "gotestsum",
            "ginkgo",
            "ctest",
            "bats",
            "prove",
            "behave",
            "busted",
            "cucumber",
            "behat",
            "cargo-nextest",
            "doctest",
            "trial",
        ],
        &[],
        TEST,
    ),
    (
        &[
            "cargo",
            "go",
            "bun",
            "deno",
            "dotnet",
            "swift",
            "mix",
            "dart",
            "flutter",
            "zig",
            "bazel",
            "bazelisk",
            "stack",
            "cabal",
            "sbt",
            "lein",
            "hatch",
            "ng",
            "playwright",
            "meson",
            "wasm-pack",
        ],
        &["test", "t", "nextest", "llvm-cov", "tarpaulin"],
        TEST,
    ),
    (
        &[
            "manage.py",
            "django",
            "django-admin",
            "flask",
            "artisan",
            "rails",
            "react-scripts",
            "hardhat",
            "forge",
            "setup.py",
            "xcodebuild",
        ],
        &["test"],
        TEST,
    ),
    (&["node", "tsx"], &["--test"], TEST),
    (&["cypress"], &["run"], TEST),
    (&["mvn", "mvnw"], &["test", "verify"], TEST),
    (
        &["mvn", "mvnw"],
        &["package", "install", "verify"],
        BUILD.and(Job::Install).and(Job::TestingBuild),
    ),
    (
        &["gradle", "gradlew"],
        &["build"],
        BUILD.and(Job::Install).and(Job::TestingBuild),
    ),
    (&["gradle", "gradlew"], &["check"], TEST.and(Job::Lint)),
    (
        &["mvn", "mvnw", "gradle", "gradlew"],
        &["compile", "assemble"],
        BUILD.and(Job::Install),
    ),
    (
        &["mvn", "mvnw", "gradle", "gradlew"],
        &[
            "checkstyle:check",
            "pmd:check",
            "spotbugs:check",
            "spotless:check",
            "spotlessCheck",
            "detekt",
            "ktlintCheck",
            "checkstyleMain",
            "lint",
        ],
        LINT,
    ),
    (
        &["mvn", "mvnw", "gradle", "gradlew"],
        &[
            "spotless:apply",
            "spring-javaformat:apply",
            "fmt:format",
            "spotlessApply",
            "ktlintFormat",
            "format",
        ],
        FORMAT,
    ),
    (
        &["mvn", "mvnw", "gradle", "gradlew"],
        &[
            "spring-boot:run",
            "quarkus:dev",
            "exec:java",
            "bootRun",
            "run",
        ],
        RUN,
    ),
    (
        &[
            "flake8",
            "pylint",
            "mypy",
            "pyright",
            "basedpyright",
            "pyrefly",
            "eslint",
            "oxlint",
            "stylelint",
            "xo",
            "standard",
            "tsc",
            "vue-tsc",
            "svelte-check",
            "golangci-lint",
        ],
        &[],
        LINT,
    ),
    (
        &[
            "staticcheck",
            "revive",
            "rubocop",
            "standardrb",
            "erb_lint",
            "phpstan",
            "psalm",
            "phpcs",
            "shellcheck",
            "ktlint",
            "detekt",
            "clang-tidy",
            "swiftlint",
            "markdownlint",
            "luacheck",
        ],
        &[],
        LINT,
    ),
    (
        &["ruff", "ty", "biome", "hk", "trunk"],
        &["check", "lint", "ci"],
        LINT,
    ),
    (
        &[
            "cargo", "go", "deno", "next", "ng", "flask", "mix", "dart", "flutter", "expo",
        ],
        &["clippy", "vet", "lint", "credo", "analyze"],
        LINT,
    ),
    (&["pre-commit", "prek", "lefthook"], &["run"], LINT),
    (
        &[
            "black",
            "isort",
            "yapf",
            "autopep8",
            "prettier",
            "oxfmt",
            "dprint",
            "gofmt",
            "gofumpt",
            "goimports",
            "rustfmt",
            "pint",
            "php-cs-fixer",
            "phpcbf",
            "clang-format",
            "shfmt",
            "stylua",
            "swiftformat",
        ],
        &[],
        FORMAT,
    ),
    (
        &[
            "ruff",
            "biome",
            "cargo",
            "go",
            "deno",
            "dotnet",
            "mix",
            "dart",
            "zig",
            "hatch",
            "hk",
            "golangci-lint",
            "terraform",
            "trunk",
        ],
        &["format", "fmt"],
        FORMAT,
    ),
    (&["hk"], &["fix"], FORMAT),
    (&["biome"], &["--write", "--apply"], FORMAT),
    (&["eslint", "standard", "xo"], &["--fix"], FORMAT),
    (
        &["rubocop", "standardrb", "ktlint"],
        &[
            "-a",
            "-A",
            "-x",
            "--autocorrect",
            "--auto-correct",
            "--fix",
            "-F",
        ],
        FORMAT,
    ),
    (
        &[
            "uv", "poetry", "pdm", "pipenv", "pixi", "rye", "bundle", "composer", "mise",
        ],
        &["sync", "install"],
        INSTALL,
    ),
    (
        &["go", "cargo", "mix", "dotnet"],
        &["download", "tidy", "fetch", "deps.get", "restore"],
        INSTALL,
    ),
    (
        &["flutter", "dart", "conda", "mamba"],
        &["pub", "env"],
        INSTALL,
    ),
    (
        &[
            "cargo", "go", "dotnet", "swift", "zig", "bazel", "docker", "vite", "next",
        ],
        &["build", "check"],
        BUILD,
    ),
    (
        &["cmake", "meson", "ninja", "configure"],
        &[],
        BUILD.and(Job::Install),
    ),
    (
        &[
            "uvicorn",
            "gunicorn",
            "hypercorn",
            "nodemon",
            "puma",
            "rackup",
            "foreman",
            "http-server",
            "air",
        ],
        &[],
        RUN,
    ),
    (
        &[
            "cargo",
            "go",
            "dotnet",
            "swift",
            "flask",
            "streamlit",
            "flutter",
            "deno",
            "fastapi",
        ],
        &["run", "dev"],
        RUN,
    ),
    (
        &[
            "manage.py",
            "artisan",
            "rails",
            "mix",
            "next",
            "nuxt",
            "astro",
            "vite",
            "wrangler",
            "ng",
            "hugo",
            "jekyll",
            "mkdocs",
            "expo",
            "tauri",
        ],
        &[
            "runserver",
            "serve",
            "server",
            "s",
            "phx.server",
            "dev",
            "start",
        ],
        RUN,
    ),
    (&["docker", "docker-compose", "podman"], &["up", "run"], RUN),
];

/// Programs that no table above names, but that make a line of a document a command.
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
pub const INERT: &[&str] = &[
    "echo", "printf", "true", ":", "exit", "cd", "pushd", "popd", "export", "set", "unset",
    "source", ".", "mkdir", "rm", "rmdir", "cp", "mv", "touch", "ln", "chmod", "cat", "tee",
    "sleep", "date", "pwd", "ls", "clear", "rimraf", "trap", "local", "readonly", "shift",
    "return", "tput", "head", "tail", "sort", "which", "read",
];

/// Every program that the tables here name.
pub fn known_programs() -> impl Iterator<Item = &'static str> {
    TOOLS
        .iter()
        .map(|&(programs, ..)| programs)
        .chain([OTHER_PROGRAMS])
        .flatten()
        .copied()
}

pub fn of_program(argv: &[String]) -> Jobs {
    let Some((program, arguments)) = argv.split_first() else {
        return Jobs::NONE;
    };
    let program = path::name(program)
        .trim_end_matches(".bat")
        .trim_end_matches(".cmd");
    let has = |words: &[&str]| {
        arguments
            .iter()
            .any(|argument| words.contains(&argument.as_str()))
    };
    if has(&[
        "--version",
        "--help",
        "--collect-only",
        "--co",
        "--list",
        "--listTests",
        "--no-run",
        "--init",
    ]) {
        return Jobs::NONE;
    }
    let is_build_tool = matches!(program, "mvn" | "mvnw" | "gradle" | "gradlew");
    let subcommands: Vec<&str> = match is_build_tool {
        true => arguments
            .iter()
            .flat_map(|task| [task.as_str(), task.rsplit(':').next().unwrap_or("")])
            .collect(),
        false => {
            let (flags, words): (Vec<&str>, Vec<&str>) = arguments
                .iter()
                .map(String::as_str)
                .partition(|word| word.starts_with(['-', '+']));
            let most = if matches!(
                program,
                "docker" | "docker-compose" | "go" | "mvn" | "bazel" | "xcodebuild" | "cargo"
            ) && !matches!(
                words.first().copied().unwrap_or(""),
                "run" | "build" | "install"
            ) {
                4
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
    };
    let rows = TOOLS.iter().filter(|(programs, words, _)| {
        programs.contains(&program)
            && (words.is_empty() || subcommands.iter().any(|word| words.contains(word)))
    });
    let mut jobs = rows.fold(Jobs::NONE, |all, &(.., jobs)| all | jobs);
    if is_build_tool
        && subcommands.iter().any(|task| {
            !task.starts_with('-') && (task.starts_with("test") || task.ends_with("Test"))
        })
    {
        jobs = jobs | TEST;
    }
    if is_build_tool
        && arguments.iter().any(|word| {
            word.starts_with("-DskipTests") || word.starts_with("-Dmaven.test.skip") || word == "-x"
        })
    {
        jobs.0 &= !TEST.and(Job::TestingBuild).0;
    }
    if jobs.has(Job::Format) && has(&["--check", "--test", "--dry-run"])
        || installs_this_project(program, arguments)
    {
        jobs = jobs | if jobs.has(Job::Format) { LINT } else { INSTALL };
    }
    jobs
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
