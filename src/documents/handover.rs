//! A sheet or a description as its author meant it: labels of any form as headings, a terminal's prompt as `$`,
//! and a command in plain text between backticks. Every line stays where it is.

use crate::commands::{Resolver, Suggestion, looks_like_command};
use crate::model::{Job, Label, Place};
use crate::parse::text::{head, offset_in};
use crate::prose::document::Document;
use crate::prose::intent::{Genre, Intent, Reading};
use crate::prose::markup::with_plain_labels;
use crate::scanner::Limit;

const MAX_PROMPT_BYTES: usize = 100;
/// As in `uv run python -m pytest`.
const MAX_WORDS_TO_THE_JOB: usize = 5;
const MAX_COMMAND_BYTES: usize = 200;
/// A longer line is pasted data, in which nobody writes a command.
const LINE_SIZE: Limit = (
    2000,
    Label::new(
        "bytes in a line searched for a command with no backticks",
        "字节的行长（查找没有反引号的命令时）",
    ),
);

pub fn as_meant(resolver: &Resolver, path: &str, base: &str, source: &str) -> Document {
    let finder = Finder {
        resolver,
        base,
        place: Place::file(path),
    };
    let text = with_plain_labels(source, |line, is_code| {
        let prompted = with_plain_prompt(line);
        let line = prompted.as_deref().unwrap_or(line);
        let is_indented_code =
            line.starts_with("    ") && !line.trim_start().starts_with(['-', '*']);
        if is_code || is_indented_code || resolver.repo.is_past_limit(path, line.len(), LINE_SIZE) {
            return prompted;
        }
        finder.with_ticks(line).or(prompted)
    });
    Document::new(path, base, &text)
}

/// `dev@box:~/shop$ make test` as `$ make test`.
fn with_plain_prompt(line: &str) -> Option<String> {
    let text = line.trim_start();
    let start = head(text, MAX_PROMPT_BYTES);
    let command = if text.starts_with(['➜', '❯', 'λ', '»']) {
        // These prompts go on to name the folder and the branch, with nothing to mark their end.
        let mut rests = start
            .match_indices(' ')
            .map(|(at, _)| text[at..].trim_start());
        rests.find(|rest| looks_like_command(rest))?
    } else {
        let mut ends = start.match_indices(['$', '%', '#', '>', '❯']);
        ends.find_map(|(at, mark)| {
            let command = text[at + mark.len()..].trim_start();
            (is_prompt(&text[..at], mark) && looks_like_command(command)).then_some(command)
        })?
    };
    Some(format!("{}$ {command}", &line[..line.len() - text.len()]))
}

/// Whether `before` and `mark` are a shell's prompt, and not a comment, a quotation or a redirection.
fn is_prompt(before: &str, mark: &str) -> bool {
    if before.split_whitespace().count() > 4 || before.contains('`') || looks_like_command(before) {
        return false;
    }
    match mark {
        "#" | ">" => {
            before.contains(['@', '\\', '~', '/']) && !before.contains('<') || before.trim() == "PS"
        }
        "$" => !before.is_empty(),
        _ => true,
    }
}

struct Finder<'a> {
    resolver: &'a Resolver<'a>,
    base: &'a str,
    place: Place,
}

impl Finder<'_> {
    /// The line with backticks round each command that resolves; `None` if it has none to add.
    fn with_ticks(&self, line: &str) -> Option<String> {
        let (mut out, mut copied) = (String::new(), 0);
        for outside in line.split('`').step_by(2) {
            let is_word = |c: char| c.is_ascii_alphanumeric() || "./_-=".contains(c);
            for word in outside
                .split(|c| !is_word(c))
                .filter(|word| !word.is_empty())
            {
                let start = offset_in(line, word);
                if start < copied || !may_start_command(word) {
                    continue;
                }
                if let Some(command) = self.command_at(line, start) {
                    out.extend([&line[copied..start], "`", command, "`"]);
                    copied = start + command.len();
                }
            }
        }
        (copied > 0).then(|| out + &line[copied..])
    }

    /// The fewest words from `start` on that resolve to a job or a target, with the arguments after them.
    fn command_at<'l>(&self, line: &'l str, start: usize) -> Option<&'l str> {
        let rest = head(&line[start..], MAX_COMMAND_BYTES);
        let ends_command = |c: char| !c.is_ascii() || ",;()`|\"*<!?]".contains(c);
        let rest = &rest[..rest.find(ends_command).unwrap_or(rest.len())];
        let rest = rest
            .split(". ")
            .next()
            .filter(|rest| looks_like_command(rest))?;
        let words: Vec<&str> = rest.split_whitespace().collect();
        let first = |count: usize| {
            let last = words[count - 1];
            let kept = if last.trim_matches(['.', '/']).is_empty() {
                last
            } else {
                last.trim_end_matches(['.', ':'])
            };
            &rest[..offset_in(rest, last) + kept.len()]
        };
        let mut count = (1..=words.len().min(MAX_WORDS_TO_THE_JOB))
            .find(|&count| self.resolves(first(count)))?;
        while words
            .get(count)
            .is_some_and(|next| is_argument(words[count - 1], next))
        {
            count += 1;
        }
        // "We use pytest fixtures" only names the program.
        (count > 1 || rest.contains('/') || is_about_running(line, first(1))).then(|| first(count))
    }

    fn resolves(&self, command: &str) -> bool {
        let found = Suggestion::new(self.resolver, command, self.base, &self.place).resolution;
        let checks = found.jobs().has(Job::Test) || found.jobs().has(Job::Lint);
        let resolves = match command.contains([' ', '/']) {
            true => checks || !found.targets.is_empty(),
            // A runner's bare name runs its default target, which is seldom what the word means.
            false => checks && found.targets.is_empty(),
        };
        resolves && found.missing.is_none()
    }
}

/// A quick look, since nearly every word of a document is asked.
fn may_start_command(word: &str) -> bool {
    word.contains('=') || looks_like_command(word.trim_end_matches('.'))
}

fn is_argument(previous: &str, word: &str) -> bool {
    let takes_a_value = matches!(
        previous,
        "-k" | "-s" | "-m" | "-p" | "-t" | "-run" | "--filter" | "--"
    );
    let is_option = word.starts_with('-') && word.contains(char::is_alphabetic);
    let is_path = word.contains(['/', '_']) || word.trim_end_matches('.').contains('.');
    takes_a_value
        || is_option
        || word == "."
        || is_path && !word.starts_with(|c: char| c.is_ascii_digit())
}

fn is_about_running(line: &str, program: &str) -> bool {
    let marked = line.replacen(program, "`a command`", 1);
    Reading::of_sentence(Genre::Sheet, &marked).is(Intent::Acceptance)
        || Reading::of_sentence(Genre::Description, &marked).is(Intent::Result)
}
