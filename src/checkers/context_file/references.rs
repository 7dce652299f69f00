//! Whether the paths and symbols that a context file names exist.

use crate::checkers::prelude::*;
use crate::claims::{Cause, Dead};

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
            Outcome::of(facts.dead_paths().iter().map(stale_path))
                .among(facts.dead_paths().len() + facts.mentions().found.len())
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
        check: |facts| {
            let absent = facts
                .symbols()
                .iter()
                .filter(|symbol| !facts.sweep().wanted.has_symbol(symbol) && *facts.has_code());
            Outcome::of(absent.map(|symbol| {
                let (name, place) = (&symbol.written, &symbol.place);
                let fix = msg!(
                    "Give `{name}` its current name at {place}, or delete the sentence.",
                    "把 {place} 的 `{name}` 改成现在的名字，或删掉这句话。"
                );
                Problem::new(
                    msg!(
                        "`{name}` is in no source file",
                        "任何源文件里都没有 `{name}`"
                    ),
                    fix,
                )
                .at(place)
                .key(name)
            }))
        },
    },
];

fn stale_path(Dead { mention, cause }: &Dead) -> Problem {
    let (name, place) = (
        if mention.written.contains('\\') {
            &mention.written
        } else {
            &mention.path
        },
        &mention.place,
    );
    let replace = |new: &str| {
        msg!(
            "At {place}, replace `{name}` with `{new}`.",
            "把 {place} 的 `{name}` 改为 `{new}`。"
        )
    };
    let remove = || {
        msg!(
            "At {place}, correct `{name}` or delete what is said about it.",
            "改正 {place} 的 `{name}`，或删掉相关内容。"
        )
    };
    let (message, fix) = match cause {
        Cause::Moved(new) => (
            msg!("`{name}` was moved to `{new}`", "`{name}` 已移动到 `{new}`"),
            replace(new),
        ),
        Cause::WrongCase(real) => (
            msg!(
                "`{name}` has the wrong letter case: it is `{real}`",
                "`{name}` 大小写不对，应为 `{real}`"
            ),
            replace(real),
        ),
        Cause::Elsewhere(other) => (
            msg!(
                "`{name}` does not exist; there is `{other}`",
                "`{name}` 不存在；有一个 `{other}`"
            ),
            msg!(
                "At {place}, write `{other}` if that is what is meant; otherwise delete the mention.",
                "如果 {place} 指的是 `{other}`，就改成它；否则删掉。"
            ),
        ),
        Cause::Deleted => (msg!("`{name}` was deleted", "`{name}` 已被删除"), remove()),
        Cause::Absent if name.contains('*') => (
            msg!("`{name}` matches no file", "`{name}` 匹配不到任何文件"),
            remove(),
        ),
        Cause::Absent => (msg!("`{name}` does not exist", "`{name}` 不存在"), remove()),
    };
    Problem::new(message, fix).at(place).key(&mention.path)
}
