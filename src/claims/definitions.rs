//! Whether a line of source defines a name, by the forms that most languages share.

use crate::parse::lines::{last_line, lines};
use crate::parse::text::{head, starts_with_any, tail};
use crate::parse::words::is_word_byte;

const MAX_LINE_BYTES: usize = 200;
/// The word after one of these is being declared.
const DECLARING: &[&str] = &[
    "def",
    "defp",
    "defmacro",
    "defmodule",
    "defn",
    "fn",
    "fun",
    "func",
    "function",
    "sub",
    "class",
    "interface",
    "trait",
    "enum",
    "type",
    "typealias",
    "object",
    "record",
    "protocol",
    "actor",
    "module",
    "mod",
    "namespace",
    "#define",
    "macro_rules!",
    "model",
    "message",
];
/// These also stand before a type that is only used, so the name must be followed by a mark.
const BINDING: &[&str] = &["const", "let", "var", "val", "static", "struct", "mut"];
/// A line that opens with one of these calls or imports what follows.
const USING: &[&str] = &[
    "import ", "from ", "use ", "return ", "await ", "new ", "if ", "else ", "//", "* ", "# ",
];

/// Whether the name at `start..end` of `text` is being defined there.
pub fn is_defined_at(text: &str, start: usize, end: usize) -> bool {
    let before = last_line(tail(&text[..start], MAX_LINE_BYTES)).trim_start();
    let after = lines(head(&text[end..], MAX_LINE_BYTES))
        .next()
        .unwrap_or("")
        .trim_end();
    if starts_with_any(before, USING) {
        return false;
    }
    let keyword = before
        .strip_suffix("self.")
        .unwrap_or(before)
        .split_whitespace()
        .next_back()
        .unwrap_or("");
    let is_followed_by_a_mark = after
        .trim_start()
        .starts_with(['=', ':', '{', '<', '(', ';']);
    DECLARING.contains(&keyword)
        || BINDING.contains(&keyword) && is_followed_by_a_mark
        || is_assigned(before, after)
        || is_method(before, after)
        || is_field(before, after)
}

/// `NAME = 1`, with or without modifiers before it. A keyword argument has no space, or ends in a comma.
fn is_assigned(before: &str, after: &str) -> bool {
    let has_value = starts_with_any(after, &[" = ", " := ", " <- "]) && !after.ends_with(',');
    has_value && only_modifiers(before)
}

/// `func (c *Cart) Total(` and `public int total(int a) {`.
fn is_method(before: &str, after: &str) -> bool {
    if !after.starts_with('(') {
        return false;
    }
    let has_receiver = before.starts_with("func (") && before.ends_with(") ");
    let opens_body = after.ends_with('{') && !after.contains("=>") && !after.ends_with("({");
    let has_visibility = starts_with_any(
        before,
        &["public ", "private ", "protected ", "internal ", "static "],
    );
    has_receiver || only_modifiers(before) && (opens_body || has_visibility)
}

/// `pub due_days: u32,` and `private readonly dueDays: number;`.
fn is_field(before: &str, after: &str) -> bool {
    let has_visibility = starts_with_any(
        before,
        &["pub ", "public ", "private ", "protected ", "readonly "],
    );
    has_visibility && only_modifiers(before) && starts_with_any(after, &[": ", "?: "])
}

fn only_modifiers(before: &str) -> bool {
    before
        .bytes()
        .all(|byte| is_word_byte(byte) || b" <>[],?*&".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::is_defined_at;

    fn defines(line: &str) -> bool {
        let start = line.find("lateFee").unwrap();
        is_defined_at(line, start, start + "lateFee".len())
    }

    #[test]
    fn definitions_in_many_languages() {
        for line in [
            "async def lateFee(days):",
            "  def self.lateFee",
            "export const lateFee = () => 1;",
            "func (l *Loan) lateFee() int {",
            "    public static int lateFee(int days)",
            "  lateFee(days: number): number {",
            "lateFee = 20",
            "#define lateFee 20",
            "    pub lateFee: u32,",
        ] {
            assert!(defines(line), "{line}");
        }
    }

    #[test]
    fn uses_are_no_definitions() {
        for line in [
            "import type lateFee from 'fees';",
            "    return lateFee(days) {",
            "  lateFee(() => {",
            "    lateFee=20,",
            "total = loans.lateFee(days)",
            "static lateFee shared;",
            "// the function lateFee is gone",
        ] {
            assert!(!defines(line), "{line}");
        }
    }
}
