//! Reads `prefix_rule(...)` calls. The files are Starlark, which lexes as Python.

use std::ops::Range;

use crate::agents::answer::{Defect, Rule};
use crate::agents::tool::{Agent, DOES_NOT_START};
use crate::model::{Access, Place, Text};
use crate::parse::lines::LineIndex;
use crate::parse::shell;
use crate::parse::source::{Kind, Tokens};
use crate::suite::languages::python;

/// In the order in which they may be given without their names.
const PARAMETERS: [&str; 5] = ["pattern", "decision", "match", "not_match", "justification"];

pub struct Prefix {
    /// The alternatives for each word.
    words: Vec<Vec<String>>,
    pub access: Access,
    pub rule: Rule,
}

impl Prefix {
    pub fn matches(&self, argv: &[String]) -> bool {
        argv.len() >= self.words.len()
            && self
                .words
                .iter()
                .zip(argv)
                .all(|(choices, word)| choices.contains(word))
    }

    /// Why it never matches: words are compared whole, with no globs.
    fn dead_word(&self) -> Option<Defect> {
        // A later word with spaces may be a real argument, such as the script of `sh -c`.
        let program = self
            .words
            .first()?
            .iter()
            .all(|word| word.contains(' '))
            .then(|| self.words[0].first())
            .flatten();
        let star = self.words.iter().flatten().find(|word| *word == "*");
        let word = program.or(star).filter(|_| self.access != Access::Allow)?;
        let what = msg!(
            "`{word}` is compared with one whole word of a command, so this rule never matches",
            "`{word}` 会与命令中的单个词整体比较，这条规则永远不会匹配"
        );
        let fix = msg!(
            "Give each word its own string and use no `*`, as in `[\"git\", \"push\"]`.",
            "每个词单独写成一个字符串，且不要用 `*`，如 `[\"git\", \"push\"]`。"
        );
        Some(Defect::new(self.rule.place.clone(), what, fix).doubtful_if(program.is_none()))
    }
}

/// The working rules of a file. The others become defects of `agent`.
pub fn read(agent: &mut Agent, file: &str, text: &str) -> Vec<Prefix> {
    let tokens = Tokens::new(text, &python::SYNTAX, 0);
    let lines = LineIndex::new(text);
    let mut prefixes = Vec::new();
    for at in (0..tokens.len())
        .filter(|&at| tokens.text(at) == "prefix_rule" && tokens.text(at + 1) == "(")
    {
        let call = Call {
            tokens: &tokens,
            arguments: tokens.split(tokens.inside(at + 1), &[","]),
        };
        let place = Place::line(file, lines.line(tokens.offset(at)));
        let prefix = call.prefix(&place);
        if let Some((cause, fix)) = call.fatal_error(prefix.as_ref()) {
            let what = msg!(
                "Codex rejects this rule ({cause}), and so {outcome}",
                "Codex 不接受这条规则（{cause}），因此{outcome}",
                cause = cause,
                outcome = DOES_NOT_START
            );
            agent.refuse(Defect::new(place, what, fix));
        } else if let Some(defect) = prefix.as_ref().and_then(Prefix::dead_word) {
            agent.defects.push(defect);
        } else {
            prefixes.extend(prefix);
        }
    }
    prefixes
}

struct Call<'a> {
    tokens: &'a Tokens<'a>,
    arguments: Vec<Range<usize>>,
}

impl Call<'_> {
    fn name(&self, argument: &Range<usize>) -> Option<&str> {
        (self.tokens.text(argument.start + 1) == "=").then(|| self.tokens.text(argument.start))
    }

    /// The first token of a parameter's value.
    fn value(&self, parameter: &str) -> Option<usize> {
        self.arguments
            .iter()
            .zip(PARAMETERS)
            .find_map(|(argument, by_position)| match self.name(argument) {
                Some(name) => (name == parameter).then_some(argument.start + 2),
                None => {
                    (by_position == parameter && !argument.is_empty()).then_some(argument.start)
                }
            })
    }

    fn string(&self, at: usize) -> Option<String> {
        let quoted = Some(self.tokens.text(at)).filter(|_| self.tokens.kind(at) == Kind::Text)?;
        Some(
            quoted
                .strip_prefix(['"', '\''])?
                .strip_suffix(['"', '\''])?
                .to_owned(),
        )
    }

    /// The strings of each item of a list. `None` if it is no list, or holds a variable.
    fn list(&self, at: usize) -> Option<Vec<Vec<String>>> {
        let inside = self.tokens.inside(at);
        if self.tokens.text(at) != "["
            || inside.clone().any(|at| self.tokens.kind(at) == Kind::Word)
        {
            return None;
        }
        let items = self.tokens.split(inside, &[","]).into_iter();
        let strings = items.map(|item| item.filter_map(|at| self.string(at)).collect::<Vec<_>>());
        Some(strings.filter(|strings| !strings.is_empty()).collect())
    }

    fn prefix(&self, place: &Place) -> Option<Prefix> {
        let pattern = self.value("pattern")?;
        let access = match self.value("decision") {
            Some(at) => access(&self.string(at)?)?,
            None => Access::Allow,
        };
        let text = format!(
            "prefix_rule({})",
            self.tokens.slice(pattern..self.tokens.after(pattern))
        );
        let words = self.list(pattern).filter(|words| !words.is_empty())?;
        Some(Prefix {
            words,
            access,
            rule: Rule {
                text,
                place: place.clone(),
            },
        })
    }

    /// Its cause and its fix.
    fn fatal_error(&self, prefix: Option<&Prefix>) -> Option<(Text, Text)> {
        let mut names = self
            .arguments
            .iter()
            .filter_map(|argument| self.name(argument));
        if let Some(name) = names.find(|name| !PARAMETERS.contains(name)) {
            return Some((
                msg!("it has no parameter `{name}`", "没有 `{name}` 这个参数"),
                msg!(
                    "Remove `{name}`. A reason goes in `justification`.",
                    "删掉 `{name}`；理由请写在 `justification` 里。"
                ),
            ));
        }
        let literal = |parameter: &str| self.string(self.value(parameter)?);
        if let Some(decision) = literal("decision").filter(|decision| access(decision).is_none()) {
            return Some((
                msg!("`{decision}` is no decision", "`{decision}` 不是有效的决定"),
                msg!(
                    "Use \"forbidden\", \"prompt\" or \"allow\".",
                    "改用 \"forbidden\"、\"prompt\" 或 \"allow\"。"
                ),
            ));
        }
        if literal("pattern").is_some() {
            return Some((
                msg!("its pattern is no list", "pattern 不是列表"),
                msg!(
                    "Write the pattern as a list of words.",
                    "把 pattern 写成由单词组成的列表。"
                ),
            ));
        }
        let example = self
            .failing_example("match", prefix?, true)
            .or_else(|| self.failing_example("not_match", prefix?, false))?;
        Some((
            msg!("its example `{example}` fails", "示例 `{example}` 不成立"),
            msg!(
                "Correct the pattern or the example.",
                "修正 pattern 或这个示例。"
            ),
        ))
    }

    fn failing_example(
        &self,
        parameter: &str,
        prefix: &Prefix,
        should_match: bool,
    ) -> Option<String> {
        let examples = self
            .list(self.value(parameter)?)?
            .into_iter()
            .map(|words| words.join(" "));
        // Codex resolves a program's folder and unescapes strings, and we do neither.
        let mut plain = examples.filter(|example| {
            !example.starts_with('/')
                && !example.contains(['\\', '"', '\'', '|', '&', ';', '>', '<', '='])
        });
        plain.find(|example| {
            shell::argvs(example)
                .first()
                .is_some_and(|argv| prefix.matches(argv) != should_match)
        })
    }
}

fn access(decision: &str) -> Option<Access> {
    match decision {
        "forbidden" => Some(Access::Deny),
        "prompt" => Some(Access::Ask),
        "allow" => Some(Access::Allow),
        _ => None,
    }
}
