//! Quality feedback: would the tests catch a fault, and does anything run them?

mod assertions;
mod changed_tests;
mod data;
mod examples;
mod faults;
mod standing;
mod suite;
mod unrun;

use super::prelude::*;
use crate::commands::ci::TestRun;

pub const CHECKER: Checker = Checker {
    area: Area::Feedback,
    topics: &[
        suite::RULES,
        unrun::RULES,
        assertions::RULES,
        data::RULES,
        faults::RULES,
        changed_tests::RULES,
    ],
    state,
    extent,
};

fn state(facts: &Facts, fired: &Fired) -> (State, Text) {
    let suite = facts.suite();
    let (tests, hollow, weak) = (suite.tests, suite.cannot_fail().count(), suite.weak.len());
    if fired.has("feedback/no-tests") {
        let reason = if suite.exists() {
            msg!("the test command ran no test", "测试命令没有运行任何测试")
        } else {
            msg!("there is code, and no test", "有代码，没有测试")
        };
        return (State::Missing, reason);
    } else if !suite.exists() {
        return (
            State::NotApplicable,
            msg!("there is no code to test", "没有需要测试的代码"),
        );
    } else if hollow * 2 > tests + suite.unjudged_files {
        return (
            State::WordsOnly,
            msg!(
                "{hollow} of {tests} tests cannot fail",
                "{tests} 个测试中有 {hollow} 个不会失败"
            ),
        );
    }
    let counted = match (tests, weak) {
        (0, _) => msg!("tests not judged", "测试未作判断"),
        (1, 0) => msg!("1 test", "1 个测试"),
        (_, 0) => msg!("{tests} tests", "{tests} 个测试"),
        _ => msg!(
            "{tests} tests, {weak} weak",
            "{tests} 个测试，{weak} 个偏弱"
        ),
    };
    match facts.test_run() {
        TestRun::Counts(_) => (
            State::InPlace,
            msg!(
                "{counted}; a failure counts",
                "{counted}；失败会被拦下",
                counted = counted
            ),
        ),
        TestRun::Unknown(_) => (
            State::InPlace,
            msg!(
                "{counted}; CI not understood",
                "{counted}；无法判断 CI",
                counted = counted
            ),
        ),
        TestRun::Ignored(_) => (
            State::WordsOnly,
            msg!(
                "{counted}; failures are ignored",
                "{counted}；失败会被忽略",
                counted = counted
            ),
        ),
        TestRun::Never => (
            State::WordsOnly,
            msg!(
                "{counted}; no CI or hook runs them",
                "{counted}；没有 CI 或钩子运行",
                counted = counted
            ),
        ),
    }
}

fn extent(facts: &Facts) -> Extent {
    let suite = facts.suite();
    if !suite.exists() {
        return Extent::whole_unless(*facts.may_have_unseen_tests());
    }
    let lacks_checkout = |place: &Place| {
        facts
            .ci()
            .steps
            .iter()
            .any(|step| step.place == *place && step.lacks_checkout)
    };
    match facts.test_run() {
        TestRun::Unknown(_) if suite.tests == 0 => {
            Extent::Nothing(Label::new("neither could be read", "两者都读不懂"))
        }
        _ if suite.unjudged_files > suite.tests => {
            Extent::Little(Label::new("most tests were not read", "多数测试未被读取"))
        }
        TestRun::Unknown(_) => Extent::Little(Label::new(
            "no test run was found",
            "没有找到运行测试的步骤",
        )),
        TestRun::Counts(place) if lacks_checkout(place) => Extent::Little(Label::new(
            "the CI job checks out no code",
            "CI 任务没有检出代码",
        )),
        _ => Extent::whole_unless(suite.unjudged_files > 0),
    }
}
