//! Reads the parts of a task from headings, labelled lines or plain prose.

use std::ops::Range;

use super::task::{Part, Requirement, Source, Task};
use crate::commands::{Documented, Resolver, Standing, documented};
use crate::model::{Job, Label, Place};
use crate::parse::markdown::Kind;
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::parse::text::starts_with_any;
use crate::parse::words::{Words, is_word_byte};
use crate::prose::document::Document;
use crate::prose::labels::{Statement, statements, topics_of};
use crate::scanner::Limit;
use crate::scanner::role::{Role, is_code};

const TASKS: Limit = (300, Label::new("tasks", "个任务"));
static GOAL: Words = Words::new(&[
    "goal*",
    "objective*",
    "outcome",
    "purpose",
    "summary",
    "description",
    "describe",
    "problem",
    "user stor*",
    "requirement*",
    "what should",
    "what do you",
    "what would",
    "what changes",
    "expected",
    "proposal",
    "proposed",
    "solution",
    "feature",
    "why",
    "overview",
    "目标",
    "目的",
    "需求",
    "描述",
    "期望",
    "预期",
    "问题",
    "背景",
    "功能",
]);
static SCOPE: Words = Words::new(&[
    "scope",
    "files",
    "may change",
    "can change",
    "to change",
    "allowed",
    "affected",
    "which~component*",
    "which~package*",
    "which~module*",
    "which~area*",
    "which~part*",
    "component",
    "modules",
    "impact",
    "touch*",
    "范围",
    "涉及",
    "可修改",
    "允许修改",
    "改动文件",
    "影响",
]);
static NON_GOALS: Words = Words::new(&[
    "non-goal*",
    "non goal*",
    "nongoal*",
    "out of scope",
    "out-of-scope",
    "not in scope",
    "not included",
    "not doing",
    "not to do",
    "won't do",
    "must not",
    "do not",
    "don't",
    "off limits",
    "exclusions",
    "excluded",
    "不做",
    "非目标",
    "范围外",
    "范围之外",
    "不包含",
    "不包括",
    "不在~范围",
    "不要",
    "禁止",
]);
static ACCEPTANCE: Words = Words::new(&[
    "acceptance",
    "accept",
    "done when",
    "definition of done",
    "is done",
    "verif*",
    "validation",
    "how to test",
    "test plan",
    "test strategy",
    "testing",
    "proves",
    "proof",
    "success criteria",
    "验收",
    "验证",
    "完成标准",
    "完成条件",
    "测试方法",
    "如何测试",
]);
static EDGE_CASES: Words = Words::new(&[
    "edge case*",
    "corner case*",
    "empty",
    "blank",
    "absent",
    "missing",
    "invalid",
    "malformed",
    "zero",
    "negative",
    "null",
    "none",
    "unknown",
    "not found",
    "no match*",
    "duplicate*",
    "too long",
    "error*",
    "fail*",
    "404",
    "400",
    "边界",
    "为空",
    "空的",
    "空列表",
    "空字符",
    "空值",
    "全是空",
    "不存在",
    "非法",
    "无效",
    "缺失",
    "异常",
    "错误",
    "失败",
]);
/// Indexed by `Part`.
static LABELS: [&Words; 4] = [&GOAL, &SCOPE, &NON_GOALS, &ACCEPTANCE];

static CHANGES: Words = Words::new(&[
    "only", "change*", "edit*", "modif*", "touch*", "update", "extend", "add", "create", "in",
    "limit*", "confine*", "只", "仅", "修改", "改动", "改", "新增", "在", "限于",
]);
pub static LIMITS_SCOPE: Words = Words::new(&[
    "only~change",
    "only~touch",
    "only~edit",
    "only~modify",
    "change only",
    "touch only",
    "edit only",
    "modify only",
    "limited to",
    "confined to",
    "stay within",
    "stay inside",
    "只改",
    "只修改",
    "仅修改",
    "仅限",
    "只动",
]);
static RULES_OUT: Words = Words::new(&[
    "^do not",
    "^don't",
    "^never",
    "but do not",
    "but don't",
    "and do not",
    "and don't",
    ", do not",
    ", don't",
    "; do not",
    "; don't",
    "no change* to",
    "leave~alone",
    "leave~untouched",
    "leave~unchanged",
    "out of scope",
    "not in scope",
    "not part of",
    "without changing",
    "without touching",
    "must not change",
    "不做",
    "不要",
    "不改",
    "不动",
    "不涉及",
    "不考虑",
    "不包含",
    "不包括",
    "无需",
    "不需要",
    "暂不",
]);
static DECIDES_DONE: Words = Words::new(&[
    "done when",
    "done once",
    "is done",
    "finished when",
    "complete when",
    "accept*",
    "verif*",
    "must pass",
    "should pass",
    "passes",
    "pass",
    "succeeds",
    "green",
    "confirm*",
    "prove*",
    "验收",
    "验证",
    "通过",
    "完成",
]);
static ASKS_FOR_COMMAND: Words = Words::new(&["command*", "runnable", "script", "命令", "脚本"]);
static BEHAVIOUR: Words = Words::new(&[
    "return*",
    "endpoint",
    "search",
    "input",
    "pars*",
    "validat*",
    "accept*",
    "query",
    "request",
    "filter",
    "calculat*",
    "support",
    "gets",
    "返回",
    "接口",
    "搜索",
    "输入",
    "解析",
    "校验",
    "查询",
    "计算",
    "支持",
]);
static ANY_CASE: Words = Words::new(&[
    "case-insensitive*",
    "case insensitive*",
    "ignor*~case",
    "regardless of case",
    "不区分大小写",
    "忽略大小写",
    "大小写不敏感",
]);
static INTRODUCES: Words = Words::new(&[
    "add",
    "adds",
    "create*",
    "new",
    "introduce*",
    "define",
    "新增",
    "添加",
    "创建",
    "新建",
    "增加",
]);

/// A page of a manual that happens to be in a `tasks/` folder is no sheet.
pub fn is_a_sheet(doc: &Document, is_named_as_one: bool) -> bool {
    let said = statements(doc);
    let is_labelled = || {
        said.iter()
            .any(|statement| statement.is_checkbox || !statement.topics(&LABELS).is_empty())
    };
    said.iter()
        .take(20)
        .map(|statement| word_count(statement.text))
        .sum::<usize>()
        >= 3
        && (is_named_as_one || doc.markdown.blocks.len() <= 12 || is_labelled())
}

/// "Out of scope" holds the word "scope", and "non-goals" the word "goals".
fn parts_of(topics: Vec<usize>) -> Vec<usize> {
    if topics.contains(&(Part::NonGoals as usize)) {
        vec![Part::NonGoals as usize]
    } else {
        topics
    }
}

/// Whether a statement's nearest telling label names this part.
pub fn is_under(statement: &Statement, part: Part) -> bool {
    parts_of(statement.topics(&LABELS)).contains(&(part as usize))
}

/// What a template asks for, in its headings, labels and hints.
pub fn asked(resolver: &Resolver, doc: &Document) -> Task {
    let mut task = Task::default();
    let commands = documented(resolver, doc);
    for sentence in doc
        .sentences
        .iter()
        .filter(|sentence| doc.block(sentence).checkbox.is_none())
    {
        let block = doc.block(sentence);
        let is_prompt = block.is_heading()
            || word_count(&sentence.text) <= 8
            || sentence.text.contains(['?', '？', ':', '：']);
        let heading = if block.is_heading() {
            ""
        } else {
            doc.heading(sentence.block)
        };
        for topic in parts_of(topics_of(&sentence.text, &LABELS))
            .into_iter()
            .filter(|&topic| is_prompt || topic == Part::Goal as usize)
        {
            // "Do not paste secrets" addresses the reporter, and asks for nothing.
            let is_advice = topic == Part::NonGoals as usize
                && !block.is_heading()
                && RULES_OUT
                    .find(&sentence.text)
                    .is_some_and(|found| found.len() <= 6);
            task.parts[topic] |= topic != Part::Acceptance as usize && !is_advice;
        }
        let is_about_done = ACCEPTANCE.is_in(&sentence.text) || ACCEPTANCE.is_in(heading);
        task.parts[Part::Acceptance as usize] |=
            is_about_done && ASKS_FOR_COMMAND.is_in(&sentence.text);
    }
    task.parts[Part::Acceptance as usize] |= commands
        .iter()
        .any(|command| command.is_for(Job::Test) && ACCEPTANCE.is_in(doc.heading(command.block)));
    // A template asks for no behaviour of its own.
    task.parts[Part::EdgeCases as usize] = true;
    task
}

pub fn sheet(resolver: &Resolver, doc: &Document, is_done: bool, is_on_trial: bool) -> Source {
    let (said, commands) = (statements(doc), documented(resolver, doc));
    let mut sections = if is_on_trial
        || path::stem(&doc.path).eq_ignore_ascii_case("tasks")
        || doc.path.contains("任务")
    {
        task_sections(doc)
    } else {
        Vec::new()
    };
    let outside_tasks = |block: usize| {
        sections
            .get(sections.partition_point(|section| section.end <= block))
            .is_none_or(|section| section.start > block)
    };
    let has_goal_label = has_goal_label(doc);
    let read = |within: &dyn Fn(usize) -> bool| {
        given(
            has_goal_label,
            &said
                .iter()
                .filter(|statement| within(statement.block))
                .collect::<Vec<_>>(),
            &commands,
        )
    };
    let shared = read(&outside_tasks);
    if !resolver
        .repo
        .is_within_limit(&doc.path, sections.len().saturating_sub(1), TASKS)
    {
        sections.truncate(TASKS.0);
    }
    let mut tasks: Vec<Task> = sections
        .iter()
        .map(|section| Task {
            line: Some(doc.markdown.blocks[section.start].line()),
            ..read(&|block| section.contains(&block))
        })
        .collect();
    for (task, section) in tasks.iter_mut().zip(&sections) {
        let own = (
            task.has(Part::Goal) || word_count(&doc.markdown.blocks[section.start].text) > 3,
            task.has(Part::EdgeCases),
        );
        task.merge(&shared);
        (
            task.parts[Part::Goal as usize],
            task.parts[Part::EdgeCases as usize],
        ) = own;
    }
    if tasks.is_empty() {
        tasks.push(shared);
    }
    let wants_any_case = said.iter().any(|statement| ANY_CASE.is_in(statement.text));
    Source {
        path: doc.path.clone(),
        is_template: false,
        is_done,
        readable: doc.readable,
        tasks,
        finished: finished(doc, is_done),
        wants_any_case,
    }
}

/// The blocks of each task, in a file whose headings number several.
fn task_sections(doc: &Document) -> Vec<Range<usize>> {
    let blocks = &doc.markdown.blocks;
    let is_task = |text: &str| {
        let rest = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_numbered = rest.starts_with(|c: char| c.is_ascii_digit())
            || starts_with_any(&rest.to_lowercase(), &["task ", "任务", "t0", "t1", "t-"]);
        let is_a_part = word_count(text) <= 4 && !topics_of(text, &LABELS).is_empty();
        !is_a_part && (is_numbered || path::stem(&doc.path).eq_ignore_ascii_case("tasks"))
    };
    let sections = |level: u8| {
        let starts = (0..blocks.len()).filter(move |&at| {
            blocks[at].kind == Kind::Heading(level) && is_task(&blocks[at].text)
        });
        let end = move |start: usize| {
            (start + 1..blocks.len())
                .find(|&at| matches!(blocks[at].kind, Kind::Heading(other) if other <= level))
                .unwrap_or(blocks.len())
        };
        starts.map(|start| start..end(start)).collect::<Vec<_>>()
    };
    (1..=3)
        .map(sections)
        .find(|found| found.len() > 1)
        .unwrap_or_default()
}

fn has_goal_label(doc: &Document) -> bool {
    doc.sentences.iter().any(|sentence| {
        word_count(&sentence.text) <= 3
            && starts_with_any(&sentence.text.to_lowercase(), &["goal", "目标"])
    })
}

fn given(has_goal_label: bool, said: &[&Statement], commands: &[Documented]) -> Task {
    let mut task = Task::default();
    let mut asks_for_behaviour = false;
    for statement in said {
        let (topics, text) = (parts_of(statement.topics(&LABELS)), statement.text);
        let under = |part: Part| topics.contains(&(part as usize));
        let names_a_path = text
            .split(|c: char| !c.is_ascii_graphic() || "`,()".contains(c))
            .any(|word| {
                word.contains('/')
                    && !word.starts_with('/')
                    && (word.ends_with('/') || is_code(word.trim_end_matches('.')))
                    || is_code(word)
            });
        let (rules_out, limits, decides) = (
            RULES_OUT.is_in(text),
            LIMITS_SCOPE.is_in(text),
            DECIDES_DONE.is_in(text),
        );
        let commands = &commands[commands.partition_point(|command| command.block < statement.block)
            ..commands.partition_point(|command| command.block <= statement.block)];
        let on_its_line = |command: &&Documented| statement.is_code || text.contains(&command.text);
        let is_only_a_limit =
            (rules_out || limits || commands.iter().any(|command| on_its_line(&command)))
                && word_count(text) < 12;
        task.parts[Part::Goal as usize] |= word_count(text) >= 3
            && !statement.is_code
            && (under(Part::Goal) || topics.is_empty() && !has_goal_label && !is_only_a_limit);
        task.parts[Part::Scope as usize] |= under(Part::Scope)
            || limits
            || names_a_path
                && !under(Part::NonGoals)
                && !under(Part::Acceptance)
                && !rules_out
                && CHANGES.is_in(text);
        task.parts[Part::NonGoals as usize] |= under(Part::NonGoals) || rules_out;
        task.parts[Part::EdgeCases as usize] |=
            EDGE_CASES.is_in(text) || statement.labels.iter().any(|label| EDGE_CASES.is_in(label));
        asks_for_behaviour |= !under(Part::NonGoals) && BEHAVIOUR.is_in(text);
        for command in commands
            .iter()
            .filter(on_its_line)
            .filter(|command| !command.forbidden && command.is_complete())
        {
            let is_set_up = command.resolution.jobs().has(Job::Install)
                && !command.is_for(Job::Test)
                || matches!(
                    command.text.split(' ').next(),
                    Some("cd" | "export" | "git" | "source")
                ) && !command.text.contains("&&");
            if !is_set_up
                && (under(Part::Acceptance)
                    || decides && !under(Part::NonGoals)
                    || command.is_for(Job::Test))
            {
                // The task itself may add the test file or the target.
                let introduces = |name: &str| {
                    said.iter().any(|other| {
                        other.line != statement.line
                            && other.text.contains(name)
                            && INTRODUCES.is_in(other.text)
                    })
                };
                let is_added = matches!(&command.standing, Standing::Unknown(missing) if Role::of(&missing.name) == Role::Test || introduces(&missing.name));
                task.acceptance.push(Documented {
                    standing: if is_added {
                        Standing::Holds
                    } else {
                        command.standing.clone()
                    },
                    ..command.clone()
                });
            }
        }
    }
    task.parts[Part::Acceptance as usize] = task.acceptance.iter().any(|command| {
        !matches!(command.standing, Standing::Unknown(_) | Standing::Doubtful)
            && !command.checks_nothing()
    });
    task.parts[Part::EdgeCases as usize] |= !asks_for_behaviour;
    task
}

/// The routes and functions that ticked boxes, or a finished sheet, name.
fn finished(doc: &Document, is_done: bool) -> Vec<Requirement> {
    let blocks = doc.markdown.blocks.iter().filter(|block| {
        block.checkbox == Some(true) || is_done && block.is_prose() && block.checkbox.is_none()
    });
    let spans = blocks.flat_map(|block| {
        block
            .code
            .iter()
            .map(move |span| (&block.text[span.clone()], block.line_at(span.start)))
    });
    let named = spans.filter_map(|(text, line)| {
        let route = text
            .split_once(" /")
            .filter(|(method, _)| matches!(*method, "GET" | "POST" | "PUT" | "PATCH" | "DELETE"));
        let last_segment = route.and_then(|(_, route)| {
            route
                .split('?')
                .next()?
                .rsplit('/')
                .find(|segment| segment.len() > 2 && !segment.contains(['{', ':', '<']))
        });
        let function = text
            .strip_suffix("()")
            .filter(|name| name.len() > 3 && name.bytes().all(is_word_byte));
        Some(Requirement {
            name: last_segment.or(function)?.to_owned(),
            place: Place::line(&doc.path, line),
        })
    });
    named.take(20).collect()
}
