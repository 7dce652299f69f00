//! Where a test file's helpers may come from.

use super::language::Language;
use super::test_file::Reader;
use crate::parse::names::{Names, listed};

const IMPORTS: Names = Names::new(&[
    "import",
    "from",
    "use",
    "require",
    "require_relative",
    "include",
    "mod",
]);

impl Reader<'_> {
    pub fn imports(&self) -> Vec<String> {
        let tokens = self.tokens;
        let is_import = |&at: &usize| {
            tokens.starts_line(at)
                && IMPORTS.has(tokens.text(at))
                && (tokens.text(at) != "mod" || tokens.text(at + 2) == ";")
                || tokens.text(at) == "const"
                    && (at..at + 40)
                        .find(|&next| tokens.text(next) == "=")
                        .is_some_and(|next| tokens.text(next + 1) == "require")
        };
        (0..tokens.len())
            .filter(is_import)
            .take(300)
            .map(|at| tokens.slice(at..tokens.statement_end(at + 1)).to_owned())
            .collect()
    }

    pub fn base_classes(&self) -> Vec<String> {
        let tokens = self.tokens;
        let bases = (0..tokens.len())
            .filter(|&at| tokens.text(at) == "class" && tokens.text(at + 1).contains("Test"))
            .flat_map(|at| {
                let list = match tokens.text(at + 2) {
                    "(" if tokens.language == Language::Python => tokens.inside(at + 2),
                    "extends" | "<" | ":" => {
                        at + 3
                            ..(at + 3..at + 12)
                                .find(|&next| {
                                    tokens.starts_line(next)
                                        || listed("{ implements < (", tokens.text(next))
                                })
                                .unwrap_or(at + 4)
                    }
                    _ => at..at,
                };
                tokens
                    .split(list, &[","])
                    .into_iter()
                    .map(|base| tokens.text(base.end - 1).to_owned())
            });
        bases.collect()
    }
}
