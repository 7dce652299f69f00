//! Reads a Makefile without running it: `make -n` would execute `$(shell ...)`.

use std::collections::HashMap;

use super::text::{head, starts_with_any};

pub(super) const MAX_EXPANSION: usize = 16 << 10;
const MAX_NAME_BYTES: usize = 100;

#[derive(Debug, Default)]
pub struct Makefile {
    pub rules: Vec<Rule>,
    pub variables: Variables,
    pub includes: Vec<String>,
    /// Rules are made at run time, so an absent name proves nothing.
    pub generates_rules: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// Not yet expanded.
    pub targets: String,
    pub prerequisites: String,
    pub line: usize,
    pub recipe: Vec<RecipeLine>,
}

#[derive(Clone, Debug)]
pub struct RecipeLine {
    pub text: String,
    pub line: usize,
    /// It starts with `-`.
    pub ignores_errors: bool,
}

impl RecipeLine {
    pub fn new(text: &str, line: usize) -> RecipeLine {
        let command = text.trim_start_matches(['@', '-', '+', ' ', '\t']);
        RecipeLine {
            text: command.to_owned(),
            line,
            ignores_errors: text[..text.len() - command.len()].contains('-'),
        }
    }
}

/// Lines with their `\` continuations, each with the number of its first line.
pub fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    for (index, line) in text.lines().enumerate() {
        match lines.last_mut() {
            Some((_, last)) if last.ends_with('\\') => last.extend(["\n", line]),
            _ => lines.push((index + 1, line.to_owned())),
        }
    }
    lines
}

pub fn parse(text: &str) -> Makefile {
    let mut file = Makefile::default();
    let (mut in_rule, mut in_define) = (false, false);
    for (number, line) in logical_lines(text) {
        let code = line.split('#').next().unwrap_or("").replace("\\\n", " ");
        let code = code
            .trim()
            .trim_start_matches("export ")
            .trim_start_matches("override ");
        let (first, rest) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        if in_define || first == "define" {
            in_define = first != "endef";
        } else if let Some(rule) = file
            .rules
            .last_mut()
            .filter(|_| in_rule && line.starts_with('\t'))
        {
            rule.recipe.push(RecipeLine::new(&line, number));
        } else if code.is_empty()
            || matches!(
                first,
                "ifeq" | "ifneq" | "ifdef" | "ifndef" | "else" | "endif"
            )
        {
            continue;
        } else if matches!(first, "include" | "-include" | "sinclude") {
            file.includes.push(rest.to_owned());
        } else {
            in_rule = file.statement(code, number);
        }
    }
    file
}

impl Makefile {
    /// Takes an assignment or a rule head; true for a rule.
    fn statement(&mut self, code: &str, line: usize) -> bool {
        let Some(at) = outside_parentheses(code, b":=") else {
            self.generates_rules |= code.starts_with('$')
                && !starts_with_any(code, &["$(info", "$(warning", "$(error"]);
            return false;
        };
        let (head, tail) = (code[..at].trim(), code[at..].trim_start_matches(':'));
        if let Some(value) = tail.strip_prefix('=') {
            self.generates_rules |= head == ".RECIPEPREFIX";
            self.variables.assign(head, value.trim());
            return false;
        }
        let (prerequisites, inline) = tail.split_once(';').unwrap_or((tail, ""));
        // `target: NAME = value` sets a variable for one target.
        let prerequisites = if prerequisites.contains('=') {
            ""
        } else {
            prerequisites
        };
        let recipe =
            Vec::from_iter((!inline.trim().is_empty()).then(|| RecipeLine::new(inline, line)));
        self.rules.push(Rule {
            targets: head.to_owned(),
            prerequisites: prerequisites.to_owned(),
            line,
            recipe,
        });
        true
    }
}

fn outside_parentheses(code: &str, wanted: &[u8]) -> Option<usize> {
    let mut depth = 0;
    code.bytes().position(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'{')) - i32::from(matches!(byte, b')' | b'}'));
        depth <= 0 && wanted.contains(&byte)
    })
}

#[derive(Clone, Debug, Default)]
pub struct Variables(pub HashMap<String, String>);

impl Variables {
    fn assign(&mut self, head: &str, value: &str) {
        let slot = self
            .0
            .entry(head.trim_end_matches(['?', '+', '!', ' ', '\t']).to_owned())
            .or_default();
        match head.chars().last() {
            Some('+') => slot.extend([" ", value]),
            Some('?') if !slot.is_empty() => {}
            Some('!') => *slot = "$(shell)".to_owned(),
            _ => *slot = value.to_owned(),
        }
    }

    /// Plain variables are replaced; functions and unknown names stay as written.
    pub fn expand(&self, text: &str) -> String {
        let mut out = String::new();
        self.expand_into(text, &mut out, 0, &mut 2000);
        out
    }

    fn expand_into(
        &self,
        mut rest: &str,
        out: &mut String,
        depth: usize,
        lookups_left: &mut usize,
    ) {
        while let Some(at) = rest.find('$') {
            out.push_str(&rest[..at]);
            rest = &rest[at + 1..];
            let name = rest.strip_prefix(['(', '{']).and_then(|inside| {
                let end = head(inside, MAX_NAME_BYTES).find([')', '}'])?;
                Some((&inside[..end], &inside[end + 1..]))
            });
            let value = name.and_then(|(name, after)| match name {
                "MAKE" => Some(("make", after)),
                "CURDIR" | "PWD" => Some((".", after)),
                _ => Some((self.0.get(name)?.as_str(), after)),
            });
            match value.filter(|_| depth < 8 && *lookups_left > 0 && out.len() < MAX_EXPANSION) {
                Some((value, after)) => {
                    *lookups_left -= 1;
                    self.expand_into(value, out, depth + 1, lookups_left);
                    rest = after;
                }
                None => {
                    out.push('$');
                    rest = rest.strip_prefix('$').unwrap_or(rest);
                }
            }
        }
        out.push_str(rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_variables_and_prefixes() {
        let file = parse(
            "PY ?= python3\nA := x:y\n\ntest lint: build ## doc\n\t@-$(PY) a \\\n\t b $$HOME\nquick: ; true\n",
        );
        assert_eq!(
            file.rules
                .iter()
                .map(|rule| rule.targets.as_str())
                .collect::<Vec<_>>(),
            ["test lint", "quick"]
        );
        let step = &file.rules[0].recipe[0];
        assert_eq!((step.line, step.ignores_errors), (5, true));
        assert_eq!(
            file.variables.expand(&step.text),
            "python3 a \\\n\t b $HOME"
        );
    }

    #[test]
    fn a_variable_that_names_itself_ends() {
        assert!(
            parse("A = $(A)$(A)$(A)$(A)$(A)$(A)\n")
                .variables
                .expand("$(A)")
                .len()
                < 2 * MAX_EXPANSION
        );
    }

    #[test]
    fn eval_may_generate_rules() {
        assert!(parse("$(foreach x,a b,$(eval $(call rule,$(x))))\n").generates_rules);
        assert!(!parse("X := $(shell date)\n").generates_rules);
    }
}
