//! Sentences that cost tokens and say nothing, repeat the README, or promise too much.

use std::collections::HashMap;

use crate::checkers::prelude::*;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::text::contains_any;
use crate::parse::words::Words;
use crate::prose::document::{Document, is_blank};

/// A filler sentence has one of these, and little besides them and `PADDING`.
static PLATITUDES: Words = Words::new(&[
    "best practice*",
    "clean code",
    "clean",
    "high-quality",
    "high quality",
    "good code",
    "quality code",
    "maintainab*",
    "readab*",
    "robust",
    "elegant",
    "efficient",
    "scalable",
    "well-tested",
    "well-documented",
    "well-structured",
    "industry standard*",
    "solid principles",
    "dry",
    "kiss",
    "small and focused",
    "well documented",
    "well tested",
    "easy to understand",
    "easy to read",
    "easy to maintain",
    "self-documenting",
    "meaningful",
    "descriptive",
    "be careful",
    "be helpful",
    "step by step",
    "think carefully",
    "do your best",
    "no bugs",
    "bug-free",
    "gracefully",
    "as needed",
    "production-ready",
    "helpful assistant",
    "expert",
    "最佳实践",
    "高质量",
    "可维护",
    "可读性",
    "整洁",
    "优雅",
    "健壮",
    "高效",
    "可扩展",
    "严谨",
    "考虑充分",
    "有意义",
    "规范的",
    "清晰",
    "认真",
    "仔细",
    "资深",
    "必要的注释",
]);
static PADDING: Words = Words::new(&[
    "a",
    "an",
    "the",
    "and",
    "or",
    "to",
    "of",
    "for",
    "that",
    "is",
    "are",
    "be",
    "this",
    "it",
    "all",
    "with",
    "in",
    "you",
    "your",
    "always",
    "please",
    "should",
    "must",
    "strive",
    "try",
    "aim",
    "write",
    "writing",
    "follow*",
    "use",
    "keep",
    "make",
    "sure",
    "ensure",
    "code",
    "coding",
    "project",
    "modern",
    "good",
    "clear",
    "simple",
    "consistent",
    "proper*",
    "names",
    "variable",
    "function*",
    "comments",
    "errors",
    "handle",
    "software",
    "engineer*",
    "developer",
    "senior",
    "principle*",
    "请",
    "编写",
    "写",
    "的",
    "代码",
    "符合",
    "遵循",
    "遵守",
    "保持",
    "确保",
    "和",
    "与",
    "要",
    "应",
    "注意",
    "使用",
    "变量名",
    "命名",
    "你是",
    "一个",
    "一名",
    "工程师",
    "良好",
    "要求",
    "编码",
    "性",
    "且",
    "始终",
]);
static FRAMEWORKS: Words = Words::new(&[
    "^python",
    "^javascript",
    "^typescript",
    "^rust",
    "^go",
    "^java",
    "^kotlin",
    "^ruby",
    "^php",
    "^react",
    "^vue",
    "^angular",
    "^svelte",
    "^next.js",
    "^node.js",
    "^django",
    "^flask",
    "^fastapi",
    "^rails",
    "^laravel",
    "^spring",
    "^express",
    "^tailwind*",
    "^docker",
    "^postgres*",
    "^redis",
    "^sqlite",
    "^sqlalchemy",
    "^pytest",
    "^vite",
]);
static PRAISE: Words = Words::new(&[
    "is a~popular",
    "is a~powerful",
    "is a~modern",
    "is a~fast",
    "is a~easy",
    "is a~lightweight",
    "is a~widely",
    "is an~easy",
    "is an~elegant",
    "is the~most",
    "是~流行",
    "是~强大",
    "是~现代",
    "是~高性能",
    "是~易",
]);
static ABSOLUTE: Words = Words::new(&[
    "fully isolated",
    "completely isolated",
    "totally isolated",
    "always safe",
    "completely safe",
    "100% safe",
    "100% covered",
    "100% tested",
    "fully tested",
    "fully covered",
    "fully idempotent",
    "never fails",
    "never lose*",
    "never corrupt*",
    "never breaks",
    "completely secure",
    "fully secure",
    "no side effects at all",
    "guaranteed to work",
    "tests always pass",
    "always passes",
    "never touch real",
    "never touches real",
    "完全隔离",
    "绝对安全",
    "永远安全",
    "始终安全",
    "绝不会",
    "永远不会出错",
    "完全覆盖",
    "完全幂等",
    "百分之百",
    "万无一失",
    "可以放心",
    "不会影响真实",
    "随时可以安全",
]);
static AIMS: Words = Words::new(&[
    "must",
    "should",
    "ensure",
    "make sure",
    "keep",
    "write",
    "aim",
    "not",
    "n't",
    "if",
    "until",
    "when",
    "避免",
    "必须",
    "应",
    "确保",
    "要",
    "不是",
    "并非",
]);
/// What a test file's name would say if it backed each kind of claim.
const BACKING: [(&str, &str); 5] = [
    ("isolat", "isolat"),
    ("隔离", "isolat"),
    ("idempot", "idempot"),
    ("幂等", "idempot"),
    ("cover", "codecov"),
];
const PASSAGE_WORDS: usize = 20;

pub const RULES: &[Rule] = &[
    Rule {
        id: "context/filler",
        severity: Warning,
        evidence: Advice,
        weight: 10,
        title: Label::new(
            "Every sentence is about this repository",
            "每句话都只对这个仓库成立",
        ),
        why: Label::new(
            "A sentence that holds anywhere changes nothing, and thins out those that matter.",
            "放在哪里都成立的话改变不了任何行为，只会冲淡真正重要的内容。",
        ),
        bad: &[("AGENTS.md", "Write clean, maintainable code.\n")],
        good: &[(
            "AGENTS.md",
            "Clean the till's export with `tidy()` before pricing it.\n",
        )],
        check: |facts| {
            each_sentence(facts, |_, sentence| {
                let message = if is_blank(&sentence.text) {
                    msg!("an unfilled placeholder", "这是没有填写的占位内容")
                } else {
                    msg!("this holds for any repository", "这句话对任何仓库都成立")
                };
                is_filler(sentence).then(|| {
                    (
                        message,
                        msg!(
                            "Delete it, or say what this project does differently.",
                            "删掉它，或改写成本项目特有的做法。"
                        ),
                    )
                })
            })
        },
    },
    Rule {
        id: "context/readme-copy",
        severity: Warning,
        evidence: Read,
        weight: 5,
        title: Label::new("It does not repeat the README", "不重复 README"),
        why: Label::new(
            "Two copies drift apart, and the agent pays for this one in every task.",
            "两份内容迟早不一致，而智能体每个任务都要为这一份付费。",
        ),
        bad: &[("README.md", COPIED), ("AGENTS.md", COPIED)],
        good: &[(
            "AGENTS.md",
            "The shop prices each order from the catalogue that the till exports. See README.md for more.\n",
        )],
        check: readme_copy,
    },
    Rule {
        id: "context/unverified-claim",
        severity: Warning,
        evidence: Inferred,
        weight: 10,
        title: Label::new("Absolute claims are backed", "绝对化的说法有依据"),
        why: Label::new(
            "An agent acts on \"always safe\" without looking. If nothing checks it, it stops being true unnoticed.",
            "智能体看到“绝对安全”就不再检查。没有东西验证它，它哪天不成立了也没人知道。",
        ),
        bad: &[
            ("AGENTS.md", "Tests are fully isolated from real data.\n"),
            ("tests/test_data.py", ""),
        ],
        good: &[(
            "AGENTS.md",
            "Tests are fully isolated from real data; `tests/test_data.py` checks that.\n",
        )],
        check: |facts| {
            each_sentence(facts, |doc, sentence| {
                let found = ABSOLUTE
                    .find(&sentence.prose)
                    .filter(|found| !AIMS.is_in(&sentence.prose[..found.start]))?;
                let claim = &sentence.text[found];
                let cites_a_check = facts.mentions().found.iter().any(|mention| {
                    mention.place.path == doc.path
                        && doc.block(sentence).text.contains(&mention.written)
                        && contains_any(&mention.path, &["test", "settings", "hook"])
                });
                let has_a_test = BACKING.iter().any(|(word, name)| {
                    claim.contains(word) && facts.repo.all_paths().any(|path| path.contains(name))
                });
                let fix = msg!(
                    "Keep it only with the name of the test or guard that proves it; otherwise say what is really so.",
                    "写出能证明它的测试或防护才保留；否则改成实际情况。"
                );
                (!cites_a_check && !has_a_test).then(|| {
                    (
                        msg!(
                            "no test or guard is seen to back \"{claim}\"",
                            "看不到任何测试或防护能证明“{claim}”"
                        ),
                        fix,
                    )
                })
            })
        },
    },
];

const COPIED: &str = "The shop prices each order from the catalogue that the till exports. Orders of ten or more items get a discount, rounded down to a cent.\n";

fn each_sentence(
    facts: &Facts,
    judge: impl Fn(&Document, &Sentence) -> Option<(Text, Text)>,
) -> Outcome {
    let docs = facts
        .context()
        .instructions()
        .map(|file| &file.doc)
        .filter(|doc| facts.can_judge(doc));
    let sentences = docs.flat_map(|doc| doc.prose().map(move |sentence| (doc, sentence)));
    Outcome::of(sentences.filter_map(|(doc, sentence)| {
        let ((message, fix), place) = (judge(doc, sentence)?, doc.place(sentence));
        Some(
            Problem::new(message, msg!("{place}: {fix}", "{place}：{fix}", fix = fix))
                .at(&place)
                .key(&sentence.text),
        )
    }))
}

pub fn is_filler(sentence: &Sentence) -> bool {
    let text = &sentence.text;
    if sentence.has_code() || text.len() > 200 {
        return false;
    } else if is_blank(text) {
        return !text.starts_with(['<', '{', '（'])
            && (word_count(text) <= 8 || text.contains("ipsum"))
            && (!text.starts_with('[') || text.contains(' '));
    } else if FRAMEWORKS.is_in(text) && PRAISE.is_in(text) {
        return true;
    } else if !PLATITUDES.is_in(text) || text.ends_with([':', '：']) {
        return false;
    }
    let mut rest = text.clone().into_bytes();
    PLATITUDES
        .find_all(text)
        .chain(PADDING.find_all(text))
        .for_each(|found| rest[found].fill(b' '));
    word_count(text) >= 3 && word_count(&String::from_utf8_lossy(&rest)) <= word_count(text) / 6
}

fn readme_copy(facts: &Facts) -> Outcome {
    let plain = |sentence: &Sentence| {
        sentence
            .text
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase()
    };
    let readmes = facts
        .guides()
        .iter()
        .filter(|guide| guide.path.to_lowercase().contains("readme"));
    let known: HashMap<String, &str> = readmes
        .flat_map(|guide| {
            guide
                .prose()
                .map(|sentence| (plain(sentence), guide.path.as_str()))
        })
        .collect();
    let mut problems = Vec::new();
    for doc in facts
        .context()
        .instructions()
        .map(|file| &file.doc)
        .filter(|doc| facts.guides().iter().all(|guide| guide.path != doc.path))
    {
        // Commands and paths belong in both files.
        let sentences: Vec<_> = doc
            .prose()
            .map(|sentence| {
                (
                    sentence,
                    known.get(&plain(sentence)).filter(|_| {
                        word_count(&sentence.prose) >= 3 && !sentence.text.starts_with('`')
                    }),
                )
            })
            .collect();
        let passages = sentences
            .chunk_by(|a, b| a.1.is_some() == b.1.is_some())
            .filter(|run| {
                run.iter()
                    .map(|(sentence, _)| word_count(&sentence.prose))
                    .sum::<usize>()
                    >= PASSAGE_WORDS
            });
        for (sentence, readme) in passages
            .flatten()
            .filter_map(|(sentence, readme)| Some((sentence, (*readme)?)))
        {
            let place = doc.place(sentence);
            let fix = msg!(
                "Delete the passage at {place}, and point to {readme} instead.",
                "删掉 {place} 这段话，改为指向 {readme}。"
            );
            problems.push(
                Problem::new(msg!("this repeats {readme}", "这句话与 {readme} 重复"), fix)
                    .at(&place)
                    .key(&sentence.text),
            );
        }
    }
    Outcome::of(problems)
}
