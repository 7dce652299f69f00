//! Whether the paths, symbols and headings that the docs name exist.

use crate::checkers::prelude::*;
use crate::claims::{Cause, Fate, Form, Judgement, Named, Rank, Removal};

pub const RULES: &[Rule] = &[
    Rule {
        id: "context/stale-path",
        severity: Error,
        evidence: Read,
        weight: 50,
        title: Label::new("Named paths exist", "提到的路径真实存在"),
        why: Label::new(
            "An agent believes the map. Sent to a file that is gone, it searches, guesses or creates it again.",
            "智能体会照着说明找文件；找不到，它就乱搜、乱猜，或者重新建一个。",
        ),
        bad: &[
            ("AGENTS.md", "Tax lives in `src/tax.py`.\n"),
            ("src/price.py", ""),
        ],
        good: &[(
            "AGENTS.md",
            "Give each rule a module, for example `src/tax.py`.\n",
        )],
        check: |facts| {
            let outcome = dead(facts, Named::Path);
            let failing: usize = outcome.problems.iter().map(|problem| problem.count).sum();
            outcome.among(failing + facts.claims().found_paths().count())
        },
    },
    Rule {
        id: "context/stale-symbol",
        severity: Warning,
        evidence: Read,
        weight: 15,
        title: Label::new(
            "Named functions and types exist",
            "提到的函数和类型真实存在",
        ),
        why: Label::new(
            "An agent calls what the file tells it to call, or writes it anew beside its renamed twin.",
            "智能体会照着调用；调用不到，就在改了名的那个旁边再写一个。",
        ),
        bad: &[
            ("AGENTS.md", "Call `load_prices()` first.\n"),
            ("src/price.py", "def read_prices(): ...\n"),
        ],
        good: &[(
            "AGENTS.md",
            "Call `read_prices()` first, and encode with `json.dumps()`.\n",
        )],
        check: |facts| dead(facts, Named::Symbol),
    },
    Rule {
        id: "context/stale-anchor",
        severity: Warning,
        evidence: Read,
        weight: 5,
        title: Label::new("Linked headings exist", "链接指向的标题真实存在"),
        why: Label::new(
            "Sent to a section that was renamed or cut, an agent reads another or goes without.",
            "要看的那一节改了名或被删掉，智能体就会读错一节，或者干脆不读。",
        ),
        bad: &[("AGENTS.md", "See [the limits](#limits).\n\n## Off limits\n")],
        good: &[(
            "AGENTS.md",
            "See [the limits](#off-limits).\n\n## Off limits\n",
        )],
        check: |facts| dead(facts, Named::Heading),
    },
];

fn dead(facts: &Facts, named: Named) -> Outcome {
    let of_kind = facts
        .judgements()
        .iter()
        .filter(|judged| judged.claim.named == named);
    Outcome::of(of_kind.filter_map(|judged| {
        let (claim, verdict) = (&judged.claim, judged.verdict?);
        let signals = judged.signals.iter().map(|signal| signal.id).collect();
        let problem = describe_dead_name(judged)
            .at(&claim.place)
            .about(&claim.written)
            .severity(verdict.severity);
        // A guide is not loaded with every task, so its dead names are minor cases.
        Some(Problem {
            count: usize::from(claim.rank == Rank::Instruction),
            ..problem.judged(verdict.confidence, signals)
        })
    }))
}

pub fn describe_dead_name(judged: &Judgement) -> Problem {
    let problem = match judged.claim.named {
        Named::Path => stale_path(judged),
        Named::Symbol => stale_symbol(judged),
        Named::Heading => stale_heading(judged),
    };
    match &judged.stands_for {
        Some((more, cause)) => with_others(problem, &judged.claim.place.path, *more, cause),
        None => problem,
    }
}

fn with_others(first: Problem, page: &str, more: usize, cause: &Cause) -> Problem {
    let (message, fix) = match cause {
        Cause::Folder(folder) => (
            msg!(
                "{first}; this and {more} more link(s) lead into `{folder}/`, which is missing",
                "{first}；它和另外 {more} 个链接都指向不存在的 `{folder}/`",
                first = first.message
            ),
            msg!(
                "Commit `{folder}/`, or correct the links to it in {page}.",
                "提交 `{folder}/`，或改正 {page} 里指向它的链接。"
            ),
        ),
        Cause::Plan => (
            msg!(
                "{first}; history shows neither it nor {more} more names on this page",
                "{first}；历史里没有它，也没有本页的另外 {more} 个名字",
                first = first.message
            ),
            msg!(
                "Say in {page} which names are planned or another project's, and correct the rest. `repo-audit why {page}` lists them.",
                "在 {page} 里写明哪些名字是计划中的或属于别的项目，其余的改正。`repo-audit why {page}` 会列出它们。"
            ),
        ),
    };
    Problem {
        message,
        fix,
        ..first
    }
}

/// " in 1a2b3c4", to follow "was deleted".
fn when(removal: Option<&Removal>) -> Text {
    match removal {
        Some(Removal::In(commit)) => msg!(" in {commit}", "（{commit}）"),
        Some(Removal::After(commit)) => msg!(" after {commit}", "（{commit} 之后）"),
        Some(Removal::Uncommitted) => msg!(" since the last commit", "（尚未提交）"),
        None => Text::default(),
    }
}

fn stale_path(
    Judgement {
        claim,
        fate,
        removal,
        ..
    }: &Judgement,
) -> Problem {
    let name = if claim.written.contains('\\') {
        &claim.written
    } else {
        &claim.name
    };
    let (place, when) = (&claim.place, when(removal.as_ref()));
    let message = match fate {
        Fate::Moved(new) => msg!(
            "`{name}` was moved to `{new}`{when}",
            "`{name}` 已移动到 `{new}`{when}",
            when = when
        ),
        Fate::WrongCase(real) => msg!(
            "`{name}` has the wrong letter case: it is `{real}`",
            "`{name}` 大小写不对，应为 `{real}`"
        ),
        Fate::Elsewhere(other) if removal.is_some() => {
            msg!(
                "`{name}` was deleted{when}; there is `{other}`",
                "`{name}` 已被删除{when}；有一个 `{other}`",
                when = when
            )
        }
        Fate::Elsewhere(other) if other == name => msg!(
            "`{name}` is not beside this page, but at the root",
            "`{name}` 不在这个页面旁边，而在根目录"
        ),
        Fate::Elsewhere(other) => msg!(
            "`{name}` does not exist; there is `{other}`",
            "`{name}` 不存在；有一个 `{other}`"
        ),
        Fate::Deleted | Fate::DeletedFrom(_) => msg!(
            "`{name}` was deleted{when}",
            "`{name}` 已被删除{when}",
            when = when
        ),
        Fate::Unknown if removal.is_some() => {
            msg!(
                "`{name}` matches no file; a match was removed{when}",
                "`{name}` 匹配不到任何文件；原先匹配的文件已被移除{when}",
                when = when
            )
        }
        Fate::Unknown if claim.is_glob() => {
            msg!("`{name}` matches no file", "`{name}` 匹配不到任何文件")
        }
        Fate::Unknown => msg!("`{name}` does not exist", "`{name}` 不存在"),
    };
    // A path from the root is clear anywhere but in a link.
    let spelt = |path: &String| match claim.form {
        Form::Link => claim.respelt_as(path),
        _ => path.clone(),
    };
    let fix = match fate {
        Fate::Moved(new) | Fate::WrongCase(new) => {
            let new = spelt(new);
            msg!(
                "At {place}, replace `{name}` with `{new}`.",
                "把 {place} 的 `{name}` 改为 `{new}`。"
            )
        }
        Fate::Elsewhere(other) => {
            let other = spelt(other);
            msg!(
                "At {place}, write `{other}` if that is what is meant; otherwise delete the mention.",
                "如果 {place} 指的是 `{other}`，就改成它；否则删掉。"
            )
        }
        _ => msg!(
            "At {place}, correct `{name}` or delete what is said about it.",
            "改正 {place} 的 `{name}`，或删掉相关内容。"
        ),
    };
    Problem::new(message, fix).key(&claim.name)
}

fn stale_symbol(judged: &Judgement) -> Problem {
    let (name, part, place) = (
        &judged.claim.written,
        &judged.absent_part,
        &judged.claim.place,
    );
    let message = match &judged.fate {
        Fate::DeletedFrom(file) => msg!(
            "`{part}` was removed from {file}{when}, and no code uses it",
            "`{part}` 已从 {file} 中移除{when}，也没有任何代码再用到它",
            when = when(judged.removal.as_ref())
        ),
        _ => msg!(
            "`{name}` is in no source file",
            "任何源文件里都没有 `{name}`"
        ),
    };
    let fix = msg!(
        "Give `{name}` its current name at {place}, or delete the sentence.",
        "把 {place} 的 `{name}` 改成现在的名字，或删掉这句话。"
    );
    Problem::new(message, fix).key(name)
}

fn stale_heading(Judgement { claim, .. }: &Judgement) -> Problem {
    let ((page, heading), place) = (claim.name.split_once('#').unwrap_or_default(), &claim.place);
    let message = msg!(
        "{page} has no heading `#{heading}`",
        "{page} 里没有 `#{heading}` 这个标题"
    );
    let fix = msg!(
        "At {place}, link to a heading that {page} has now.",
        "把 {place} 的链接改到 {page} 现有的标题。"
    );
    Problem::new(message, fix).key(&claim.name)
}
