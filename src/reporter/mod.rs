//! Renders a report. It sees only the model, and never scores.

mod ci;
mod comparison;
pub mod explain;
mod html;
pub mod inert;
pub mod json;
mod markdown;
pub mod mending;
mod phrases;
mod sarif;
pub mod terminal;
mod text;

pub use self::comparison::Entry;

use crate::model::{Lang, Report};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Html,
    Sarif,
    Github,
    Gitlab,
}

#[derive(Clone, Copy, Debug)]
pub struct View {
    pub format: Format,
    pub lang: Lang,
    /// Every finding and fix, rather than about one screen.
    pub all: bool,
    pub width: usize,
}

/// Terminal text carries colour codes, which the caller strips where they are unwanted.
pub fn render(report: &Report, view: View) -> anyhow::Result<String> {
    Ok(match view.format {
        Format::Text => text::render(report, view),
        Format::Json => json::pretty(&json::document(report, view.lang))?,
        Format::Markdown => markdown::render(report, view),
        Format::Html => html::render(&[], Some(report), view.lang)?,
        Format::Sarif => json::pretty(&sarif::document(&[report], view.lang))?,
        Format::Github => ci::github(&[report], view.lang),
        Format::Gitlab => json::pretty(&ci::gitlab(&[report], view.lang))?,
    })
}

/// Several repositories side by side.
pub fn render_many(entries: &[Entry], view: View) -> anyhow::Result<String> {
    let reports: Vec<&Report> = entries
        .iter()
        .filter_map(|entry| entry.result.as_ref().ok())
        .collect();
    Ok(match view.format {
        Format::Text => comparison::text(entries, view),
        Format::Json => json::pretty(&comparison::json(entries, view.lang))?,
        Format::Markdown => comparison::markdown(entries, view.lang),
        Format::Html => html::render(&comparison::table(entries, view.lang), None, view.lang)?,
        Format::Sarif => json::pretty(&sarif::document(&reports, view.lang))?,
        Format::Github => ci::github(&reports, view.lang),
        Format::Gitlab => json::pretty(&ci::gitlab(&reports, view.lang))?,
    })
}
