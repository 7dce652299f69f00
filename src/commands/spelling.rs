//! Tells a command from the prose round it.

use super::jobs::Jobs;
use super::wrappers;
use crate::model::Job;

use crate::parse::text::{head, starts_with_any, tail};
use crate::parse::words::Words;
use crate::parse::{path, shell};
use crate::prose::paths::{SCRIPT_PLACES, starts_a_script};

/// After "make" or "just", these show a sentence rather than a command.
const PROSE_WORDS: &[&str] = &[
    "a", "an", "the", "sure", "it", "this", "that", "these", "those", "them", "your", "our", "my",
    "any", "some", "no", "use", "be", "is", "are", "to", "of", "for", "and", "or", "in", "on",
    "with", "changes", "sense", "you", "we", "one", "has", "was", "will", "can", "does",
];
static SAYS_RUN: Words = Words::new(&[
    "run", "running", "execute", "with", "via", "执行", "运行", "跑", "通过", "用",
]);

static SAYS_PASS: Words = Words::new(&["pass", "passes", "succeed*", "green", "通过"]);

pub fn looks_like_command(line: &str) -> bool {
    let mut words = line
        .split_whitespace()
        .skip_while(|word| shell::assignment(word).is_some());
    let Some(first) = words.next().map(|first| first.trim_start_matches('(')) else {
        return false;
    };
    let second = words.next().unwrap_or("");
    if first.starts_with(".\\") {
        return matches!(path::extension(first), "ps1" | "cmd" | "bat");
    }
    if starts_with_any(first, &SCRIPT_PLACES) {
        // `./manage.py test` is run, where `./manage.py` alone may only be named.
        let is_given_a_word = first.starts_with("./")
            && matches!(path::extension(first), "py" | "rb")
            && second.starts_with(|c: char| c.is_ascii_lowercase())
            && !PROSE_WORDS.contains(&second);

        return is_given_a_word
            || is_a_test_script(first)
            || starts_a_script(&format!("{first} {second}"));
    }
    if !wrappers::is_known_program(first) {
        if !matches!(second, "exec" | "run" | "shell") && !line.contains(" -- ") {
            return false;
        }
        let argv: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
        return wrappers::after_unknown_wrapper(&argv).is_some();
    }
    !PROSE_WORDS.contains(&second)
        && !second.starts_with(['=', ':', '(', '{', '→', '—', '|'])
        && second != "-"
}

/// `./runtests.py` is run, where `./test_fees.py` may only be named.
fn is_a_test_script(file: &str) -> bool {
    let is_a_script_here = path::parent(file) == "." && path::extension(file) == "py";
    is_a_script_here
        && path::name(file).starts_with("run")
        && Jobs::promised_by(path::stem(file)).has(Job::Test)
}

/// A program's bare name in prose only names it, unless the text says to run it or it needs no argument.
pub fn is_meant_to_run(text: &str, before: &str, after: &str) -> bool {
    let is_said_to_pass = || SAYS_PASS.is_in(head(after, 16));
    text.contains([' ', '/'])
        || says_to_run(before)
        || (ends_in_a_label(before) || before == "`" || is_said_to_pass())
            && matches!(
                text,
                "pytest" | "tox" | "nox" | "rspec" | "phpunit" | "jest" | "vitest" | "make"
            )
}

/// `scripts/pack.sh` alone in a sentence is a path like any other, and is judged as one.
pub fn only_names_a_script(text: &str, before: &str) -> bool {
    let is_lone_path = text.contains('/') && !text.contains(' ') && !text.starts_with("./");
    is_lone_path && !says_to_run(before) && !ends_in_a_label(before)
}

fn says_to_run(before: &str) -> bool {
    let lead = tail(before, 16);
    SAYS_RUN.find_all(lead).any(|found| &lead[found] != "with")
}

fn ends_in_a_label(before: &str) -> bool {
    before
        .trim_end_matches(['`', ' '])
        .ends_with([':', '：', '|'])
}

pub fn split_remark(line: &str) -> (&str, &str) {
    let cut = [" #", "\t#", " // ", " - ", " — ", " → ", "（", " (", "   "]
        .iter()
        .filter_map(|mark| line.find(mark))
        .filter(|&at| {
            line[..at].matches(['"', '\'']).count().is_multiple_of(2)
                && !line[..at].ends_with(['&', '|'])
        });
    let at = cut.min().unwrap_or(line.len());
    (line[..at].trim(), &line[at..])
}

/// Commands written without backticks, as in "验收：执行 make test。" They count only if they resolve.
pub fn bare_commands(prose: &str) -> Vec<(usize, &str)> {
    let after_label = prose
        .match_indices([':', '：'])
        .map(|(at, mark)| at + mark.len());
    let starts = SAYS_RUN
        .find_all(prose)
        .map(|found| found.end)
        .chain(after_label)
        .chain([0]);
    let command = |start: usize| {
        let rest = prose[start..].trim_start();
        if !looks_like_command(rest) && !rest.starts_with("./") {
            return None;
        }
        let end = rest
            .find(|c: char| !c.is_ascii() || matches!(c, ',' | ';' | '(' | '\n' | '`' | '|'))
            .unwrap_or(rest.len());
        let words = rest[..end].split(' ').take_while(|word| {
            !PROSE_WORDS.contains(word)
                && !matches!(
                    word.trim_end_matches(['.', ':']),
                    "passes"
                        | "pass"
                        | "succeeds"
                        | "must"
                        | "should"
                        | "before"
                        | "after"
                        | "from"
                        | "installed"
                        | "available"
                        | "configured"
                        | "enabled"
                )
        });
        let text = rest[..words.map(|word| word.len() + 1).sum::<usize>().min(end)]
            .trim_end()
            .trim_end_matches(['.', ':']);
        (text.contains(' ') && looks_like_command(text) && text.split(' ').count() <= 8)
            .then(|| (prose.len() - rest.len(), text))
    };
    let mut found: Vec<_> = starts.take(8).filter_map(command).collect();
    found.dedup();
    found
}
