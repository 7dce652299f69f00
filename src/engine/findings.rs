//! From a rule's problems to findings: silenced, redacted, with their source line and a fingerprint.

use std::collections::HashMap;

use super::score;
use crate::checkers::{Fired, Problem, rule_ids};
use crate::config::{self, IGNORE_MARKER, inline_ignore};
use crate::facts::{Facts, GATE_RULE, Trial};
use crate::model::{Area, Finding, Place, Severity};
use crate::parse::credentials::{holds_a_secret, redact};
use crate::parse::digest::digest;
use crate::parse::lines::lines;
use crate::parse::markdown::Kind;
use crate::parse::text::{clipped, from_near, head};

/// Old paths to new ones, so that a finding keeps its fingerprint when its file is renamed.
pub type Renames = HashMap<String, String>;

const SECRET_RULE: &str = "boundary/secret-committed";
const MAX_EXCERPT: usize = 200;
/// Of a line, enough for an excerpt even after redaction.
const MAX_LINE_BYTES: usize = 4000;
const MAX_SEARCHED_BYTES: usize = 32 << 10;
const MAX_STACKED_COMMENTS: usize = 20;

/// The lines of the files that findings point at, split once each.
struct Sources<'a> {
    facts: &'a Facts<'a>,
    lines: HashMap<String, Vec<&'a str>>,
}

impl<'a> Sources<'a> {
    fn new(facts: &'a Facts<'a>) -> Sources<'a> {
        Sources {
            facts,
            lines: HashMap::new(),
        }
    }

    /// Whether one of the ignore comments straight above `place` names the rule, with a reason.
    fn is_commented(&mut self, place: &Place, rule: &str) -> bool {
        let facts = self.facts;
        let above = self
            .through(Some(place))
            .iter()
            .rev()
            .skip(1)
            .filter(|line| !line.is_empty());
        let mut comments = above
            .take(MAX_STACKED_COMMENTS)
            .map_while(|line| Some((*line, inline_ignore(head(line, MAX_LINE_BYTES))?)));
        comments.any(|(line, (rules, reason))| {
            rules.contains(&rule) && !reason.is_empty() && facts.honours_comment(&place.path, line)
        })
    }

    /// The file's lines up to and including the one at `place`.
    fn through(&mut self, place: Option<&Place>) -> &[&'a str] {
        let Some((path, line)) = place.and_then(|place| Some((&place.path, place.line?))) else {
            return &[];
        };
        let on_trial = self
            .facts
            .trial
            .map(Trial::document)
            .filter(|doc| doc.path == *path)
            .map(|doc| doc.source.as_str());
        let lines = self.lines.entry(path.clone()).or_insert_with(|| {
            let text = on_trial.or_else(|| self.facts.repo.text(path));
            lines(text.unwrap_or("")).map(str::trim_start).collect()
        });
        lines.get(..line).unwrap_or(&[])
    }
}

/// Removes what the settings or a comment on the line above silence, and says how many that was.
pub fn silence(facts: &Facts, fired: &mut Fired) -> usize {
    let mut sources = Sources::new(facts);
    let mut silenced = 0;
    for (rule, outcome) in &mut fired.0 {
        let before = outcome.problems.len();
        if facts
            .settings_for(rule.id)
            .ignore
            .iter()
            .any(|id| id == rule.id)
        {
            outcome.problems.clear();
        }
        let is_overridden = |place: &Place| {
            facts
                .settings_for(rule.id)
                .is_overridden(rule.id, &place.path)
        };
        outcome
            .problems
            .retain(|problem| !problem.place.as_ref().is_some_and(is_overridden));
        // The author of a description on trial must not be able to excuse it, nor a change its own loosening.
        if !matches!(facts.trial, Some(Trial::Description(..))) && rule.id != GATE_RULE {
            outcome.problems.retain(|problem| {
                !problem
                    .place
                    .as_ref()
                    .is_some_and(|place| sources.is_commented(place, rule.id))
            });
        }
        silenced += before - outcome.problems.len();
    }
    silenced
}

/// A misspelt id would silence nothing, and nobody would know why.
pub fn check_inline_ignores(facts: &Facts) -> anyhow::Result<()> {
    let known = rule_ids();
    for doc in facts.docs().filter(|_| facts.repo.commit.is_none()) {
        for comment in doc.markdown.blocks.iter().filter(|block| {
            block.kind == Kind::Comment && block.text.trim_start().starts_with(IGNORE_MARKER)
        }) {
            let (rules, reason) = inline_ignore(&comment.text).unwrap_or_default();
            if let Some(rule) = rules.iter().find(|rule| !known.contains(rule)) {
                anyhow::bail!(config::at(
                    &doc.path,
                    comment.line(),
                    &config::unknown(config::RULE, rule, &known)
                ));
            } else if rules.is_empty() {
                let line = comment.line();
                facts.repo.skip(
                    &doc.path,
                    msg!(
                        "the ignore comment at line {line} names no rule, so it silences nothing",
                        "第 {line} 行的忽略注释没有写规则，因此不生效"
                    ),
                );
            } else if reason.is_empty() {
                let line = comment.line();
                facts.repo.skip(
                    &doc.path,
                    msg!(
                        "the ignore comment at line {line} gives no reason, so it silences nothing",
                        "第 {line} 行的忽略注释没有写原因，因此不生效"
                    ),
                );
            }
        }
    }
    Ok(())
}

pub fn finish(facts: &Facts, area: Area, fired: Fired, renames: &Renames) -> Vec<Finding> {
    let mut sources = Sources::new(facts);
    let mut seen: HashMap<String, usize> = HashMap::new();
    let mut findings: Vec<Finding> = Vec::new();
    for (rule, mut outcome) in fired.0 {
        let rule_cost = score::penalty(rule, &outcome);
        outcome
            .problems
            .sort_by(|a, b| (&a.place, &a.message).cmp(&(&b.place, &b.message)));
        outcome
            .problems
            .dedup_by(|a, b| (&a.place, &a.message, &a.key) == (&b.place, &b.message, &b.key));
        for Problem {
            place,
            message,
            fix,
            key,
            severity,
            evidence,
            grounds,
            focus,
            ..
        } in outcome.problems
        {
            let line = sources.through(place.as_ref()).last().copied();
            let excerpt = line.map(|line| excerpt(line, &focus));
            let is_secret = rule.id == SECRET_RULE
                || line.is_some_and(|line| {
                    holds_a_secret(head(line, MAX_SEARCHED_BYTES + MAX_LINE_BYTES))
                });
            let evidence = evidence.unwrap_or(rule.evidence);
            let severity = facts
                .settings_for(rule.id)
                .severity
                .get(rule.id)
                .copied()
                .or(severity)
                .unwrap_or(rule.severity);
            let path = place
                .as_ref()
                .map_or("", |place| renames.get(&place.path).unwrap_or(&place.path));
            let identity = format!(
                "{}\0{path}\0{}",
                rule.id,
                if key.is_empty() {
                    excerpt.as_deref().unwrap_or("")
                } else {
                    &key
                }
            );
            let repeats = seen
                .entry(identity.clone())
                .and_modify(|count| *count += 1)
                .or_insert(0);
            findings.push(Finding {
                rule: rule.id,
                area,
                severity: if evidence.supports_an_error() {
                    severity
                } else {
                    severity.max(Severity::Warning)
                },
                evidence,
                fingerprint: digest(format!("{identity}\0{repeats}")),
                message: message.map(redact),
                fix: fix.map(|fix| redact(fix.trim_end())),
                place,
                excerpt: excerpt.filter(|_| !is_secret),
                rule_cost,
                grounds,
                focus: redact(&focus),
                family: digest(format!("{identity}\0{}", 0)),
            });
        }
    }
    findings
}

fn excerpt(line: &str, focus: &str) -> String {
    let name_at = head(line, MAX_SEARCHED_BYTES).find(focus).unwrap_or(0);
    let redacted = redact(head(line, name_at + MAX_LINE_BYTES));
    clipped(&from_near(&redacted, focus, MAX_EXCERPT), MAX_EXCERPT)
}
