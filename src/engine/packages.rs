//! A workspace and its members. The repository is judged once, and the outcome is shared out.

use std::path::Path;

use anyhow::ensure;

use super::baseline::Baseline;
use super::gate::conclude;
use super::options::Options;
use super::session::Session;
use super::{findings, judge, score};
use crate::checkers::{CHECKERS, Checker, Extent, Fired, Outcome, Problem};
use crate::facts::Facts;
use crate::model::{Area, AreaResult, Label, Place, Report, State, Text};
use crate::parse::path;

/// The report of `root`, and of each member with its folder from there. Each finding stands in one of them.
pub fn audit_packages(
    root: &Path,
    options: &Options,
) -> anyhow::Result<(Report, Vec<(String, Report)>)> {
    let session = Session::open(root, options)?;
    let folders = session.repo.workspace_members();
    ensure!(
        !folders.is_empty(),
        msg!(
            "{root} declares no workspace with members; name the folders instead of --packages",
            "{root} 没有声明带成员的工作区；请直接列出目录，不要用 --packages",
            root = Text::path(root)
        )
    );
    let facts = session.facts();
    let mut whole = session.judge(&facts, options.areas())?;
    Baseline::apply(
        session.baseline(options)?.as_ref(),
        &mut whole,
        &session.repo,
        options,
    );
    let checkers = CHECKERS
        .iter()
        .filter(|checker| options.areas().contains(&checker.area));
    let verdicts: Vec<Verdict> = checkers
        .map(|checker| Verdict::of(&facts, checker))
        .collect();

    let mut members = Vec::new();
    for folder in &folders {
        let member = Member {
            folder,
            all: &folders,
        };
        let name = path::below(folder, facts.scope()).unwrap_or(folder);
        let areas: Vec<AreaResult> = verdicts
            .iter()
            .map(|verdict| verdict.for_member(&facts, &member))
            .collect();
        let is_own = |place: &Option<Place>| {
            place
                .as_ref()
                .is_some_and(|place| member.holds(&place.path))
        };
        let mut report = Report {
            name: format!("{}/{name}", whole.name),
            score: score::total(&areas),
            areas,
            findings: whole
                .findings
                .extract_if(.., |finding| is_own(&finding.place))
                .collect(),
            anchor: whole.anchor.clone(),
            commit: whole.commit.clone(),
            ..Report::default()
        };
        conclude(&mut report, options.gate);
        members.push((name.to_owned(), report));
    }
    conclude(&mut whole, options.gate);
    Ok((whole, members))
}

struct Member<'a> {
    folder: &'a str,
    /// Every member's folder, sorted.
    all: &'a [String],
}

impl Member<'_> {
    /// A file belongs to the innermost member round it.
    fn holds(&self, file: &str) -> bool {
        path::is_within(file, self.folder) && self.holder(file) == Some(self.folder)
    }

    fn holder<'f>(&self, file: &'f str) -> Option<&'f str> {
        path::ancestors(file).find(|&folder| {
            self.all
                .binary_search_by(|known| known.as_str().cmp(folder))
                .is_ok()
        })
    }
}

/// One area of the whole workspace, before it is scored.
struct Verdict {
    area: Area,
    fired: Fired,
    state: (State, Text),
    extent: Extent,
}

impl Verdict {
    fn of(facts: &Facts, checker: &Checker) -> Verdict {
        let (mut fired, state) = judge::run(facts, checker);
        findings::silence(facts, &mut fired);
        Verdict {
            area: checker.area,
            fired,
            state,
            extent: judge::extent(facts, checker),
        }
    }

    /// A member loses points for its own faults and the workspace's, and for no other member's.
    fn for_member(&self, facts: &Facts, member: &Member) -> AreaResult {
        let (mut state, mut extent, mut own_tests) = (self.state.clone(), self.extent, None);
        if self.area == Area::Feedback && matches!(state.0, State::WordsOnly | State::InPlace) {
            let files = facts
                .sweep()
                .test_files
                .iter()
                .filter(|(file, _)| member.holds(file));
            let tests: usize = files.map(|(_, file)| file.tests).sum();
            let hollow = facts
                .suite()
                .cannot_fail()
                .filter(|test| member.holds(&test.place.path))
                .count();
            if tests == 0 {
                // Tests elsewhere in the workspace may cover it.
                let why = Label::new(
                    "no test was read in this package",
                    "没有读到这个包自己的测试",
                );
                (state, extent) = ((State::NotApplicable, why.owned()), Extent::Nothing(why));
            } else if hollow * 2 > tests {
                state = (
                    State::WordsOnly,
                    msg!(
                        "{hollow} of {tests} tests cannot fail",
                        "{tests} 个测试中有 {hollow} 个不会失败"
                    ),
                );
            } else {
                state.1 = msg!(
                    "{tests} here; in all, {all}",
                    "本包 {tests} 个；全部共 {all}",
                    all = state.1
                );
            }
            own_tests = Some(tests);
        }
        let share = |outcome: &Outcome| {
            let tests = own_tests.filter(|_| outcome.judged == facts.suite().tests);
            let counts = |problem: &&Problem| match &problem.place {
                Some(place) => {
                    member.holds(&place.path)
                        || tests.is_none() && member.holder(&place.path).is_none()
                }
                None => true,
            };
            let weighed = |problem: &Problem| Problem {
                count: problem.count,
                ..Problem::new(Text::default(), Text::default())
            };
            Outcome::of(outcome.problems.iter().filter(counts).map(weighed))
                .among(tests.unwrap_or(outcome.judged))
        };
        let fired = Fired(
            self.fired
                .0
                .iter()
                .map(|(rule, outcome)| (*rule, share(outcome)))
                .collect(),
        );
        score::of_area(self.area, state, extent, &fired)
    }
}
