//! The statements of a test, as far as tokens tell them apart.

use super::language::Code;
use super::outline::Function;
use crate::parse::source::{Kind, Span};

/// How many blocks deep a test's last statement is looked for.
const MAX_NESTING: usize = 4;
const BLOCK_WORDS: &[&str] = &["for", "foreach", "while", "if", "try", "using", "with"];

/// The statements of a test that is a callback stand in its last braces.
pub fn block_of(code: &Code, test: &Function) -> Span {
    let last = test.body.end.wrapping_sub(1);
    match (code.before(test.body.start, 1), code.text(last)) {
        (",", "}") => code.inside(code.partner(last)),
        _ => test.body.clone(),
    }
}

pub fn statements(code: &Code, block: Span) -> Vec<Span> {
    let (mut found, mut start) = (Vec::<Span>::new(), block.start);
    while start < block.end {
        let end = code
            .statement_end(code.after(start))
            .clamp(start + 1, block.end);
        match found.last_mut() {
            // A brace on a line of its own opens the block of the line above.
            Some(above) if above.end == start && code.text(start) == "{" => above.end = end,
            _ => found.push(start..end),
        }
        start = end + usize::from(code.text(end) == ";");
    }
    found
}

pub fn opens_block(code: &Code, at: usize) -> bool {
    code.kind(at) == Kind::Open && !matches!(code.text(at), "(" | "[")
}

/// The last of `all`, or the last in the block that it ends with.
pub fn last_statement(code: &Code, all: &[Span]) -> Option<Span> {
    let mut last = all.last()?.clone();
    for _ in 0..MAX_NESTING {
        let opener = code.partner(last.end - 1);
        let is_wrapper = last.start == opener || BLOCK_WORDS.contains(&code.text(last.start));
        if !is_wrapper || !opens_block(code, opener) {
            break;
        }
        match statements(code, code.inside(opener)).pop() {
            Some(inner) => last = inner,
            None => break,
        }
    }
    Some(last)
}

/// The name of the call that gives a statement its value.
pub fn last_call(code: &Code, statement: &Span) -> Option<usize> {
    let is_call = |&at: &usize| match code.text(at + 1) {
        "(" | "!" | "<" => true,
        _ => code.syntax.bare_calls && (at == statement.start || code.is_member(at)),
    };
    code.top_level(statement.clone())
        .filter(|&at| code.is_word(at))
        .filter(is_call)
        .last()
}

/// `name = value`, with or without a keyword or a type.
pub struct Assignment {
    pub variable: usize,
    pub value: Span,
}

impl Assignment {
    /// Not one to a field, to a name that starts with `_`, or to a resource that is held for the block.
    pub fn to_local(code: &Code, statement: &Span) -> Option<Assignment> {
        let equals = code
            .top_level(statement.clone())
            .find(|&at| matches!(code.text(at), "=" | ":="))?;
        let target = statement.start..equals;
        let colon = code
            .top_level(target.clone())
            .find(|&at| code.text(at) == ":");
        let variable = colon.unwrap_or(equals).checked_sub(1)?;
        let is_local = code.is_word(variable)
            && !code.is_member(variable)
            && code
                .text(variable)
                .trim_start_matches('$')
                .starts_with(char::is_lowercase);
        let is_other_statement =
            code.has_any(target, BLOCK_WORDS) || code.before(variable, 1) == "@";
        (is_local && !is_other_statement).then_some(Assignment {
            variable,
            value: equals + 1..statement.end,
        })
    }
}
