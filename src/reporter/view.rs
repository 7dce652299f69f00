//! How the user wants a report shown.

use crate::model::Lang;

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
