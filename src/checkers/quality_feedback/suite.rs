//! The suite as a whole: that it exists, runs, and keeps up with the code.

use super::examples::{SOUND_TEST, TEST_FILE};
use crate::checkers::prelude::*;

use crate::commands::ci::{Idle, Ignored, TestRun};
use crate::drafts;
use crate::suite::Habit;

/// Fewer tests or commits than these show no pattern.
const MIN_TESTS: usize = 3;
const MIN_COMMITS: usize = 6;

const HAPPY_PATH: (&str, &str) = (
    TEST_FILE,
    "def test_one():\n    assert total(2, 1) == 2\n\ndef test_two():\n    assert total(2, 2) == 4\n\ndef test_three():\n    assert total(2, 3) == 6\n",
);
const WORKFLOW: &str = ".github/workflows/ci.yml";

pub const RULES: &[Rule] = &[
    Rule {
        id: "feedback/no-tests",
        severity: Error,
        evidence: Read,
        weight: 100,
        title: Label::new("There are tests", "有测试"),
        why: Label::new(
            "With no test, an agent's only evidence that a change works is that it looks right.",
            "没有测试，智能体判断改对了的唯一依据就是“看起来对”。",
        ),
        bad: &[(
            "shop.py",
            "def total(cents, count):\n    return cents * count\n",
        )],
        good: &[SOUND_TEST],
        check: |facts| measured_or(facts, Seen::NoTests, || no_tests(facts)),
    },
    Rule {
        id: "feedback/not-in-ci",
        severity: Warning,
        evidence: Read,
        weight: 50,
        title: Label::new("A failing test stops the change", "测试失败会拦下改动"),
        why: Label::new(
            "Tests that nothing runs hold only as long as every agent remembers to run them.",
            "没有东西自动运行的测试，只在每个智能体都记得跑的时候才有用。",
        ),
        bad: &[
            SOUND_TEST,
            (
                WORKFLOW,
                "on: push\njobs:\n  test:\n    steps:\n      - run: pytest\n        continue-on-error: true\n",
            ),
        ],
        good: &[(
            WORKFLOW,
            "on: push\njobs:\n  test:\n    steps:\n      - run: pytest\n",
        )],
        check: not_in_ci,
    },
    Rule {
        id: "feedback/no-negative-tests",
        severity: Warning,
        evidence: Inferred,
        weight: 15,
        title: Label::new(
            "Some test checks what must not happen",
            "有测试检查不该发生的事",
        ),
        why: Label::new(
            "Code that accepts and returns everything passes a suite of happy paths.",
            "什么都接受、什么都返回的代码，能通过全是正常路径的测试。",
        ),
        bad: &[HAPPY_PATH],
        good: &[(
            "tests/test_limits.py",
            "def test_refuses():\n    with pytest.raises(ValueError):\n        total(2, -1)\n",
        )],
        check: |facts| {
            whole_suite(
                facts,
                facts.suite().has_negative_case,
                msg!(
                    "no test checks what must not happen",
                    "没有测试检查不该发生的事"
                ),
                Label::new(
                    "an input that must be refused, or an item that must be left out",
                    "必须被拒绝的输入，或必须被排除的条目",
                ),
            )
        },
    },
    Rule {
        id: "feedback/no-edge-cases",
        severity: Note,
        evidence: Inferred,
        weight: 5,
        title: Label::new("Some test tries an edge", "有测试覆盖边界输入"),
        why: Label::new(
            "Empty, absent and differently cased input is where a plausible implementation goes wrong.",
            "看似正确的实现，往往错在空值、缺失和大小写不同的输入上。",
        ),
        bad: &[HAPPY_PATH],
        good: &[(
            "tests/test_limits.py",
            "def test_no_words():\n    assert search(\"\") == []\n",
        )],
        check: |facts| {
            whole_suite(
                facts,
                facts.suite().has_edge_case,
                msg!(
                    "no test tries empty, absent or differently cased input",
                    "没有测试尝试空值、缺失或大小写不同的输入"
                ),
                Label::new("an empty and an absent input", "空输入和缺失的输入"),
            )
        },
    },
    Rule {
        id: "feedback/untested-requirement",
        severity: Note,
        evidence: Inferred,
        weight: 5,
        title: Label::new("Finished requirements have a test", "已完成的需求有测试"),
        why: Label::new(
            "The next change can undo a requirement that no test reaches, and nothing will say so.",
            "没有测试覆盖的需求，下一次改动就可能把它破坏，而且无人察觉。",
        ),
        bad: &[
            ("TASKS.md", "- [x] Add the route `GET /orders/export`\n"),
            SOUND_TEST,
            ("app.py", "route(\"/orders/export\")\n"),
        ],
        good: &[(
            TEST_FILE,
            "def test_csv(client):\n    assert client.get(\"/orders/export\").text == \"id\"\n",
        )],
        check: |facts| {
            let named = facts.sheets().iter().flat_map(|source| &source.finished);
            let untested = named.filter(|named| {
                facts.suite().tests > 0
                    && facts.sweep().wanted.mentions(&named.name)
                    && !facts.sweep().wanted.tests_mention(&named.name)
            });
            Outcome::of(untested.map(|named| {
                let name = &named.name;
                Problem::new(
                    msg!(
                        "this is marked done, and no test names `{name}`",
                        "这一项已标记完成，却没有测试提到 `{name}`"
                    ),
                    msg!(
                        "Add a test that reaches `{name}`.",
                        "补一个覆盖 `{name}` 的测试。"
                    ),
                )
                .at(&named.place)
                .key(name)
            }))
        },
    },
    Rule {
        id: "feedback/untested-changes",
        severity: Note,
        evidence: Inferred,
        weight: 5,
        title: Label::new(
            "Features and fixes come with tests",
            "功能和修复带着测试一起提交",
        ),
        why: Label::new(
            "An agent copies the habits that it sees in history.",
            "智能体会照着提交历史里的习惯来做。",
        ),
        bad: &[
            SOUND_TEST,
            (
                "$",
                "for n in 1 2 3 4 5 6; do echo \"x = $n\" > shop.py; git add .; git commit -qm \"Fix price $n\"; done",
            ),
        ],
        good: &[(
            "$",
            "for n in 1 2 3 4 5 6; do echo \"x = $n\" | tee shop.py >> tests/test_shop.py; git add .; git commit -qm \"Fix price $n\"; done",
        )],
        check: untested_changes,
    },
];

fn whole_suite(facts: &Facts, has_it: bool, message: Text, what: Label) -> Outcome {
    let suite = facts.suite();
    let file = &suite.main_file;
    let is_read = suite.unjudged_files == 0 && suite.uncollected < suite.tests;
    Outcome::when(!has_it && suite.tests >= MIN_TESTS && is_read, || {
        Problem::new(
            message,
            msg!(
                "Add to {file} a test of {what}.",
                "在 {file} 中补一个测试：{what}。",
                what = what
            ),
        )
    })
}

fn gates_nothing(Ignored { place, why }: &Ignored) -> Problem {
    let (why, fix) = match why {
        Idle::NotOnChanges => (
            Label::new(
                "no push or pull request starts them",
                "推送和合并请求都不会触发",
            ),
            msg!(
                "Make {place} run on every change.",
                "让 {place} 在每次改动时运行。"
            ),
        ),
        Idle::GoneBranch => (
            Label::new(
                "the trigger names only branches that do not exist",
                "触发条件里的分支都不存在",
            ),
            msg!(
                "Name the default branch in the trigger for {place}.",
                "在 {place} 的触发条件里写上默认分支。"
            ),
        ),
        Idle::Manual => (
            Label::new("someone has to start them", "需要有人手动触发"),
            msg!(
                "Make {place} run on every change.",
                "让 {place} 在每次改动时运行。"
            ),
        ),
        Idle::Off => (
            Label::new("the step is switched off", "这一步被关掉了"),
            msg!("Switch {place} on again.", "重新启用 {place}。"),
        ),
        Idle::MayFail => (
            Label::new("the step is allowed to fail", "这一步被允许失败"),
            msg!(
                "Remove the setting that lets {place} fail, such as `continue-on-error` or `allow_failure`.",
                "去掉允许 {place} 失败的设置，如 `continue-on-error` 或 `allow_failure`。"
            ),
        ),
        Idle::StatusLost => (
            Label::new(
                "the script loses their exit status",
                "脚本丢掉了测试的退出码",
            ),
            msg!(
                "Start the script at {place} with `set -eo pipefail`, and keep the test command clear of `||`, `&&` and `if`.",
                "在 {place} 的脚本开头加上 `set -eo pipefail`，测试命令不要和 `||`、`&&`、`if` 连用。"
            ),
        ),
    };
    Problem::new(
        msg!(
            "the tests run here, but a failure stops no change: {why}",
            "这里运行了测试，但失败拦不住任何改动：{why}",
            why = why
        ),
        fix,
    )
    .at(place)
}

fn not_in_ci(facts: &Facts) -> Outcome {
    if !facts.suite().exists() {
        return Outcome::default();
    }
    Outcome::of(match facts.test_run() {
        TestRun::Counts(_) => None,
        TestRun::Unknown(place) => {
            facts.skip(
                &place.path,
                msg!(
                    "it may run the tests, but could not be followed",
                    "它可能会运行测试，但无法跟踪确认"
                ),
            );
            None
        }
        TestRun::Ignored(ignored) => Some(gates_nothing(ignored)),
        TestRun::Never => {
            let command = facts
                .command_for(Job::Test)
                .map_or("<test command>".to_owned(), |found| {
                    drafts::typed_in(&found, "")
                });
            let fix = msg!(
                "Run the tests in CI on every pull request. As a GitHub Actions step:\n- run: {command}",
                "在 CI 中对每个合并请求运行测试。GitHub Actions 的写法：\n- run: {command}"
            );
            Some(Problem::new(
                msg!(
                    "no CI step or git hook in this repository runs the tests",
                    "仓库里的 CI 步骤和 git 钩子都没有运行测试"
                ),
                fix,
            ))
        }
    })
}

fn untested_changes(facts: &Facts) -> Outcome {
    let Habit {
        changes: all,
        untested,
    } = *facts.testing_habit();
    Outcome::when(
        facts.suite().exists() && all >= MIN_COMMITS && untested * 2 > all,
        || {
            let file = facts.context().main_path();
            let fix = msg!(
                "Add to {file}:\nEvery fix or feature comes with a test that fails without it.",
                "在 {file} 中加上：\n每个修复或功能都要带一个没有它就会失败的测试。"
            );
            Problem::new(
                msg!(
                    "{untested} of the last {all} features and fixes touched no test",
                    "最近 {all} 次功能和修复中，有 {untested} 次没有改动测试"
                ),
                fix,
            )
        },
    )
}

fn no_tests(facts: &Facts) -> Outcome {
    Outcome::when(*facts.has_code() && !facts.suite().exists(), || {
        let fix = msg!(
            "Start with one test of the most used function: assert its exact result, and one input that it must refuse.",
            "先给最常用的函数写一个测试：断言确切的结果，再加一个必须被拒绝的输入。"
        );
        let problem = |message: Text| Problem::new(message, fix);
        if facts.documents_unseen_tests() || *facts.may_have_unseen_tests() {
            problem(msg!(
                "there is code, and no test was found",
                "有代码，但没有找到任何测试"
            ))
            .severity(Warning)
        } else {
            problem(msg!("there is code, and no test", "有代码，却没有任何测试"))
        }
    })
}
