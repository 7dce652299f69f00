//! The paragraphs of a draft. Names and output stand in code blocks, where they stay text and pass for no answer.

use crate::documents::delivery::Part;
use crate::model::change::{Comparison, TestAt};
use crate::model::{Label, Lang};
use crate::reporter::inert::inert;
use crate::sys::git::Change;
use crate::sys::process::End;
use crate::verify::evidence::{Evidence, Outcome};

/// The rest of a list is counted.
const MAX_LISTED: usize = 40;

const ADDED: Label = Label::new("added    ", "新增  ");
const CHANGED: Label = Label::new("changed  ", "修改  ");
const REMOVED: Label = Label::new("removed  ", "删除  ");
const RENAMED: Label = Label::new("renamed  ", "改名  ");
const WEAKENED: Label = Label::new("weakened ", "削弱  ");

/// What only the author knows. As a comment it counts for nothing until it is answered.
pub fn owed(part: Part) -> Label {
    match part {
        Part::Why => Label::new(
            "<!-- TODO: say why this change is needed. -->",
            "<!-- TODO：写明为什么需要这个改动。 -->",
        ),
        Part::Verification => Label::new(
            "<!-- TODO: paste each command with its output, or draft again with --run. -->",
            "<!-- TODO：贴上每条命令及其输出，或加上 --run 重新生成。 -->",
        ),
        Part::Limits => Label::new(
            "<!-- TODO: say what is left undone. -->",
            "<!-- TODO：写明还有什么没做。 -->",
        ),
        Part::Rollback => Label::new(
            "<!-- TODO: say what could go wrong, and how to undo it. -->",
            "<!-- TODO：写明可能出什么问题，以及如何撤销。 -->",
        ),
    }
}

pub fn changes(files: &[Change], comparison: &Comparison, lang: Lang) -> String {
    let tests = &comparison.tests;
    let test_line =
        |how: Label, test: &TestAt| format!("{}{}: {}", how.get(lang), test.place.path, test.name);
    let by_kind = [
        (REMOVED, &tests.removed),
        (REMOVED, &tests.retired),
        (CHANGED, &tests.changed),
        (ADDED, &tests.added),
    ];
    // What a reviewer must not miss comes first, in case the list is cut.
    let weakened = tests
        .weakened
        .iter()
        .map(|(test, _)| test_line(WEAKENED, test));
    let others = by_kind
        .into_iter()
        .flat_map(|(how, tests)| tests.iter().map(move |test| test_line(how, test)));
    let lists: [(Label, Vec<String>); 4] = [
        (
            Label::new("Files:", "文件："),
            files.iter().map(|change| file_line(change, lang)).collect(),
        ),
        (
            Label::new("Outside the task's scope:", "超出任务范围："),
            comparison
                .out_of_scope
                .iter()
                .map(|found| found.file.clone())
                .collect(),
        ),
        (
            Label::new("Off limits, yet edited:", "禁止改动却改了："),
            comparison
                .off_limits
                .iter()
                .map(|found| found.file.clone())
                .collect(),
        ),
        (
            Label::new("Test cases:", "测试用例："),
            weakened.chain(others).collect(),
        ),
    ];
    let shown = lists.iter().filter(|(_, lines)| !lines.is_empty());
    shown
        .map(|(lead, lines)| list(*lead, lines, lang))
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn file_line(change: &Change, lang: Lang) -> String {
    let file = &change.path;
    match (change.status, &change.renamed_from) {
        ('R', Some(from)) => format!("{}{from} -> {file}", RENAMED.get(lang)),
        ('A' | 'C', _) => format!("{}{file}", ADDED.get(lang)),
        ('D', _) => format!("{}{file}", REMOVED.get(lang)),
        _ => format!("{}{file}", CHANGED.get(lang)),
    }
}

/// Empty if there is no such step.
pub fn one_way(files: &[String], lang: Lang) -> String {
    if files.is_empty() {
        return String::new();
    }
    list(
        Label::new(
            "A revert will not restore the data that these destroy:",
            "这些文件会删除数据，回滚也无法恢复：",
        ),
        files,
        lang,
    )
}

pub fn runs(evidence: &[Evidence], has_uncommitted_edits: bool, lang: Lang) -> String {
    if evidence.is_empty() {
        return lang
            .pick(
                "<!-- TODO: the repository gives no test or lint command, so nothing was run. -->",
                "<!-- TODO：仓库没有给出测试或检查命令，因此什么都没有执行。 -->",
            )
            .to_owned();
    }
    let mut paragraphs: Vec<String> = evidence
        .iter()
        .map(|evidence| run(evidence, lang))
        .collect();
    if has_uncommitted_edits {
        let caution = lang.pick(
            "The working tree had uncommitted edits at the time.",
            "当时工作区里还有未提交的改动。",
        );
        paragraphs.push(caution.to_owned());
    }
    paragraphs.join("\n\n")
}

fn run(Evidence { command, outcome }: &Evidence, lang: Lang) -> String {
    match outcome {
        Outcome::NotRun(why) => {
            // A shorter run of backticks would end the span early, and `why` may quote the command's output.
            let (command, why) = (
                inert(command).replace('`', "'"),
                why.map(|why| inert(why).replace('<', "&lt;")),
            );
            msg!(
                "Not run here: `{command}` ({why}).",
                "未能在这里执行：`{command}`（{why}）。",
                why = why
            )
            .get(lang)
            .to_owned()
        }
        Outcome::Ran { end, output } => {
            let ending = match end {
                End::Exited(code) => msg!("[exit status {code}]", "[退出状态 {code}]"),
                End::TimedOut => msg!(
                    "[stopped: it did not finish in time]",
                    "[已终止：未能按时结束]"
                ),
            };
            let typed = format!("$ {command}");
            fenced(
                "console",
                typed
                    .lines()
                    .chain(output.lines())
                    .chain([ending.get(lang)]),
            )
        }
    }
}

fn list(lead: Label, lines: &[String], lang: Lang) -> String {
    let more = lines.len().saturating_sub(MAX_LISTED);
    let rest = msg!("and {more} more", "另有 {more} 项");
    let shown = lines
        .iter()
        .take(MAX_LISTED)
        .map(String::as_str)
        .chain((more > 0).then(|| rest.get(lang)));
    format!("{}\n\n{}", lead.get(lang), fenced("text", shown))
}

/// With a fence longer than any run of backticks inside.
fn fenced<'a>(language: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let body = lines.map(inert).collect::<Vec<_>>().join("\n");
    let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{body}\n{fence}")
}
