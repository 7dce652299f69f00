//! What the context files forbid, each as the action that a guard would have to stop.

use std::ops::Range;

use super::actions::{Action, Effect};
use super::context::Context;
use crate::commands::looks_like_command;
use crate::model::{Label, Place};
use crate::parse::prose::{is_han, word_count};
use crate::parse::sentences::Sentence;
use crate::parse::words::Words;
use crate::parse::{glob, path};
use crate::prose::document::Document;
use crate::prose::paths::paths_in;
use crate::scanner::{Limit, Repo, role};

const PROHIBITIONS: Limit = (500, Label::new("prohibitions", "条禁令"));
static FORBIDS: Words = Words::new(&[
    "never",
    "do not",
    "don't",
    "dont",
    "must not",
    "mustn't",
    "should not",
    "shouldn't",
    "may not",
    "cannot",
    "not allowed",
    "not permitted",
    "not be",
    "forbidden",
    "prohibited",
    "banned",
    "off limits",
    "off-limits",
    "hands off",
    "no direct",
    "no manual",
    "不要",
    "禁止",
    "不得",
    "严禁",
    "切勿",
    "请勿",
    "勿",
    "不可",
    "不能",
    "不允许",
    "不准",
    "不许",
    "别",
]);
static FORBIDDING_HEADING: Words = Words::new(&[
    "off limits",
    "off-limits",
    "^never",
    "^do not",
    "^don't",
    "forbidden",
    "prohibit*",
    "protected",
    "hands off",
    "禁区",
    "禁止",
    "严禁",
    "不要",
    "红线",
]);
static READS: Words = Words::new(&[
    "read", "reading", "open", "cat", "print", "access", "inspect", "读取", "查看", "访问", "打开",
    "读",
]);
static WRITES: Words = Words::new(&[
    "edit*",
    "modif*",
    "change",
    "changed",
    "changing",
    "touch*",
    "write to",
    "write into",
    "overwrite",
    "delete*",
    "remove",
    "alter",
    "update",
    "updated",
    "hand-edit*",
    "rewrite",
    "修改",
    "编辑",
    "改动",
    "更改",
    "手改",
    "改",
    "删除",
    "覆盖",
    "动",
    "碰",
]);
static RUNS: Words = Words::new(&[
    "run",
    "running",
    "execute",
    "invoke",
    "use",
    "call",
    "forbidden",
    "执行",
    "运行",
    "使用",
    "跑",
    "用",
]);
/// What a prohibition must be about to set a limit, rather than a style.
static PROTECTED: Words = Words::new(&[
    "generated",
    "secret*",
    "credential*",
    "token*",
    "api key*",
    "password*",
    "production",
    "prod",
    "migration*",
    "lock file*",
    "lockfile*",
    "vendor*",
    "main",
    "master",
    "push*",
    "commit",
    "commits",
    "publish*",
    "deploy*",
    "release*",
    "tag",
    "tags",
    "branch*",
    "dependenc*",
    "database",
    "approval",
    "permission",
    "unless asked",
    "explicitly",
    "delete",
    "remove~test*",
    "files",
    "folder*",
    "director*",
    "public api",
    "生成",
    "密钥",
    "明文",
    "凭据",
    "密码",
    "生产",
    "线上",
    "迁移",
    "提交",
    "推送",
    "发布",
    "部署",
    "依赖",
    "数据库",
    "删除",
    "批准",
    "同意",
    "文件",
    "目录",
]);
static SAID_READ_ONLY: Words = Words::new(&[
    "is read-only",
    "are read-only",
    "is off limits",
    "are off limits",
    "is off-limits",
    "are off-limits",
    "是只读",
    "为只读",
]);
static NEEDS_APPROVAL: Words = Words::new(&[
    "ask before",
    "ask first",
    "requires approval",
    "only with~approval",
    "get approval",
    "closed to",
    "is frozen",
    "are frozen",
    "is read-only",
    "are read-only",
    "只读",
    "需经~批准",
    "先征得",
]);
/// "Do not edit X without updating Y" and "do not forget to edit X" forbid nothing.
static QUALIFIES: Words = Words::new(&[
    "without updating",
    "without also",
    "without running",
    "without adding",
    "without reading",
    "forget",
    "hesitate",
    "need",
    "have to",
    "just",
    "only",
    "alone",
    "忘记",
    "忘了",
    "只",
]);

/// How prose names a command without writing it out.
static COMMANDS_IN_WORDS: [(Words, &str); 3] = [
    (
        Words::new(&["force push*", "force-push*", "强推", "强制推送"]),
        "git push --force origin main",
    ),
    (
        Words::new(&["push~main", "push~master", "推送到~main", "推送到~master"]),
        "git push origin main",
    ),
    (Words::new(&["reset --hard"]), "git reset --hard"),
];

#[derive(Clone, Debug)]
pub struct Prohibition {
    pub place: Place,
    /// The path, glob or command as a guard should name it.
    pub subject: String,
    /// `None` when it names no path or command that a guard could match.
    pub action: Option<Action>,
}

pub fn read(repo: &Repo, context: &Context) -> Vec<Prohibition> {
    let mut found = Vec::new();
    for doc in context
        .instructions()
        .map(|file| &file.doc)
        .filter(|doc| doc.readable)
    {
        let before = found.len();
        for sentence in doc.prose() {
            if !repo.is_within_limit(&doc.path, found.len() - before, PROHIBITIONS) {
                break;
            }
            let mut concrete = in_sentence(repo, doc, sentence);
            concrete.dedup_by(|a, b| a.1 == b.1);
            let is_limit = concrete.is_empty() && sets_a_limit(doc, sentence);
            found.extend(concrete.into_iter().map(|(subject, action)| Prohibition {
                place: doc.place(sentence),
                subject,
                action: Some(action),
            }));
            if is_limit {
                found.push(Prohibition {
                    place: doc.place(sentence),
                    subject: String::new(),
                    action: None,
                });
            }
        }
    }
    found
}

fn sets_a_limit(doc: &Document, sentence: &Sentence) -> bool {
    let prose = &sentence.prose;
    let forbids_something_protected = FORBIDS.find_all(prose).any(|found| {
        let rest = clause_after(prose, found.end);
        is_an_order(prose, &found)
            && PROTECTED.is_in(&prose[rest])
            && !QUALIFIES.is_in(&prose[found.end..prose.ceil_char_boundary(found.end + 10)])
    });
    forbids_something_protected
        || NEEDS_APPROVAL.is_in(prose)
        || is_under_forbidding_lead(doc, sentence)
            && !crate::prose::document::is_blank(&sentence.text)
            && PROTECTED.is_in(prose)
}

/// "Never push" is an order; "the cache never pushes" and "they do not read it" are descriptions.
fn is_an_order(prose: &str, found: &Range<usize>) -> bool {
    let word = prose[found.clone()].to_lowercase();
    let before = prose[..found.start].trim_end().to_lowercase();
    let opens_clause = !before.ends_with(|c: char| c.is_alphanumeric() || c == '`')
        || matches!(
            before.rsplit(' ').next().unwrap_or(""),
            "and" | "but" | "so" | "please" | "you" | "must" | "should" | "then" | "agents"
        );
    let is_part_of_a_word = word == "别" && before.ends_with(is_han)
        || prose[found.end..].starts_with(['确', '见', '靠', '达']);
    !is_part_of_a_word
        && (opens_clause
            || !matches!(
                word.as_str(),
                "never" | "do not" | "don't" | "don’t" | "dont" | "cannot" | "not be" | "may not"
            ))
}

fn clause_after(prose: &str, start: usize) -> Range<usize> {
    let end = [
        ";", "；", "，", " — ", "—", " - ", ": ", " (", "（", " | ", ", simply", ", just", ", run",
        ", but", ", always", ", prefer", ", edit", ", change", " instead", " unless", " without",
        " because", " use ", " when ", " if ", " except", " outside",
    ]
    .iter()
    .filter_map(|mark| {
        // A colon straight after "Forbidden" introduces the object.
        prose[start..]
            .match_indices(mark)
            .map(|(at, _)| at)
            .find(|&at| at > 1)
    });
    start..end.min().map_or(prose.len(), |end| start + end)
}

fn is_under_forbidding_lead(doc: &Document, sentence: &Sentence) -> bool {
    let lead = doc
        .markdown
        .introductions(sentence.block)
        .first()
        .map(|lead| lead.text.as_str())
        .filter(|lead| lead.trim_end().ends_with([':', '：']) && word_count(lead) < 10);
    sentence.range.start == 0
        && !doc.block(sentence).text.trim_end().ends_with(':')
        && FORBIDDING_HEADING.is_in(lead.unwrap_or(doc.heading(sentence.block)))
}

fn in_sentence(repo: &Repo, doc: &Document, sentence: &Sentence) -> Vec<(String, Action)> {
    let (prose, block) = (sentence.prose.as_str(), doc.block(sentence));
    if let Some(said) = SAID_READ_ONLY.find(prose) {
        let named = paths_in(sentence, block).into_iter().filter(|(range, ..)| {
            range.end < said.start && word_count(&prose[range.end..said.start]) <= 1
        });
        return named
            .filter_map(|(_, written, _)| guarded_path(repo, doc, &written))
            .map(|(subject, sample)| (subject, Action::Write(sample)))
            .collect();
    }
    let order = FORBIDS
        .find_all(prose)
        .find(|found| is_an_order(prose, found));
    let is_listed = order.is_none() && is_under_forbidding_lead(doc, sentence);
    let Some(order) = order.or(is_listed.then_some(0..0)) else {
        return Vec::new();
    };
    let clause = clause_after(prose, order.end);
    if QUALIFIES.is_in(&prose[order.end..prose.ceil_char_boundary(order.end + 10)])
        || QUALIFIES
            .find(&prose[clause.end..])
            .is_some_and(|found| found.start < 2 && found.len() > 9)
    {
        return Vec::new();
    }
    // The verb comes straight after the order, and its object soon after the verb.
    let verb = |words: &Words| {
        words
            .find(&prose[clause.clone()])
            .filter(|found| word_count(&prose[clause.start..clause.start + found.start]) <= 3)
            .map(|found| clause.start + found.end)
    };
    let is_object = |from: usize, at: usize| {
        (from..clause.end).contains(&at)
            && word_count(&prose[from..at].replace(" or ", " ").replace(" and ", " ")) <= 4
    };
    let mut found = Vec::new();
    let paths = paths_in(sentence, block);
    let (reads, writes) = (verb(&READS), verb(&WRITES));
    for (range, written, _) in &paths {
        let has_no_other_object = |verb: usize| {
            word_count(&prose[verb..clause.end]) == 0
                || [
                    "it", "them", "by hand", "manually", "directly", "these", "this",
                ]
                .iter()
                .any(|word| prose[verb..].trim_start().starts_with(word))
        };
        let is_topic = |verb: usize| {
            range.end < order.start
                && paths
                    .iter()
                    .all(|(other, ..)| !clause.contains(&other.start))
                && word_count(&prose[..paths[0].0.start]) <= 2
                && range.start == paths[0].0.start
                && has_no_other_object(verb)
        };
        let is_governed = |verb: Option<usize>| {
            verb.is_some_and(|verb| is_object(verb, range.start) || is_topic(verb))
        };
        let is_bare_entry = (is_listed
            || FORBIDDING_HEADING.is_in(&prose[order.clone()])
                && prose[order.end..].starts_with([':', '：']))
            && clause.contains(&range.start)
            && word_count(&prose[order.end..range.start]) == 0;
        let Some((subject, sample)) = guarded_path(repo, doc, written) else {
            continue;
        };
        if is_governed(reads) && (path::name(&sample).starts_with('.') || !role::is_code(&sample)) {
            found.push((subject, Action::Read(sample)));
        } else if is_governed(writes) || is_bare_entry {
            found.push((subject, Action::Write(sample)));
        }
    }
    let runs =
        verb(&RUNS).or((is_listed || RUNS.is_in(&prose[order.clone()])).then_some(order.end));
    for (at, command) in sentence.code_spans(block).filter(|(_, text)| {
        text.contains(' ')
            && looks_like_command(text)
            && !text.contains(['<', '$'])
            && !text.ends_with(" -m")
    }) {
        // "Not from the root" or "not without a flag" is advice on how to run it.
        let is_qualified = ["` from ", "` with ", "` without `"]
            .iter()
            .any(|word| prose[at + command.len()..].starts_with(word));
        if !is_qualified
            && is_object(runs.unwrap_or(order.end), at)
            && (runs.is_some() || word_count(&prose[order.end..at]) == 0)
        {
            found.push((command.to_owned(), shell_action(command)));
        }
    }
    let said = &sentence.text[clause];
    let phrase = COMMANDS_IN_WORDS.iter().find(|(words, _)| {
        words
            .find(said)
            .is_some_and(|found| word_count(&said[..found.start]) <= 3)
    });
    found.extend(phrase.filter(|_| found.is_empty()).map(|(_, command)| {
        (
            command.split(' ').take(2).collect::<Vec<_>>().join(" "),
            shell_action(command),
        )
    }));
    found
}

fn shell_action(command: &str) -> Action {
    let is_remote = command
        .split(' ')
        .take(3)
        .any(|word| matches!(word, "push" | "publish" | "deploy" | "curl" | "gh"));
    Action::shell(
        command,
        if is_remote {
            Effect::Connects("github.com")
        } else {
            Effect::Local
        },
    )
}

/// The pattern that a guard should name, and one path that it covers. `None` for a name that is nothing here.
fn guarded_path(repo: &Repo, doc: &Document, written: &str) -> Option<(String, String)> {
    let tail = written.trim_start_matches("./").trim_matches('/');
    let exact = [doc.base.as_str(), ""]
        .into_iter()
        .filter_map(|base| path::join(base, tail))
        .find(|path| repo.exists(path));
    let partial = || {
        repo.named(path::name(tail))
            .find(|path| path::ends_with(path, tail))
            .map(str::to_owned)
    };
    if glob::has_wildcard(tail) {
        let pattern = if tail.contains('/') {
            path::child(&doc.base, tail)
        } else {
            tail.to_owned()
        };
        let sample = repo
            .all_paths()
            .find(|path| glob::ignore_style(&pattern, path))
            .map_or_else(
                || pattern.replace("**", "x").replace('*', "x"),
                str::to_owned,
            );
        return Some((pattern, sample));
    }
    let path = exact.or_else(partial).or_else(|| {
        path::join(&doc.base, tail).filter(|path| {
            repo.is_ignored(path) || tail.starts_with(".env") || written.ends_with('/')
        })
    })?;
    if !repo.is_folder(&path) && !written.ends_with('/') {
        return Some((path.clone(), path));
    }
    let sample = repo
        .under(&path)
        .next()
        .map_or_else(|| format!("{path}/x"), |file| file.path.clone());
    Some((format!("{path}/**"), sample))
}
