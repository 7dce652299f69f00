//! Renders a report. It sees only the model, and never scores.

mod blocks;
mod ci;
mod comparison;
pub mod difference;
pub mod drill;
pub mod explain;
mod folding;
pub mod hook;
mod html;
pub mod inert;
pub mod installation;
pub mod json;
mod markdown;
pub mod mending;
mod parts;
mod phrases;
mod sarif;
pub mod terminal;
mod text;
mod view;
pub mod why;

pub use self::comparison::Entry;
pub use self::view::{Format, View};

use crate::model::Report;

/// Terminal text carries colour codes, which the caller strips where they are unwanted.
pub fn render(report: &Report, view: View) -> anyhow::Result<String> {
    Ok(match view.format {
        Format::Text => text::render(report, view),
        Format::Json => json::pretty(&json::document(report, view.lang))?,
        Format::Markdown => markdown::render(report, view),
        Format::Html => html::render(report, view.lang)?,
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
        Format::Html => html::render_many(entries, view.lang)?,
        Format::Sarif => json::pretty(&sarif::document(&reports, view.lang))?,
        Format::Github => ci::github(&reports, view.lang),
        Format::Gitlab => json::pretty(&ci::gitlab(&reports, view.lang))?,
    })
}
