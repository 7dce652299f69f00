//! Make's variables, as far as they can be known without running anything.

use std::collections::HashMap;

use super::statements::{Assignment, outside_parentheses};
use crate::parse::text::head;

pub const MAX_EXPANSION: usize = 16 << 10;
const MAX_DEPTH: usize = 12;
const MAX_LOOKUPS: usize = 500;
/// How many readings of one text are kept, where conditions give its variables several values.
const MAX_READINGS: usize = 8;
const UNKNOWN_VALUE: &str = "$(shell)";
/// The value of a variable whose only assignment a condition passed over. The environment may still give it one.
const UNSET: &str = "$(unset)";
const ANY_NAME: &str = "*";

/// Each variable with every value that it may have.
#[derive(Clone, Debug, Default)]
pub struct Variables(HashMap<String, Vec<String>>);

impl Variables {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn assign(&mut self, assignment: &Assignment) {
        let Assignment {
            name,
            operator,
            value,
            is_conditional,
            is_last_arm,
        } = assignment;
        let old = self.0.remove(name).unwrap_or_default();
        let joined = |make: &dyn Fn(&str) -> String| match old.as_slice() {
            [] => vec![make("")],
            values => values.iter().map(|value| make(value)).collect(),
        };
        let itself = format!("$({name})");
        let mut new = match operator {
            Some('?') if !old.is_empty() => old.clone(),
            Some('!') => vec![UNKNOWN_VALUE.to_owned()],
            Some('+') => joined(&|old| format!("{old} {value}")),
            Some(':') if value.matches(&itself).count() == 1 && !old.is_empty() => {
                joined(&|old| value.replace(&itself, old))
            }
            _ => vec![value.clone()],
        };
        if *is_conditional {
            new.extend(old.is_empty().then(|| UNSET.to_owned()));
            let kept: Vec<String> = old
                .into_iter()
                .filter(|value| !new.contains(value))
                .filter(|value| !(*is_last_arm && value == UNSET))
                .collect();
            new.extend(kept);
        }
        if new.len() > MAX_READINGS || new.iter().any(|value| value.len() > MAX_EXPANSION) {
            new = vec![UNKNOWN_VALUE.to_owned()];
        }
        self.0.insert(name.clone(), new);
    }

    /// Each way to read `text` as a command. What cannot be known stays as written.
    pub fn commands(&self, text: &str) -> Vec<String> {
        Expansion::new(self, Unknown::Stays).text(text)
    }

    /// The names that `text` may stand for, with `*` for each part that cannot be known.
    pub fn names(&self, text: &str) -> Vec<String> {
        let readings = Expansion::new(self, Unknown::IsWildcard).text(text);
        let mut seen = std::collections::HashSet::new();
        let words = readings
            .iter()
            .flat_map(|reading| reading.split_whitespace());
        words
            .filter(|&word| seen.insert(word))
            .map(str::to_owned)
            .collect()
    }
}

#[derive(PartialEq, Eq)]
enum Unknown {
    Stays,
    IsWildcard,
}

struct Expansion<'a> {
    variables: &'a Variables,
    unknown: Unknown,
    /// The variables of the enclosing `foreach` calls.
    bound: Vec<(String, String)>,
    depth: usize,
    lookups: usize,
}

impl Expansion<'_> {
    fn new(variables: &Variables, unknown: Unknown) -> Expansion<'_> {
        Expansion {
            variables,
            unknown,
            bound: Vec::new(),
            depth: 0,
            lookups: 0,
        }
    }

    fn text(&mut self, mut rest: &str) -> Vec<String> {
        let mut readings = vec![String::new()];
        while let Some(at) = rest.find('$') {
            let reference = head(&rest[at..], reference_length(&rest[at..]));
            let has_room = readings[0].len() < MAX_EXPANSION;
            let known = has_room.then(|| self.reference(reference)).flatten();
            let values = known
                .filter(|values| values.len() * readings.len() <= MAX_READINGS)
                .unwrap_or_else(|| match self.unknown {
                    Unknown::Stays => vec![reference.to_owned()],
                    Unknown::IsWildcard => vec![ANY_NAME.to_owned()],
                });
            let count = readings.len();
            for _ in 1..values.len() {
                readings.extend_from_within(..count);
            }
            for (index, reading) in readings.iter_mut().enumerate() {
                reading.extend([&rest[..at], &values[index / count]]);
            }
            rest = &rest[at + reference.len()..];
        }
        readings
            .iter_mut()
            .for_each(|reading| reading.push_str(rest));
        readings
    }

    fn reference(&mut self, reference: &str) -> Option<Vec<String>> {
        if reference == "$$" {
            return (self.unknown == Unknown::Stays).then(|| vec!["$".to_owned()]);
        }
        if reference == UNSET && self.unknown == Unknown::IsWildcard {
            return Some(vec![String::new()]);
        }
        self.lookups += 1;
        if self.depth >= MAX_DEPTH || self.lookups > MAX_LOOKUPS {
            return None;
        }
        let inside = reference[1..]
            .strip_prefix(['(', '{'])
            .map_or(Some(&reference[1..]), |rest| rest.strip_suffix([')', '}']))?;
        self.depth += 1;
        let values = match outside_parentheses(inside, b" :") {
            None => self.variable(inside),
            Some(_) if self.unknown == Unknown::Stays => None,
            Some(at) => self
                .call(&inside[..at], &inside[at..])
                .map(|words| vec![words.join(" ")]),
        };
        self.depth -= 1;
        values
    }

    fn variable(&mut self, name: &str) -> Option<Vec<String>> {
        if let Some((_, value)) = self.bound.iter().rev().find(|(bound, _)| bound == name) {
            return Some(vec![value.clone()]);
        }
        let values = self.variables.0.get(name)?;
        Some(values.iter().flat_map(|value| self.text(value)).collect())
    }

    fn words(&mut self, text: &str) -> Vec<String> {
        self.text(text)
            .join(" ")
            .split_whitespace()
            .map(str::to_owned)
            .collect()
    }

    /// A function over words, or `$(NAME:from=to)`. A wildcard is carried through as the pattern that it is.
    fn call(&mut self, function: &str, rest: &str) -> Option<Vec<String>> {
        if let Some(change) = rest.strip_prefix(':') {
            let change = self.words(change).concat();
            let (from, to) = change.split_once('=')?;
            let stem = if from.contains('%') { "" } else { "%" };
            let words = self.words(&format!("$({function})"));
            return each(&words, |word| {
                substituted(word, &format!("{stem}{from}"), &format!("{stem}{to}"))
            });
        }
        let arguments = arguments(rest.trim_start());
        if let ("foreach", [name, list, body]) = (function, &arguments[..]) {
            let mut all = Vec::new();
            for word in self.words(list).into_iter().take(MAX_LOOKUPS) {
                self.bound.push((name.trim().to_owned(), word));
                all.extend(self.words(body));
                self.bound.pop();
            }
            return (self.lookups <= MAX_LOOKUPS && all.len() < MAX_LOOKUPS).then_some(all);
        }
        let arguments: Vec<Vec<String>> = arguments.iter().map(|text| self.words(text)).collect();
        let arguments: Vec<&[String]> = arguments.iter().map(Vec::as_slice).collect();
        match (function, &arguments[..]) {
            ("wildcard" | "strip" | "sort", [words]) | ("filter" | "filter-out", [_, words]) => {
                Some(words.to_vec())
            }
            ("addprefix", [[prefix], words]) => each(words, |word| format!("{prefix}{word}")),
            ("addsuffix", [[suffix], words]) => each(words, |word| format!("{word}{suffix}")),
            ("patsubst", [[from], [to], words]) => each(words, |word| substituted(word, from, to)),
            ("notdir", [words]) => each(words, |word| {
                word.rsplit('/').next().unwrap_or(word).to_owned()
            }),
            _ => None,
        }
    }
}

fn each(words: &[String], change: impl Fn(&str) -> String) -> Option<Vec<String>> {
    let mut size = 0;
    let within_limit = |word: String| {
        size += word.len();
        (size <= MAX_EXPANSION).then_some(word)
    };
    words
        .iter()
        .map(|word| change(word))
        .map(within_limit)
        .collect()
}

fn substituted(word: &str, from: &str, to: &str) -> String {
    let stem = match from.split_once('%') {
        Some((start, end)) => word
            .strip_prefix(start)
            .and_then(|rest| rest.strip_suffix(end)),
        None => (word == from).then_some("%"),
    };
    match stem {
        Some(stem) => to.replacen('%', stem, 1),
        None if word.contains('*') => ANY_NAME.to_owned(),
        None => word.to_owned(),
    }
}

fn arguments(mut text: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while let Some(comma) = outside_parentheses(text, b",") {
        all.push(&text[..comma]);
        text = &text[comma + 1..];
    }
    all.push(text);
    all
}

/// Of `$X`, `$(...)` or `${...}`. One that is never closed runs to the end.
fn reference_length(text: &str) -> usize {
    match text[1..].chars().next() {
        Some('(' | '{') => {
            outside_parentheses(&text[1..], b")}").map_or(text.len(), |close| close + 2)
        }
        next => 1 + next.map_or(0, char::len_utf8),
    }
}

#[cfg(test)]
mod tests {
    use super::super::statements::{Statement, parse};
    use super::*;

    fn variables(text: &str) -> Variables {
        let mut variables = Variables::default();
        for statement in parse(text) {
            if let Statement::Assignment(assignment) = statement {
                variables.assign(&assignment);
            }
        }
        variables
    }

    #[test]
    fn a_command_keeps_what_is_unknown() {
        assert_eq!(
            variables("PY ?= python3\n").commands("$(PY) $(ARGS) $$HOME"),
            ["python3 $(ARGS) $HOME"]
        );
    }

    #[test]
    fn names_cover_every_arm_and_every_file() {
        let variables =
            variables("ifdef A\nOS = unix\nelse\nOS = win\nendif\nS := $(wildcard src/*.c)\n");
        assert_eq!(variables.names("$(OS).mk"), ["win.mk", "unix.mk"]);
        assert_eq!(
            variables.names("$(S:.c=.o) t-$(shell ls)"),
            ["src/*.o", "t-*"]
        );
        assert_eq!(
            variables.names("$(foreach x,a b,lint-$(x))"),
            ["lint-a", "lint-b"]
        );
    }

    #[test]
    fn a_variable_that_names_itself_ends() {
        let variables = variables("A = $(A)$(A)$(A)$(A)$(A)$(A)\n");
        assert!(variables.commands("$(A)")[0].len() < 2 * MAX_EXPANSION);
    }
}
