//! Invoke.

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::Manifest;
use super::python_tasks::{decorated_functions, imports_tasks};
use super::runner::Runner;
use crate::parse::text::{contains_any, quoted_parts};
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("invoke", &["invoke", "inv"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["tasks.py"],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &["-e", "--echo", "-p", "--pty", "-d", "--debug"],
    queries: &["-h", "-l", "--list", "-V"],
    ..Options::NONE
};

/// What follows the first task may be its arguments, so only that one is looked up.
fn request(call: &Call) -> Request {
    let line = Line::up_to(1, call.arguments, &OPTIONS);
    if line.is_query() || line.words.is_empty() {
        return Request::Program;
    }
    Invocation::new(
        &line,
        [call.want(call.manifest(&line, &[], &[]).as_ref(), line.word(0), &[])],
    )
    .into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let text = repo.text(&manifest.path).unwrap_or("");
    // Celery's tasks are kept in a file of this name too.
    manifest.is_unrelated = !text.contains("invoke");
    let is_configured = repo
        .first_of(
            &manifest.folder,
            &["invoke.yaml", "invoke.yml", "invoke.json", "invoke.py"],
        )
        .is_some();
    let builds_tasks = contains_any(text, &["Collection", "Task(", "= task("]);
    if is_configured
        || builds_tasks
        || imports_tasks(repo, text, |module| {
            module != "invoke" && contains_any(module, &["invo", "task"])
        })
    {
        manifest.open();
    }
    for function in decorated_functions(text) {
        let Some(name) = function
            .task_name()
            .filter(|_| function.decorators.contains("task"))
        else {
            manifest.open();
            continue;
        };
        let aliases = function
            .keyword("aliases")
            .and_then(|list| list.split([')', ']']).next());
        let aliases: Vec<String> = aliases
            .into_iter()
            .flat_map(quoted_parts)
            .map(|alias| alias.replace('_', "-"))
            .collect();
        // An underscore is a dash on the command line.
        manifest.add(
            function.target(&name.replace('_', "-"), &manifest.path),
            aliases.iter().map(String::as_str),
        );
    }
}
