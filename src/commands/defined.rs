//! The command that a runner or the ecosystem offers for a job, whether or not the docs give it.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::resolution::Resolution;
use super::resolve::Resolver;
use super::runners::RUNNERS;
use super::status::Shell;
use super::toolchains::package_manager;
use crate::config::Settings;
use crate::model::{Job, Label, Place};
use crate::parse::path;
use crate::parse::words::has_word;
use crate::scanner::role::{self, Role};
use crate::scanner::{Limit, Repo};

const FOLDERS: Limit = (
    100,
    Label::new("folders searched for a job's command", "个查找命令的目录"),
);

#[derive(Clone, Debug)]
pub struct Suggestion {
    pub command: String,
    pub folder: String,
    /// A runner file defines it, as opposed to the ecosystem's convention.
    pub is_target: bool,
    pub resolution: Resolution,
}

impl Suggestion {
    /// `command`, which stands at `place`, followed from `folder`.
    pub fn new(resolver: &Resolver, command: &str, folder: &str, place: &Place) -> Suggestion {
        let resolution = resolver.resolve(command, folder, place, Shell::PLAIN);
        Suggestion {
            command: command.to_owned(),
            folder: folder.to_owned(),
            is_target: false,
            resolution,
        }
    }
}

/// Files that mark an ecosystem, a word that they must hold, and the command for each job.
type Convention = (
    &'static [&'static str],
    &'static str,
    &'static [(Job, &'static str)],
);

const CONVENTIONS: &[Convention] = &[
    (
        &["Cargo.toml"],
        "",
        &[
            (Job::Test, "cargo test"),
            (Job::Lint, "cargo clippy --all-targets"),
            (Job::Format, "cargo fmt"),
        ],
    ),
    (&["src/main.rs"], "", &[(Job::Run, "cargo run")]),
    (
        &["go.mod"],
        "",
        &[
            (Job::Test, "go test ./..."),
            (Job::Lint, "go vet ./..."),
            (Job::Format, "gofmt -w ."),
        ],
    ),
    (&["main.go"], "main", &[(Job::Run, "go run .")]),
    (
        &["gradlew"],
        "",
        &[
            (Job::Install, "./gradlew assemble"),
            (Job::Test, "./gradlew test"),
        ],
    ),
    (
        &["mvnw"],
        "",
        &[(Job::Install, "./mvnw compile"), (Job::Test, "./mvnw test")],
    ),
    (
        &["pom.xml"],
        "",
        &[(Job::Install, "mvn compile"), (Job::Test, "mvn test")],
    ),
    (
        &["build.gradle", "build.gradle.kts"],
        "",
        &[
            (Job::Install, "gradle assemble"),
            (Job::Test, "gradle test"),
        ],
    ),
    (
        &["artisan"],
        "",
        &[
            (Job::Test, "php artisan test"),
            (Job::Run, "php artisan serve"),
        ],
    ),
    (
        &["composer.json"],
        "",
        &[(Job::Install, "composer install")],
    ),
    (
        &["phpunit.xml", "phpunit.xml.dist"],
        "",
        &[(Job::Test, "vendor/bin/phpunit")],
    ),
    (&["Gemfile"], "", &[(Job::Install, "bundle install")]),
    (&[".rspec"], "", &[(Job::Test, "bundle exec rspec")]),
    (
        &["bin/rails"],
        "",
        &[
            (Job::Test, "bin/rails test"),
            (Job::Run, "bin/rails server"),
        ],
    ),
    (
        &[".rubocop.yml"],
        "",
        &[
            (Job::Lint, "bundle exec rubocop"),
            (Job::Format, "bundle exec rubocop -a"),
        ],
    ),
    (&["uv.lock"], "", &[(Job::Install, "uv sync")]),
    (&["poetry.lock"], "", &[(Job::Install, "poetry install")]),
    (
        &["requirements-dev.txt"],
        "",
        &[(Job::Install, "pip install {runtime}-r requirements-dev.txt")],
    ),
    (
        &["requirements.txt"],
        "",
        &[(Job::Install, "pip install -r requirements.txt")],
    ),
    (
        &["pyproject.toml", "setup.py"],
        "name",
        &[(Job::Install, "pip install -e {project}")],
    ),
    (PYTHON_SETTINGS, "pytest", &[(Job::Test, "{python}pytest")]),
    (
        &["pytest.ini", "conftest.py", "tests/conftest.py"],
        "",
        &[(Job::Test, "{python}pytest")],
    ),
    (
        &["manage.py"],
        "django",
        &[
            (Job::Test, "{python}python manage.py test"),
            (Job::Run, "{python}python manage.py runserver"),
        ],
    ),
    (
        PYTHON_SETTINGS,
        "black",
        &[(Job::Format, "{python}black .")],
    ),
    (PYTHON_SETTINGS, "ruff", RUFF),
    (&["ruff.toml", ".ruff.toml"], "", RUFF),
    (&["package.json"], "", &[(Job::Install, "{node} install")]),
    (
        &["deno.json", "deno.jsonc"],
        "",
        &[
            (Job::Test, "deno test"),
            (Job::Lint, "deno lint"),
            (Job::Format, "deno fmt"),
        ],
    ),
    (
        &["mix.exs"],
        "",
        &[
            (Job::Install, "mix deps.get"),
            (Job::Test, "mix test"),
            (Job::Format, "mix format"),
        ],
    ),
    (&["Package.swift"], "", &[(Job::Test, "swift test")]),
    (
        &["pubspec.yaml"],
        "flutter",
        &[
            (Job::Install, "flutter pub get"),
            (Job::Test, "flutter test"),
            (Job::Lint, "flutter analyze"),
            (Job::Format, "dart format ."),
        ],
    ),
    (
        &["pubspec.yaml"],
        "",
        &[
            (Job::Install, "dart pub get"),
            (Job::Test, "dart test"),
            (Job::Lint, "dart analyze"),
            (Job::Format, "dart format ."),
        ],
    ),
    (&["build.sbt"], "", &[(Job::Test, "sbt test")]),
    (
        &["build.zig"],
        "test",
        &[(Job::Test, "zig build test"), (Job::Format, "zig fmt .")],
    ),
    (
        &["MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"],
        "",
        &[(Job::Test, "bazel test //...")],
    ),
    (
        &[
            "global.json",
            "Directory.Build.props",
            "*.sln",
            "*.slnx",
            "*.csproj",
        ],
        "",
        &[(Job::Test, "dotnet test"), (Job::Format, "dotnet format")],
    ),
    (
        &["meson.build"],
        "project",
        &[(Job::Test, "meson setup build && meson test -C build")],
    ),
    (&["CMakeLists.txt"], "enable_testing", CTEST),
    (&["CMakeLists.txt"], "CTest", CTEST),
    (
        &["Makefile.am"],
        "",
        &[(Job::Test, "autoreconf -i && ./configure && make check")],
    ),
];
const CTEST: &[(Job, &str)] = &[(
    Job::Test,
    "cmake -B build && cmake --build build && ctest --test-dir build",
)];
const RUFF: &[(Job, &str)] = &[
    (Job::Lint, "{python}ruff check ."),
    (Job::Format, "{python}ruff format ."),
];
const PYTHON_SETTINGS: &[&str] = &[
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "requirements.txt",
    "requirements-dev.txt",
];
pub fn has_runner_file(resolver: &Resolver, folder: &str) -> bool {
    RUNNERS.iter().any(|runner| {
        resolver
            .files
            .nearest(runner.format, folder)
            .is_some_and(|manifest| !manifest.targets.is_empty())
    })
}

/// Looks in the audited folder, then in its parents, then in the packages just below it.
pub fn defined(resolver: &Resolver, job: Job) -> Option<Suggestion> {
    let repo = resolver.repo;
    let in_folder = |folder: &str| {
        from_runner(resolver, job, folder).or_else(|| from_convention(resolver, job, folder))
    };
    repo.scope_and_parents().find_map(in_folder).or_else(|| {
        let own = repo.in_scope().filter(|file| {
            file.role.is_own()
                && path::parent(file.folder()) == repo.scope
                && !file.folder().starts_with(['.'])
        });
        let mut folders: Vec<&str> = own
            .map(|file| file.folder())
            .filter(|&folder| path::name(folder) != "docs")
            .collect();
        folders.dedup();
        repo.up_to(FOLDERS, ".", folders).find_map(in_folder)
    })
}

fn from_runner(resolver: &Resolver, job: Job, folder: &str) -> Option<Suggestion> {
    let manifests: Vec<_> = RUNNERS
        .iter()
        .filter(|runner| (runner.is_suggested)(resolver.repo, folder))
        .filter_map(|runner| {
            Some((
                runner,
                resolver
                    .files
                    .nearest(runner.format, folder)
                    .filter(|found| found.folder == folder)?,
            ))
        })
        .collect();
    let candidates = super::jobs::target_names(job).iter().flat_map(|&name| {
        manifests
            .iter()
            .map(move |(runner, manifest)| (name, runner, manifest))
    });
    candidates
        .filter(|(name, _, manifest)| {
            manifest
                .targets
                .iter()
                .any(|target| target.name == *name && !target.is_internal)
        })
        .find_map(|(name, runner, manifest)| {
            let address = (runner.address)(resolver.repo, manifest, name);
            let command = format!("{} {address}", runner.prefix);
            let found = Suggestion {
                is_target: true,
                ..Suggestion::new(resolver, &command, folder, &Place::default())
            };
            // `npm init` writes a test script that only fails.
            let is_stub = found
                .resolution
                .steps
                .iter()
                .all(|step| step.inert || step.program() == "exit")
                && !found.resolution.does_nothing();
            (!is_stub
                && (name != "check"
                    || found.resolution.steps.iter().any(|step| step.jobs.has(job))))
            .then_some(found)
        })
}

fn node_tool(repo: &Repo, folder: &str) -> &'static str {
    package_manager(repo, folder).map_or("npm", |(name, _)| name)
}

/// A comment does not put a tool to use, and nor does a style `profile` that is named after it.
fn says(settings: &str, word: &str) -> bool {
    settings.lines().any(|line| {
        let code = line.split('#').next().unwrap_or("");
        has_word(code, word) && !code.trim_start().starts_with("profile")
    })
}

/// Settings that projects in other languages keep for their scripts or docs, with the extension of what they serve.
const SIDE_TOOLING: &[(&str, &str)] = &[("pyproject.toml", "py"), (".rubocop.yml", "rb")];

/// Whether `markers` serve a language in which under a fifth of the program is written.
fn serves_a_side_language(repo: &Repo, markers: &[&str]) -> bool {
    let Some((_, extension)) = SIDE_TOOLING.iter().find(|(file, _)| markers.contains(file)) else {
        return false;
    };
    let program = || {
        repo.in_scope()
            .filter(|file| file.role == Role::Own && role::is_program(&file.path))
    };
    program()
        .filter(|file| path::extension(&file.path) == *extension)
        .count()
        * 5
        < program().count()
}

/// The folder as pip names it, with the extra that brings the test tools.
fn project_with_test_extra(repo: &Repo, folder: &str) -> String {
    let manifest = repo.data(&path::child(folder, "pyproject.toml"));
    let is_declared = |extra: &&str| {
        manifest.is_some_and(|root| root["project"]["optional-dependencies"].has(extra))
    };
    let extra = ["test", "tests", "testing", "dev"]
        .into_iter()
        .find(is_declared);
    extra.map_or(".".to_owned(), |extra| format!("'.[{extra}]'"))
}

/// The arguments that install what the program itself needs, unless the development requirements include it.
fn runtime_requirements(repo: &Repo, folder: &str) -> &'static str {
    let text = |name: &str| repo.text(&path::child(folder, name));
    let includes = |line: &str| {
        line.starts_with("-e") || line.starts_with("-r") && line.contains("requirements.txt")
    };
    if text("requirements-dev.txt").is_some_and(|text| text.lines().any(includes)) {
        ""
    } else if text("requirements.txt").is_some() {
        "-r requirements.txt "
    } else if text("setup.py").is_some()
        || text("pyproject.toml").is_some_and(|text| text.contains("[project]"))
    {
        "-e . "
    } else {
        ""
    }
}

fn from_convention(resolver: &Resolver, job: Job, folder: &str) -> Option<Suggestion> {
    let repo = resolver.repo;
    let extensions: OnceCell<HashSet<&str>> = OnceCell::new();
    let command = CONVENTIONS.iter().find_map(|(files, word, commands)| {
        let &(_, command) = commands.iter().find(|&&(offered, _)| offered == job)?;
        let marks = |name: &str| {
            if let Some(extension) = name.strip_prefix("*.") {
                return extensions
                    .get_or_init(|| {
                        repo.children(folder)
                            .map(|file| path::extension(&file.path))
                            .collect()
                    })
                    .contains(extension);
            }
            repo.text(&path::child(folder, name))
                .is_some_and(|text| word.is_empty() || says(text, word))
        };
        files
            .iter()
            .any(|name| {
                marks(name) || name.ends_with(".lock") && repo.is_file(&path::child(folder, name))
            })
            .then_some(command)
            .filter(|_| {
                !matches!(job, Job::Lint | Job::Format) || !serves_a_side_language(repo, files)
            })
    })?;
    let python = [("uv.lock", "uv run "), ("poetry.lock", "poetry run ")]
        .into_iter()
        .find(|(lock, _)| repo.nearest(folder, &[lock]).is_some());
    let command = command
        .replace("{python}", python.map_or("", |(_, prefix)| prefix))
        .replace("{node}", node_tool(repo, folder));
    let command = match command.strip_suffix("{project}") {
        Some(start) => format!("{start}{}", project_with_test_extra(repo, folder)),
        None => command,
    };
    let command = match command.split_once("{runtime}") {
        Some((start, end)) => format!("{start}{}{end}", runtime_requirements(repo, folder)),
        None => command,
    };
    Some(Suggestion::new(
        resolver,
        &command,
        folder,
        &Place::default(),
    ))
}

/// A command that the settings give for a job.
pub struct Configured {
    pub job: Job,
    pub place: Place,
    pub found: Suggestion,
}

pub fn configured(resolver: &Resolver, settings: &Settings) -> Vec<Configured> {
    let given = |job: Job| {
        let command = settings.commands.get(job.id())?;
        let line = resolver
            .repo
            .data(&settings.path)
            .map(|root| root["commands"][job.id()].line);
        let place = Place {
            path: settings.path.clone(),
            line,
        };
        Some(Configured {
            job,
            found: Suggestion::new(resolver, command, &settings.folder, &place),
            place,
        })
    };
    Job::DOCUMENTED.into_iter().filter_map(given).collect()
}
