//! What a record keeps of long output, with credentials hidden.

use crate::parse::credentials::redact;
use crate::parse::failures::failure_line;
use crate::parse::text::{head, tail};
use crate::sys::process::Outcome;

pub const MAX_DIFF_BYTES: usize = 1 << 20;
pub const MAX_MESSAGE_BYTES: usize = 64 << 10;
pub const MAX_OUTPUT_BYTES: usize = 2000;

pub fn last_output(ended: &Outcome) -> String {
    let output = redact(format!("{}{}", ended.stdout, ended.stderr).trim());
    let end = tail(&output, MAX_OUTPUT_BYTES);
    // Chatter on standard error may have pushed the failure out.
    match failure_line(&output).filter(|line| !ended.succeeded() && !end.contains(line)) {
        Some(line) => format!("{}\n[...]\n{end}", head(line, MAX_OUTPUT_BYTES)),
        None => end.to_owned(),
    }
}

pub fn kept(text: &str, most_bytes: usize) -> String {
    match text.split_at(text.floor_char_boundary(most_bytes)) {
        (all, "") => all.to_owned(),
        (start, rest) => format!("{start}\n[{} bytes left out]\n", rest.len()),
    }
}

/// File by file, because a private key is hidden up to the end of the text that holds it.
pub fn redacted_diff(diff: &str) -> String {
    const HEADER: &str = "\ndiff --git ";
    diff.split(HEADER)
        .map(redact)
        .collect::<Vec<_>>()
        .join(HEADER)
}
