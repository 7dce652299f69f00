//! The aliases of Mix.

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::commands::tools;
use crate::model::Place;
use crate::parse::lines::LineIndex;
use crate::parse::source::{Kind, Span, Syntax, Tokens};
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("mix", &["mix"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["mix.exs"],
    search: Search::Here,
    read,
};

static SYNTAX: Syntax = Syntax {
    triple_quotes: true,
    long_strings: true,
    ..Syntax::SCRIPT
};

/// Dependencies add tasks, so no absence is claimed.
fn request(call: &Call) -> Request {
    let Some((name, arguments)) = call.arguments.split_first() else {
        return Request::Program;
    };
    let line = Line::whole(&call.arguments[..1], &Options::NONE);
    match call.want(call.manifest(&line, &[], &[]).as_ref(), name, arguments) {
        alias @ Want::Target { .. } => Invocation::new(&line, [alias]).into(),
        _ => Request::Program,
    }
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    manifest.open();
    let text = repo.text(&manifest.path).unwrap_or("");
    let (tokens, lines) = (Tokens::new(text, &SYNTAX, 0), LineIndex::new(text));
    let Some(list) = (0..tokens.len()).find_map(|at| list_of_aliases(&tokens, at)) else {
        return;
    };
    for entry in tokens.arguments(list) {
        let name = tokens.unquoted(entry.start);
        // An alias named after a known task, such as `test`, only prepares for that task.
        let is_known_task = !tools::jobs_of(&["mix".to_owned(), name.to_owned()]).is_empty();
        if tokens.text(entry.start + 1) == ":" && !is_known_task {
            let place = Place::line(&manifest.path, lines.line(tokens.offset(entry.start)));
            let value = entry.start + 2..entry.end;
            manifest.targets.push(alias(&tokens, name, place, value));
        }
    }
}

/// The bracket after `aliases:` or `defp aliases do`.
fn list_of_aliases(tokens: &Tokens, at: usize) -> Option<usize> {
    let is_lead = |&next: &usize| matches!(tokens.text(next), "(" | ")" | "," | "do" | ":");
    (tokens.text(at) == "aliases")
        .then(|| (at + 1..tokens.len()).find(|next| !is_lead(next)))?
        .filter(|&next| tokens.text(next) == "[")
}

/// Its value is a task, a function, or a list of those.
fn alias(tokens: &Tokens, name: &str, place: Place, value: Span) -> Target {
    let is_list = tokens.text(value.start) == "[" && tokens.after(value.start) == value.end;
    let items = match is_list {
        true => tokens.arguments(value.start),
        false => vec![value],
    };
    let mut target = Target::new(name, place, Vec::new());
    for item in items {
        let task = tokens.unquoted(item.start);
        let is_literal = item.len() == 1 && tokens.kind(item.start) == Kind::Text;
        // Within an alias, its own name means the task that it replaces.
        if !is_literal || task.split(' ').next() == Some(name) {
            target.add_unread();
            continue;
        }
        let Place { path, line, .. } = &target.place;
        let script = Script::new(
            format!("mix {task}"),
            path,
            line.unwrap_or(1),
            Shell::FOREIGN,
        );
        target.scripts.push(script);
    }
    target
}
