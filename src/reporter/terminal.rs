//! Width, wrapping and colour.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::inert::{command_guard, inert};
use crate::model::{Severity, State};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn state_style(state: State) -> Style {
    [RED, YELLOW, GREEN, DIM][state as usize]
}

pub fn severity_style(severity: Severity) -> Style {
    [RED, YELLOW, CYAN][severity as usize]
}

pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub fn widest<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> usize {
    texts
        .into_iter()
        .map(|text| text.as_ref().width())
        .max()
        .unwrap_or(0)
}

/// As much of `text` as fits in `width` columns.
pub fn fitted(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let ends = text
        .char_indices()
        .map(|(at, _)| at)
        .take_while(|&at| text[..at].width() < width);
    format!("{}…", &text[..ends.last().unwrap_or(0)])
}

pub struct Page {
    pub out: String,
    pub width: usize,
}

impl Page {
    pub fn new(width: usize) -> Page {
        Page {
            out: String::new(),
            width,
        }
    }

    /// One line of styled pieces.
    pub fn line(&mut self, pieces: &[(Style, &str)]) {
        let start: String = pieces.iter().map(|(_, text)| *text).collect();
        self.out.push_str(command_guard(&start));
        for (index, (style, text)) in pieces.iter().enumerate() {
            let text = if index + 1 == pieces.len() && text.trim() != "" {
                text.trim_end()
            } else {
                text
            };
            let _ = write!(self.out, "{style}{}{style:#}", inert(text));
        }
        self.out.truncate(self.out.trim_end_matches(' ').len());
        self.out.push('\n');
    }

    pub fn blank(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    /// `text` wrapped after `lead`, with later lines indented to match.
    pub fn wrapped(&mut self, lead: &[(Style, &str)], style: Style, text: &str) {
        let indent = " ".repeat(lead.iter().map(|(_, text)| text.width()).sum());
        // A path should stay in one piece, which breaking at `/` and `-` would spoil.
        let separator = textwrap::WordSeparator::Custom(words);
        let options = textwrap::Options::new(self.width.saturating_sub(indent.len()).max(20))
            .word_separator(separator)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .break_words(false);
        let margin = [(PLAIN, indent.as_str())];
        for (index, line) in textwrap::wrap(&inert(text), options).iter().enumerate() {
            self.line(&[if index == 0 { lead } else { &margin }, &[(style, line)]].concat());
        }
    }

    /// Prose, then any further lines as they are, ready to paste.
    pub fn advice(&mut self, indent: &str, text: &str) {
        let mut lines = text.lines();
        self.wrapped(&[(PLAIN, indent)], PLAIN, lines.next().unwrap_or(""));
        lines.for_each(|line| self.line(&[(PLAIN, indent), (PLAIN, "  "), (CYAN, line)]));
    }
}

/// Breaks after spaces and between Chinese characters, but not before closing punctuation or within a short code span.
fn words(line: &str) -> Box<dyn Iterator<Item = textwrap::core::Word<'_>> + '_> {
    let pairs = line.char_indices().skip(1).zip(line.chars());
    let breaks = pairs.filter(|&((_, next), previous)| may_break(previous, next));
    let ends = breaks
        .map(|((at, _), _)| at)
        .filter(move |&at| !is_in_short_span(line, at))
        .chain([line.len()]);
    Box::new(ends.scan(0, move |start, end| {
        Some(textwrap::core::Word::from(
            &line[std::mem::replace(start, end)..end],
        ))
    }))
}

fn may_break(previous: char, next: char) -> bool {
    let is_wide = |c: char| c >= '\u{2E80}';
    if " ，。：；、）！？”".contains(next) || "（“".contains(previous) {
        return false;
    }
    previous == ' ' || is_wide(previous) || is_wide(next)
}

fn is_in_short_span(line: &str, at: usize) -> bool {
    const SHORT_BYTES: usize = 50;
    let (before, after) = line.split_at(at);
    let is_open = before.matches('`').count() % 2 == 1;
    let ticks = before.rfind('`').zip(after.find('`'));
    is_open && ticks.is_some_and(|(from, to)| at - from + to < SHORT_BYTES)
}
