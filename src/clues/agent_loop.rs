//! Recognises a repository's own agent loop, and what it lacks.

use std::ops::Range;

use super::clue::LoopGap;
use crate::model::Label;
use crate::parse::source::Kind;
use crate::parse::text::holds;
use crate::parse::words::{Words, spaced};
use crate::scanner::{Limit, Repo};
use crate::suite::{Code, languages};

const LOOPS: Limit = (
    20,
    Label::new(
        "loops in a file that calls a model",
        "个循环（文件调用了模型）",
    ),
);
const MODEL_CALLS: [&str; 7] = [
    "completions.create",
    "messages.create",
    "responses.create",
    "generate_content",
    "generateContent",
    "ollama.chat",
    "litellm.completion",
];
static TOOL_USE: Words = Words::new(&[
    "tool call*",
    "tool use",
    "function call*",
    "tool invocation*",
    "tool name",
    "tools",
    "tool registry",
    "run tool",
    "execute tool",
]);
static CAP: Words = Words::new(&[
    "max~turn*",
    "max~step*",
    "max~iter*",
    "max~round*",
    "max~loop*",
    "max~call*",
    "budget",
    "turn*~limit",
    "deadline",
    "iteration*",
    "turns",
    "steps",
]);
static PATH_CHECK: Words = Words::new(&[
    "relative to",
    "commonpath",
    "relative",
    "realpath",
    "confirm*",
    "approv*",
    "permission*",
    "sandbox*",
    "allowed",
    "safe",
    "parents",
]);
const WRITES: &[&str] = &[
    "write_text",
    "write_bytes",
    "writeFile",
    "writeFileSync",
    "rmtree",
    "unlink",
];

/// Where the loop starts, and its gaps, if it has any.
pub fn find(repo: &Repo, file: &str, text: &str) -> Option<(usize, Vec<LoopGap>)> {
    let language = languages::of(file)?;
    let loop_end = language.loop_end?;
    let has = |mark: &str| holds(text, mark);
    if !has("while") || !MODEL_CALLS.iter().any(|call| has(call)) {
        return None;
    }
    let tokens = Code::new(text, language, 0);
    let functions = tokens.functions();
    // The loop's own tokens, and those of the file's functions that it calls.
    let reach = |body: Range<usize>| -> Vec<Range<usize>> {
        let called = functions.iter().filter(|function| {
            body.clone().any(|at| {
                tokens.text(at) == tokens.text(function.name) && tokens.text(at + 1) == "("
            })
        });
        called
            .map(|function| function.body.clone())
            .chain([body.clone()])
            .collect()
    };
    let names = |ranges: &[Range<usize>]| {
        ranges
            .iter()
            .flat_map(Clone::clone)
            .filter(|&at| tokens.kind(at) == Kind::Word)
            .map(|at| spaced(tokens.text(at)))
            .collect::<Vec<_>>()
            .join(" ; ")
    };
    let starts = (0..tokens.len()).filter(|&at| tokens.text(at) == "while" && tokens.balanced);
    let loops = repo
        .up_to(LOOPS, file, starts)
        .map(|at| (at, reach(at..loop_end(&tokens, at))));
    let (at, ranges) = loops
        .filter(|(_, ranges)| {
            ranges.iter().any(|range| {
                MODEL_CALLS
                    .iter()
                    .any(|call| tokens.slice(range.clone()).contains(call))
            }) && TOOL_USE.is_in(&names(ranges))
        })
        .last()?;
    let within = |words: &[&str]| {
        ranges
            .iter()
            .flat_map(Clone::clone)
            .any(|at| words.contains(&tokens.text(at)))
    };
    let is_bounded = (at..at + 8).any(|next| matches!(tokens.text(next), "<" | "<=" | ">"))
        || CAP.is_in(&names(&ranges));
    let whole_file = 0..tokens.len();
    let writes = whole_file.clone().any(|at| {
        WRITES.contains(&tokens.text(at))
            || tokens.text(at) == "open" && tokens.slice(tokens.inside(at + 1)).contains("\"w")
    });
    let gaps = [
        (LoopGap::NoTurnCap, !is_bounded),
        (
            LoopGap::ToolErrorsCrash,
            !within(&["except", "catch"])
                && !functions.iter().any(|function| {
                    spaced(tokens.text(function.name)).contains("tool")
                        && tokens.slice(function.body.clone()).contains("try")
                }),
        ),
        (
            LoopGap::UncheckedWrites,
            writes && !within(&["input"]) && !PATH_CHECK.is_in(&names(&[whole_file])),
        ),
    ];
    let gaps: Vec<LoopGap> = gaps
        .into_iter()
        .filter(|&(_, is_open)| is_open)
        .map(|(gap, _)| gap)
        .collect();
    (!gaps.is_empty()).then(|| (tokens.offset(at), gaps))
}
