//! Whether the `#heading` of a link is in its page.

use std::collections::HashSet;

use super::claim::Presence;
use crate::parse::markdown::Markdown;
use crate::parse::text::contains_any;

/// A page with one of these gets headings from elsewhere when its site is built.
const INCLUDES: &[&str] = &[
    "\n::: ",
    "--8<--",
    "{% include",
    "{{#include",
    "<!--@include",
    "\nimport ",
    "{include}",
];
/// Hosts give every page these.
const ALWAYS_THERE: &[&str] = &["", "top", "readme"];
/// What stands before an id that the author gives.
const ID_MARKS: &[&str] = &["id=", "id =", "name=", "name =", "{#", "{ #", "{: #"];

/// The places in one page that a link can lead to.
pub struct Headings {
    keys: HashSet<String>,
    has_includes: bool,
}

impl Headings {
    pub fn of(source: &str, markdown: &Markdown) -> Headings {
        let headings = markdown.blocks.iter().filter(|block| block.is_heading());
        let mut keys = HashSet::new();
        for heading in headings {
            keys.insert(key(&heading.text));
            keys.insert(key(&without_tags(&heading.text)));
        }
        for mark in ID_MARKS.iter().filter(|mark| source.contains(*mark)) {
            for (at, _) in source.match_indices(mark) {
                let value = source[at + mark.len()..].trim_start_matches([' ', '"', '\'']);
                keys.insert(key(value
                    .split(['"', '\'', '>', '}', '\n'])
                    .next()
                    .unwrap_or("")));
            }
        }
        // Markdown's parser leaves a heading that is written in HTML as a paragraph.
        if contains_any(source, &["<h1", "<h2", "<h3", "<h4", "<h5", "<h6"]) {
            let lines = markdown.blocks.iter().flat_map(|block| block.text.lines());
            keys.extend(lines.map(|line| key(&without_tags(line))));
        }
        Headings {
            keys,
            has_includes: contains_any(source, INCLUDES),
        }
    }

    pub fn locate(&self, fragment: &str) -> Presence {
        let fragment = fragment.trim_start_matches("user-content-");
        // A second heading of one text is `text-1`.
        let first_of_its_text = fragment
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix(['-', '_']);
        let is_known = |spelling: &str| {
            self.keys.contains(&key(spelling)) || ALWAYS_THERE.contains(&key(spelling).as_str())
        };
        if is_known(fragment) || first_of_its_text.is_some_and(is_known) || is_line_number(fragment)
        {
            Presence::Found
        } else if self.has_includes {
            Presence::OutOfSight
        } else {
            Presence::Absent
        }
    }
}

/// Hosts differ in what they do with marks and spaces, and an agent reads past both, so only letters and digits count.
fn key(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn without_tags(text: &str) -> String {
    text.split('<')
        .enumerate()
        .map(|(index, piece)| {
            piece
                .split_once('>')
                .filter(|_| index > 0)
                .map_or(piece, |(_, rest)| rest)
        })
        .collect()
}

fn is_line_number(fragment: &str) -> bool {
    fragment
        .strip_prefix('L')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
