//! A regex that is compiled on first use, so that only the commands which need it pay for it.

use std::sync::OnceLock;

use regex::Regex;

pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Pattern {
        Pattern {
            source,
            compiled: OnceLock::new(),
        }
    }

    /// `None` for an invalid pattern, which the tests rule out.
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled
            .get_or_init(|| Regex::new(self.source).ok())
            .as_ref()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    /// For each match, the first group that took part in it.
    pub fn groups<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let matches = self
            .regex()
            .into_iter()
            .flat_map(move |regex| regex.captures_iter(text));
        matches.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str()))
    }

    /// An invalid pattern leaves nothing, because this is used to take secrets out.
    pub fn replace_all(&self, text: &str, replacement: &str) -> String {
        self.regex()
            .map(|regex| regex.replace_all(text, replacement).into_owned())
            .unwrap_or_default()
    }
}
