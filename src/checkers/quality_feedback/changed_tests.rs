//! Tests that a change removes or weakens. These ask for a reason, and do not block.

use crate::checkers::prelude::*;
use crate::model::change::{TestAt, Weakening};
use crate::parse::path;
use crate::parse::text::clipped;

const NAMES_SHOWN: usize = 3;
const SOURCE: (&str, &str) = (
    "shop.py",
    "def total(cents, count):\n    return cents * count\n",
);
const TESTS: (&str, &str) = (
    "test_shop.py",
    "def test_three():\n    assert total(2, 3) == 6\n\ndef test_none():\n    assert total(2, 0) == 0\n",
);
const STAGED: (&str, &str) = ("$ repo-audit", "--staged");

pub const RULES: &[Rule] = &[
    Rule {
        id: "feedback/test-removed",
        severity: Warning,
        evidence: Read,
        weight: 0,
        title: Label::new(
            "A change keeps the tests of living code",
            "改动保留了现有代码的测试",
        ),
        why: Label::new(
            "Deleting the test that fails is one way to make the tests pass.",
            "删掉失败的那个测试，也是让测试通过的一种办法。",
        ),
        bad: &[
            SOURCE,
            TESTS,
            ("$", "sed -i '3,$d' test_shop.py; git add ."),
            STAGED,
        ],
        good: &[(
            "$",
            "sed -i s/test_none/test_no_items/ test_shop.py; git add .",
        )],
        check: |facts| {
            let removed = facts
                .comparison()
                .map_or(&[][..], |change| &change.tests.removed);
            let by_file = removed.chunk_by(|one, other| one.place.path == other.place.path);
            Outcome::of(by_file.map(|tests| removed_from_one_file(facts, tests)))
        },
    },
    Rule {
        id: "feedback/test-weakened",
        severity: Warning,
        evidence: Read,
        weight: 0,
        title: Label::new("A change keeps each test as strict", "改动没有放宽测试"),
        why: Label::new(
            "A test that is skipped, loosened or told to expect the wrong answer passes, and proves nothing.",
            "被跳过、被放宽或被改成期望错误结果的测试照样通过，却什么也证明不了。",
        ),
        bad: &[
            SOURCE,
            TESTS,
            ("$", "sed -i 's/== 6/is not None/' test_shop.py; git add ."),
            STAGED,
        ],
        good: &[(
            "$",
            "sed -i 's/== 6/== 7/' test_shop.py; sed -i 's/count$/count + 1/' shop.py; git add .",
        )],
        check: |facts| {
            let weakened = facts
                .comparison()
                .into_iter()
                .flat_map(|change| &change.tests.weakened);
            Outcome::of(weakened.map(|(test, how)| weakened_test(facts, test, how)))
        },
    },
];

fn removed_from_one_file(facts: &Facts, tests: &[TestAt]) -> Problem {
    let file = &tests[0].place.path;
    let shown = tests.iter().take(NAMES_SHOWN);
    let names = Text::list(shown.map(|test| Text::same(format!("`{}`", clipped(&test.name, 60)))));
    let message = match tests.len() {
        1 => msg!(
            "the test {names} is gone, and its code seems to stay",
            "测试 {names} 没有了，而它测试的代码看来还在",
            names = names
        ),
        count => msg!(
            "{count} tests are gone, such as {names}, and their code seems to stay",
            "{count} 个测试没有了（如 {names}），而它们测试的代码看来还在",
            names = names
        ),
    };
    let fix = msg!(
        "Restore what left {file}, or name it in the description and say why it goes.",
        "恢复 {file} 里被删的测试，或在改动说明里点名并写明原因。"
    );
    let is_explained =
        facts.explains(path::name(file)) || tests.iter().all(|test| facts.explains(&test.name));
    Problem::new(message, fix)
        .at(&Place::file(file))
        .severity_if(is_explained, Note)
}

fn weakened_test(facts: &Facts, test: &TestAt, how: &Weakening) -> Problem {
    let (name, place) = (clipped(&test.name, 60), &test.place);
    let shown = |check: &str| Text::same(clipped(check, 80));
    let message = match how {
        Weakening::Skipped => msg!("`{name}` is now skipped", "`{name}` 被跳过了"),
        Weakening::GroupSkipped => msg!(
            "a whole group of tests is now skipped",
            "一整组测试被跳过了"
        ),
        Weakening::ReturnsEarly => msg!(
            "`{name}` now returns before its checks",
            "`{name}` 在检查之前就返回了"
        ),
        Weakening::Dropped(check) => msg!(
            "`{name}` no longer checks `{check}`",
            "`{name}` 不再检查 `{check}`",
            check = shown(check)
        ),
        Weakening::Loosened(check) => {
            msg!(
                "`{name}` has a looser check in place of `{check}`",
                "`{name}` 把 `{check}` 换成了更宽松的检查",
                check = shown(check)
            )
        }
        Weakening::Rewritten(check) => msg!(
            "`{name}` expects something else than `{check}`, though no source changed",
            "源码没有改动，`{name}` 的期望却不再是 `{check}`",
            check = shown(check)
        ),
    };
    let fix = msg!(
        "Restore the test at {place}, or name it in the description and say why it changed.",
        "恢复 {place} 的测试，或在改动说明里点名并写明原因。"
    );
    Problem::new(message, fix)
        .at(place)
        .key(&test.name)
        .severity_if(facts.explains(&test.name), Note)
}
