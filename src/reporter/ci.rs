//! GitHub annotations and GitLab Code Quality.

use serde_json::{Value, json};

use super::inert::inert;
use super::phrases;
use crate::model::{Finding, Lang, Report, Severity};

/// GitHub shows this many annotations of each level for a step, and drops the rest unseen.
const MAX_ANNOTATIONS: usize = 10;

/// A finding about something absent is pinned to a file that exists.
pub fn location<'a>(report: &'a Report, finding: &'a Finding) -> (&'a str, usize) {
    finding.place.as_ref().map_or((&report.anchor, 1), |place| {
        (&place.path, place.line.unwrap_or(1))
    })
}

fn data(text: &str) -> String {
    text.lines()
        .map(|line| inert(line).replace('%', "%25"))
        .collect::<Vec<_>>()
        .join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn github(reports: &[&Report], lang: Lang) -> String {
    let mut out = String::new();
    for (severity, level) in [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Note, "notice"),
    ] {
        let findings = reports
            .iter()
            .flat_map(|report| &report.findings)
            .filter(|finding| finding.severity == severity);
        for (index, finding) in findings.enumerate() {
            let (rule, message) = (finding.rule, finding.message.get(lang));
            if index >= MAX_ANNOTATIONS {
                let place = finding
                    .place
                    .as_ref()
                    .map_or(String::new(), |place| format!("{place}: "));
                out.push_str(&inert(&format!("{level} {place}{message} [{rule}]")));
                out.push('\n');
                continue;
            }
            let file = finding.place.as_ref().map_or(String::new(), |place| {
                format!(
                    "file={},line={},",
                    property(&place.path),
                    place.line.unwrap_or(1)
                )
            });
            out.push_str(&format!(
                "::{level} {file}title={}::{}\n",
                property(rule),
                data(&format!("{message}\n{}", finding.fix.get(lang)))
            ));
        }
    }
    for report in reports {
        let score = report
            .score
            .map_or(String::new(), |score| format!(" {score}/100."));
        out.push_str(&format!(
            "repo-audit {}:{score} {}\n",
            inert(&report.name),
            phrases::verdict(report).get(lang)
        ));
    }
    out
}

pub fn gitlab(reports: &[&Report], lang: Lang) -> Vec<Value> {
    let issue = |report: &Report, finding: &Finding| {
        let (path, line) = location(report, finding);
        let prefix = if reports.len() > 1 {
            format!("{}:", report.name)
        } else {
            String::new()
        };
        json!({
            "description": finding.message.get(lang),
            "check_name": finding.rule,
            "fingerprint": format!("{prefix}{}", finding.fingerprint),
            "severity": (["major", "minor", "info"][finding.severity as usize]),
            "location": {"path": path, "lines": {"begin": line}},
        })
    };
    reports
        .iter()
        .flat_map(|report| report.findings.iter().map(|finding| issue(report, finding)))
        .collect()
}
