//! The parts that one task gives: by labels, paths and commands first, and then by what its sentences do.

use std::ops::Range;

use super::bounds::Side;
use super::task::{Criterion, Part, Task};
use crate::commands::{Documented, Standing};
use crate::model::{Basis, Certainty, Job, Label, Statements, Taken};
use crate::parse::credentials::redact;
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::parse::text::{head, tail};
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::prose::intent::{Form, Genre, Intent, Reading};
use crate::prose::labels::Statement;
use crate::prose::paths::{has_known_extension, is_placeholder};
use crate::scanner::role::Role;
use crate::scanner::{Limit, Repo};

/// The parts that are given in words.
const WORDED: [(Part, Intent); 3] = [
    (Part::Goal, Intent::Goal),
    (Part::Scope, Intent::Scope),
    (Part::NonGoals, Intent::NonGoal),
];
/// A longer answer settles something, whatever it sounds like.
const MAX_VAGUE_WORDS: usize = 10;
/// How far from a path, in bytes, a word may stand and still be about it.
const BESIDE: usize = 28;
/// Each is looked for in the rest of its task.
const ABSENT_FILES: Limit = (
    50,
    Label::new("absent files in one task's scope", "个任务范围内的缺失文件"),
);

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
static EXISTING: Words = Words::new(&[
    "existing", "exists", "already", "current", "现有", "已有", "原有", "现成", "已经",
]);
static EDITS: Words = Words::new(&[
    "edit", "modify", "fix", "patch", "extend", "lives in", "修改", "改",
]);

pub struct Sheet<'a> {
    pub repo: &'a Repo,
    pub doc: &'a Document,
    pub commands: &'a [Documented],
    pub is_on_trial: bool,
}

impl Sheet<'_> {
    pub fn task(&self, said: &[&Statement]) -> Task {
        let mut task = Task::default();
        // Labels cost little to read, and often leave nothing to look for.
        let (labelled, others): (Vec<&Statement>, Vec<&Statement>) = said
            .iter()
            .partition(|statement| statement.telling_label().is_some());
        for statement in labelled.into_iter().chain(others) {
            if self.is_worth_reading(&task, statement) {
                self.add_worded_parts(&mut task, statement);
            }
        }
        for statement in said {
            self.add_acceptance(&mut task, statement, said);
        }
        for statements in &mut task.taken {
            statements.0.sort_by_key(|taken| taken.line);
        }
        task.absent_files = self.absent_files(task.taken(Part::Scope), said);
        task.parts[Part::EdgeCases as usize] = covers_edge_cases(said);
        task
    }

    fn is_worth_reading(&self, task: &Task, statement: &Statement) -> bool {
        let may_give = |&(part, intent): &(Part, Intent)| {
            let is_ruled_out = part == Part::Goal
                && statement.telling_label().is_some()
                && !statement.is_under(intent);
            !task.has(part) && !is_ruled_out
        };
        self.is_on_trial || WORDED.iter().any(may_give)
    }

    fn add_worded_parts(&self, task: &mut Task, statement: &Statement) {
        let words = if statement.is_code {
            ""
        } else {
            statement.text
        };
        let reading = Reading::of_sentence(Genre::Sheet, words);
        let mut is_sure = [false; 3];
        for (part, intent) in WORDED {
            let Some((certainty, basis)) = self.weigh(statement, &reading, intent) else {
                continue;
            };
            is_sure[part as usize] = certainty == Certainty::Sure;
            let strength = match basis {
                Basis::Vague => f32::MIN,
                Basis::Label(_) if certainty == Certainty::Sure => f32::MAX,
                Basis::Label(_) | Basis::Paths => 0.0,
                _ => reading.score(intent),
            };
            take(task, part, statement, certainty, basis, strength);
        }
        let side = match is_sure {
            [_, true, true] => Side::Both,
            [_, true, false] => Side::Scope,
            [_, false, true] => Side::NonGoals,
            _ => return,
        };
        if self.is_on_trial {
            task.bounds.add(self.repo, self.doc, statement, side);
        }
    }

    fn weigh(
        &self,
        statement: &Statement,
        reading: &Reading,
        intent: Intent,
    ) -> Option<(Certainty, Basis)> {
        if let Some(label) = statement.label.filter(|label| label.reading.is(intent)) {
            return self.weigh_answer(statement, intent, label.text);
        }
        if statement.is_title {
            let is_a_goal = intent == Intent::Goal && word_count(statement.text) >= 3;
            let certainty = if reading.is(intent) {
                Certainty::Sure
            } else {
                Certainty::Maybe
            };
            return is_a_goal.then_some((certainty, Basis::Wording));
        }
        match statement.telling_label() {
            Some(_) => weigh_under_another_label(statement, reading, intent),
            None => self.weigh_unlabelled(statement, reading, intent),
        }
    }

    /// What stands under the part's own label gives it, unless it settles nothing.
    fn weigh_answer(
        &self,
        statement: &Statement,
        intent: Intent,
        label: &str,
    ) -> Option<(Certainty, Basis)> {
        if intent == Intent::Goal && (statement.is_code || word_count(statement.text) < 2) {
            return None;
        }
        if self.is_vague(statement) {
            return Some((Certainty::Maybe, Basis::Vague));
        }
        Some((Certainty::Sure, Basis::Label(label.to_owned())))
    }

    fn is_vague(&self, statement: &Statement) -> bool {
        let text = statement.text;
        if matches!(text.trim_matches(['`', '"']), "**/*" | "**/*.*") {
            return true;
        }
        if word_count(text) > MAX_VAGUE_WORDS
            || text.contains('`')
            || !statement.paths(self.doc).is_empty()
        {
            return false;
        }
        let reading = Reading::of_whole(Genre::Sheet, Form::Sentence, text);
        reading.is_clearly(Intent::Vague) && reading.leans_to(Intent::Vague)
    }

    fn weigh_unlabelled(
        &self,
        statement: &Statement,
        reading: &Reading,
        intent: Intent,
    ) -> Option<(Certainty, Basis)> {
        let by_label = statement
            .label
            .and_then(|label| Some((label.reading.certainty(intent)?, label)));
        let label_leans = by_label.is_some_and(|(_, label)| label.reading.leans_to(intent));
        let (paths, other_words) = self.paths_here(statement);
        let has_telling_words = other_words > 0 && reading.is_telling();
        if paths > 0 && other_words <= paths && !has_telling_words {
            // Paths alone say which files, and only a label says what about them.
            return match (intent, by_label) {
                (Intent::Goal, _) | (Intent::NonGoal, None) => None,
                _ if label_leans => Some((Certainty::Sure, Basis::Paths)),
                _ => Some((Certainty::Maybe, Basis::Paths)),
            };
        }
        let is_too_short = statement.label.is_none()
            && word_count(statement.text) < if intent == Intent::Goal { 3 } else { 2 };
        if statement.is_code || is_too_short {
            return None;
        }
        if self.is_vague(statement) {
            return label_leans.then_some((Certainty::Maybe, Basis::Vague));
        }
        let by_wording = match reading.certainty(intent) {
            // Prose that names no place seldom bounds one.
            Some(Certainty::Sure)
                if intent == Intent::Scope && paths == 0 && !reading.is(intent) =>
            {
                Some(Certainty::Maybe)
            }
            // "It does not say why" is a complaint before it is a non-goal.
            Some(Certainty::Sure)
                if intent == Intent::NonGoal
                    && !reading.is_clearly(intent)
                    && reading.score(Intent::Goal) > reading.score(intent) =>
            {
                Some(Certainty::Maybe)
            }
            certainty => certainty,
        };
        let is_another_part = reading.is_telling() && !reading.leans_to(intent);
        let is_about_something_else =
            reading.is(Intent::NonGoal) || reading.is_clearly(Intent::Other);
        match (by_wording, by_label) {
            (Some(Certainty::Sure), _) => Some((Certainty::Sure, Basis::Wording)),
            (_, Some((Certainty::Sure, label))) if !is_another_part => {
                Some((Certainty::Sure, Basis::Label(label.text.to_owned())))
            }
            (Some(_), Some(_)) if label_leans && reading.leans_to(intent) => {
                Some((Certainty::Sure, Basis::Wording))
            }
            (Some(_), _) => Some((Certainty::Maybe, Basis::Wording)),
            (None, Some((_, label))) if !is_another_part => {
                Some((Certainty::Maybe, Basis::Label(label.text.to_owned())))
            }
            _ if intent == Intent::Scope && paths > 0 && !is_about_something_else => {
                Some((Certainty::Maybe, Basis::Paths))
            }
            // A goal can be worded in any way, so whatever is nothing else might be it.
            _ if intent == Intent::Goal
                && !is_another_part
                && !reading.is_clearly(Intent::Other) =>
            {
                Some((Certainty::Maybe, Basis::Wording))
            }
            _ => None,
        }
    }

    /// How many paths it names that exist or could be made in a folder that does, and how many words it has besides.
    fn paths_here(&self, statement: &Statement) -> (usize, usize) {
        let is_here =
            |name: &str| self.exists(name) || name.contains('/') && self.exists(path::parent(name));
        if statement.is_code {
            let lines = statement
                .text
                .lines()
                .filter_map(|line| line.split_whitespace().next());
            let (paths, others): (Vec<&str>, Vec<&str>) =
                lines.partition(|name| has_known_extension(name) && is_here(name));
            return (paths.len(), others.len());
        }
        let mut paths = statement.paths(self.doc);
        paths.retain(|(_, name)| is_here(name));
        let in_paths: usize = paths
            .iter()
            .map(|(range, _)| word_count(&statement.text[range.clone()]))
            .sum();
        (
            paths.len(),
            word_count(statement.text).saturating_sub(in_paths),
        )
    }

    fn exists(&self, name: &str) -> bool {
        let name = name.trim_start_matches("./").trim_matches('/');
        let is_below =
            |base: &str| path::join(base, name).is_some_and(|whole| self.repo.exists(&whole));
        is_below(&self.doc.base)
            || is_below("")
            || self
                .repo
                .named(path::name(name))
                .any(|file| path::ends_with(file, name))
    }

    /// `scope` is in the order of its lines.
    fn absent_files(&self, scope: &Statements, said: &[&Statement]) -> Vec<(String, usize)> {
        let gives_scope = |statement: &&&Statement| {
            statement.is_under(Intent::Scope)
                || scope
                    .0
                    .binary_search_by_key(&statement.line, |taken| taken.line)
                    .is_ok()
        };
        let named = said.iter().filter(gives_scope).flat_map(|statement| {
            statement
                .paths(self.doc)
                .into_iter()
                .map(move |(range, name)| (statement, range, name))
        });
        let absent = named.filter(|(statement, range, name)| {
            self.calls_existing(statement, range, name) && !self.exists(name)
        });
        self.repo
            .up_to(ABSENT_FILES, &self.doc.path, absent)
            .filter(|(statement, _, name)| {
                !is_introduced(name, statement, said) && !self.repo.is_ignored(name)
            })
            .map(|(statement, _, name)| (name, statement.line))
            .collect()
    }

    /// Whether the words beside the file at `range` say that it is there already.
    fn calls_existing(&self, statement: &Statement, range: &Range<usize>, name: &str) -> bool {
        if !has_known_extension(name) || name.contains('*') || is_placeholder(name) {
            return false;
        }
        let before = tail(&statement.text[..range.start], BESIDE)
            .rsplit([',', '，', ';', '；', ')', '）', '/'])
            .next()
            .unwrap_or("");
        let after = head(&statement.text[range.end..], BESIDE)
            .split([',', '，', '、', ';', '/'])
            .next()
            .unwrap_or("");
        let says = |words: &Words| words.is_in(before) || words.is_in(after);
        // Outside `task`, a plan may well edit what an earlier plan will make. People also "edit" a test file into being.
        let is_edited = self.is_on_trial && EDITS.is_in(before) && Role::of(name) != Role::Test;
        (says(&EXISTING) || is_edited) && !says(&INTRODUCES)
    }

    fn add_acceptance(&self, task: &mut Task, statement: &Statement, said: &[&Statement]) {
        let is_labelled = statement.is_under(Intent::Acceptance);
        if is_labelled && self.is_on_trial {
            task.criteria.push(Criterion {
                block: statement.block,
                text: statement.text.to_owned(),
                is_code: statement.is_code,
            });
        }
        let decides = || is_labelled || decides_done(statement, said);
        let mut is_known = false;
        for command in self.commands_in(statement) {
            is_known = true;
            if !could_decide(command) || !command.is_for(Job::Test) && !decides() {
                continue;
            }
            let mut command = command.clone();
            // The task itself may add the test file or the target.
            if let Standing::Unknown(missing) = &command.standing
                && (Role::of(&missing.name) == Role::Test
                    || is_introduced(&missing.name, statement, said))
            {
                command.standing = Standing::Holds;
            }
            match command.standing {
                Standing::Doubtful => take(
                    task,
                    Part::Acceptance,
                    statement,
                    Certainty::Maybe,
                    Basis::UnknownCommand,
                    0.0,
                ),
                Standing::Unknown(_) => {}
                _ if command.checks_nothing() => {}
                _ => take(
                    task,
                    Part::Acceptance,
                    statement,
                    Certainty::Sure,
                    Basis::Command,
                    f32::from(is_labelled),
                ),
            }
            task.acceptance.push(command);
        }
        if !is_known && has_unknown_command(statement) && decides() {
            take(
                task,
                Part::Acceptance,
                statement,
                Certainty::Maybe,
                Basis::UnknownCommand,
                0.0,
            );
        }
    }

    fn commands_in(&self, statement: &Statement) -> impl Iterator<Item = &Documented> {
        let first = self
            .commands
            .partition_point(|command| command.block < statement.block);
        let in_block = self.commands[first..]
            .iter()
            .take_while(|command| command.block == statement.block);
        let lines = statement.line..=statement.line + statement.text.matches('\n').count();
        let is_its_own = move |command: &&Documented| {
            command.place.line.is_some_and(|line| lines.contains(&line))
                && statement.text.contains(&command.text)
        };
        // Sentences on one line that repeat a command would each find every copy of it.
        let most = if statement.is_code {
            usize::MAX
        } else {
            statement.text.len() / 4 + 1
        };
        in_block
            .filter(move |command| statement.is_code || is_its_own(command))
            .take(most)
    }
}

fn take(
    task: &mut Task,
    part: Part,
    statement: &Statement,
    certainty: Certainty,
    basis: Basis,
    strength: f32,
) {
    task.parts[part as usize] |= certainty == Certainty::Sure;
    let taken = Taken {
        line: statement.line,
        text: redact(statement.text),
        certainty,
        basis,
        strength,
    };
    task.taken[part as usize].0.push(taken);
}

/// "Scope: `a.py`. Do not touch `b.py`." gives two parts, but a sentence must be clear to outweigh its label.
fn weigh_under_another_label(
    statement: &Statement,
    reading: &Reading,
    intent: Intent,
) -> Option<(Certainty, Basis)> {
    if statement.is_code
        || reading.leans_to(Intent::Vague)
        || statement.is_under(Intent::NonGoal) && intent == Intent::Goal
    {
        return None;
    }
    let certainty = match intent {
        Intent::Goal => reading.is_clearly(intent).then_some(Certainty::Maybe)?,
        _ if reading.is_clearly(intent) => Certainty::Sure,
        _ if statement.is_under(Intent::NonGoal) || !reading.is(intent) => return None,
        _ if reading.leans_to(intent) => Certainty::Sure,
        _ => Certainty::Maybe,
    };
    Some((certainty, Basis::Wording))
}

/// Whether the words round a command make it the test of being done. A code block has them in the statement before it.
fn decides_done(statement: &Statement, said: &[&Statement]) -> bool {
    if statement.is_under(Intent::NonGoal) {
        return false;
    }
    let label_leans = statement
        .label
        .is_some_and(|label| label.reading.certainty(Intent::Acceptance) == Some(Certainty::Sure));
    let before = &said[..said.partition_point(|other| other.block < statement.block)];
    let words = if statement.is_code {
        before.last().copied()
    } else {
        Some(statement)
    };
    label_leans
        || words.is_some_and(|words| {
            Reading::of_sentence(Genre::Sheet, words.text).is(Intent::Acceptance)
        })
}

/// It can be pasted, and does more than get things ready.
fn could_decide(command: &Documented) -> bool {
    let installs = command.resolution.jobs().has(Job::Install) && !command.is_for(Job::Test);
    let words = Vec::from_iter(command.text.split(' ').take(2));
    let prepares = matches!(
        words[..],
        ["cd" | "export" | "git" | "source", ..] | [_, "install" | "add"]
    ) && !command.text.contains("&&")
        && !command.is_for(Job::Test);
    !command.forbidden && command.is_complete() && !installs && !prepares
}

/// Code that has the shape of a command line, such as `bats cli.bats`.
fn has_unknown_command(statement: &Statement) -> bool {
    let is_command_line = |code: &str| {
        let program = code
            .trim_start_matches("$ ")
            .split_once(' ')
            .map(|(program, _)| program);
        let is_name = |c: char| c.is_ascii_lowercase() || "./-".contains(c);
        program.is_some_and(|program| !program.is_empty() && program.chars().all(is_name))
            && !code.contains(['=', '(', '<'])
    };
    match statement.is_code {
        true => statement.text.lines().next().is_some_and(is_command_line),
        false => statement
            .text
            .split('`')
            .skip(1)
            .step_by(2)
            .any(is_command_line),
    }
}

/// Another line says that the task adds `name`.
fn is_introduced(name: &str, statement: &Statement, said: &[&Statement]) -> bool {
    let mut others = said.iter().filter(|other| other.line != statement.line);
    others.any(|other| other.text.contains(name) && INTRODUCES.is_in(other.text))
}

/// It speaks of odd input, or asks for no behaviour that could meet any.
fn covers_edge_cases(said: &[&Statement]) -> bool {
    let speaks_of_them = |statement: &&Statement| {
        EDGE_CASES.is_in(statement.text)
            || statement
                .label
                .is_some_and(|label| EDGE_CASES.is_in(label.text))
    };
    let asks_for_behaviour = |statement: &&Statement| {
        !statement.is_under(Intent::NonGoal) && BEHAVIOUR.is_in(statement.text)
    };
    said.iter().any(speaks_of_them) || !said.iter().any(asks_for_behaviour)
}
