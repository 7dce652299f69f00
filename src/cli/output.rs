//! Where reports and problems go, and in which language and width.

use std::io::{IsTerminal, Write};

use super::common::{Common, Status};
use super::language;
use crate::model::failure::{Context, cannot_write};
use crate::model::{Report, Text};
use crate::parse::credentials::redact;
use crate::reporter::inert::inert;
use crate::reporter::{self, View};
use crate::sys::files::write_atomically;

const DEFAULT_WIDTH: usize = 80;
const WIDTHS: std::ops::RangeInclusive<usize> = 60..=110;

pub fn view(common: &Common) -> View {
    let on_terminal = common.output.is_none() && std::io::stdout().is_terminal();
    let columns = on_terminal
        .then(terminal_size::terminal_size)
        .flatten()
        .map(|(width, _)| usize::from(width.0));
    let width = columns.map_or(DEFAULT_WIDTH, |columns| {
        columns.clamp(*WIDTHS.start(), *WIDTHS.end())
    });
    View {
        format: common.format,
        lang: common.lang.unwrap_or_else(language::of_the_locale),
        all: common.all,
        width,
    }
}

pub fn report(report: &Report, common: &Common) -> anyhow::Result<Status> {
    emit(&reporter::render(report, view(common))?, common)?;
    Ok(Status::of(report.passed))
}

/// To `--output`, or to standard output. Colour survives only on a terminal that wants it.
pub fn emit(text: &str, common: &Common) -> anyhow::Result<()> {
    match &common.output {
        Some(file) => {
            let plain = anstream::adapter::strip_str(text).to_string();
            write_atomically(file, plain.as_bytes()).with_context(|| cannot_write(file))
        }
        None => print(text),
    }
}

pub fn print(text: &str) -> anyhow::Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context(msg!("cannot write the report", "无法写出报告")),
    }
}

pub fn failure(error: &anyhow::Error) {
    problem(Text::of_error(error).get(language::chosen()));
}

pub fn problem(text: &str) {
    progress(&format!("repo-audit: {text}"));
}

pub fn progress(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", inert(&redact(text)));
}
