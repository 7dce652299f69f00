//! Builds a case's repository, audits it and compares.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::expected::{differences, text};
use crate::format::{Case, Each, Text, Topic};
use crate::harness::{Repo, findings};

/// The exit status of a run that could not audit, and so prints no report.
const REFUSED: i32 = 2;

pub fn check(topic: &Topic, case: &Case) -> Result<()> {
    let rules = case.rules.as_ref().unwrap_or(&topic.rules);
    for name in rules {
        let is_known = repo_audit::checkers::rules().any(|rule| covers(name, rule.id));
        ensure!(is_known, "`{name}` is neither a rule nor an area");
    }
    let repo = build(topic, case)?;
    let audit = Audit { case, rules, repo };
    let wrong = match &case.each {
        Some(each) => audit.each(each)?,
        None => audit.once(&case.stdin, &case.findings),
    };
    ensure!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}

/// Whether `name` is the rule or its area.
fn covers(name: &str, rule: &str) -> bool {
    name == rule || rule.split('/').next() == Some(name)
}

fn build(topic: &Topic, case: &Case) -> Result<Repo> {
    let (repo, shared) = match case.base.split_first() {
        Some((first, rest)) if first == "loans" => (Repo::loans(&[]), rest),
        _ => (Repo::plain(&[]), &case.base[..]),
    };
    for name in shared {
        let files = topic.shared.get(name);
        for (path, text) in files.with_context(|| format!("no [shared.{name}]"))? {
            repo.write(path, text);
        }
    }
    for (path, text) in &case.files {
        repo.write(path, text);
    }
    let Some(script) = &case.setup else {
        return Ok(repo);
    };
    let repo = repo.committed();
    #[cfg(unix)]
    repo.sh(script);
    ensure!(
        cfg!(unix) || script.is_empty(),
        "the set-up needs a Unix shell"
    );
    Ok(repo)
}

/// Its methods return what went wrong, a line each.
struct Audit<'a> {
    case: &'a Case,
    rules: &'a [String],
    repo: Repo,
}

impl Audit<'_> {
    fn each(&self, each: &Each) -> Result<Vec<String>> {
        let frame = each.frame.as_deref().unwrap_or("{}");
        ensure!(frame.contains("{}"), "`each.frame` has no {{}}");
        ensure!(!each.texts.is_empty(), "`each.texts` is empty");
        let mut wrong = Vec::new();
        for entry in &each.texts {
            let (text, expected) = match entry {
                Text::Plain(text) => (text, &self.case.findings),
                Text::WithFindings { text, findings } => (text, findings),
            };
            let framed = frame.replacen("{}", text, 1);
            let lines = if each.file == "-" {
                self.once(&framed, expected)
            } else {
                self.repo.write(&each.file, framed);
                self.once(&self.case.stdin, expected)
            };
            if !lines.is_empty() {
                wrong.push(format!("with {text:?}\n  {}", lines.join("\n  ")));
            }
        }
        Ok(wrong)
    }

    fn once(&self, stdin: &str, expected: &[String]) -> Vec<String> {
        let args = format!("{} --format json", self.case.args);
        let run = self.repo.run_with(&args, stdin);
        let exit = format!("exit {}: {}", run.status, run.err);
        let report: Value = match serde_json::from_str(&run.out) {
            Ok(report) => report,
            Err(_) if self.case.status == Some(REFUSED) => {
                serde_json::json!({"findings": [], "skipped": []})
            }
            Err(_) => return vec![format!("no report; {exit}")],
        };
        let mut found = findings(&report, "");
        found.retain(|finding| self.watches(text(finding, "rule")));
        let mut wrong = differences(expected, found);
        if self.case.status.is_some_and(|status| status != run.status) {
            wrong.push(format!("unexpected {exit}"));
        }
        if let Some(expected) = &self.case.skipped {
            let entries = report["skipped"].as_array().unwrap();
            let skipped: BTreeSet<_> = entries.iter().map(|entry| text(entry, "path")).collect();
            if skipped != expected.iter().map(String::as_str).collect() {
                wrong.push(format!("skipped {skipped:?}, not {expected:?}"));
            }
        }
        wrong
    }

    fn watches(&self, rule: &str) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|name| covers(name, rule))
    }
}
