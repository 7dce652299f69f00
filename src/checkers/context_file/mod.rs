//! Context file: is there one, does the agent get it, and is every sentence specific and true?

mod loading;
mod parts;
mod references;
mod wording;

pub use self::references::describe_dead_name;
use super::prelude::*;
use crate::commands::Standing;

pub const CHECKER: Checker = Checker {
    area: Area::Context,
    // References wait for git, so they come last.
    topics: &[
        parts::RULES,
        wording::RULES,
        loading::RULES,
        references::RULES,
    ],
    state,
    extent,
};

fn state(facts: &Facts, fired: &Fired) -> (State, Text) {
    if let Some(file) = facts
        .context()
        .skipped
        .as_ref()
        .filter(|_| fired.has("context/missing"))
    {
        return (
            State::Missing,
            msg!("{file} could not be read", "无法读取 {file}"),
        );
    } else if fired.has("context/missing") {
        return (
            State::Missing,
            msg!(
                "no AGENTS.md or the like loads at start",
                "启动时没有 AGENTS.md 等文件可加载"
            ),
        );
    }
    let is_in_context = |place: &Place| {
        facts
            .context()
            .instructions()
            .any(|file| file.doc.path == place.path)
    };
    let commands = || {
        facts
            .commands()
            .iter()
            .filter(|command| is_in_context(&command.place))
    };
    let holding = facts.claims().found_paths().count()
        + commands().filter(|command| command.is_usable()).count();
    let stale = ["context/stale-path", "context/stale-symbol"].map(|rule| fired.problems(rule));
    let dead = stale
        .into_iter()
        .flatten()
        .map(|problem| problem.count)
        .sum::<usize>()
        + commands()
            .filter(|command| matches!(command.standing, Standing::Unknown(_)))
            .count();
    let present = parts::RULES[1..]
        .iter()
        .filter(|rule| !fired.has(rule.id))
        .count();
    let state = if dead > holding || present <= 1 || holding == 0 {
        State::WordsOnly
    } else {
        State::InPlace
    };
    match dead {
        0 if holding == 0 => (
            state,
            msg!(
                "it names no real path or command",
                "没有提到任何真实的路径或命令"
            ),
        ),
        0 if stale.iter().any(|problems| !problems.is_empty()) => (
            state,
            msg!(
                "{present} of 5 parts; dead references on other pages",
                "五部分中有 {present} 个；其他页面有失效引用"
            ),
        ),
        0 => (
            state,
            msg!(
                "{present} of 5 parts; no dead reference",
                "五部分中有 {present} 个；没有失效引用"
            ),
        ),
        1 => (
            state,
            msg!(
                "{present} of 5 parts; 1 dead reference",
                "五部分中有 {present} 个；1 处引用失效"
            ),
        ),
        _ => (
            state,
            msg!(
                "{present} of 5 parts; {dead} dead references",
                "五部分中有 {present} 个；{dead} 处引用失效"
            ),
        ),
    }
}

fn extent(facts: &Facts) -> Extent {
    let context = facts.context();
    let files = context.governing();
    if files.is_empty() {
        return match context.skipped {
            Some(_) => Extent::Nothing(Label::new("the file was not read", "文件未被读取")),
            None => Extent::Whole,
        };
    }
    if files.iter().all(|file| !file.doc.readable) {
        return Extent::Little(Label::new("its wording was not judged", "措辞未作判断"));
    }
    let lacked_history = facts.judgements().iter().any(|name| name.lacked_history);
    Extent::whole_unless(lacked_history || context.instructions().any(|file| !file.doc.readable))
}
