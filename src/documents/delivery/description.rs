//! What one change description gives.

use std::collections::HashSet;

use super::part::Part;
use super::runs::runs;
use crate::commands::{Documented, Resolver, documented};
use crate::documents::handover::as_meant;
use crate::model::{Basis, Certainty, PartReading, Statements, Taken};
use crate::parse::credentials::redact;
use crate::parse::prose::word_count;
use crate::prose::document::Document;
use crate::prose::intent::{Genre, Intent, Reading};
use crate::prose::labels::{Statement, statements};

/// Fewer words give no reason, even under "Why".
const MIN_REASON_WORDS: usize = 3;

/// Indexed by `Part`.
pub fn given(resolver: &Resolver, template: Option<&Document>, doc: &Document) -> [PartReading; 4] {
    let read = |doc: &Document| as_meant(resolver, &doc.path, &doc.base, &doc.source);
    let (template, doc) = (template.map(read), read(doc));
    let said = own_words(template.as_ref(), &doc);
    let prose = said
        .iter()
        .filter(|statement| !statement.is_code && !statement.is_checkbox);
    let prose: Vec<_> = prose
        .map(|statement| {
            (
                statement,
                Reading::of_sentence(Genre::Description, statement.text),
            )
        })
        .collect();
    Part::ALL.map(|part| {
        let taken = match part {
            Part::Verification => runs(&said),
            _ => prose
                .iter()
                .filter_map(|(statement, reading)| take(part, statement, reading))
                .collect(),
        };
        PartReading {
            id: part.id(),
            name: part.label(),
            task_line: None,
            statements: Statements(taken),
        }
    })
}

pub fn cited_commands(resolver: &Resolver, doc: &Document) -> Vec<Documented> {
    documented(
        resolver,
        &as_meant(resolver, &doc.path, &doc.base, &doc.source),
    )
}

/// What the author wrote, less the lines that are the template's own.
fn own_words<'a>(template: Option<&Document>, doc: &'a Document) -> Vec<Statement<'a>> {
    let template = template
        .map(|template| statements(template, Genre::Description))
        .unwrap_or_default();
    // A template may give the command to run, and leave room for its output.
    let words = template
        .iter()
        .filter(|prompt| !prompt.is_code || prompt.text.trim().contains('\n'));
    let prompts: HashSet<&str> = words.map(|prompt| prompt.text).collect();
    let mut said = statements(doc, Genre::Description);
    said.retain(|statement| !prompts.contains(statement.text));
    said
}

fn take(part: Part, statement: &Statement, reading: &Reading) -> Option<Taken> {
    let intent = part.intent();
    let (certainty, basis) = match part {
        Part::Why => weigh_reason(statement, reading)?,
        _ => match statement.label {
            Some(label) if label.reading.certainty(intent) == Some(Certainty::Sure) => {
                (Certainty::Sure, Basis::Label(label.text.to_owned()))
            }
            _ if statement.is_title => return None,
            // Neither part blocks, so a remote guess would only be noise.
            _ => (
                reading
                    .certainty(intent)
                    .filter(|_| reading.is(intent) || reading.leans_to(intent))?,
                Basis::Wording,
            ),
        },
    };
    let strength = reading.score(intent) + f32::from(basis != Basis::Wording);
    Some(Taken {
        line: statement.line,
        text: redact(statement.text),
        certainty,
        basis,
        strength,
    })
}

fn weigh_reason(statement: &Statement, reading: &Reading) -> Option<(Certainty, Basis)> {
    // Every description lists edits, and none of them may pass for the reason.
    let may_be_an_edit =
        reading.score(Intent::Other) > reading.score(Intent::Reason) || !reading.is(Intent::Reason);
    let by_wording = reading.certainty(Intent::Reason).map(|certainty| {
        if may_be_an_edit {
            Certainty::Maybe
        } else {
            certainty
        }
    });
    let is_short = word_count(statement.text) < MIN_REASON_WORDS;
    let label = statement
        .label
        .filter(|label| label.reading.certainty(Intent::Reason) == Some(Certainty::Sure));
    if let Some(label) = label.filter(|_| !is_short) {
        // Under "What and why", people often give only the what.
        let is_shared = label.reading.is(Intent::Change);
        let certainty = if is_shared && by_wording.is_none() {
            Certainty::Maybe
        } else {
            Certainty::Sure
        };
        return Some((certainty, Basis::Label(label.text.to_owned())));
    }
    // "Low risk, because nothing calls it" is not why the change was made.
    let is_about_another_part = [Intent::Result, Intent::Limit, Intent::Rollback]
        .into_iter()
        .any(|other| statement.is_under(other) || reading.is(other) && reading.leans_to(other));
    match by_wording {
        _ if is_short => None,
        _ if is_about_another_part => reading
            .is(Intent::Reason)
            .then_some((Certainty::Maybe, Basis::Wording)),
        Some(certainty) => Some((certainty, Basis::Wording)),
        None => cites_an_issue(statement.text).then_some((Certainty::Maybe, Basis::Wording)),
    }
}

/// The reason may be in the issue, which a reviewer can open and we cannot.
fn cites_an_issue(text: &str) -> bool {
    let mut after_marks = text.split('#').skip(1);
    text.contains("/issues/")
        || after_marks.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
