//! Single tests that a wrong implementation would pass.

use super::examples::{SOUND_TEST, TEST_FILE};
use super::standing::{Weigher, weighed};
use crate::checkers::prelude::*;

use crate::parse::text::clipped;
use crate::suite::{RemarkKind, Shallow, Sign, Strength, Verdict};

pub const RULES: &[Rule] = &[
    Rule {
        id: "feedback/no-assertion",
        severity: Warning,
        evidence: Read,
        weight: 100,
        title: Label::new("Every test checks something", "每个测试都有检查"),
        why: Label::new(
            "A test with no check passes for any result, and still counts as \"tests pass\".",
            "没有断言的测试对任何结果都通过，却照样算作“测试通过”。",
        ),
        bad: &[(TEST_FILE, "def test_total():\n    total(2, 3)\n")],
        good: &[(
            TEST_FILE,
            "def is_six(value):\n    assert value == 6\n\ndef test_total():\n    is_six(total(2, 3))\n",
        )],
        check: no_assertion,
    },
    Rule {
        id: "feedback/weak-assertion",
        severity: Warning,
        evidence: Read,
        weight: 60,
        title: Label::new("Checks look at the value", "断言检查了具体的值"),
        why: Label::new(
            "A success status, a type or \"not null\" holds for wrong answers too.",
            "状态码成功、类型正确、不为空，错误的结果同样满足。",
        ),
        bad: &[(
            TEST_FILE,
            "def test_orders(client):\n    assert client.get(\"/orders\").status_code == 200\n",
        )],
        good: &[(
            TEST_FILE,
            "def test_unknown_order(client):\n    assert client.get(\"/orders/9\").status_code == 404\n",
        )],
        check: weak_assertion,
    },
    Rule {
        id: "feedback/unchecked-result",
        severity: Warning,
        evidence: Read,
        weight: 40,
        title: Label::new(
            "A search is checked for what it leaves out",
            "搜索结果要检查排除了什么",
        ),
        why: Label::new(
            "A search that returns everything is not empty either.",
            "返回全部数据的搜索同样“不为空”。",
        ),
        bad: &[(
            TEST_FILE,
            "def test_search():\n    assert add(\"tea\") == 1\n    found = search(\"tea\")\n    assert len(found) > 0\n",
        )],
        good: &[(
            TEST_FILE,
            "def test_search():\n    found = search(\"tea\")\n    assert len(found) > 0\n    assert \"milk\" not in found\n",
        )],
        check: |facts| {
            remarks(facts, &[RemarkKind::UncheckedSearch], |_, name, place| {
                let fix = msg!(
                    "A search that returns everything passes {place}. Add an item that must not match, and assert the exact result.",
                    "返回全部数据的搜索也能通过 {place}。加一条不该匹配的数据，并断言确切的结果。"
                );
                (
                    msg!(
                        "`{name}` only checks that the search found something",
                        "`{name}` 只检查了搜索结果不为空"
                    ),
                    fix,
                )
            })
        },
    },
    Rule {
        id: "feedback/opaque-failure",
        severity: Note,
        evidence: Read,
        weight: 10,
        title: Label::new("A failure says what went wrong", "失败时能看出错在哪"),
        why: Label::new(
            "An agent corrects itself from the failure's text. \"False is not true\" gives it nothing to go on.",
            "智能体靠失败信息来纠错。“False is not true”什么线索也没给。",
        ),
        bad: &[(
            TEST_FILE,
            "class TestTotal(TestCase):\n    def test_total(self):\n        self.assertTrue(total(2, 3) == 6)\n",
        )],
        good: &[SOUND_TEST],
        check: |facts| {
            let mut outcome = remarks(facts, &[RemarkKind::OpaqueFailure], |_, name, place| {
                (
                    msg!(
                        "a failure of `{name}` would show neither value",
                        "`{name}` 失败时不会显示期望值和实际值"
                    ),
                    msg!(
                        "At {place}, use an equality assertion, or print both values.",
                        "在 {place} 改用相等断言，或把两个值都打印出来。"
                    ),
                )
            });
            let command = facts
                .command_for(Job::Test)
                .filter(|_| facts.suite().exists());
            let mut steps = command.iter().flat_map(|found| &found.resolution.steps);
            let silenced = steps.find(|step| {
                step.jobs.has(Job::Test)
                    && step
                        .redirects
                        .iter()
                        .any(|(operator, to)| to == "/dev/null" && !operator.starts_with('2'))
            });
            outcome.problems.extend(silenced.map(|step| {
                let place = &step.place;
                Problem::new(
                    msg!(
                        "the test command throws its output away",
                        "测试命令丢弃了自己的输出"
                    ),
                    msg!("Remove the redirect at {place}.", "删掉 {place} 的重定向。"),
                )
                .at(place)
            }));
            outcome
        },
    },
    Rule {
        id: "feedback/disabled-test",
        severity: Warning,
        evidence: Read,
        weight: 40,
        title: Label::new("No test is switched off silently", "没有被悄悄关掉的测试"),
        why: Label::new(
            "`.only` switches off every other test of its file, and a skip with no reason is never switched on again.",
            "`.only` 会关掉同一文件的其他所有测试；没写原因的跳过再也不会被打开。",
        ),
        bad: &[(
            TEST_FILE,
            "@pytest.mark.skip\ndef test_total():\n    assert total(2, 3) == 6\n",
        )],
        good: &[(
            TEST_FILE,
            "@pytest.mark.skip(reason=\"needs the new till\")\ndef test_total():\n    assert total(2, 3) == 6\n",
        )],
        check: |facts| {
            remarks(
                facts,
                &[RemarkKind::Focused, RemarkKind::SkippedWithoutReason],
                |kind, name, place| match kind {
                    RemarkKind::Focused => (
                        msg!(
                            "a committed `.only` switches off the other tests",
                            "提交进来的 `.only` 关掉了其他测试"
                        ),
                        msg!("Remove the focus at {place}.", "删掉 {place} 的 `.only`。"),
                    ),
                    _ => (
                        msg!(
                            "`{name}` is skipped, with no reason or condition",
                            "`{name}` 被跳过，没有原因也没有条件"
                        ),
                        msg!(
                            "Mend or delete the test at {place}, or say why it is skipped.",
                            "修好或删掉 {place} 的测试，或写明跳过的原因。"
                        ),
                    ),
                },
            )
        },
    },
];

fn remarks(
    facts: &Facts,
    kinds: &[RemarkKind],
    say: impl Fn(RemarkKind, &str, &Place) -> (Text, Text),
) -> Outcome {
    let weigher = Weigher::new(facts);
    let remarks = facts.suite().remarks.iter();
    let problems = remarks
        .filter(|remark| kinds.contains(&remark.kind))
        .map(|remark| {
            let (message, fix) = say(remark.kind, &clipped(&remark.name, 60), &remark.place);

            weighed(message, fix, weigher.remark(remark))
                .at(&remark.place)
                .key(&remark.name)
        });
    Outcome::of(problems).among(facts.suite().tests)
}

fn no_assertion(facts: &Facts) -> Outcome {
    let weigher = Weigher::new(facts);
    let problems = facts.suite().cannot_fail().map(|test| {
        let place = &test.place;
        let fix = match test.sign {
            Some(_) => msg!(
                "The test at {place} passes whatever the code does, short of a crash. Assert the result or effect that it is named for.",
                "只要代码不崩溃，{place} 的测试就总会通过。请断言它名字所说的结果或效果。"
            ),
            None => msg!(
                "Assert the result or effect at {place}. If it is only meant not to crash, say so in its name.",
                "请在 {place} 断言结果或效果；如果只是确认不崩溃，请在测试名里写明。"
            ),
        };
        weighed(lack_of_checks(test), fix, weigher.test(test)).at(place).key(&test.name)
    });
    Outcome::of(problems).among(facts.suite().tests)
}

fn lack_of_checks(test: &Verdict) -> Text {
    let name = clipped(&test.name, 60);
    match (test.strength, &test.sign) {
        (Strength::Constant, _) => msg!("`{name}` checks only constants", "`{name}` 只检查了常量"),
        (Strength::Unfinished, _) => msg!(
            "`{name}` has only a check that always passes: it lacks its matcher or call, or is no assertion",
            "`{name}` 的检查永远通过：它缺少匹配器或调用，或者根本不是断言"
        ),
        (_, Some(Sign::LostCheck)) => msg!(
            "`{name}` checks nothing: its comparison is not asserted",
            "`{name}` 没有检查任何东西：比较的结果没有被断言"
        ),
        (_, Some(Sign::Swallows)) => msg!(
            "`{name}` checks nothing, and catches the error that could fail it",
            "`{name}` 没有检查任何东西，还捕获了可能让它失败的异常"
        ),
        (_, Some(Sign::Prints)) => msg!(
            "`{name}` shows no check, and ends by printing",
            "`{name}` 看不出断言，最后只是打印"
        ),
        (_, Some(Sign::Drops(variable))) => {
            let variable = clipped(variable, 40);
            msg!(
                "`{name}` shows no check, and never looks at `{variable}`",
                "`{name}` 看不出断言，`{variable}` 算出后没有再用"
            )
        }
        (_, Some(_)) => msg!("`{name}` checks nothing", "`{name}` 没有检查任何东西"),
        (_, None) => msg!(
            "`{name}` shows no check, so it may fail only on a crash",
            "`{name}` 看不出断言，可能只在崩溃时才失败"
        ),
    }
}

fn weak_assertion(facts: &Facts) -> Outcome {
    let weigher = Weigher::new(facts);
    let problems = facts.suite().weak.iter().filter_map(|test| {
        let Strength::Shallow(kind) = test.strength else {
            return None;
        };
        let (name, place) = (clipped(&test.name, 60), &test.place);
        let (checks, passes, better) = match kind {
            Shallow::Status => (
                Label::new("a success status", "成功状态码"),
                Label::new(
                    "A handler that answers with the wrong body",
                    "返回错误内容的接口",
                ),
                Label::new("a field of the body", "响应里的某个字段"),
            ),
            Shallow::NonEmpty => (
                Label::new("that the result is not empty", "结果不为空"),
                Label::new("Code that returns the wrong items", "返回错误条目的代码"),
                Label::new("the exact items", "确切的条目"),
            ),
            Shallow::NotNull => (
                Label::new("that a value is there", "值存在"),
                Label::new("Code that returns any object", "返回任意对象的代码"),
                Label::new("the value itself", "值本身"),
            ),
            Shallow::Type => (
                Label::new("a type", "类型"),
                Label::new("Any value of that type", "该类型的任意值"),
                Label::new("the value itself", "值本身"),
            ),
        };
        let fix = msg!(
            "{passes} passes {place}. Assert {better}.",
            "{passes}也能通过 {place}。请断言{better}。",
            passes = passes,
            better = better
        );
        let message = msg!(
            "`{name}` checks little more than {checks}",
            "`{name}` 基本只检查了{checks}",
            checks = checks
        );
        Some(
            weighed(message, fix, weigher.test(test))
                .at(place)
                .key(&test.name),
        )
    });
    Outcome::of(problems).among(facts.suite().tests)
}
