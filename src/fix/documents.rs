//! Edits to context files and templates.

use super::edit::Plan;
use crate::agents::context::WhyUnread;
use crate::claims::{Cause, Form};
use crate::documents::delivery::Part;
use crate::drafts;
use crate::facts::Facts;
use crate::model::{Finding, Job, Label, Lang, Place, Text};
use crate::parse::path;
use crate::parse::prose::{is_han, word_count};

type Fired<'a> = &'a dyn Fn(&str) -> bool;

const COMMANDS: Label = Label::new("## Commands", "## 常用命令");

/// Text is added to a file in the language that the file is written in.
fn language_of(facts: &Facts, file: &str, default: Lang) -> Lang {
    let text = facts.repo.text(file).unwrap_or("");
    match text.chars().filter(|&c| is_han(c)).count() {
        _ if word_count(text) < 8 => default,
        han if han * 20 > text.len() => Lang::Zh,
        _ => Lang::En,
    }
}

fn section(heading: Label, body: &Text, lang: Lang) -> Option<String> {
    (!body.en.is_empty()).then(|| format!("{}\n\n{}", heading.get(lang), body.get(lang)))
}

pub fn context(plan: &mut Plan, facts: &Facts, findings: &[Finding], fired: Fired, lang: Lang) {
    let file = facts.context().main_path();
    let (folder, lang, is_new) = (
        path::parent(&file),
        language_of(facts, &file, lang),
        fired("context/missing"),
    );
    let is_reported = |rule: &str, place: &Place| {
        findings
            .iter()
            .any(|finding| finding.rule == rule && finding.place.as_ref() == Some(place))
    };
    for dead in facts
        .dead_paths()
        .iter()
        .filter(|dead| is_reported("context/stale-path", &dead.mention.place))
    {
        let (mention, Cause::Moved(new) | Cause::WrongCase(new)) = (&dead.mention, &dead.cause)
        else {
            continue;
        };
        let from = if mention.form == Form::Link && !mention.written.starts_with("mdc:") {
            path::parent(&mention.place.path)
        } else {
            mention
                .bases
                .iter()
                .find(|base| path::is_within(new, base))
                .map_or("", String::as_str)
        };
        let old = mention.path.trim_start_matches("./").trim_matches('/');
        let new = path::relative(
            new,
            if mention.path.starts_with('/') {
                ""
            } else {
                from
            },
        );
        plan.change(&mention.place.path, |text| {
            replaced_on_line(
                text,
                mention.place.line.filter(|_| mention.form != Form::Node)?,
                old,
                &new,
            )
        });
    }
    if is_new {
        let overview = drafts::description(facts).unwrap_or(
            lang.pick(
                "<!-- TODO: say what this project is, and for whom. -->",
                "<!-- TODO: 写明这个项目是什么、给谁用。 -->",
            )
            .to_owned(),
        );
        plan.append(
            &file,
            &if facts
                .repo
                .text(&file)
                .is_some_and(|text| text.contains("# "))
            {
                overview
            } else {
                format!("# AGENTS.md\n\n{overview}")
            },
        );
    }
    let blank = |en: &str, zh: &str| Text {
        en: format!("<!-- TODO: {en} -->"),
        zh: format!("<!-- TODO: {zh} -->"),
    };
    let parts = [
        (
            is_new || fired("context/no-structure"),
            Label::new("## Layout", "## 目录结构"),
            drafts::layout(facts, folder),
        ),
        (
            is_new || fired("context/no-commands"),
            COMMANDS,
            drafts::command_list(facts, &Job::DOCUMENTED, folder),
        ),
        (
            is_new,
            Label::new("## Conventions", "## 约定"),
            blank(
                "list the rules that the code does not show, each with its reason.",
                "列出代码里看不出来的规矩，并说明原因。",
            ),
        ),
        (
            is_new,
            Label::new("## Off limits", "## 禁区"),
            blank(
                "list the files and commands that an agent must leave alone.",
                "列出智能体不能碰的文件和命令。",
            ),
        ),
    ];
    parts
        .iter()
        .filter(|(is_wanted, ..)| *is_wanted)
        .filter_map(|(_, heading, body)| section(*heading, body, lang))
        .for_each(|block| plan.append(&file, &block));
    let claude = path::child(folder, "CLAUDE.md");
    if is_new
        && facts.repo.real_path(&claude).as_ref() == Some(&claude)
        && facts.repo.is_file(&claude)
    {
        plan.append_line(&claude, "@AGENTS.md");
    }
    for unread in facts
        .context()
        .unread
        .iter()
        .filter(|unread| is_reported("context/not-loaded", &unread.place))
    {
        match &unread.why {
            WhyUnread::NotImported => plan.append(
                &unread.place.path,
                if unread.place.path.contains(".claude/") {
                    "@../AGENTS.md"
                } else {
                    "@AGENTS.md"
                },
            ),
            WhyUnread::LinkSavedAsText { target }
                if path::name(&unread.place.path) != "AGENTS.md" =>
            {
                plan.change(&unread.place.path, |_| Some(format!("@{target}\n")))
            }
            _ => {}
        }
    }
}

/// Replaces `old` where it stands as a whole path on one line.
fn replaced_on_line(text: &str, line: usize, old: &str, new: &str) -> Option<String> {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    let target = lines.get_mut(line - 1)?;
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let is_whole = |&at: &usize| {
        let (before, after) = (
            target[..at].trim_end_matches(['.', '/']),
            &target[at + old.len()..],
        );
        !before.ends_with(is_name) && !after.trim_start_matches(['.', '/']).starts_with(is_name)
    };
    for at in target
        .rmatch_indices(old)
        .map(|(at, _)| at)
        .filter(is_whole)
        .collect::<Vec<_>>()
    {
        target.replace_range(at..at + old.len(), new);
    }
    Some(lines.concat())
}

pub fn commands(plan: &mut Plan, facts: &Facts, fired: Fired, lang: Lang) {
    let file = facts.context().main_path();
    let jobs: Vec<Job> = Job::DOCUMENTED
        .into_iter()
        .filter(|job| fired(&format!("entry/no-{}", job.id())))
        .collect();
    let list = drafts::command_list(facts, &jobs, path::parent(&file));
    section(COMMANDS, &list, language_of(facts, &file, lang))
        .into_iter()
        .for_each(|block| plan.append(&file, &block));
}

pub fn task_template(plan: &mut Plan, facts: &Facts, fired: Fired, lang: Lang) {
    let file = drafts::template_paths(facts).0;
    if [
        "missing",
        "no-goal",
        "no-scope",
        "no-non-goals",
        "no-acceptance",
    ]
    .iter()
    .any(|rule| fired(&format!("task/{rule}")))
    {
        let header = lang.pick(
            "---\nname: Task\nabout: Work that an agent or a person can do from this sheet alone\n---\n\n",
            "---\nname: 任务\nabout: 只凭这张任务单就能完成的工作\n---\n\n",
        );
        let sheet = format!(
            "{}{}",
            if file.starts_with(".github") {
                header
            } else {
                ""
            },
            drafts::blank_sheet(facts).get(lang).trim_end()
        );
        plan.change(file, |text| text.trim().is_empty().then_some(sheet + "\n"));
    }
}

pub fn description_template(plan: &mut Plan, facts: &Facts, fired: Fired, lang: Lang) {
    let usual = drafts::template_paths(facts).1;
    let existing = facts
        .delivery()
        .template
        .as_ref()
        .map(|doc| doc.path.as_str())
        .or_else(|| {
            facts
                .repo
                .named(path::name(usual))
                .find(|known| known.eq_ignore_ascii_case(usual))
        });
    let file = existing.unwrap_or(usual);
    let lang = language_of(facts, file, lang);
    for (part, rule) in Part::ALL.into_iter().zip([
        "delivery/no-why",
        "delivery/no-verification",
        "delivery/no-limits",
        "delivery/no-rollback",
    ]) {
        if fired(rule) || fired("delivery/no-pr-template") {
            plan.append(file, drafts::description_heading(part).get(lang));
        }
    }
}
