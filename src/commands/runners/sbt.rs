//! The command aliases of sbt.

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::manifest::{Manifest, Script, Target};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::glob::wildcard;
use crate::parse::lines::LineIndex;
use crate::parse::source::{Kind, Syntax, Tokens};
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("sbt", &["sbt", "sbtn"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["build.sbt"],
    search: Search::Here,
    read,
};

static SYNTAX: Syntax = Syntax {
    triple_quotes: true,
    lone_apostrophes: true,
    ..Syntax::C_LIKE
};

/// Each word is a command. Plug-ins add more, so no absence is claimed.
fn request(call: &Call) -> Request {
    let manifest = call
        .folder
        .and_then(|folder| call.files.nearest(call.format, folder));
    let want = |word: &String| match call.want(manifest.as_ref(), word, &[]) {
        alias @ Want::Target { .. } => alias,
        _ => Want::program(call.program, std::slice::from_ref(word), call.folder),
    };
    let is_command = |word: &&String| !word.starts_with('-') && !word.starts_with("++");
    let wants = Vec::from_iter(call.arguments.iter().filter(is_command).map(want));
    if !wants.iter().any(|want| matches!(want, Want::Target { .. })) {
        return Request::Program;
    }
    Request::from(Invocation {
        wants,
        ..Invocation::default()
    })
}

/// `addCommandAlias("ci", "; clean; test")`, or a helper named after it that joins several strings.
fn read(repo: &Repo, manifest: &mut Manifest) {
    manifest.open();
    let text = repo.text(&manifest.path).unwrap_or("");
    let (tokens, lines) = (Tokens::new(text, &SYNTAX, 0), LineIndex::new(text));
    let is_text = |at: &usize| tokens.kind(*at) == Kind::Text;
    let adds_an_alias = |&at: &usize| {
        wildcard("addCommand*Alias", tokens.text(at))
            && tokens.text(at + 1) == "("
            && is_text(&(at + 2))
            && tokens.text(at + 3) == ","
    };
    for at in (0..tokens.len()).filter(adds_an_alias) {
        let line = lines.line(tokens.offset(at));
        let value = at + 4..tokens.partner(at + 1);
        let scripts = value
            .clone()
            .filter(is_text)
            .flat_map(|string| tokens.unquoted(string).split([';', '\n']))
            .map(|command| command.trim().trim_start_matches('|').trim())
            .filter(|command| !command.is_empty())
            .filter_map(|command| shlex::try_quote(command).ok())
            .map(|command| {
                Script::new(
                    format!("sbt {command}"),
                    &manifest.path,
                    line,
                    Shell::FOREIGN,
                )
            });
        let place = Place::line(&manifest.path, line);
        let mut alias = Target::new(tokens.unquoted(at + 2), place, scripts.collect());
        if value.len() > 1 || alias.scripts.is_empty() {
            alias.add_unread();
        }
        manifest.targets.push(alias);
    }
}
