//! Finds the commands of a document, and what the words round each say about it.

use std::cell::OnceCell;
use std::collections::HashSet;

use rayon::prelude::*;

use super::command::{Documented, Standing};
use crate::commands::defined::has_runner_file;
use crate::commands::resolve::Resolver;
use crate::commands::spelling::{
    bare_commands, is_meant_to_run, looks_like_command, only_names_a_script, split_remark,
};
use crate::model::{Label, Place};
use crate::parse::markdown::{Block, Kind};
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::text::tail;
use crate::parse::words::Words;
use crate::prose::document::Document;
use crate::scanner::Limit;

const BLOCK_LINES: Limit = (400, Label::new("lines in a code block", "行代码块内容"));
const COMMANDS: Limit = (1_000, Label::new("commands", "条命令"));
const SHELL_LANGUAGES: &[&str] = &[
    "sh",
    "bash",
    "shell",
    "zsh",
    "console",
    "terminal",
    "sh-session",
    "shell-session",
    "shellsession",
    "powershell",
    "pwsh",
    "ps1",
    "cmd",
    "bat",
    "fish",
];

static NEGATION: Words = Words::new(&[
    "not",
    "never",
    "don't",
    "do not",
    "no",
    "avoid",
    "instead of",
    "rather than",
    "forbidden",
    "removed",
    "no longer",
    "deprecated",
    "replaced",
    "formerly",
    "previously",
    "used to",
    "doesn't",
    "isn't",
    "won't",
    "wrong",
    "bad",
    "不要",
    "禁止",
    "不得",
    "别用",
    "不用",
    "无需",
    "不需要",
    "不必",
    "而不是",
    "而非",
    "没有",
    "不存在",
    "已移除",
    "已删除",
    "已废弃",
    "严禁",
    "勿",
    "❌",
]);
/// They make an example of the command that comes after them.
static INTRODUCES_AN_EXAMPLE: Words = Words::new(&[
    "e.g",
    "for example",
    "for instance",
    "such as",
    "once",
    "例如",
    "比如",
]);
/// They put a command in doubt from anywhere in its sentence.
static HYPOTHETICAL: Words = Words::new(&[
    "if~exist*",
    "if available",
    "when available",
    "coming soon",
    "if present",
    "if~has",
    "if~have",
    "if defined",
    "your project",
    "your app*",
    "your own",
    "your repo*",
    "generated project",
    "new project",
    "user's",
    "planned",
    "in the future",
    "future work",
    "todo",
    "to be added",
    "will be added",
    "will be available",
    "not yet",
    "or equivalent",
    "or similar",
    "如有",
    "如果有",
    "你的项目",
    "计划中",
    "计划添加",
    "待实现",
]);
static ADDS: Words = Words::new(&["add", "add a", "define", "添加", "新增"]);
static SETS_FOLDER: Words = Words::new(&[
    "in",
    "from",
    "inside",
    "within",
    "under",
    "into",
    "cd",
    "to",
    "在",
    "进入",
    "切换到",
    "于",
]);

pub fn documented_in(resolver: &Resolver, docs: Vec<&Document>) -> Vec<Documented> {
    docs.par_iter()
        .flat_map_iter(|doc| documented(resolver, doc))
        .collect()
}

pub fn documented(resolver: &Resolver, doc: &Document) -> Vec<Documented> {
    let mut reader = Reader {
        resolver,
        doc,
        found: Vec::new(),
        current: Some(doc.base.clone()),
        visited: Vec::new(),
        cloned: None,
        all_code: OnceCell::new(),
    };
    for (index, block) in doc.markdown.blocks.iter().enumerate() {
        // The steps of one procedure may each have a heading, so a clone that is not yet entered stays.
        if let Kind::Heading(level) = block.kind {
            reader
                .cloned
                .take_if(|cloned| level <= 2 || cloned.is_entered || !cloned.is_ours);
        }
        match &block.kind {
            Kind::Code(language)
                if SHELL_LANGUAGES.contains(&language.as_str())
                    || matches!(language.as_str(), "text" | "txt" | "plaintext")
                    || language.is_empty() =>
            {
                reader.code_block(index, block)
            }
            Kind::Heading(level) if *level <= 2 || reader.current.is_some() => {
                reader.current = Some(doc.base.clone())
            }
            Kind::Code(_) | Kind::Comment | Kind::Heading(_) => {}
            _ => doc
                .sentences_of(index)
                .iter()
                .for_each(|sentence| reader.sentence(sentence, block)),
        }
    }
    excuse_what_is_ruled_out(&mut reader.found);
    reader.found
}

/// "Add `make e2e`" asks for a command that is not there yet.
fn is_to_be_added(before: &str) -> bool {
    let verb = ADDS.find_all(before).last();
    verb.is_some_and(|verb| word_count(&before[verb.end..]) == 0)
}

/// A page that tells its reader not to run a script knows that it is not here. Its other mentions are in passing.
fn excuse_what_is_ruled_out(commands: &mut [Documented]) {
    let forbidden = commands.iter().filter(|command| command.forbidden);
    let ruled_out: HashSet<String> = forbidden
        .filter_map(|command| Some(command.resolution.lack()?.name.clone()))
        .collect();
    for command in commands {
        if matches!(&command.standing, Standing::Suspect(missing) if ruled_out.contains(&missing.name))
        {
            command.standing = Standing::Doubtful;
        }
    }
}

pub struct Reader<'a> {
    pub resolver: &'a Resolver<'a>,
    pub doc: &'a Document,
    pub found: Vec<Documented>,
    /// Where a reader who followed along would stand; `None` once that is outside the repository.
    pub current: Option<String>,
    pub visited: Vec<String>,
    /// What the current section has had its reader clone.
    pub cloned: Option<Cloned>,
    /// The text of every code block.
    pub all_code: OnceCell<String>,
}

pub struct Cloned {
    pub name: String,
    /// Neither holds when nothing shows whose it is.
    pub is_ours: bool,
    pub is_other: bool,
    pub is_entered: bool,
}

/// What the words round a command say about it.
#[derive(Default)]
pub struct Setting {
    pub folder: Option<String>,
    pub forbidden: bool,
    pub hypothetical: bool,
}

impl Reader<'_> {
    fn code_block(&mut self, index: usize, block: &Block) {
        let lead = self.doc.markdown.introductions(index).first().copied();
        let last_sentence = lead
            .and_then(|lead| lead.text.rsplit(['。', '\n']).next())
            .unwrap_or("");
        let folder = lead.and_then(|lead| self.folder_set_by(lead, 0..lead.text.len()));
        let has_prompts = block
            .text
            .lines()
            .any(|line| line.trim_start().starts_with("$ "));
        let (mut comment, mut pending) = (String::new(), None::<(usize, String)>);
        let mut setting = Setting {
            folder,
            ..Setting::default()
        };
        let is_drawing = block.text.contains(['├', '└', '│']);
        let lines = block.numbered_lines().filter(|_| !is_drawing);
        for (count, (number, line)) in lines.enumerate() {
            if !self
                .resolver
                .repo
                .is_within_limit(&self.doc.path, count, BLOCK_LINES)
            {
                break;
            }
            let (first_line, text) = match pending.take() {
                Some((first_line, start)) => (first_line, format!("{start} {}", line.trim())),
                None if has_prompts && !line.trim_start().starts_with(['$', '#']) => continue,
                None => (
                    number,
                    line.trim()
                        .trim_start_matches("$ ")
                        .trim_start_matches("> ")
                        .to_owned(),
                ),
            };
            if let Some(start) = text.strip_suffix('\\') {
                pending = Some((first_line, start.trim_end().to_owned()));
            } else if text.starts_with('#') || text.is_empty() {
                comment = text;
            } else if looks_like_command(&text) && self.has_room() {
                let (command, remark) = split_remark(&text);
                let said = format!("{comment} {remark}");
                setting.forbidden = NEGATION.find(&said).is_some_and(|found| found.start < 8);
                setting.hypothetical = HYPOTHETICAL.is_in(&said)
                    || HYPOTHETICAL.is_in(last_sentence)
                    || INTRODUCES_AN_EXAMPLE.is_in(&format!("{last_sentence} {comment}"));
                self.add(
                    command,
                    Place::line(&self.doc.path, first_line),
                    index,
                    &setting,
                );
                setting.folder.take_if(|_| command.contains("cd "));
            }
        }
    }

    fn has_room(&self) -> bool {
        self.resolver
            .repo
            .is_within_limit(&self.doc.path, self.found.len(), COMMANDS)
    }

    fn sentence(&mut self, sentence: &Sentence, block: &Block) {
        let place = |offset: usize| {
            Place::line(&self.doc.path, block.line_at(sentence.range.start + offset))
        };
        let spans = sentence
            .code_spans(block)
            .map(|(offset, text)| (offset, text.trim().trim_start_matches("$ ")));
        let spans: Vec<(usize, &str)> = spans
            .filter(|&(offset, text)| {
                // In `prose`, the code span itself is blank.
                let (before, rest) = sentence.prose.split_at(offset);
                looks_like_command(text) && is_meant_to_run(text, before, rest.trim_start())
            })
            .collect();
        let bare = if spans.is_empty() {
            bare_commands(&sentence.prose)
        } else {
            Vec::new()
        };
        let is_bare = spans.is_empty();
        for (offset, text) in spans.into_iter().chain(bare) {
            if !self.has_room() {
                return;
            }
            let clause = sentence.prose[..offset]
                .rsplit([';', '；', '，', '|', '—'])
                .next()
                .unwrap_or("");
            let since_negation = NEGATION
                .find_all(clause)
                .last()
                .map(|found| word_count(&clause[found.end..].replace(" or ", " ")));
            let after = &sentence.prose[offset + text.len()..];
            let is_denied_after = NEGATION.find(after).is_some_and(|found| {
                word_count(&after[..found.start]) <= 3
                    && !after[..found.start].contains([',', '-', '—', '(', ':'])
            });
            let lead = || {
                self.doc
                    .markdown
                    .introductions(sentence.block)
                    .into_iter()
                    .find_map(|lead| self.folder_set_by(lead, 0..lead.text.len()))
            };
            let setting = Setting {
                folder: self
                    .folder_set_by(block, 0..sentence.range.end)
                    .or_else(lead),
                forbidden: since_negation.is_some_and(|words| words <= 3)
                    || self.is_in_a_list_of_bans(sentence.block),
                hypothetical: is_bare
                    || is_denied_after
                    || is_to_be_added(clause)
                    || only_names_a_script(text, &sentence.prose[..offset])
                    || since_negation.is_some_and(|words| words <= 8)
                    || INTRODUCES_AN_EXAMPLE.is_in(&sentence.prose[..offset])
                    || HYPOTHETICAL.is_in(&sentence.prose),
            };
            let before = self.current.clone();
            self.add(text, place(offset), sentence.block, &setting);
            if !text.starts_with("cd ") || text.contains("&&") {
                self.current = before;
            }
        }
    }

    /// Its list is introduced by a negation alone, as in "Don't:".
    fn is_in_a_list_of_bans(&self, block: usize) -> bool {
        let markdown = &self.doc.markdown;
        let is_a_ban = |lead: &&Block| {
            let words = lead.text.trim_matches(|c: char| !c.is_alphanumeric());
            NEGATION.find(words) == Some(0..words.len())
        };
        markdown.blocks[block].kind == Kind::Item
            && markdown.introductions(block).first().is_some_and(is_a_ban)
    }

    /// "In `web/`, run ...".
    fn folder_set_by(&self, block: &Block, range: std::ops::Range<usize>) -> Option<String> {
        block
            .code
            .iter()
            .rev()
            .filter(|span| range.contains(&span.start))
            .take(20)
            .find_map(|span| {
                let before = block.text[..span.start - 1]
                    .trim_end()
                    .trim_end_matches("the")
                    .trim_end();
                let lead = tail(before, 12);
                SETS_FOLDER
                    .find_all(lead)
                    .find(|found| found.end == lead.len())?;
                let folder = [self.doc.base.as_str(), ""]
                    .into_iter()
                    .filter_map(|base| path::join(base, &block.text[span.clone()]))
                    .find(|folder| self.resolver.repo.is_folder(folder))?;
                let repo = self.resolver.repo;
                let is_a_project =
                    repo.is_package(&folder) || repo.is_file(&path::child(&folder, "justfile"));
                (is_a_project && has_runner_file(self.resolver, &folder)).then_some(folder)
            })
    }
}
