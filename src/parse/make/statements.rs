//! The lines of a Makefile. Conditions are not evaluated: every arm is read, and marked.

use crate::parse::text::{contains_any, starts_with_any};

#[derive(Debug)]
pub enum Statement {
    Rule(Rule),
    Assignment(Assignment),
    /// `targets: NAME = value`.
    TargetVariable(Assignment),
    Include(String),
    /// `vpath`, which lets a file be found in other folders.
    SearchPath,
    /// It may make rules that no reading shows.
    Unread,
    /// A recipe indented with spaces, at which make stops.
    MissingSeparator(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// Not yet expanded.
    pub targets: String,
    pub prerequisites: String,
    pub line: usize,
    pub recipe: Vec<RecipeLine>,
    pub is_conditional: bool,
    pub has_double_colon: bool,
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    /// What stands before `=`: `+`, `?`, `!`, `:` or nothing.
    pub operator: Option<char>,
    pub value: String,
    pub is_conditional: bool,
    /// It stands under a plain `else`.
    pub is_last_arm: bool,
}

#[derive(Clone, Debug)]
pub struct RecipeLine {
    pub text: String,
    pub line: usize,
    /// It starts with `-`.
    pub ignores_errors: bool,
    pub is_conditional: bool,
}

impl RecipeLine {
    pub fn new(text: &str, line: usize) -> RecipeLine {
        let command = text.trim_start_matches(['@', '-', '+', ' ', '\t']);
        RecipeLine {
            text: command.to_owned(),
            line,
            ignores_errors: text[..text.len() - command.len()].contains('-'),
            is_conditional: false,
        }
    }

    /// The same line with its variables replaced, one of which may hold the prefix, as in `$(Q)pytest`.
    pub fn expanded_to(&self, text: &str) -> RecipeLine {
        let new = RecipeLine::new(text, self.line);
        RecipeLine {
            ignores_errors: self.ignores_errors || new.ignores_errors,
            is_conditional: self.is_conditional,
            ..new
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

pub fn parse(text: &str) -> Vec<Statement> {
    let mut parser = Parser {
        statements: Vec::new(),
        in_rule: false,
        conditions: 0,
        defines: 0,
        defaulted: None,
        is_in_last_arm: false,
        recipe_prefix: '\t',
    };
    for (number, line) in logical_lines(text) {
        parser.line(&line, number);
    }
    parser.statements
}

struct Parser {
    statements: Vec<Statement>,
    in_rule: bool,
    /// How many `if` and how many `define` are open.
    conditions: usize,
    defines: usize,
    /// The variable of the last `ifndef`, to which an assignment there gives a default.
    defaulted: Option<String>,
    is_in_last_arm: bool,
    recipe_prefix: char,
}

impl Parser {
    fn line(&mut self, line: &str, number: usize) {
        let code = line.split('#').next().unwrap_or("").replace("\\\n", " ");
        let code = without_modifiers(&code);
        let (first, rest) = code.split_once([' ', '\t', '(']).unwrap_or((code, ""));
        if self.defines > 0 {
            self.defines =
                self.defines + usize::from(first == "define") - usize::from(first == "endef");
            return self.note_eval(code);
        }
        if let (Some(command), true, Some(Statement::Rule(rule))) = (
            line.strip_prefix(self.recipe_prefix),
            self.in_rule,
            self.statements.last_mut(),
        ) {
            return rule.recipe.push(RecipeLine {
                is_conditional: self.conditions > 0,
                ..RecipeLine::new(command, number)
            });
        }
        // A target or a variable may be named like a directive.
        let is_directive = !rest.trim_start().starts_with([':', '=', '?', '+']);
        match first {
            _ if code.is_empty() => {}
            "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                (self.conditions, self.is_in_last_arm) = (self.conditions + 1, false);
                self.defaulted = (first == "ifndef").then(|| rest.trim().to_owned());
            }
            "else" => (self.defaulted, self.is_in_last_arm) = (None, rest.trim().is_empty()),
            "endif" => self.conditions = self.conditions.saturating_sub(1),
            "define" if is_directive => (self.defines, self.in_rule) = (1, false),
            "include" | "-include" | "sinclude" if is_directive => {
                self.push(Statement::Include(rest.to_owned()))
            }
            "vpath" if is_directive => self.push(Statement::SearchPath),
            _ => self.statement(code, line, number),
        }
    }

    fn push(&mut self, statement: Statement) {
        self.in_rule = matches!(statement, Statement::Rule(_));
        self.statements.push(statement);
    }

    /// An `eval` that could hold a rule. One that only sets a variable is common in recipes.
    fn note_eval(&mut self, code: &str) {
        let evaluated = code.split_once("$(eval ").or(code.split_once("${eval "));
        if evaluated.is_some_and(|(_, text)| !is_assignment(text)) {
            self.push(Statement::Unread);
        }
    }

    fn statement(&mut self, code: &str, line: &str, number: usize) {
        if let Some(assignment) = self.assignment(code) {
            if assignment.name == ".RECIPEPREFIX" {
                self.recipe_prefix = recipe_prefix(&assignment.value);
            }
            self.push(Statement::Assignment(assignment));
            return self.note_eval(code);
        }
        let Some(colon) = outside_parentheses(code, b":") else {
            return self.stray(code, line, number);
        };
        let tail = code[colon..].trim_start_matches(':');
        let inline_at = outside_parentheses(tail, b";");
        let prerequisites = &tail[..inline_at.unwrap_or(tail.len())];
        if let Some(assignment) = self.assignment(without_modifiers(prerequisites)) {
            return self.push(Statement::TargetVariable(assignment));
        }
        // In a recipe, `#` is the shell's to read.
        let inline = inline_at
            .and(outside_parentheses(line, b";"))
            .map(|at| RecipeLine::new(&line[at + 1..], number));
        // In a static pattern rule, `targets: pattern: prerequisites`, the last part counts.
        let after_pattern = outside_parentheses(prerequisites, b":").map_or(0, |at| at + 1);
        self.push(Statement::Rule(Rule {
            targets: code[..colon]
                .trim_end_matches(['&', ' ', '\t'])
                .replace("\\:", ":"),
            prerequisites: prerequisites[after_pattern..]
                .replace("\\:", ":")
                .replace('|', " "),
            line: number,
            recipe: Vec::from_iter(inline),
            is_conditional: self.conditions > 0,
            has_double_colon: code[colon..].starts_with("::"),
        }));
    }

    fn assignment(&self, code: &str) -> Option<Assignment> {
        let equals = outside_parentheses(code, b"=").filter(|_| is_assignment(code))?;
        let head = &code[..equals];
        let name = head.trim_end_matches(['?', '+', '!', ':', ' ', '\t']);
        let operator = head.chars().last().filter(|last| "?+!:".contains(*last));
        let is_a_default = self.conditions == 1
            && self.defaulted.as_deref() == Some(name)
            && operator != Some('!');
        Some(Assignment {
            name: name.to_owned(),
            operator: if is_a_default { Some('?') } else { operator },
            value: code[equals + 1..].trim().to_owned(),
            is_conditional: self.conditions > 0 && !is_a_default,
            is_last_arm: self.is_in_last_arm,
        })
    }

    /// A line that is neither a rule nor an assignment.
    fn stray(&mut self, code: &str, line: &str, number: usize) {
        let is_directive = starts_with_any(
            line.trim_start(),
            &["export", "unexport", "undefine", "override"],
        );
        let only_speaks = starts_with_any(code, &["$(info", "$(warning", "$(error"]);
        if is_directive || only_speaks {
            self.in_rule = false;
            return;
        }
        // A line of nothing but expansions may come to nothing, or to rules.
        let has_plain_text = outside_parentheses(code, b" ")
            .is_some_and(|at| !code[at..].trim_start().starts_with('$'))
            || !code.starts_with('$');
        let is_misindented = self.in_rule && line.starts_with(' ') && self.conditions == 0;
        if is_misindented && has_plain_text && !contains_any(code, &["$(eval", "$(call"]) {
            self.push(Statement::MissingSeparator(number));
        } else {
            self.push(Statement::Unread);
        }
    }
}

fn recipe_prefix(value: &str) -> char {
    match value.chars().next() {
        None => '\t',
        // `.RECIPEPREFIX := $() $()` and its like stand for a space.
        Some('$') => ' ',
        Some(first) => first,
    }
}

fn without_modifiers(code: &str) -> &str {
    let mut code = code.trim();
    while let Some(rest) = ["export ", "override ", "private "]
        .iter()
        .find_map(|modifier| code.strip_prefix(modifier))
    {
        if rest.trim_start().starts_with([':', '=']) {
            break;
        }
        code = rest.trim_start();
    }
    code
}

fn is_assignment(code: &str) -> bool {
    outside_parentheses(code, b":=")
        .is_some_and(|at| code[at..].trim_start_matches(':').starts_with('='))
}

/// The first of the `wanted` bytes that is neither within parentheses nor escaped.
pub(super) fn outside_parentheses(code: &str, wanted: &[u8]) -> Option<usize> {
    let (mut depth, mut previous) = (0, 0);
    code.bytes().position(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'{')) - i32::from(matches!(byte, b')' | b'}'));
        let is_escaped = std::mem::replace(&mut previous, byte) == b'\\';
        depth <= 0 && !is_escaped && wanted.contains(&byte)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_and_prefixes() {
        let statements = parse(
            "A := x:y\n\ntest\\:unit lint&: build ## doc\n\t@-run a \\\n\t b\nquick: ; true\n",
        );
        let [
            Statement::Assignment(_),
            Statement::Rule(test),
            Statement::Rule(quick),
        ] = &statements[..]
        else {
            panic!("{statements:?}");
        };
        assert_eq!(
            (test.targets.as_str(), quick.recipe.len()),
            ("test:unit lint", 1)
        );
        assert_eq!(
            (test.recipe[0].line, test.recipe[0].ignores_errors),
            (4, true)
        );
    }

    #[test]
    fn eval_may_generate_rules() {
        let is_unread = |text| {
            parse(text)
                .iter()
                .any(|found| matches!(found, Statement::Unread))
        };
        assert!(is_unread("$(foreach x,a b,$(eval $(call rule,$(x))))\n"));
        assert!(is_unread("_ := $(foreach x,a b,$(eval $(x): ; true))\n"));
        assert!(!is_unread("X := $(shell date)\n"));
    }
}
