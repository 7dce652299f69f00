//! What `verify` must know of a language to plant faults in it.

use super::outline::Function;
use crate::parse::source::{Span, Tokens};

pub struct Planting {
    /// A condition forced to hold, and to fail. `{}` keeps the old one, where unused names would not compile.
    pub forced: [&'static str; 2],
    /// `{}` is the value, with a space before it.
    pub early_return: &'static str,
    /// As written, without spaces; empty if there is none.
    pub return_type: fn(&Tokens, &Function) -> Option<String>,
    /// A value of a return type; empty for a bare `return`.
    pub value_of: fn(&str) -> Option<&'static str>,
    /// The token before which a function can be made to return.
    pub first_statement: fn(&Tokens, &Function) -> Option<usize>,
    pub if_words: &'static [&'static str],
    /// What ends a condition. Empty where it stands in brackets.
    pub condition_ends: &'static [&'static str],
    /// Whether the condition that ends at this token filters a comprehension.
    pub is_filter: fn(&Tokens, usize) -> bool,
    /// In a condition, these bind a name that the body needs.
    pub binders: &'static [&'static str],
    /// `and` and `or` are operators.
    pub has_word_operators: bool,
    /// Code in which no fault is planted.
    pub left_alone: fn(&Tokens) -> Vec<Span>,
}

impl Planting {
    /// For a compiled language with braces.
    pub const USUAL: Planting = Planting {
        forced: ["true || ({})", "false && ({})"],
        early_return: "if (true) return{};",
        return_type: type_after_parameters,
        value_of: |_| None,
        first_statement: |tokens, function| {
            Some(function.body.start).filter(|&first| tokens.before(first, 1) == "{")
        },
        if_words: &["if"],
        condition_ends: &[],
        is_filter: |_, _| false,
        binders: &["let", "="],
        has_word_operators: false,
        left_alone: |_| Vec::new(),
    };
}

fn type_after_parameters(tokens: &Tokens, function: &Function) -> Option<String> {
    let opener = function.body.start.checked_sub(1)?;
    let parameters = tokens
        .top_level(function.name..opener)
        .find(|&at| tokens.text(at) == "(")?;
    let words = (tokens.after(parameters)..opener)
        .map(|at| tokens.text(at))
        .take_while(|&word| word != "where");
    Some(
        words
            .skip_while(|word| matches!(*word, "->" | ":"))
            .collect(),
    )
}
