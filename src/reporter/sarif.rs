//! SARIF 2.1.0, with what GitHub code scanning requires.

use serde_json::{Value, json};

use super::ci::location;
use crate::model::{Finding, Lang, Report, RuleInfo, Severity};

/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;

fn level(severity: Severity) -> &'static str {
    severity.name().en
}

pub fn document(reports: &[&Report], lang: Lang) -> Value {
    let run = |report: &&Report| {
        json!({
            "tool": {"driver": {"name": "repo-audit", "version": env!("CARGO_PKG_VERSION"), "rules": report.rules.iter().map(|info| rule(info, lang)).collect::<Vec<_>>()}},
            "automationDetails": {"id": if reports.len() > 1 { format!("repo-audit/{}/", report.name) } else { "repo-audit/".to_owned() }},
            "columnKind": "unicodeCodePoints",
            "results": report.findings.iter().take(MAX_RESULTS).map(|finding| result(report, finding, lang)).collect::<Vec<_>>(),
        })
    };
    json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": reports.iter().map(run).collect::<Vec<_>>()})
}

fn rule(info: &RuleInfo, lang: Lang) -> Value {
    json!({
        "id": info.id,
        "shortDescription": {"text": info.title.get(lang)},
        "fullDescription": {"text": info.why.get(lang)},
        "help": {"text": format!("{} (repo-audit explain {})", info.why.get(lang), info.id)},
        "defaultConfiguration": {"level": level(info.severity)},
    })
}

fn result(report: &Report, finding: &Finding, lang: Lang) -> Value {
    let (path, line) = location(report, finding);
    // In a SARIF message, brackets start a link.
    let text = format!("{}\n{}", finding.message.get(lang), finding.fix.get(lang))
        .replace('[', "\\[")
        .replace(']', "\\]");
    let region = json!({"startLine": line, "startColumn": 1, "endLine": line, "endColumn": finding.excerpt.as_ref().map_or(0, |excerpt| excerpt.chars().count()) + 1});
    json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(path)}, "region": region}}],
        "partialFingerprints": {"primaryLocationLineHash": finding.fingerprint},
        "properties": {"evidence": finding.evidence},
    })
}

fn uri(path: &str) -> String {
    path.bytes()
        .map(|byte| {
            if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
                char::from(byte).to_string()
            } else {
                format!("%{byte:02X}")
            }
        })
        .collect()
}
