//! Sentences that hold for any repository, advertise a framework, or were never filled in.

use super::document::is_blank;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::words::Words;

/// A longer sentence nearly always says something of its own.
const MAX_BYTES: usize = 200;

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

pub fn is_filler(sentence: &Sentence) -> bool {
    let text = &sentence.text;
    if sentence.has_code() || text.len() > MAX_BYTES {
        return false;
    }
    if is_blank(text) {
        return is_placeholder(text);
    }
    advertises_a_framework(text) || is_platitude(text)
}

/// Of the texts that look blank, those that are not a tag, a template's variable, an aside or a badge.
fn is_placeholder(text: &str) -> bool {
    match text.chars().next() {
        Some('<' | '{' | '（') => false,
        Some('[') if !text.contains(' ') => false,
        _ => word_count(text) <= 8 || text.contains("ipsum"),
    }
}

fn advertises_a_framework(text: &str) -> bool {
    FRAMEWORKS.is_in(text) && PRAISE.is_in(text)
}

fn is_platitude(text: &str) -> bool {
    if !PLATITUDES.is_in(text) || text.ends_with([':', '：']) {
        return false;
    }
    let mut rest = text.as_bytes().to_vec();
    for found in PLATITUDES.find_all(text).chain(PADDING.find_all(text)) {
        rest[found].fill(b' ');
    }
    let (all, own) = (
        word_count(text),
        word_count(&String::from_utf8_lossy(&rest)),
    );
    // One word of praise for one thing of its own, as in "a robust parser", says something about that thing.
    let praise: usize = PLATITUDES
        .find_all(text)
        .map(|found| word_count(&text[found]))
        .sum();
    all >= 3 && own <= all / 6 && own < praise
}
