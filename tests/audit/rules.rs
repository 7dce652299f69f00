//! Each rule fires on its own bad example, and stays quiet on its near miss.

use std::collections::HashSet;

use repo_audit::checkers::{CHECKERS, rules};
use repo_audit::model::Severity;

use crate::harness::{Repo, findings};

/// It needs a real agent CLI, so `make conformance` covers it.
const NEEDS_AN_AGENT: &str = "boundary/probe-passed";

fn audit(example: &[(&str, &str)]) -> serde_json::Value {
    let (commands, files): (Vec<_>, Vec<_>) = example
        .iter()
        .copied()
        .partition(|(name, _)| name.starts_with('$'));
    let last = |wanted: &str| {
        commands
            .iter()
            .rev()
            .find(|(name, _)| *name == wanted)
            .map(|&(_, text)| text)
    };
    let repo = Repo::new(&files);
    repo.sh(last("$").unwrap_or(":"));
    let args = last("$ repo-audit").unwrap_or(".");
    repo.json(&if args.starts_with("verify") {
        format!("{args} --no-sandbox")
    } else {
        args.to_owned()
    })
}

#[test]
fn examples_fire_and_near_misses_do_not() {
    let mut wrong = Vec::new();
    for rule in rules().filter(|rule| rule.id != NEEDS_AN_AGENT) {
        let (bad, good) = (audit(rule.bad), audit(&[rule.bad, rule.good].concat()));
        let fires = |report| {
            findings(report, rule.id)
                .iter()
                .any(|found| found["rule"] == rule.id)
        };
        if !fires(&bad) {
            wrong.push(format!("{} misses its bad example", rule.id));
        }
        if fires(&good) {
            wrong.push(format!("{} fires on its good example", rule.id));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn ids_are_unique_and_name_their_area() {
    let mut seen = HashSet::new();
    for checker in &CHECKERS {
        for rule in checker.rules() {
            assert!(
                seen.insert(rule.id) && rule.id.starts_with(&format!("{}/", checker.area.id())),
                "{}",
                rule.id
            );
            assert!(
                rule.severity != Severity::Error || rule.evidence.supports_an_error(),
                "{}",
                rule.id
            );
        }
    }
}

#[test]
fn every_rule_is_explained_in_both_languages() {
    let repo = Repo::plain(&[]);
    for rule in rules() {
        let run = repo.run(&format!("explain {} --lang zh", rule.id));
        assert!(
            run.status == 0 && run.out.contains(rule.title.zh) && !rule.why.zh.is_ascii(),
            "{}",
            rule.id
        );
    }
    assert!(
        repo.run("explain context/stale-paht")
            .err
            .contains("did you mean `context/stale-path`")
    );
}
