//! Where a test file's helpers may come from.

use crate::parse::source::{Span, Tokens};
use crate::parse::text::{contains_any, holds};

const MAX_IMPORTS: usize = 300;
/// How much of a file holds its imports.
pub const MAX_IMPORT_BYTES: usize = 4096;

/// The text of each statement that one of `words` starts, or that assigns what `require` gives.
pub fn statements(tokens: &Tokens, words: &[&str]) -> Vec<String> {
    let is_import = |&at: &usize| match tokens.text(at) {
        "const" => (at..at + 40)
            .find(|&next| tokens.text(next) == "=")
            .is_some_and(|next| tokens.text(next + 1) == "require"),
        "mod" if tokens.text(at + 2) != ";" => false,
        word => tokens.starts_line(at) && words.contains(&word),
    };
    (0..tokens.len())
        .filter(is_import)
        .take(MAX_IMPORTS)
        .map(|at| tokens.slice(at..tokens.statement_end(at + 1)).to_owned())
        .collect()
}

/// The last name of each base of a test class, which is one if it or its base is named so.
pub fn base_classes(tokens: &Tokens, bases: fn(&Tokens, usize) -> Span) -> Vec<String> {
    if !holds(tokens.source, "class") {
        return Vec::new();
    }
    (0..tokens.len())
        .filter(|&at| tokens.text(at) == "class")
        .flat_map(|at| {
            let spans = tokens.split(bases(tokens, at), &[","]).into_iter();
            let names = spans.map(|base| tokens.text(base.end - 1));
            names.filter(move |base| is_test_class(tokens.text(at + 1)) || is_test_class(base))
        })
        .map(str::to_owned)
        .collect()
}

fn is_test_class(name: &str) -> bool {
    contains_any(name, &["Test", "Spec", "Suite", "Fixture", "Facts"]) || name.ends_with("IT")
}

/// `class A extends B`, `class A < B` and `class A : B`.
pub fn bases_after_name(tokens: &Tokens, keyword: usize) -> Span {
    if !matches!(tokens.text(keyword + 2), "extends" | "<" | ":") {
        return keyword..keyword;
    }
    let ends = |&at: &usize| {
        tokens.starts_line(at)
            || matches!(
                tokens.text(at),
                "{" | "implements" | "with" | "<" | "(" | "[" | ":"
            )
    };
    let start = keyword + 3;
    start..(start..start + 9).find(ends).unwrap_or(start + 1)
}
