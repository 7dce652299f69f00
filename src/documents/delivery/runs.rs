//! Commands that a description shows with their result.

use crate::commands::looks_like_command;
use crate::model::{Basis, Certainty, Taken};
use crate::parse::credentials::redact;
use crate::parse::prose::word_count;
use crate::parse::words::Words;
use crate::prose::document::is_blank;
use crate::prose::intent::{Form, Genre, Intent, Reading};
use crate::prose::labels::Statement;

/// How far along a table's row a command's result may stand.
const MAX_CELLS: usize = 8;

static NUMBERS: Words = Words::new(&[
    "zero",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
    "thirty",
    "forty",
    "fifty",
    "hundred",
    "零",
    "两个",
    "三",
    "四",
    "五",
    "六",
    "七",
    "八",
    "九",
    "十",
]);

pub fn runs(said: &[Statement]) -> Vec<Taken> {
    let mut found = Vec::new();
    for (at, statement) in said.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|at| &said[at]), &said[at + 1..]);
        let shown = if statement.is_code {
            in_code(statement, before, after.first())
        } else {
            in_prose(statement, after)
        };
        let Some((certainty, text)) = shown else {
            continue;
        };
        let basis = if certainty == Certainty::Sure {
            Basis::Output
        } else {
            Basis::BareClaim
        };
        found.push(Taken {
            line: statement.line,
            text: redact(&text),
            certainty,
            basis,
            strength: 0.0,
        });
    }
    found
}

fn in_code(
    code: &Statement,
    before: Option<&Statement>,
    next: Option<&Statement>,
) -> Option<(Certainty, String)> {
    let lead = before.filter(|before| !before.is_code && before.block + 1 == code.block);
    let mut introductions = lead.map(|lead| lead.text).into_iter().chain(
        code.label
            .filter(|label| !label.reading.is_clearly(Intent::Result))
            .map(|label| label.text),
    );
    let is_disowned = introductions.any(|text| read(text).is_clearly(Intent::NotRun));
    let mut lines = code.text.lines();
    let Some(command) = lines.find(|line| is_command(line)) else {
        let is_output_alone =
            code.is_under(Intent::Result) && has_figure(code.text) && !is_disowned;
        return is_output_alone.then(|| (Certainty::Maybe, code.text.to_owned()));
    };
    let remark = command
        .split_once(" #")
        .map(|(_, remark)| remark)
        .filter(|remark| is_result(remark));
    let output = lines
        .rfind(|line| is_output(line))
        .or(remark)
        .or_else(|| result_in(next?))?;
    let certainty = if is_disowned {
        Certainty::Maybe
    } else {
        Certainty::Sure
    };
    Some((certainty, format!("{} … {}", command.trim(), output.trim())))
}

fn in_prose(statement: &Statement, after: &[Statement]) -> Option<(Certainty, String)> {
    let text = statement.text;
    let label = statement
        .label
        .map(|label| label.text)
        .filter(|label| label.contains(' ') && is_command(label));
    let command = spans(text)
        .find(|span| is_command(span))
        .or(label)
        .or(Some(text).filter(|text| text.starts_with("$ ")))?;
    let reading = read(text);
    let rest = text.replace(command, "");
    if quotes_a_result(&rest) && !reading.is_clearly(Intent::NotRun) {
        return Some((Certainty::Sure, text.to_owned()));
    }
    if says_not_run(&reading) && word_count(&rest) > 0 {
        return None;
    }
    let has_other_span = spans(&rest).any(|span| !span.is_empty() && !is_command(span));
    let quotes_output = (has_other_span || rest.contains(['"', '“'])) && reading.is(Intent::Result);
    if quotes_output || has_figure(&rest) && reading.certainty(Intent::Result).is_some() {
        return Some((Certainty::Sure, text.to_owned()));
    }
    // A line that is only a prompt and a command has its output on the next, even with no fence round them.
    let pasted = after.first().filter(|next| {
        text.starts_with("$ ") && next.block == statement.block && is_output(next.text)
    });
    let in_same_row = after
        .iter()
        .take(MAX_CELLS)
        .take_while(|next| next.line == statement.line);
    let result = pasted
        .map(|next| next.text)
        .or_else(|| in_same_row.chain(after.first()).find_map(result_in));
    match result {
        Some(result) => Some((Certainty::Sure, format!("{text} … {}", result.trim()))),
        None => (reading.is(Intent::Result) && !statement.is_checkbox && word_count(&rest) > 0)
            .then(|| (Certainty::Maybe, text.to_owned())),
    }
}

/// What a statement that follows a command shows of its result.
fn result_in<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    match statement.is_code {
        true if statement.text.lines().any(is_command) && !statement.text.starts_with('>') => None,
        true => statement.text.lines().rfind(|line| is_output(line)),
        false => Some(statement.text).filter(|text| is_result(text) || quotes_a_result(text)),
    }
}

/// The model takes a code span for a name, so output between backticks is read by itself.
fn quotes_a_result(text: &str) -> bool {
    spans(text).any(|span| span.contains(' ') && !is_command(span) && is_result(span))
}

fn read(text: &str) -> Reading {
    Reading::of_whole(Genre::Description, Form::Sentence, text)
}

fn says_not_run(reading: &Reading) -> bool {
    reading.certainty(Intent::NotRun).is_some()
        && reading.score(Intent::NotRun) > reading.score(Intent::Result)
}

fn is_result(text: &str) -> bool {
    let reading = read(&format!("`a command`: {text}"));
    has_figure(text)
        && reading.certainty(Intent::Result) == Some(Certainty::Sure)
        && !says_not_run(&reading)
        && !says_surely_not_run(text)
}

fn says_surely_not_run(text: &str) -> bool {
    let reading = read(text);
    reading.is(Intent::NotRun) && reading.leans_to(Intent::NotRun)
}

fn has_figure(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| word.starts_with(|c: char| c.is_ascii_digit())) || NUMBERS.is_in(text)
}

fn spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

fn is_command(line: &str) -> bool {
    line.trim_start().starts_with("$ ") || looks_like_command(line.trim_start_matches(['>', ' ']))
}

fn is_output(line: &str) -> bool {
    let line = line.trim();
    // Node's test runner starts its summary with `#`, as a comment does.
    let is_comment = line.starts_with('#') && !line.ends_with(|c: char| c.is_ascii_digit());
    let is_owed = is_blank(line) && !has_figure(line);
    !is_comment && !is_owed && !is_command(line) && !says_surely_not_run(line)
}
