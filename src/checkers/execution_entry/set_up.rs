//! Whether following the docs leaves a working checkout, the second time too.

use crate::checkers::prelude::*;
use crate::facts::ci::TestRun;
use crate::facts::commands::{Documented, Step, package_manager};
use crate::facts::files::structured;
use crate::facts::sweep::SignalKind;
use crate::parse::data::Node;
use crate::parse::names::listed;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, has_word};
use crate::parse::{path, shell};

/// Services that CI may start for the tests, and what the docs may call them.
static SERVICES: [(&str, Words); 5] = [
    ("postgres", Words::new("postgres*|psql|pg")),
    ("mysql", Words::new("mysql|mariadb")),
    ("redis", Words::new("redis|valkey")),
    ("mongo", Words::new("mongo*")),
    ("rabbitmq", Words::new("rabbitmq|amqp")),
];
static STARTS_SERVICES: Words = Words::new("docker compose|docker-compose|devcontainer*|dev container*|testcontainers");
static REQUIRES: Words =
    Words::new("require*|need*|prerequisite*|install|or later|or higher|or newer|需要|要求|以上|安装|环境");

/// A toolchain as docs name it, the file that sets its lowest version, and the keys that lead there.
const TOOLCHAINS: [(&[&str], &str, &[&str]); 3] = [
    (&["Node.js ", "Node "], "package.json", &["engines", "node"]),
    (&["Python "], "pyproject.toml", &["project", "requires-python"]),
    (&["Rust "], "Cargo.toml", &["package", "rust-version"]),
];
/// Files that pin one version outright.
const PINS: [(&[&str], &str); 2] =
    [(&["Node.js ", "Node "], ".nvmrc .node-version"), (&["Python "], ".python-version")];

pub const RULES: &[Rule] = &[
    Rule {
        id: "entry/undocumented-prerequisite",
        severity: Warning,
        evidence: Inferred,
        weight: 10,
        title: Label::new("What the commands need is written down", "命令依赖的前提都写明了"),
        why: Label::new(
            "An agent takes a missing variable or service for a bug, and \"fixes\" the code.",
            "缺了变量或服务，智能体会当成缺陷，转而去“修”代码。",
        ),
        bad: &[("app.py", "import os\n\nURL = os.environ[\"TAX_URL\"]\n")],
        good: &[(".env.example", "TAX_URL=\n")],
        check: |facts| {
            Outcome::of(
                unset_variables(facts).into_iter().chain(unmentioned_in_ci(facts)).chain(unmentioned_in_compose(facts)),
            )
        },
    },
    Rule {
        id: "entry/not-idempotent",
        severity: Warning,
        evidence: Inferred,
        weight: 10,
        title: Label::new("Set-up can run twice", "安装命令可以重复执行"),
        why: Label::new(
            "An agent does not know what has been run already, so it runs set-up again.",
            "智能体不知道哪些已经执行过，所以会再装一遍。",
        ),
        bad: &[("Makefile", "install:\n\tmkdir logs\n\tpip install -e .\n")],
        good: &[("Makefile", "install:\n\tmkdir -p logs\n\tpip install -e .\n")],
        check: not_idempotent,
    },
    Rule {
        id: "entry/tool-mismatch",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("The docs use the pinned tools", "文档用的是仓库锁定的工具"),
        why: Label::new(
            "Another package manager ignores the lock file, and an older toolchain fails in ways that look like bugs.",
            "换一个包管理器会无视锁文件；旧版工具链的报错看起来又像缺陷。",
        ),
        bad: &[("README.md", "Set up with `npm install`.\n"), ("package.json", "{}"), ("pnpm-lock.yaml", "")],
        good: &[("README.md", "Set up with `pnpm install`. Users run `npm install shop`.\n")],
        check: |facts| Outcome::of(other_managers(facts).into_iter().chain(other_versions(facts))),
    },
];

fn docs_say(facts: &Facts, says: impl Fn(&str) -> bool) -> bool {
    facts.docs().any(|doc| says(&doc.source))
}

fn unset_variables(facts: &Facts) -> Vec<Problem> {
    let repo = facts.repo;
    let is_explained = |name: &str, user: &str| {
        let beside = path::ancestors(path::parent(user)).flat_map(|folder| repo.children(folder));
        let mut explainers = beside.filter(|file| {
            contains_any(file.name(), &["env", "compose", "README", "Makefile", "mise", "conftest"])
                && file.path != user
        });
        docs_say(facts, |text| has_word(text, name))
            || explainers.any(|file| repo.text(&file.path).is_some_and(|text| has_word(text, name)))
            || facts.commands().iter().any(|command| command.resolution.sets.iter().any(|set| set == name))
    };
    let required = facts.sweep().signals.iter().filter_map(|signal| match &signal.kind {
        SignalKind::RequiredVariable(name) if !is_explained(name, &signal.place.path) => Some((name, &signal.place)),
        _ => None,
    });
    let problem = |(name, place): (&String, &Place)| {
        let message = msg!(
            "`{name}` has no default, and neither the docs nor an example env file name it",
            "`{name}` 没有默认值，文档和示例环境文件也都没提到它"
        );
        Problem::new(
            message,
            msg!(
                "Add to .env.example, with a word on where the value comes from:\n{name}=",
                "在 .env.example 中加上它，并说明取值来源：\n{name}="
            ),
        )
        .at(place)
        .key(name)
    };
    required.map(problem).collect()
}

/// What CI sets up for the tests, a fresh checkout needs too.
fn unmentioned_in_ci(facts: &Facts) -> Vec<Problem> {
    let TestRun::Counts(tests) = facts.test_run() else { return Vec::new() };
    let pipeline = structured(facts.repo, &tests.path)
        .filter(|_| tests.path.ends_with("ml") && !docs_say(facts, |text| STARTS_SERVICES.is_in(text)))
        .unwrap_or_default();
    let runs_tests = |job: &&Node| job.descendants().iter().any(|node| Some(node.line) == tests.line);
    let jobs = pipeline["jobs"].entries().chain(pipeline.entries()).map(|(_, job)| job).filter(runs_tests);
    let images: Vec<_> = jobs.flat_map(|job| job["services"].descendants()).collect();
    let file = facts.context().main_path();
    let problem = |line: Option<usize>, name: &str| {
        let fix = msg!(
            "Say in {file} that the tests need it, and give the command.",
            "在 {file} 中说明测试依赖它，并给出命令。"
        );
        Problem::new(
            msg!("CI's tests need `{name}`, and the docs never mention it", "CI 里的测试依赖 `{name}`，文档却从未提到"),
            fix,
        )
        .at(&Place { path: tests.path.clone(), line })
        .key(name)
    };
    let services =
        SERVICES.iter().filter(|(_, names)| !docs_say(facts, |text| names.is_in(text))).filter_map(|(name, _)| {
            Some(problem(Some(images.iter().find(|image| image.str().starts_with(name))?.line), name))
        });
    let seeds = facts.ci().steps.iter().find(|step| {
        step.place.path == tests.path
            && step.place < *tests
            && step.script.lines().count() == 1
            && has_word(&step.script, "seed")
    });
    services
        .chain(
            seeds
                .filter(|_| !docs_say(facts, |text| text.contains("seed")))
                .map(|step| problem(step.place.line, step.script.trim())),
        )
        .collect()
}

fn unmentioned_in_compose(facts: &Facts) -> Vec<Problem> {
    let file =
        facts.repo.first_of(&facts.repo.scope, "compose.yaml compose.yml docker-compose.yml docker-compose.yaml");
    let Some(file) = file.filter(|_| !docs_say(facts, |text| STARTS_SERVICES.is_in(text) || text.contains("ocker")))
    else {
        return Vec::new();
    };
    let (root, docs) = (structured(facts.repo, &file).unwrap_or_default(), facts.context().main_path());
    let is_started = || {
        facts
            .commands()
            .iter()
            .flat_map(|command| &command.resolution.steps)
            .any(|step| step.program().starts_with("docker"))
    };
    let problem = |(name, names): &(&str, Words)| {
        let image = root["services"]
            .entries()
            .map(|(_, service)| &service["image"])
            .find(|image| image.str().starts_with(name))?;
        let message =
            msg!("the project runs `{name}`, and the docs never mention it", "项目要用到 `{name}`，文档却从未提到");
        let fix = msg!(
            "Say in {docs} what needs it, and how to start it:\ndocker compose up -d",
            "在 {docs} 中说明哪些命令依赖它，以及如何启动：\ndocker compose up -d"
        );
        (!docs_say(facts, |text| names.is_in(text)) && !is_started())
            .then(|| Problem::new(message, fix).at(&Place::line(&file, image.line)).key(name))
    };
    SERVICES.iter().filter_map(problem).collect()
}

fn not_idempotent(facts: &Facts) -> Outcome {
    // Once `verify` has installed twice, `entry/not-repeatable` says how that went.
    if facts.measured.is_some_and(|measured| {
        measured.runs.iter().filter(|run| run.job == Job::Install.id() && !run.excused).count() > 1
    }) {
        return Outcome::default();
    }
    let documented = facts.documented(Job::Install).map(|command| &command.resolution);
    let mut problems: Vec<Problem> = Vec::new();
    for resolution in facts
        .suggestion(Job::Install)
        .map(|found| &found.resolution)
        .into_iter()
        .chain(documented)
        .filter(|resolution| !resolution.targets.is_empty())
    {
        for (index, step) in
            resolution.steps.iter().enumerate().filter(|(_, step)| !step.guarded && step.swallowed.is_none())
        {
            let Some((made, fix)) = second_run_trouble(step) else { continue };
            let is_cleared = resolution.steps[..index].iter().any(|earlier| {
                listed("rm dropdb cd", earlier.program())
                    || earlier.redirects.iter().any(|(operator, to)| operator == ">" && to == made)
            });
            // Make skips a rule whose target exists.
            let is_own_target = facts.repo.text(&step.place.path).is_some_and(|text| {
                text.contains(&format!("\n{made}:")) || text.contains("mktemp") || text.contains("exit 0")
            });
            if !is_cleared
                && !is_own_target
                && !shell::is_dynamic(made)
                && problems.iter().all(|known| known.place.as_ref() != Some(&step.place))
            {
                let (command, place) = (step.argv.join(" "), &step.place);
                let message = msg!(
                    "`{command}` fails or piles up when set-up runs again",
                    "再次执行安装时，`{command}` 会失败或不断累积"
                );
                problems.push(
                    Problem::new(message, msg!("At {place}, {fix}.", "在 {place}：{fix}。", fix = fix)).at(place),
                );
            }
        }
    }
    Outcome::of(problems)
}

/// What the step makes, and how to make it safe to repeat.
fn second_run_trouble(step: &Step) -> Option<(&str, Label)> {
    let has_flag = |letter: char| step.argv.iter().any(|word| word.starts_with('-') && word.contains(letter));
    let (last, check_first) = (step.argv.last()?, Label::new("check first whether it exists", "先检查它是否已存在"));
    match step.argv.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mkdir", ..] if !has_flag('p') => Some((last, Label::new("use `mkdir -p`", "改用 `mkdir -p`"))),
        ["ln", ..] if !has_flag('f') => Some((last, Label::new("use `ln -sfn`", "改用 `ln -sfn`"))),
        ["createdb", ..]
        | ["git", "clone", ..]
        | ["git", "remote", "add", ..]
        | ["docker", "network", "create", ..] => Some((last, check_first)),
        ["echo" | "printf" | "cat", ..] => {
            step.redirects.iter().find(|(operator, to)| operator == ">>" && !to.contains("log")).map(|(_, to)| {
                (to.as_str(), Label::new("append only when the line is absent", "只在缺少这一行时才追加"))
            })
        }
        _ => None,
    }
}

fn other_managers(facts: &Facts) -> Vec<Problem> {
    let repo = facts.repo;
    let mut problems = Vec::new();
    for command in facts
        .documented(Job::Install)
        .filter(|command| command.resolution.targets.is_empty() && is_about_this_folder(facts, command))
    {
        let Some(step) = command.resolution.steps.iter().find(|step| step.jobs.has(Job::Install)) else { continue };
        let python = [("uv", "uv.lock"), ("poetry", "poetry.lock")]
            .map(|(tool, lock)| Some((tool, repo.nearest(&step.folder, lock)?)));
        let pinned = match (step.program(), python) {
            ("npm" | "pnpm" | "yarn" | "bun", _) => package_manager(repo, &step.folder),
            ("uv" | "poetry" | "pipenv", [Some(only), None] | [None, Some(only)]) => Some(only),
            _ => None,
        };
        let Some((tool, file)) = pinned.filter(|(tool, _)| *tool != step.program()) else { continue };
        // Docs that list several managers side by side leave the choice to the reader.
        let offers_it_too = facts.commands().iter().any(|other| {
            other.place.path == command.place.path
                && other.block.abs_diff(command.block) <= 2
                && other.text.starts_with(tool)
        });
        let (text, place, verb) = (&command.text, &command.place, if tool == "uv" { "sync" } else { "install" });
        let message =
            msg!("the docs say `{text}`, but {file} pins {tool}", "文档写的是 `{text}`，而 {file} 锁定的是 {tool}");
        problems.extend((!offers_it_too).then(|| {
            Problem::new(message, msg!("At {place}, write `{tool} {verb}`.", "把 {place} 改成 `{tool} {verb}`。"))
                .at(place)
        }));
    }
    problems
}

/// A nested file's passing mention of `npm install` is rarely an instruction to set this repository up.
fn is_about_this_folder(facts: &Facts, command: &Documented) -> bool {
    let doc = facts.docs().find(|doc| doc.path == command.place.path);
    doc.is_some_and(|doc| {
        path::is_within(&facts.repo.scope, &doc.base)
            || doc.markdown.blocks[command.block].is_code()
                && (command.folder.is_empty() || facts.repo.is_package(&command.folder))
    })
}

fn version(text: &str) -> Vec<u32> {
    let digits = text
        .trim_start_matches(['v', '>', '=', '≥', '^', '~', ' '])
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()
        .unwrap_or("");
    digits.split('.').map_while(|part| part.parse().ok()).take(2).collect()
}

fn other_versions(facts: &Facts) -> Vec<Problem> {
    let repo = facts.repo;
    let lowest = TOOLCHAINS.iter().filter_map(|&(names, file, keys)| {
        let root = structured(repo, file)?;
        Some((names, file.to_owned(), version(keys.iter().fold(&root, |node, key| &node[key]).str()), false))
    });
    let go = repo
        .text("go.mod")
        .and_then(|text| text.lines().find_map(|line| line.strip_prefix("go ")))
        .map(|wanted| (&["Go "][..], "go.mod".to_owned(), version(wanted), false));
    let pinned = PINS
        .iter()
        .filter_map(|&(names, files)| {
            repo.first_of("", files).and_then(|file| Some((names, version(repo.text(&file)?.trim()), file)))
        })
        .map(|(names, wanted, file)| (names, file, wanted, true));
    let mut problems: Vec<Problem> = Vec::new();
    for (names, file, wanted, is_exact) in lowest.chain(go).chain(pinned).filter(|(_, _, wanted, _)| !wanted.is_empty())
    {
        for (doc, sentence) in facts
            .docs()
            .filter(|doc| doc.base.is_empty())
            .flat_map(|doc| doc.prose().map(move |sentence| (doc, sentence)))
        {
            let Some((name, rest)) = names.iter().find_map(|name| Some((name, sentence.prose.split_once(name)?.1)))
            else {
                continue;
            };
            let said = version(rest);
            let length = said.len().min(wanted.len());
            let is_a_floor =
                contains_any(&sentence.prose, &["+", "or ", "以上", ">", "≥", "least", "higher", "-", "–"]);
            let differs = if is_exact {
                !is_a_floor && said[..length] != wanted[..length]
            } else {
                said[..length] < wanted[..length]
            };
            let place = doc.place(sentence);
            if differs
                && (REQUIRES.is_in(&sentence.prose) || sentence.text.starts_with(name))
                && problems.iter().all(|known| known.place.as_ref() != Some(&place))
            {
                let [said, wanted] =
                    [&said, &wanted].map(|parts| parts.iter().map(u32::to_string).collect::<Vec<_>>().join("."));
                let message = msg!(
                    "the docs say {name}{said}, but {file} asks for {wanted}",
                    "文档写的是 {name}{said}，而 {file} 要求 {wanted}"
                );
                problems.push(
                    Problem::new(
                        message,
                        msg!("At {place}, write {name}{wanted}.", "把 {place} 改成 {name}{wanted}。"),
                    )
                    .at(&place),
                );
            }
        }
    }
    problems
}
