//! Whether the docs give a command for each job.

use crate::checkers::prelude::*;
use crate::drafts;
use crate::parse::markdown::Block;
use crate::parse::path;
use crate::parse::words::Words;

static VAGUE: [(Job, Words); 3] = [
    (
        Job::Test,
        Words::new(&[
            "run~tests",
            "run~test suite",
            "tests pass",
            "tests must pass",
            "tests should pass",
            "执行~测试",
            "运行~测试",
            "跑~测试",
            "测试通过",
        ]),
    ),
    (
        Job::Lint,
        Words::new(&[
            "run~linter*",
            "run~lint",
            "lint your",
            "lint the",
            "运行~lint",
            "执行~lint",
            "运行~静态检查",
        ]),
    ),
    (
        Job::Format,
        Words::new(&[
            "run~formatter",
            "format your code",
            "format the code",
            "格式化代码",
        ]),
    ),
];
const SOURCE: (&str, &str) = ("app.py", "print('hello')\n");
static SAYS_TEST: Words = Words::new(&[
    "test*",
    "pytest",
    "unittest*",
    "runtest*",
    "run_test*",
    "spec",
    "specs",
    "rspec",
    "phpunit",
    "jest",
    "vitest",
    "ctest",
    "check",
    "测试",
]);
const NO_COMMANDS: (&str, &str) = ("README.md", "A small shop.\n");

pub const RULES: &[Rule] = &[
    Rule {
        id: "entry/no-test",
        severity: Error,
        evidence: Read,
        weight: 40,
        title: Label::new("The docs give a test command", "文档给出了测试命令"),
        why: Label::new(
            "An agent that cannot run the tests hands over code that has never run.",
            "跑不了测试的智能体，交出来的是从没运行过的代码。",
        ),
        bad: &[NO_COMMANDS, SOURCE, ("Makefile", "test:\n\tpytest\n")],
        good: &[("README.md", "Test with `make test`.\n")],
        check: |facts| undocumented(facts, Job::Test, true),
    },
    Rule {
        id: "entry/no-install",
        severity: Warning,
        evidence: Read,
        weight: 15,
        title: Label::new("The docs give an install command", "文档给出了安装命令"),
        why: Label::new(
            "A fresh clone has no dependencies, and a guessed installer rewrites the lock file.",
            "刚克隆的仓库没有依赖；猜错安装工具还会改写锁文件。",
        ),
        bad: &[
            ("README.md", "Users run `pip install shop`.\n"),
            SOURCE,
            ("requirements.txt", "flask\n"),
        ],
        good: &[(
            "README.md",
            "Set up with `pip install -r requirements.txt`.\n",
        )],
        check: |facts| {
            let fetches_by_itself = *facts.fetches_by_itself()
                || facts
                    .commands()
                    .iter()
                    .any(|command| command.is_usable() && command.text.starts_with("uv run"));
            undocumented(
                facts,
                Job::Install,
                facts.suggestion(Job::Install).is_some()
                    && !fetches_by_itself
                    && facts.documented(Job::Build).all(|build| {
                        build.text.contains("npm")
                            || build.text.contains("yarn")
                            || build.text.contains("docker")
                    }),
            )
        },
    },
    Rule {
        id: "entry/no-run",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("The docs say how to start it", "文档给出了启动命令"),
        why: Label::new(
            "Some faults show only in the running program. A library needs no such command.",
            "有些问题只有跑起来才看得到。库不需要这条命令。",
        ),
        bad: &[
            NO_COMMANDS,
            SOURCE,
            ("Makefile", "run:\n\tpython3 app.py\n"),
        ],
        good: &[("README.md", "Start it with `python3 app.py`.\n")],
        check: |facts| {
            undocumented(
                facts,
                Job::Run,
                facts
                    .suggestion(Job::Run)
                    .is_some_and(|found| path::is_within(facts.scope(), &found.folder)),
            )
        },
    },
    Rule {
        id: "entry/no-lint",
        severity: Warning,
        evidence: Read,
        weight: 15,
        title: Label::new("The docs give a lint command", "文档给出了静态检查命令"),
        why: Label::new(
            "A linter is the fastest feedback that an agent can get.",
            "静态检查是智能体能得到的最快反馈。",
        ),
        bad: &[("README.md", "We lint with Ruff.\n"), SOURCE],
        good: &[("README.md", "Lint with `ruff check .`.\n")],
        check: |facts| undocumented(facts, Job::Lint, true),
    },
    Rule {
        id: "entry/no-format",
        severity: Warning,
        evidence: Read,
        weight: 10,
        title: Label::new("The docs give a format command", "文档给出了格式化命令"),
        why: Label::new(
            "Without one, an agent formats by eye, and the diff fills with noise.",
            "没有这条命令，智能体只能凭感觉排版，差异里全是噪音。",
        ),
        bad: &[("README.md", "Lint with `ruff check .`.\n"), SOURCE],
        good: &[("README.md", "Format with `ruff format .`.\n")],
        check: |facts| undocumented(facts, Job::Format, true),
    },
    Rule {
        id: "entry/vague-command",
        severity: Warning,
        evidence: Read,
        weight: 5,
        title: Label::new(
            "\"Run the tests\" comes with its command",
            "“跑一下测试”要带上命令",
        ),
        why: Label::new(
            "Told to run the tests and not how, an agent picks a runner, and perhaps the wrong one.",
            "只说要跑测试却不说怎么跑，智能体就自己挑一个，而且可能挑错。",
        ),
        bad: &[("AGENTS.md", "Run the tests before you commit.\n"), SOURCE],
        good: &[(
            "AGENTS.md",
            "Run the tests before you commit: `pytest -q`.\n",
        )],
        check: vague,
    },
];

pub fn is_documented(facts: &Facts, job: Job) -> bool {
    facts.settings.commands.contains_key(job.id()) || facts.documented(job).next().is_some()
}

fn undocumented(facts: &Facts, job: Job, applies: bool) -> Outcome {
    Outcome::when(
        applies && *facts.has_code() && !is_documented(facts, job),
        || {
            let (file, obvious) = (facts.context().main_path(), facts.suggestion(job));
            let fix = match obvious {
                Some(found) => msg!(
                    "Add to {file}:\n- {job}: {command}",
                    "在 {file} 中加上：\n- {job}：{command}",
                    job = job.name(),
                    command = drafts::quoted(found)
                ),
                None => msg!(
                    "Give the project one {job} command, and write it in {file}.",
                    "为项目定一条{job}命令，并写进 {file}。",
                    job = job.name()
                ),
            };
            // A command for a tool that is not known here may still be the right one.
            let is_in_doubt = facts.suite().unjudged_files > 0
                || facts
                    .docs()
                    .any(|doc| doc.markdown.blocks.iter().any(may_give_a_test_command));
            Problem::new(
                msg!(
                    "the docs give no {job} command to copy",
                    "文档没有给出可以照抄的{job}命令",
                    job = job.name()
                ),
                fix,
            )
            .severity_if(obvious.is_some() || is_in_doubt, Warning)
        },
    )
}

fn may_give_a_test_command(block: &Block) -> bool {
    let has_code = block.is_code() || !block.code.is_empty();
    has_code
        && block
            .text
            .lines()
            .any(|line| line.contains(' ') && SAYS_TEST.is_in(line))
}

fn vague(facts: &Facts) -> Outcome {
    let mut problems = Vec::new();
    for (job, words) in VAGUE
        .iter()
        .filter(|(job, _)| *facts.has_code() && !is_documented(facts, *job))
    {
        for doc in facts.docs() {
            let has_code_nearby = |block: usize| {
                doc.markdown.blocks[block..]
                    .iter()
                    .take(2)
                    .any(|near| near.is_code() || !near.code.is_empty() || !near.links.is_empty())
            };
            let Some(sentence) = doc
                .prose()
                .find(|sentence| words.is_in(&sentence.prose) && !has_code_nearby(sentence.block))
            else {
                continue;
            };
            let place = doc.place(sentence);
            let fix = match facts.suggestion(*job) {
                Some(found) => msg!(
                    "At {place}, name the command: {command}.",
                    "在 {place} 写明命令：{command}。",
                    command = drafts::quoted(found)
                ),
                None => msg!("At {place}, name the command.", "在 {place} 写明命令。"),
            };
            problems.push(
                Problem::new(
                    msg!(
                        "this asks for a {job} run, and no command is given",
                        "这里要求做{job}，却没有给出命令",
                        job = job.name()
                    ),
                    fix,
                )
                .at(&place),
            );
        }
    }
    Outcome::of(problems)
}
