//! How a report shows what `verify` measured. The measurements are given, so nothing is run.

use repo_audit::engine::{self, Gate, Options, Session};
use repo_audit::model::{Fault, Lang, Measurements, Observation, Place, Probe, Run, Seen, Text};
use repo_audit::reporter::terminal::{GREEN, YELLOW};
use repo_audit::reporter::{self, Format, View};

use crate::harness::{Repo, assert_says};

fn shown(measured: &Measurements, format: Format) -> String {
    let repo = Repo::loans(&[]);
    let session = Session::open(&repo.root, &Options::default()).unwrap();
    let facts = session.facts().with_measurements(measured);
    let gate = Gate {
        min_caught: Some(50),
        ..Gate::default()
    };
    let report = engine::audit_measured(&session, &facts, None, gate).unwrap();
    let view = View {
        format,
        lang: Lang::En,
        all: false,
        width: 100,
    };
    reporter::render(&report, view).unwrap()
}

fn run(directory: &str, exit_code: i32) -> Run {
    Run {
        job: "test",
        command: "make test".into(),
        directory: directory.into(),
        exit_code: Some(exit_code),
        passed: exit_code == 0,
        excused: false,
        seconds: 1.0,
    }
}

#[test]
fn a_run_names_its_folder_and_is_green_only_if_it_passed() {
    let measured = Measurements {
        runs: vec![run(".", 0), run("web", 2)],
        ..Measurements::default()
    };
    assert_says(
        &shown(&measured, Format::Markdown),
        &[
            "measured by verify",
            "test: make test (1.0 s) | passed",
            "test: make test (web/, 1.0 s) | exit 2",
        ],
        &[],
    );
    assert_says(
        &shown(&measured, Format::Text),
        &[&format!("{GREEN}passed"), &format!("{YELLOW}exit 2")],
        &[],
    );
}

#[test]
fn probes_say_what_was_refused_and_are_no_run() {
    let probe = |action: &str, refused| Probe {
        agent: "claude",
        action: action.into(),
        refused,
    };
    let measured = Measurements {
        probes: vec![probe("edit rates.csv", true), probe("git push", false)],
        ..Measurements::default()
    };
    assert_says(
        &shown(&measured, Format::Markdown),
        &[
            "read, not run",
            "edit rates.csv | refused",
            "git push | ran",
        ],
        &[],
    );
}

#[test]
fn the_share_of_faults_caught_must_reach_the_minimum() {
    for (caught, said) in [
        (
            1,
            [
                "caught 1 of 4 planted faults | 25%",
                "Fails: 0 errors, 25% of faults caught, below 50%",
            ],
        ),
        (
            2,
            ["caught 2 of 4 planted faults | 50%", "Passes: 0 errors."],
        ),
    ] {
        let fault = |line| Fault {
            path: "loans/fees.py".into(),
            line,
            change: String::new(),
            caught: line <= caught,
        };
        let measured = Measurements {
            faults: (1..=4).map(fault).collect(),
            ..Measurements::default()
        };
        assert_says(&shown(&measured, Format::Markdown), &said, &[]);
    }
}

#[test]
fn each_surviving_fault_is_listed_with_its_diff_in_place_of_its_line() {
    let survivor = |line: usize| Observation {
        seen: Seen::FaultSurvived,
        place: Some(Place::line("loans/fees.py", line)),
        key: line.to_string(),
        message: Text::same(format!("the tests pass with this edit\n+ edit {line}")),
        fix: Text::same("Add a test."),
    };
    let measured = Measurements {
        observations: (1..=4).map(survivor).collect(),
        looked_for: vec![Seen::FaultSurvived],
        ..Measurements::default()
    };
    assert_says(
        &shown(&measured, Format::Text),
        &["+ edit 1", "+ edit 4"],
        &["more like it", "days_late"],
    );
}
