//! Edits to context files and templates.

use super::edit::Plan;
use crate::agents::context::WhyUnread;
use crate::claims::{Fate, Form, Judgement};
use crate::documents::delivery::Part;
use crate::documents::sheets;
use crate::drafts;
use crate::facts::Facts;
use crate::model::{Finding, Job, Label, Lang, Place, Text};
use crate::parse::path;
use crate::parse::prose::{is_han, word_count};

type Fired<'a> = &'a dyn Fn(&str) -> bool;

const COMMANDS: Label = Label::new("## Commands", "## 常用命令");
const LAYOUT: Label = Label::new("## Layout", "## 目录结构");
const LEFT_TO_A_PERSON: [Label; 2] = [
    Label::new(
        "## Conventions\n\n<!-- TODO: list the rules that the code does not show, each with its reason. -->",
        "## 约定\n\n<!-- TODO: 列出代码里看不出来的规矩，并说明原因。 -->",
    ),
    Label::new(
        "## Off limits\n\n<!-- TODO: list the files and commands that an agent must leave alone. -->",
        "## 禁区\n\n<!-- TODO: 列出智能体不能碰的文件和命令。 -->",
    ),
];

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
    let (folder, lang) = (path::parent(&file), language_of(facts, &file, lang));
    let is_reported = |rule: &str, place: &Place| {
        let mut of_rule = findings.iter().filter(|finding| finding.rule == rule);
        of_rule.any(|finding| finding.place.as_ref() == Some(place))
    };
    for dead in facts.judgements() {
        if is_reported("context/stale-path", &dead.claim.place) {
            repoint(plan, dead);
        }
    }
    let is_new = fired("context/missing");
    if is_new {
        plan.append(&file, &opening(facts, &file, lang));
    }
    let mut sections = Vec::new();
    if is_new || is_reported("context/no-structure", &Place::file(&file)) {
        let (mut list, others) = drafts::described_parts(facts, folder);
        if is_new && !others.is_empty() {
            let names = others.join(", ").replace("--", "- -");
            list += msg!(
                "<!-- TODO: say what each of these holds: {names} -->",
                "<!-- TODO: 写明这些里面各是什么：{names} -->"
            )
            .get(lang);
        }
        sections.extend(section(LAYOUT, &Text::same(list), lang));
    }
    if is_new || is_reported("context/no-commands", &Place::file(&file)) {
        let list = drafts::command_list(facts, &Job::DOCUMENTED, folder);
        sections.extend(section(COMMANDS, &list, lang));
    }
    for block in sections {
        plan.append(&file, &block);
    }
    if is_new {
        for blank in LEFT_TO_A_PERSON {
            plan.append(&file, blank.get(lang));
        }
        let claude = path::child(folder, "CLAUDE.md");
        if facts.repo.real_path(&claude).as_ref() == Some(&claude) && facts.repo.is_file(&claude) {
            plan.append_line(&claude, "@AGENTS.md");
        }
    }
    for unread in &facts.context().unread {
        if is_reported("context/not-loaded", &unread.place) {
            make_it_load(plan, &unread.place.path, &unread.why);
        }
    }
}

/// The overview of a new context file, under a title unless the file has one.
fn opening(facts: &Facts, file: &str, lang: Lang) -> String {
    let blank = lang.pick(
        "<!-- TODO: say what this project is, and for whom. -->",
        "<!-- TODO: 写明这个项目是什么、给谁用。 -->",
    );
    let overview = drafts::description(facts).unwrap_or(blank.to_owned());
    match facts.repo.text(file) {
        Some(text) if text.contains("# ") => overview,
        _ => format!("# AGENTS.md\n\n{overview}"),
    }
}

fn make_it_load(plan: &mut Plan, file: &str, why: &WhyUnread) {
    match why {
        WhyUnread::NotImported { line } => plan.append(file, line),
        WhyUnread::ImportNotFollowed { line } => plan.append_line(file, line),
        WhyUnread::LinkSavedAsText { target } if path::name(file) != "AGENTS.md" => {
            plan.change(file, |_| Some(format!("@{target}\n")))
        }
        _ => {}
    }
}

/// Rewrites a path that moved or has the wrong letter case.
fn repoint(plan: &mut Plan, dead: &Judgement) {
    let (claim, Fate::Moved(new) | Fate::WrongCase(new)) = (&dead.claim, &dead.fate) else {
        return;
    };
    let old = claim.name.trim_start_matches("./").trim_matches('/');
    let new = claim.respelt_as(new);
    // A drawn tree gives a path over several lines.
    let line = claim.place.line.filter(|_| claim.form != Form::Node);
    plan.change(&claim.place.path, |text| {
        replaced_on_line(text, line?, old, &new)
    });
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
    if let Some(block) = section(COMMANDS, &list, language_of(facts, &file, lang)) {
        plan.append(&file, &block);
    }
}

pub fn task_template(plan: &mut Plan, facts: &Facts, fired: Fired, lang: Lang) {
    let mut lacking = sheets::Part::REQUIRED.to_vec();
    lacking.retain(|part| fired(&format!("task/no-{}", part.id())));
    match sheets::judged(facts.sheets()).first() {
        None if fired("task/missing") => new_task_template(plan, facts, lang),
        // Only a person can finish a sheet, and a blank template beside it would mend nothing.
        Some(source) if source.is_template && !lacking.is_empty() => {
            if path::extension(&source.path) == "md" {
                let sections = drafts::sheet_sections(facts, &lacking);
                plan.append(
                    &source.path,
                    sections.get(language_of(facts, &source.path, lang)),
                );
            } else {
                new_task_template(plan, facts, lang);
            }
        }
        _ => {}
    }
}

fn new_task_template(plan: &mut Plan, facts: &Facts, lang: Lang) {
    let file = drafts::template_paths(facts).0;
    let header = match lang {
        _ if !file.starts_with(".github") => "",
        Lang::En => {
            "---\nname: Task\nabout: Work that an agent or a person can do from this sheet alone\n---\n\n"
        }
        Lang::Zh => "---\nname: 任务\nabout: 只凭这张任务单就能完成的工作\n---\n\n",
    };
    let sheet = format!(
        "{header}{}\n",
        drafts::blank_sheet(facts).get(lang).trim_end()
    );
    plan.change(file, |text| text.trim().is_empty().then_some(sheet));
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
