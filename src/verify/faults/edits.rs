//! Finds the places in one file where a fault can be planted.

use std::ops::Range;

use super::kinds::{
    CASE_SENSITIVE_CALLS, DROPPED_CALLS, DULL_CONDITIONS, DULL_FUNCTIONS, DULL_STATEMENTS,
    FaultKind, MODULES, STUBS, SWAPPED_OPERATORS,
};
use crate::parse::lines::LineIndex;
use crate::parse::source::{Kind, Tokens};
use crate::parse::text::contains_any;
use crate::suite::{Code, Function, Language, Planting};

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
pub fn edits(source: &str, language: &'static Language) -> Vec<Edit> {
    let tokens = Code::new(source, language, 0);
    let Some(spelling) = language.planting.as_ref().filter(|_| tokens.balanced) else {
        return Vec::new();
    };
    let (functions, left_alone) = (tokens.functions(), (spelling.left_alone)(&tokens));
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
            && !DULL_FUNCTIONS.contains(&tokens.text(function.name))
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
        if tokens.starts_line(at) && DULL_STATEMENTS.contains(&tokens.text(at)) {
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

struct Finder<'a> {
    tokens: &'a Tokens<'a>,
    spelling: &'a Planting,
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
        } else if self.spelling.if_words.contains(&text) {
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
        if let Some(&(kind, _)) = DROPPED_CALLS
            .iter()
            .find(|(_, names)| names.contains(&name))
        {
            if !MODULES.contains(&self.tokens.before(at, 2)) {
                self.add(kind, self.bytes(at - 1..end), "");
            }
        } else if let Some((_, other)) = CASE_SENSITIVE_CALLS
            .iter()
            .find(|(names, _)| names.contains(&name))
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
            && !matches!(tokens.before(at, 1), "move" | "return");
        let is_operator = tokens.kind(at) == Kind::Mark || self.spelling.has_word_operators;
        if kind == FaultKind::ShiftBoundary && tokens.starts_line(at) {
            return;
        }
        if is_spaced && follows_value && is_operator {
            self.add(kind, bytes, other);
        }
    }

    /// The tokens of the condition after a keyword.
    fn condition_of(&self, keyword: usize) -> Option<Range<usize>> {
        let tokens = self.tokens;
        let ends = self.spelling.condition_ends;
        if ends.is_empty() {
            return (tokens.text(keyword + 1) == "(").then(|| tokens.inside(keyword + 1));
        }
        let mut rest = tokens.top_level(keyword + 1..tokens.len());
        let end =
            rest.find(|&at| tokens.kind(at) == Kind::Close || ends.contains(&tokens.text(at)))?;
        // Go may put a statement first.
        tokens.split(keyword + 1..end, &[";"]).pop()
    }

    fn condition(&mut self, keyword: usize) -> Option<usize> {
        let tokens = self.tokens;
        let condition = self
            .condition_of(keyword)
            .filter(|condition| !condition.is_empty())?;
        let text = tokens.slice(condition.clone());
        if contains_any(text, DULL_CONDITIONS)
            || matches!(text, "true" | "false" | "True" | "False")
        {
            return Some(condition.end);
        } else if tokens.has_any(condition.clone(), self.spelling.binders) {
            return None;
        }
        let [always, never] = self
            .spelling
            .forced
            .map(|template| template.replace("{}", text));
        if (self.spelling.is_filter)(tokens, condition.end) {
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
        let first =
            (self.spelling.first_statement)(tokens, function).filter(|&first| first < body.end)?;
        if is_stub(tokens, first..body.end) || tokens.text(function.name) == "constructor" {
            return None;
        }
        let value = (self.spelling.value_of)(&(self.spelling.return_type)(tokens, function)?)?;
        let returned = tokens.slice(first..body.end).trim_start_matches("return ");
        if !value.is_empty() && returned.trim_end_matches(';') == value {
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
}

fn is_stub(tokens: &Tokens, statements: Range<usize>) -> bool {
    let is_one_statement = tokens.statement_end(statements.start + 1) + 1 >= statements.end;
    if is_one_statement && STUBS.contains(&tokens.text(statements.start)) {
        return true;
    }
    let text = tokens.slice(statements).replace(' ', "");
    matches!(
        text.as_str(),
        "return" | "return;" | "returnNone" | "returnnil"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::languages;

    fn planted(source: &str, file: &str) -> Vec<String> {
        let language = languages::of(file).unwrap();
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
        assert_eq!(planted(source, "a.py"), expected);
    }

    #[test]
    fn typescript_generics_are_not_comparisons() {
        let source = "function f(all: Array<T>): T[] {\n  return all.filter((x) => x.n >= 1);\n}\n";
        let expected = [
            "if (true) return [];",
            "return all;",
            "return all.filter((x) => x.n > 1);",
        ];
        assert_eq!(planted(source, "a.ts"), expected);
    }

    #[test]
    fn go_keeps_its_variables_in_use() {
        let source = "func F(s string) (int, error) {\n\tif n := len(s); ok(n) {\n\t}\n\tif err != nil {\n\t}\n}\n";
        let expected = [
            "if n := len(s); false && (ok(n)) {",
            "if n := len(s); true || (ok(n)) {",
        ];
        assert_eq!(planted(source, "a.go"), expected);
    }

    #[test]
    fn rust_leaves_tests_patterns_and_closures_alone() {
        let source = "fn f() -> bool {\n    if let Some(x) = g(move || 1) {}\n    a == b\n}\n#[cfg(test)]\nmod tests {\n    fn helper() { a == b }\n}\n";
        assert_eq!(
            planted(source, "a.rs"),
            ["if true { return false; }", "a != b"]
        );
    }

    #[test]
    fn java() {
        let source =
            "class A {\n  boolean same(String a) {\n    return a.equalsIgnoreCase(b);\n  }\n}\n";
        assert_eq!(
            planted(source, "A.java"),
            ["if (true) return false;", "return a.equals(b);"]
        );
    }

    proptest::proptest! {
        #[test]
        fn any_text_gives_edits_that_apply(source in "(def |fn |func |if |f|\\(|\\)|\\{|\\}|:| < |\\.lower|\n| |é|'|;){0,40}") {
            for language in languages::ALL {
                for edit in edits(&source, language) {
                    proptest::prop_assert!(edit.diff(&source).contains('+') && edit.apply(&source) != source);
                }
            }
        }
    }
}
