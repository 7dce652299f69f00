//! Finds the places in one file where a fault can be planted.

use std::ops::Range;

use super::kinds::{
    CASE_SENSITIVE_CALLS, DROPPED_CALLS, DULL_CONDITIONS, DULL_FUNCTIONS, DULL_STATEMENTS,
    FaultKind, SPELLINGS, SWAPPED_OPERATORS, Spelling,
};
use crate::parse::glob::wildcard;
use crate::parse::lines::LineIndex;
use crate::parse::names::listed;
use crate::parse::source::{Function, Kind, Language, Tokens, outline};
use crate::parse::text::contains_any;

#[derive(Clone, Debug)]
pub struct Edit {
    pub kind: FaultKind,
    pub bytes: Range<usize>,
    pub replacement: String,
    /// The first line that it changes.
    pub line: usize,
    /// The lines whose behaviour it changes.
    pub reach: Range<usize>,
    pub function: String,
}

impl Edit {
    pub fn apply(&self, source: &str) -> String {
        [
            &source[..self.bytes.start],
            &self.replacement,
            &source[self.bytes.end..],
        ]
        .concat()
    }

    /// The lines that it touches, as `-` and `+` lines without their common indent.
    pub fn diff(&self, source: &str) -> String {
        let start = source[..self.bytes.start]
            .rfind('\n')
            .map_or(0, |at| at + 1);
        let end = source[self.bytes.end..]
            .find('\n')
            .map_or(source.len(), |at| self.bytes.end + at);
        let old = &source[start..end];
        let new = [
            &source[start..self.bytes.start],
            &self.replacement,
            &source[self.bytes.end..end],
        ]
        .concat();
        let indent = &old[..old.len() - old.trim_start().len()];
        let side = |sign: char, text: &str| -> Vec<String> {
            text.lines()
                .map(|line| {
                    format!(
                        "{sign} {}",
                        line.strip_prefix(indent).unwrap_or(line).trim_end()
                    )
                })
                .collect()
        };
        [side('-', old), side('+', &new)].concat().join("\n")
    }
}

/// Every fault that fits a function of `source`, in the order of the text. Tests are left alone.
pub fn edits(source: &str, language: Language) -> Vec<Edit> {
    let tokens = Tokens::new(source, language, 0);
    let Some(spelling) = SPELLINGS
        .iter()
        .find(|spelling| spelling.language == language && tokens.balanced)
    else {
        return Vec::new();
    };
    let (functions, left_alone) = (outline(&tokens), conditional_items(&tokens));
    let mut finder = Finder {
        tokens: &tokens,
        spelling,
        lines: LineIndex::new(source),
        function: "",
        edits: Vec::new(),
    };
    // An inner function comes later, and so takes its tokens from the outer one.
    let mut owners: Vec<Option<&Function>> = vec![None; tokens.len()];
    for function in &functions {
        let is_wanted = !function.is_test
            && !listed(DULL_FUNCTIONS, tokens.text(function.name))
            && !left_alone.iter().any(|item| item.contains(&function.name));
        owners
            .get_mut(function.body.clone())
            .unwrap_or_default()
            .fill(is_wanted.then_some(function));
        if is_wanted {
            finder.function = tokens.text(function.name);
            finder.return_early(function);
        }
    }
    let mut dull_until = 0;
    for (at, owner) in owners.into_iter().enumerate() {
        if tokens.starts_line(at) && listed(DULL_STATEMENTS, tokens.text(at)) {
            dull_until = dull_until.max(tokens.statement_end(at + 1));
        }
        if let Some(function) = owner.filter(|_| at >= dull_until) {
            finder.function = tokens.text(function.name);
            dull_until = dull_until.max(finder.look_at(at));
        }
    }
    finder
        .edits
        .sort_by_key(|edit| (edit.bytes.start, edit.kind));
    finder.edits
}

/// Rust items under `#[cfg(...)]`, which are tests or may not be compiled here, and macro definitions.
fn conditional_items(tokens: &Tokens) -> Vec<Range<usize>> {
    let starts =
        |&at: &usize| tokens.slice(at..at + 3) == "#[cfg" || tokens.text(at) == "macro_rules";
    let item = |at: usize| {
        let end = tokens
            .top_level(at..tokens.len())
            .find(|&next| matches!(tokens.text(next), "{" | ";" | "}"))?;
        Some(at..tokens.after(end))
    };
    (0..tokens.len())
        .filter(|_| tokens.language == Language::Rust)
        .filter(starts)
        .filter_map(item)
        .collect()
}

struct Finder<'a> {
    tokens: &'a Tokens<'a>,
    spelling: &'a Spelling,
    lines: LineIndex,
    function: &'a str,
    edits: Vec<Edit>,
}

impl Finder<'_> {
    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.tokens.offset(tokens.start);
        start..start + self.tokens.slice(tokens).len()
    }

    fn add(&mut self, kind: FaultKind, bytes: Range<usize>, replacement: &str) {
        let line = self.lines.line(bytes.start);
        let (reach, function) = (
            line..self.lines.line(bytes.end) + 1,
            self.function.to_owned(),
        );
        self.edits.push(Edit {
            kind,
            bytes,
            replacement: replacement.to_owned(),
            line,
            reach,
            function,
        });
    }

    /// Returns the token up to which nothing more is worth planting.
    fn look_at(&mut self, at: usize) -> usize {
        let (tokens, text) = (self.tokens, self.tokens.text(at));
        if tokens.before(at, 1) == "." && tokens.text(at + 1) == "(" {
            self.call(at);
        } else if text == "if" || text == "elif" && tokens.language == Language::Python {
            return self.condition(at).unwrap_or(0);
        } else if text == "while" {
            // A loop that never ends may eat the machine's memory before its time is up.
            return self.condition_of(at).map_or(0, |condition| condition.end);
        } else {
            self.operator(at);
        }
        0
    }

    fn call(&mut self, at: usize) {
        let (name, end) = (self.tokens.text(at), self.tokens.after(at + 1));
        if let Some(&(kind, _)) = DROPPED_CALLS.iter().find(|(_, names)| listed(names, name)) {
            // `np.where(...)` and `_.filter(...)` are functions of a module, which is no result.
            if !listed(
                "np numpy torch tf jnp _ R lodash fnmatch",
                self.tokens.before(at, 2),
            ) {
                self.add(kind, self.bytes(at - 1..end), "");
            }
        } else if let Some((_, other)) = CASE_SENSITIVE_CALLS
            .iter()
            .find(|(names, _)| listed(names, name))
        {
            self.add(FaultKind::LoseCaseFolding, self.bytes(at..at + 1), other);
        }
    }

    fn operator(&mut self, at: usize) {
        let (tokens, text) = (self.tokens, self.tokens.text(at));
        let swap = |&(kind, one, other): &(FaultKind, &'static str, &'static str)| {
            [(one, other), (other, one)]
                .into_iter()
                .find(|(from, _)| *from == text)
                .map(|(_, to)| (kind, to))
        };
        let Some((kind, other)) = SWAPPED_OPERATORS.iter().find_map(swap) else {
            return;
        };
        let bytes = self.bytes(at..at + 1);
        // Spaces on both sides tell a comparison from generics and markup; a value before it, `||` from a closure.
        let is_spaced = tokens.source[..bytes.start].ends_with(' ')
            && tokens.source[bytes.end..].starts_with(char::is_whitespace);
        let follows_value = !matches!(tokens.kind(at - 1), Kind::Mark | Kind::Open)
            && !listed("move return", tokens.before(at, 1));
        let is_operator = tokens.kind(at) == Kind::Mark || tokens.language == Language::Python;
        if is_spaced
            && follows_value
            && is_operator
            && !(kind == FaultKind::ShiftBoundary && tokens.starts_line(at))
        {
            self.add(kind, bytes, other);
        }
    }

    /// The tokens of the condition after a keyword.
    fn condition_of(&self, keyword: usize) -> Option<Range<usize>> {
        let tokens = self.tokens;
        let ends = match tokens.language {
            Language::Python => ": else for if",
            Language::Go | Language::Rust => "{ =>",
            _ => return (tokens.text(keyword + 1) == "(").then(|| tokens.inside(keyword + 1)),
        };
        let mut rest = tokens.top_level(keyword + 1..tokens.len());
        let end =
            rest.find(|&at| tokens.kind(at) == Kind::Close || listed(ends, tokens.text(at)))?;
        // Go may put a statement first.
        tokens.split(keyword + 1..end, &[";"]).pop()
    }

    fn condition(&mut self, keyword: usize) -> Option<usize> {
        let tokens = self.tokens;
        let condition = self
            .condition_of(keyword)
            .filter(|condition| !condition.is_empty())?;
        let text = tokens.slice(condition.clone());
        let binders = if tokens.language == Language::Python {
            ":="
        } else {
            "let ="
        };
        if contains_any(text, DULL_CONDITIONS) || listed("true false True False", text) {
            return Some(condition.end);
        } else if condition.clone().any(|at| listed(binders, tokens.text(at))) {
            // It binds a name that the body needs.
            return None;
        }
        let [always, never] = self
            .spelling
            .forced
            .map(|template| template.replace("{}", text));
        if tokens.language == Language::Python && !listed(": else", tokens.text(condition.end)) {
            self.add(
                FaultKind::DropFilter,
                self.bytes(keyword..condition.end),
                "if True",
            );
        } else {
            // `if(x)` has no space to keep the new word apart.
            let gap = if self.bytes(keyword..keyword + 1).end == tokens.offset(condition.start) {
                " "
            } else {
                ""
            };
            self.add(
                FaultKind::NeverTrue,
                self.bytes(condition.clone()),
                &format!("{gap}{never}"),
            );
            self.add(
                FaultKind::AlwaysTrue,
                self.bytes(condition),
                &format!("{gap}{always}"),
            );
        }
        None
    }

    fn return_early(&mut self, function: &Function) -> Option<()> {
        let (tokens, body) = (self.tokens, &function.body);
        let is_python = tokens.language == Language::Python;
        let has_docstring = is_python
            && tokens.kind(body.start) == Kind::Text
            && tokens.starts_line(body.start + 1);
        let first = body.start + usize::from(has_docstring);
        let is_block = if is_python {
            tokens.starts_line(first)
        } else {
            tokens.before(first, 1) == "{"
        };
        let is_stub = listed(
            "pass . raise throw panic todo unimplemented super this global nonlocal",
            tokens.text(first),
        ) && tokens.statement_end(first + 1) + 1 >= body.end;
        let returns_nothing = listed(
            "return return; returnNone returnnil",
            &tokens.slice(first..body.end).replace(' ', ""),
        );
        if first >= body.end
            || !is_block
            || is_stub
            || returns_nothing
            || tokens.text(function.name) == "constructor"
        {
            return None;
        }
        let returned = self.return_type(function)?;
        let (_, value) = self
            .spelling
            .values
            .iter()
            .find(|(pattern, _)| wildcard(pattern, &returned))?;
        if !value.is_empty()
            && tokens
                .slice(first..body.end)
                .trim_start_matches("return ")
                .trim_end_matches(';')
                == *value
        {
            return None;
        }
        let statement = self
            .spelling
            .early_return
            .replace("{}", format!(" {value}").trim_end());
        let at = tokens.offset(first);
        let indent = &tokens.source[at - tokens.column(first)..at];
        let gap = if tokens.starts_line(first) && indent.trim().is_empty() {
            format!("\n{indent}")
        } else {
            " ".to_owned()
        };
        self.add(FaultKind::ReturnEarly, at..at, &(statement + &gap));
        self.edits.last_mut()?.reach.end = self.lines.line(tokens.offset(body.end - 1)) + 1;
        Some(())
    }

    /// As written, without spaces; empty if there is none.
    fn return_type(&self, function: &Function) -> Option<String> {
        let tokens = self.tokens;
        if tokens.language == Language::Java {
            return Some(tokens.before(function.name, 1).to_owned());
        }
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
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planted(source: &str, language: Language) -> Vec<String> {
        let added = |edit: &Edit| {
            edit.diff(source)
                .lines()
                .find_map(|line| Some(line.strip_prefix("+ ")?.to_owned()))
        };
        edits(source, language).iter().filter_map(added).collect()
    }

    #[test]
    fn python() {
        let source = "if DEBUG:\n    pass\ndef find(all, q):\n    'Doc.'\n    if len(q) < 2:\n        return []\n    return [x for x in all if q in x.lower()]\n";
        let expected = [
            "return",
            "if False:",
            "if True:",
            "if len(q) <= 2:",
            "return [x for x in all if True]",
            "return [x for x in all if q in x]",
        ];
        assert_eq!(planted(source, Language::Python), expected);
    }

    #[test]
    fn typescript_generics_are_not_comparisons() {
        let source = "function f(all: Array<T>): T[] {\n  return all.filter((x) => x.n >= 1);\n}\n";
        let expected = [
            "if (true) return [];",
            "return all;",
            "return all.filter((x) => x.n > 1);",
        ];
        assert_eq!(planted(source, Language::JavaScript), expected);
    }

    #[test]
    fn go_keeps_its_variables_in_use() {
        let source = "func F(s string) (int, error) {\n\tif n := len(s); ok(n) {\n\t}\n\tif err != nil {\n\t}\n}\n";
        let expected = [
            "if n := len(s); false && (ok(n)) {",
            "if n := len(s); true || (ok(n)) {",
        ];
        assert_eq!(planted(source, Language::Go), expected);
    }

    #[test]
    fn rust_leaves_tests_patterns_and_closures_alone() {
        let source = "fn f() -> bool {\n    if let Some(x) = g(move || 1) {}\n    a == b\n}\n#[cfg(test)]\nmod tests {\n    fn helper() { a == b }\n}\n";
        assert_eq!(
            planted(source, Language::Rust),
            ["if true { return false; }", "a != b"]
        );
    }

    #[test]
    fn java() {
        let source =
            "class A {\n  boolean same(String a) {\n    return a.equalsIgnoreCase(b);\n  }\n}\n";
        assert_eq!(
            planted(source, Language::Java),
            ["if (true) return false;", "return a.equals(b);"]
        );
    }

    proptest::proptest! {
        #[test]
        fn any_text_gives_edits_that_apply(source in "(def |fn |func |if |f|\\(|\\)|\\{|\\}|:| < |\\.lower|\n| |é|'|;){0,40}") {
            for spelling in &SPELLINGS {
                for edit in edits(&source, spelling.language) {
                    proptest::prop_assert!(edit.diff(&source).contains('+') && edit.apply(&source) != source);
                }
            }
        }
    }
}
