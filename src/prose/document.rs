//! A Markdown document with its sentences, and the repository's README and CONTRIBUTING.

use crate::model::{Place, Text};
use crate::parse::markdown::{Block, Markdown};
use crate::parse::path;
use crate::parse::prose::is_readable;
use crate::parse::sentences::{self, Sentence};
use crate::parse::words::Words;
use crate::scanner::Repo;

/// What people write where an answer is still owed.
static BLANK: Words = Words::new(&[
    "^todo",
    "^tbd",
    "^tba",
    "^fixme",
    "^xxx",
    "^wip",
    "^coming soon",
    "^to be done",
    "^to be determined",
    "^to be defined",
    "^to be written",
    "^to be added",
    "^to be filled",
    "^fill in",
    "^fill me",
    "^placeholder",
    "lorem ipsum",
    "^add~here",
    "^describe~here",
    "^insert~here",
    "^your~here",
    "^待补充",
    "^待定",
    "^待填写",
    "^待完善",
    "^暂缺",
    "^此处填写",
]);

/// Each folder that may hold a guide, with the names that it may have there.
const GUIDE_PLACES: [(&str, &[&str]); 3] = [
    ("", &["readme", "contributing"]),
    (".github", &["readme", "contributing"]),
    ("docs", &["contributing"]),
];

pub struct Document {
    pub path: String,
    /// The folder that its paths and commands start from.
    pub base: String,
    pub source: String,
    pub markdown: Markdown,
    /// Of every block but code, in order.
    pub sentences: Vec<Sentence>,
    /// It is in English or Chinese, so word lists can judge it.
    pub readable: bool,
}

impl Document {
    pub fn new(path: &str, base: &str, text: &str) -> Document {
        let markdown = Markdown::parse(text);
        let blocks = markdown
            .blocks
            .iter()
            .enumerate()
            .filter(|(_, block)| !block.is_code());
        let sentences: Vec<Sentence> = blocks
            .flat_map(|(index, block)| sentences::split(index, block))
            .collect();
        let sample: Vec<&str> = sentences
            .iter()
            .take(80)
            .map(|sentence| sentence.prose.as_str())
            .collect();
        Document {
            path: path.to_owned(),
            base: base.to_owned(),
            source: text.to_owned(),
            readable: is_readable(&sample.join(" ")),
            markdown,
            sentences,
        }
    }

    pub fn read(repo: &Repo, path: &str, base: &str) -> Option<Document> {
        Some(Document::new(path, base, repo.text(path)?))
    }

    pub fn block(&self, sentence: &Sentence) -> &Block {
        &self.markdown.blocks[sentence.block]
    }

    pub fn sentences_of(&self, block: usize) -> &[Sentence] {
        let rest = &self.sentences[self
            .sentences
            .partition_point(|sentence| sentence.block < block)..];
        &rest[..rest.partition_point(|sentence| sentence.block == block)]
    }

    /// The sentences of running text: no headings and no comments.
    pub fn prose(&self) -> impl Iterator<Item = &Sentence> {
        self.sentences
            .iter()
            .filter(|sentence| self.block(sentence).is_prose())
    }

    /// The nearest heading over a block; empty if there is none.
    pub fn heading(&self, block: usize) -> &str {
        self.markdown.blocks[block]
            .heading
            .map_or("", |heading| &self.markdown.blocks[heading].text)
    }

    pub fn place(&self, sentence: &Sentence) -> Place {
        Place::line(&self.path, sentence.line)
    }

    /// The value of a front matter key. Read line by line, because tools accept headers that are not valid YAML.
    pub fn header(&self, key: &str) -> Option<String> {
        let mut lines = self.markdown.front_matter.as_deref()?.lines();
        let first =
            lines.find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))?;
        let rest = lines.take_while(|line| line.starts_with([' ', '\t', '-']));
        let parts: Vec<&str> = std::iter::once(first)
            .chain(rest)
            .map(str::trim)
            .filter(|part| !matches!(*part, "|" | ">" | "|-" | ">-"))
            .collect();
        Some(parts.join(" ").trim().trim_matches(['"', '\'']).to_owned())
    }

    /// Lists the document as skipped when word lists cannot judge it.
    pub fn can_be_judged(&self, repo: &Repo) -> bool {
        if !self.readable {
            repo.skip(&self.path, other_language());
        }
        self.readable
    }
}

/// Why a document in another language is listed as skipped.
pub fn other_language() -> Text {
    msg!(
        "wording rules read English and Chinese only",
        "措辞类规则只能判断中文和英文"
    )
}

/// An unfilled placeholder, such as "TBD" or "[describe the goal]".
pub fn is_blank(text: &str) -> bool {
    let text = text.trim().trim_end_matches(['.', '。']);
    is_bracketed(text) || is_marked_as_owed(text) || !text.chars().any(char::is_alphanumeric)
}

fn is_bracketed(text: &str) -> bool {
    let is_between = |&(open, close): &(char, char)| {
        text.strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close))
            .is_some_and(|inside| !inside.trim_matches([open, close]).contains(close))
    };
    [('[', ']'), ('<', '>'), ('{', '}'), ('（', '）')]
        .iter()
        .any(is_between)
}

fn is_marked_as_owed(text: &str) -> bool {
    let Some(mark) = BLANK
        .find(text)
        .filter(|mark| !text[..mark.start].contains('`'))
    else {
        return false;
    };
    // A short mark may open a real sentence: "Todo items are sorted by date".
    let next = text[mark.end..].trim_start().chars().next();
    mark.len() > 6 || matches!(next, None | Some(':' | '：' | '-' | '—' | '(' | '（'))
}

/// README and CONTRIBUTING of the audited folder and its parents, translations included.
pub fn guides(repo: &Repo) -> Vec<Document> {
    let mut found: Vec<Document> = Vec::new();
    for base in repo.scope_and_parents() {
        for (folder, names) in GUIDE_PLACES {
            let files = repo.children(&path::join(base, folder).unwrap_or_default());
            for file in files.filter(|file| is_guide(file.name(), names)) {
                let real = repo.real_path(&file.path);
                let new = real.filter(|real| found.iter().all(|known| known.path != *real));
                found.extend(new.and_then(|real| Document::read(repo, &real, base)));
            }
        }
    }
    found.sort_by_key(|doc| {
        (
            std::cmp::Reverse(doc.base.len()),
            path::name(&doc.path).len(),
        )
    });
    found
}

fn is_guide(file_name: &str, names: &[&str]) -> bool {
    let name = file_name.to_lowercase();
    let first_word = name.split(['.', '-', '_']).next().unwrap_or("");
    let is_text =
        !name.contains('.') || matches!(path::extension(&name), "md" | "markdown" | "rst" | "txt");
    is_text && names.contains(&first_word)
}
