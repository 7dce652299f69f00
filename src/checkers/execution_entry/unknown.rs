//! Commands that name something which is not there.

use std::collections::{BTreeMap, HashSet};

use crate::checkers::prelude::*;
use crate::claims::SAME_CAUSE;
use crate::commands::{Absence, Certainty, Missing};
use crate::model::Confidence;
use crate::parse::text::clipped;

/// How many unchecked commands are named for one document.
const MAX_UNCHECKED: usize = 3;

pub fn unknown_commands(facts: &Facts) -> Outcome {
    list_unchecked(facts);
    let dead = facts.dead_commands().iter().zip(facts.scripts_never_here());
    // A script that was never here is one fault, however many commands of a page start it.
    let mut scripts = HashSet::new();
    let documented = dead.map(|(dead, was_never_here)| {
        let command = &facts.commands()[dead.command];
        let problem = problem(&command.text, &command.place, &dead.missing, dead.is_proven);
        if !was_never_here {
            return problem;
        }
        match scripts.insert((&command.place.path, &dead.missing.name)) {
            true => problem
                .judged(Confidence::Likely, vec!["never-here"])
                .severity(Warning),
            false => problem
                .judged(Confidence::Likely, vec!["never-here", SAME_CAUSE.id])
                .severity(Note),
        }
    });
    let configured = facts.configured_commands().iter().filter_map(|configured| {
        let missing = configured
            .found
            .resolution
            .lack()
            .filter(|missing| missing.certainty > Certainty::Possible)?;
        Some(problem(
            &configured.found.command,
            &configured.place,
            missing,
            false,
        ))
    });
    Outcome::of(documented.chain(configured).chain(on_linked_pages(facts)))
        .among(facts.commands().len() + facts.configured_commands().len())
}

/// Such a page may also speak of its readers' projects, so only what is certain counts, and as a minor case.
fn on_linked_pages<'a>(facts: &'a Facts) -> impl Iterator<Item = Problem> + 'a {
    let dead = facts.dead_linked_commands().iter();
    // A page often shows a script for its reader to save and run.
    let is_loose_file = |missing: &Missing| {
        missing.is_a_path() && !missing.name.trim_start_matches("./").contains('/')
    };
    let is_certain =
        move |missing: &Missing| missing.certainty == Certainty::Certain && !is_loose_file(missing);
    dead.filter(move |dead| dead.is_proven || is_certain(&dead.missing))
        .map(|dead| {
            let command = &facts.linked_commands()[dead.command];
            let problem = problem(&command.text, &command.place, &dead.missing, dead.is_proven);
            Problem {
                count: 0,
                ..problem.severity(Warning)
            }
        })
}

fn list_unchecked(facts: &Facts) {
    let mut by_document: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for command in facts
        .commands()
        .iter()
        .filter(|command| command.is_usable() && command.resolution.unchecked.is_some())
    {
        let (texts, text) = (
            by_document.entry(&command.place.path).or_default(),
            format!("`{}`", clipped(&command.text, 40)),
        );
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    for (path, texts) in by_document {
        let more = if texts.len() > MAX_UNCHECKED {
            ", …"
        } else {
            ""
        };
        let commands = texts[..texts.len().min(MAX_UNCHECKED)].join(", ") + more;
        facts.skip(path, msg!(
            "whether these exist is unknown, because an option was not understood or not all targets could be read: {commands}",
            "有选项没能读懂，或目标列表读不全，无法判断这些命令是否存在：{commands}"
        ));
    }
}

fn problem(text: &str, place: &Place, missing: &Missing, is_proven: bool) -> Problem {
    let is_certain = missing.certainty == Certainty::Certain;
    let why = why_unknown(text, missing);
    let (message, confidence, signal) = match (is_proven, is_certain) {
        (true, _) => (
            msg!(
                "{why}; it did before this change",
                "{why}；这次改动之前还有",
                why = why
            ),
            Confidence::Proven,
            "resolved-at-base",
        ),
        (false, true) => (why, Confidence::Likely, "fully-read"),
        (false, false) => (why, Confidence::Likely, "partly-read"),
    };
    Problem::new(message, fix(place, missing))
        .at(place)
        .key(&missing.name)
        .judged(confidence, vec![signal])
        .severity_if(!is_proven && !is_certain, Warning)
}

pub fn why_unknown(command: &str, missing: &Missing) -> Text {
    let (name, command) = (&missing.name, clipped(command, 60));
    let file = missing.manifest.as_deref().unwrap_or("");
    let what = match missing.kind {
        Absence::Target if file.is_empty() => {
            msg!("no file here defines `{name}`", "没有任何文件定义 `{name}`")
        }
        Absence::Target => msg!(
            "{file} does not define `{name}`",
            "{file} 没有定义 `{name}`"
        ),
        Absence::InternalTarget => msg!(
            "{file} marks `{name}` as internal",
            "{file} 把 `{name}` 标成了内部任务"
        ),
        Absence::Subcommand => msg!(
            "there is no subcommand `{name}`, and a script needs `run`",
            "没有 `{name}` 这个子命令，执行脚本要加 `run`"
        ),
        Absence::Package => msg!(
            "the package `{name}` does not exist in the workspace",
            "工作区里没有 `{name}` 这个包"
        ),
        Absence::Binary => msg!(
            "the program `{name}` does not exist in any package",
            "没有哪个包构建 `{name}` 这个程序"
        ),
        Absence::Script => msg!("the script `{name}` does not exist", "脚本 `{name}` 不存在"),
        Absence::Input => msg!("the file `{name}` does not exist", "文件 `{name}` 不存在"),
        Absence::Folder => msg!("the folder `{name}` does not exist", "目录 `{name}` 不存在"),
        Absence::Separator(line) => msg!(
            "make stops at {file}:{line}, which is indented with spaces",
            "make 会停在 {file}:{line}，这一行用空格缩进"
        ),
    };
    match &missing.caller {
        Some(caller) => msg!(
            "`{command}` leads to {caller}, but {what}",
            "`{command}` 会执行到 {caller}，但{what}",
            what = what
        ),
        None => msg!("`{command}`: {what}", "`{command}`：{what}", what = what),
    }
}

fn fix(documented: &Place, missing: &Missing) -> Text {
    let (name, place) = (&missing.name, missing.caller.as_ref().unwrap_or(documented));
    let file = missing.manifest.as_deref().unwrap_or("");
    match (missing.kind, &missing.nearest) {
        (Absence::Separator(_), _) => msg!(
            "Indent the recipes of {file} with tabs.",
            "把 {file} 里的命令行改用制表符缩进。"
        ),
        (Absence::Subcommand, Some(right)) => msg!(
            "At {place}, write `{right}`.",
            "把 {place} 改成 `{right}`。"
        ),
        (Absence::InternalTarget, _) => msg!(
            "Remove `internal` from `{name}`, or correct {place}.",
            "去掉 `{name}` 的 `internal`，或改正 {place}。"
        ),
        (_, Some(nearest)) => msg!(
            "At {place}, write `{nearest}` if that is what is meant; otherwise define `{name}` or delete the line.",
            "如果 {place} 指的是 `{nearest}`，就改成它；否则定义 `{name}` 或删掉这一行。"
        ),
        _ if missing.is_a_path() => msg!(
            "Add `{name}`, or correct {place}.",
            "补上 `{name}`，或改正 {place}。"
        ),
        _ => msg!(
            "Define `{name}`, or correct {place}.",
            "定义 `{name}`，或改正 {place}。"
        ),
    }
}
