//! Whether commits say what they do, and whether they belong together.

use crate::parse::words::Words;
use crate::scanner::Repo;
use crate::scanner::role::{self, Role};
use crate::sys::git::Commit;

const EMPTY_WORDS: &[&str] = &[
    "fix",
    "fixes",
    "fixed",
    "fixup",
    "update",
    "updates",
    "updated",
    "wip",
    "change",
    "changes",
    "changed",
    "misc",
    "stuff",
    "tmp",
    "temp",
    "test",
    "tests",
    "minor",
    "small",
    "bug",
    "bugs",
    "code",
    "file",
    "files",
    "more",
    "some",
    "again",
    "work",
    "save",
    "commit",
    "cleanup",
    "tweak",
    "tweaks",
    "done",
    "final",
    "asdf",
    "a",
    "the",
    "chore",
    "feat",
    "修复",
    "更新",
    "修改",
    "提交",
    "优化",
    "调整",
    "代码",
    "修复bug",
    "更新代码",
    "修改代码",
    "提交代码",
];

static SIDE_JOB: Words = Words::new(&[
    "unrelated",
    "while at it",
    "while here",
    "drive-by",
    "and also",
    "also~misc*",
    "various",
    "顺便",
    "顺手",
    "无关",
]);
static KINDS: [(&str, Words); 4] = [
    (
        "feature",
        Words::new(&["^feat*", "^add", "^implement", "^新增", "^添加", "^实现"]),
    ),
    ("fix", Words::new(&["^fix*", "^修复"])),
    (
        "refactor",
        Words::new(&[
            "^refactor*",
            "^rename",
            "^restructure",
            "^reformat",
            "^style",
            "^重构",
        ]),
    ),
    (
        "upgrade",
        Words::new(&["^bump", "^upgrade", "^chore(deps", "^build(deps", "^升级"]),
    ),
];

/// How many of the recent commits have each fault.
pub struct Habits {
    pub commits: usize,
    pub mixed: usize,
    pub empty: usize,
    /// There is no git, or the clone is shallow, so older commits may exist unseen.
    pub is_cut_short: bool,
}

impl Habits {
    pub fn of(repo: &Repo, commits: &[Commit]) -> Habits {
        Habits {
            commits: commits.len(),
            mixed: commits.iter().filter(|commit| is_mixed(commit)).count(),
            empty: commits.iter().filter(|commit| says_nothing(commit)).count(),
            is_cut_short: !repo.has_whole_history(),
        }
    }
}

pub fn says_nothing(commit: &Commit) -> bool {
    let subject = commit.subject.to_lowercase();
    let is_version = subject.contains('.')
        && subject
            .trim_start_matches('v')
            .starts_with(|c: char| c.is_ascii_digit());
    !commit.has_body
        && !is_version
        && subject
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .all(|word| EMPTY_WORDS.contains(&word))
}

/// Its subject owns up to a side job, or lists two kinds of work.
fn is_mixed(commit: &Commit) -> bool {
    let clauses = commit
        .subject
        .split([';', ',', '+', '，', '；'])
        .flat_map(|clause| clause.split(" and "));
    let mut kinds: Vec<&str> = clauses.filter_map(kind).collect();
    kinds.dedup();
    kinds.len() > 1 || SIDE_JOB.is_in(&commit.subject)
}

fn kind(subject: &str) -> Option<&'static str> {
    KINDS
        .iter()
        .find(|(_, words)| words.is_in(subject) && !subject.contains("test"))
        .map(|&(kind, _)| kind)
}

/// The subjects of commits that do different kinds of work and share no source file, or that own up to a side job.
pub fn unrelated_kinds(commits: &[Commit]) -> Option<Vec<&str>> {
    let files = |commit: &Commit| -> Vec<String> {
        let own = commit
            .changes
            .iter()
            .filter(|change| Role::of(&change.path) == Role::Own && !role::is_prose(&change.path));
        own.map(|change| change.path.clone()).collect()
    };
    let confessed = commits
        .iter()
        .find(|commit| is_mixed(commit))
        .map(|commit| vec![commit.subject.as_str()]);
    let typed: Vec<(&Commit, &str, Vec<String>)> = commits
        .iter()
        .filter_map(|commit| Some((commit, kind(&commit.subject)?, files(commit))))
        .filter(|(.., files)| !files.is_empty())
        .collect();
    let stands_apart = |(commit, _, own): &&(&Commit, &str, Vec<String>)| {
        commits
            .iter()
            .filter(|other| !std::ptr::eq(*other, *commit))
            .all(|other| files(other).iter().all(|file| !own.contains(file)))
    };
    let apart = typed
        .iter()
        .filter(stands_apart)
        .find_map(|(commit, own_kind, _)| {
            let other = typed.iter().find(|(other, other_kind, _)| {
                other_kind != own_kind && !shares_a_word(&commit.subject, &other.subject)
            })?;
            Some(vec![other.0.subject.as_str(), commit.subject.as_str()])
        });
    confessed.or(apart)
}

fn shares_a_word(one: &str, other: &str) -> bool {
    let other = other.to_lowercase();
    one.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .skip(1)
        .any(|word| word.len() > 3 && other.contains(word))
}
