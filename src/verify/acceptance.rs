//! The commands that decide a sheet. The audit knows only the usual tools, and a check that was passed over
//! would accept unfinished work, so what stands under an acceptance label is also taken as it is written.

use crate::commands::Documented;
use crate::documents::sheets::Criterion;
use crate::facts::{Facts, Trial};
use crate::parse::shell;
use crate::parse::text::contains_any;
use crate::prose::document::Document;
use crate::sys::process::find_program;

const BUILT_INS: &[&str] = &[
    "cd", "export", "set", "source", ".", "!", "[", "[[", "test", "exit",
];
/// With one of these, lines cannot simply be chained with `&&`.
const UNCHAINABLE: [&str; 6] = ["#", ";", "||", "<<", "\\\n", "{\n"];

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub command: String,
    /// From the repository root.
    pub folder: String,
}

pub fn of_sheet(facts: &Facts, sheet: &Document) -> Vec<Check> {
    let trial = Trial::Sheet(Document::new(&sheet.path, &sheet.base, &sheet.source));
    let on_trial = Facts::new(facts.repo, facts.settings, Some(&trial));
    let tasks = on_trial.sheets().iter().flat_map(|source| &source.tasks);
    let known: Vec<_> = tasks.clone().flat_map(|task| &task.acceptance).collect();
    let labelled: Vec<_> = tasks.flat_map(|task| &task.criteria).collect();
    checks(&known, &labelled, &sheet.base)
}

/// `known` is what the audit found, and `labelled` what stands under an acceptance label.
fn checks(known: &[&Documented], labelled: &[&Criterion], base: &str) -> Vec<Check> {
    let mut found: Vec<(usize, &str, String)> = known
        .iter()
        .map(|command| (command.block, &*command.folder, command.text.clone()))
        .collect();
    for statement in labelled {
        let Some(script) = literal(statement) else {
            continue;
        };
        let beside = || {
            known
                .iter()
                .filter(|command| command.block == statement.block)
        };
        let seen: Vec<Vec<String>> = beside()
            .flat_map(|command| shell::argvs(&command.text))
            .collect();
        let argvs = shell::argvs(&script);
        let unseen: Vec<_> = argvs
            .iter()
            .filter(|argv| argv[0] != "cd" && !seen.contains(argv))
            .collect();
        let adds_something = script.contains("<<") || !unseen.is_empty();
        // What cannot run is prose or output, and then only the commands that the audit picked out count.
        if adds_something && unseen.iter().all(|argv| can_run(&argv[0])) {
            let sets_folder = argvs.iter().any(|argv| argv[0] == "cd");
            let folder = beside()
                .next()
                .filter(|_| !sets_folder)
                .map_or(base, |command| &command.folder);
            found.retain(|(block, ..)| !statement.is_code || *block != statement.block);
            found.push((statement.block, folder, as_one_command(&script)));
        }
    }
    found.sort_by_key(|&(block, ..)| block);
    let mut checks = Vec::new();
    for check in found.into_iter().map(|(_, folder, command)| Check {
        command,
        folder: folder.to_owned(),
    }) {
        if !checks.contains(&check) {
            checks.push(check);
        }
    }
    checks
}

/// `GET /notes` is a route, even on a machine that has a program called `GET`.
fn can_run(program: &str) -> bool {
    let is_installed = !program.starts_with(char::is_uppercase) && find_program(program).is_some();
    BUILT_INS.contains(&program) || program.starts_with("./") || is_installed
}

/// A code block less any output, or a code span that stands alone.
fn literal(statement: &Criterion) -> Option<String> {
    if !statement.is_code {
        let span = statement
            .text
            .trim_end_matches(['.', '。'])
            .strip_prefix('`')?
            .strip_suffix('`')?;
        return (span.contains([' ', '/']) && !span.contains('`')).then(|| span.to_owned());
    }
    let typed: Vec<&str> = statement
        .text
        .lines()
        .filter_map(|line| line.strip_prefix("$ "))
        .collect();
    Some(if typed.is_empty() {
        statement.text.trim().to_owned()
    } else {
        typed.join("\n")
    })
}

/// One that fails if any line does. `set -e` is the second choice, since it overlooks `! a` and `a && b`.
fn as_one_command(script: &str) -> String {
    let lines: Vec<&str> = script
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    let can_chain =
        lines.iter().copied().all(stands_alone) && !contains_any(&lines.join("\n"), &UNCHAINABLE);
    if lines.len() == 1 || can_chain {
        lines.join(" && ")
    } else {
        format!("set -e\n{script}")
    }
}

/// Whether the line is a whole command, rather than a part of one that spans lines.
fn stands_alone(line: &str) -> bool {
    let is_keyword = matches!(line, "do" | "then" | "else" | "done" | "fi" | "esac");
    let goes_on = line.ends_with(['&', '|', '(']) || shlex::split(line).is_none();
    !is_keyword && !goes_on
}
