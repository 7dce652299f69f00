//! What one change description gives.

use std::collections::HashSet;

use super::part::{LIMITS, PARTS, Part, Parts, ROLLBACK, WHAT};
use crate::commands::{Resolver, documented, looks_like_command};

use crate::parse::prose::word_count;
use crate::parse::words::Words;
use crate::prose::document::{Document, is_blank};
use crate::prose::labels::{Statement, statements};

static GIVES_REASON: Words = Words::new(&[
    "because",
    "so",
    "since",
    "in order to",
    "to avoid",
    "to prevent",
    "to fix",
    "to allow",
    "to make",
    "to keep",
    "to let",
    "to stop",
    "to support",
    "otherwise",
    "caused",
    "fixes",
    "the problem",
    "the bug",
    "previously",
    "used to",
    "was~ing",
    "which meant",
    "resulted in",
    "led to",
    "found nothing",
    "failed",
    "crash*",
    "broke*",
    "wrong*",
    "too slow",
    "did not",
    "didn't",
    "was not",
    "wasn't",
    "can't",
    "cannot",
    "lack*",
    "needed",
    "asked for",
    "requested",
    "closes",
    "resolves",
    "could not",
    "couldn't",
    "因为",
    "由于",
    "为了",
    "所以",
    "因此",
    "导致",
    "以便",
    "避免",
    "否则",
    "之前",
    "原先",
    "修复了",
]);
static RESULT: Words = Words::new(&[
    "passed",
    "failed",
    "passing",
    "ok",
    "tests",
    "errors",
    "warnings",
    "exit*",
    "通过",
    "失败",
    "个测试",
    "用例",
]);
static LEAVES_OUT: Words = Words::new(&[
    "still",
    "not yet",
    "does not~yet",
    "doesn't~yet",
    "left for",
    "left as",
    "later",
    "nothing is left",
    "nothing left",
    "仍然",
    "尚未",
    "暂未",
    "暂不",
    "还没",
]);
/// What the author wrote, less the lines that are the template's own and the boxes that were only ticked.
fn own_words<'a>(template: Option<&Document>, doc: &'a Document) -> Vec<Statement<'a>> {
    let template = template.map(statements).unwrap_or_default();
    let prompts: HashSet<&str> = template.iter().map(|prompt| prompt.text).collect();
    let is_own = |statement: &Statement| !prompts.contains(statement.text);
    statements(doc).into_iter().filter(is_own).collect()
}

pub fn given(resolver: &Resolver, template: Option<&Document>, doc: &Document) -> Parts {
    let said = own_words(template, doc);
    let commands = documented(resolver, doc);
    let prose = || {
        said.iter()
            .filter(|statement| !statement.is_code && !statement.is_checkbox)
    };
    let under = |statement: &Statement, part: Part| {
        statement
            .topics(&[PARTS[0], PARTS[1], PARTS[2], PARTS[3], &WHAT])
            .contains(&(part as usize))
    };
    let explains = |statement: &&Statement| {
        word_count(statement.text) >= 5
            && (under(statement, Part::Why)
                || GIVES_REASON.is_in(statement.text)
                    && ![Part::Verification, Part::Rollback]
                        .iter()
                        .any(|&part| under(statement, part)))
    };
    [
        prose().any(|statement| explains(&statement)),
        shows_a_run(&said)
            || prose().any(|statement| {
                is_result(statement.text)
                    && commands
                        .iter()
                        .any(|command| statement.text.contains(&command.text))
            }),
        prose().any(|statement| {
            under(statement, Part::Limits)
                || LIMITS.is_in(statement.text)
                || LEAVES_OUT.is_in(statement.text)
        }),
        prose().any(|statement| under(statement, Part::Rollback) || ROLLBACK.is_in(statement.text)),
    ]
}

fn is_result(text: &str) -> bool {
    let is_figure = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .any(is_figure)
        && RESULT.is_in(text)
}

/// A command, and after it either pasted output or a result with a figure in it.
fn shows_a_run(said: &[Statement]) -> bool {
    let is_command = |line: &str| {
        line.trim_start().starts_with("$ ")
            || looks_like_command(line.trim_start_matches(['>', '❯', '%', ' ']))
    };
    let is_output = |line: &str| {
        !line.trim().is_empty() && !is_command(line) && !line.starts_with('#') && !is_blank(line)
    };
    said.iter().enumerate().any(|(index, statement)| {
        let next = said.get(index + 1).is_some_and(|next| {
            next.is_code && next.text.lines().any(is_output)
                || !next.is_checkbox && is_result(next.text)
        });
        if statement.is_code || statement.text.starts_with("$ ") {
            let mut lines = statement.text.lines();
            lines.any(is_command) && (lines.any(is_output) || next)
        } else {
            let pieces: Vec<&str> = statement.text.split('`').collect();
            let in_label = statement
                .labels
                .first()
                .is_some_and(|label| is_command(label) && label.contains(' '));
            let command = pieces
                .iter()
                .enumerate()
                .position(|(at, piece)| at % 2 == 1 && is_command(piece));
            command.is_some_and(|at| next || is_result(&pieces[at + 1..].join(" ")))
                || in_label && is_result(statement.text)
        }
    })
}
