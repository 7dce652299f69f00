//! Tests that nothing runs.

use std::collections::HashSet;

use super::examples::SOUND_TEST;
use crate::checkers::prelude::*;
use crate::parse::text::clipped;
use crate::suite::{Cause, RemarkKind, Remarked, Unrun};

pub const RULES: &[Rule] = &[Rule {
    id: "feedback/never-run",
    severity: Warning,
    evidence: Inferred,
    weight: 50,
    title: Label::new("Every test is run", "每个测试都会被运行"),
    why: Label::new(
        "A test that the runner never collects looks like protection, and cannot fail.",
        "测试运行器收集不到的测试，看起来是保护，实际上永远不会失败。",
    ),
    bad: &[
        ("README.md", "Run the tests with `python -m pytest`.\n"),
        SOUND_TEST,
        (
            "tests/refund_tests.py",
            "def test_refund():\n    assert total(2, -3) == -6\n",
        ),
    ],
    good: &[(
        "pytest.ini",
        "[pytest]\npython_files = test_*.py *_tests.py\n",
    )],
    check: |facts| {
        let problems = facts
            .unrun_tests()
            .iter()
            .map(not_collected)
            .chain(lost_in_their_files(facts));
        Outcome::of(problems).among(facts.suite().tests)
    },
}];

fn not_collected(unrun: &Unrun) -> Problem {
    let Unrun { path, tests, .. } = unrun;
    let command = clipped(&unrun.command, 60);
    let (message, fix) = match &unrun.cause {
        Cause::NotInTestCase => (
            msg!(
                "`{command}` does not run the plain test functions in this file",
                "`{command}` 不会运行这个文件里的普通测试函数"
            ),
            msg!(
                "Move the tests of {path} into a `unittest.TestCase` class, or run them with pytest.",
                "把 {path} 的测试放进 `unittest.TestCase` 类，或改用 pytest 运行。"
            ),
        ),
        Cause::Name(pattern) => (
            msg!(
                "`{command}` does not collect this file, whose name does not match `{pattern}`",
                "文件名不符合 `{pattern}`，`{command}` 不会收集它"
            ),
            msg!(
                "Rename {path} to match `{pattern}`.",
                "把 {path} 改成符合 `{pattern}` 的名字。"
            ),
        ),
        Cause::NoPackage(_) => (
            msg!(
                "`{command}` does not enter this folder, which has no `__init__.py`",
                "这个目录没有 `__init__.py`，`{command}` 不会进入"
            ),
            msg!(
                "Add an empty {path}/__init__.py.",
                "添加一个空的 {path}/__init__.py。"
            ),
        ),
        Cause::Package { option, .. } => (
            msg!(
                "no documented command or CI step runs this package's {tests} test(s)",
                "文档和 CI 里的命令都不会运行这个包的 {tests} 个测试"
            ),
            msg!(
                "Run the tests with `{option}`, or name {path} in a command of its own.",
                "运行测试时加上 `{option}`，或单独为 {path} 写一条命令。"
            ),
        ),
        Cause::NotImported => (
            msg!(
                "no other file imports or names this one, so its {tests} test(s) are never compiled",
                "没有别的文件导入或提到这个文件，其中的 {tests} 个测试不会被编译"
            ),
            msg!(
                "Import {path} from a file whose tests run, or delete it.",
                "在会运行测试的文件里导入 {path}，或者删掉它。"
            ),
        ),
        Cause::NotBuilt => (
            msg!(
                "no build file names this file, as they do its neighbours, so its {tests} test(s) are never compiled",
                "构建文件列出了同目录的其他测试，却没有这个文件，其中的 {tests} 个测试不会被编译"
            ),
            msg!(
                "Add {path} to the build's list of tests, or delete it.",
                "把 {path} 加入构建文件的测试列表，或者删掉它。"
            ),
        ),
        Cause::Path => (
            msg!(
                "no documented command or CI step reaches the {tests} test(s) here",
                "文档和 CI 里的命令都不会运行这里的 {tests} 个测试"
            ),
            msg!(
                "Add {path} to what `{command}` searches, or document the command that runs it.",
                "把 {path} 加入 `{command}` 的搜索范围，或在文档里写明运行它的命令。"
            ),
        ),
    };
    Problem {
        count: *tests,
        ..Problem::new(message, fix)
            .at(&Place::file(path))
            .key("not collected")
            .severity_if(unrun.may_be_meant(), Note)
    }
}

/// The first test of each file that is lost within that file.
fn lost_in_their_files(facts: &Facts) -> Vec<Problem> {
    let mut files = HashSet::new();
    let problem = |remark: &Remarked| {
        let (place, name) = (&remark.place, clipped(&remark.name, 60));
        let (message, fix) = match remark.kind {
            RemarkKind::Redefined => (
                msg!(
                    "`{name}` never runs: a later test of the same name replaces it",
                    "`{name}` 不会运行：后面的同名测试取代了它"
                ),
                msg!(
                    "Give the test at {place} a name of its own.",
                    "给 {place} 的测试起一个不重复的名字。"
                ),
            ),
            RemarkKind::Unlisted => (
                msg!(
                    "`{name}` never runs: this file lists its other tests, and not this one",
                    "`{name}` 不会运行：这个文件列出了其他测试，却没有它"
                ),
                msg!(
                    "Add the test at {place} to the file's list, or delete it.",
                    "把 {place} 的测试加入文件里的测试列表，或者删掉它。"
                ),
            ),
            _ => return None,
        };
        let is_first = files.insert(place.path.clone());
        is_first.then(|| Problem::new(message, fix).at(place).key(&remark.name))
    };
    facts.suite().remarks.iter().filter_map(problem).collect()
}
