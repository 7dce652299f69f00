//! Findings as a case writes them: `RULE [PATH[:LINE]] [SEVERITY] [| PART OF THE MESSAGE]`.

use serde_json::Value;

struct Expected<'a> {
    rule_and_place: &'a str,
    severity: Option<&'a str>,
    message: &'a str,
}

impl<'a> Expected<'a> {
    fn parse(line: &'a str) -> Self {
        let (head, message) = line.split_once(" | ").unwrap_or((line, ""));
        let (rule_and_place, severity) = match head.rsplit_once(' ') {
            Some((rest, last @ ("error" | "warning" | "note"))) => (rest, Some(last)),
            _ => (head, None),
        };
        Expected {
            rule_and_place,
            severity,
            message,
        }
    }

    fn matches(&self, found: &Value) -> bool {
        self.rule_and_place == rule_and_place(found)
            && self.severity.is_none_or(|level| found["severity"] == level)
            && text(found, "message").contains(self.message)
    }
}

pub fn text<'a>(entry: &'a Value, key: &str) -> &'a str {
    entry[key].as_str().unwrap()
}

fn rule_and_place(found: &Value) -> String {
    let rule = text(found, "rule");
    match (found["path"].as_str(), found["line"].as_u64()) {
        (Some(path), Some(line)) => format!("{rule} {path}:{line}"),
        (Some(path), None) => format!("{rule} {path}"),
        (None, _) => rule.to_owned(),
    }
}

/// One line for each finding that is only expected, or only found.
pub fn differences(expected: &[String], mut found: Vec<&Value>) -> Vec<String> {
    let mut expected: Vec<_> = expected
        .iter()
        .map(|line| (line, Expected::parse(line)))
        .collect();
    // The most exact go first, so that a loose one does not take their finding.
    expected.sort_by_key(|(line, _)| std::cmp::Reverse(line.len()));
    let mut wrong = Vec::new();
    for (line, wanted) in expected {
        if let Some(index) = found.iter().position(|found| wanted.matches(found)) {
            found.remove(index);
        } else {
            wrong.push(format!("missing:    {line}"));
        }
    }
    for extra in found {
        let (severity, message) = (text(extra, "severity"), text(extra, "message"));
        let place = rule_and_place(extra);
        wrong.push(format!("unexpected: {place} {severity} | {message}"));
    }
    wrong
}
