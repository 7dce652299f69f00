//! The commands that a document gives, each resolved in the folder that its text sets.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Missing, Resolution, Resolver, Shell, invocation, jobs};
use crate::facts::document::Document;
use crate::facts::references::is_placeholder;
use crate::model::{Job, Place};
use crate::parse::markdown::{Block, Kind};
use crate::parse::names::listed;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::text::{contains_any, starts_with_any, tail};
use crate::parse::words::{Words, has_word};
use crate::parse::{path, shell};

const SHELL_LANGUAGES: &str =
    "sh bash shell zsh console terminal shell-session shellsession powershell pwsh ps1 cmd bat fish";
/// After "make" or "just", these show a sentence rather than a command.
const PROSE_WORDS: &str = "a an the sure it this that these those them your our my any some no use be is are to of for and or in on with changes sense you we one";
const STAND_INS: &str = "foo bar baz xxx x name script target task recipe command cmd something taskname task-name script-name target-name my-task my-script";

static PROGRAMS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| jobs::known_programs().chain(invocation::known_programs()).collect());
static NEGATION: Words = Words::new(
    "not|never|don't|do not|no|avoid|instead of|rather than|forbidden|removed|no longer|deprecated|replaced|formerly|previously|used to|\
     doesn't|isn't|won't|wrong|bad|不要|禁止|不得|别用|不用|而不是|而非|没有|不存在|已移除|已删除|已废弃|严禁|勿|❌",
);
static HYPOTHETICAL: Words = Words::new(
    "e.g|for example|such as|if~exist*|if available|if present|if~has|if~have|if defined|your project|your app*|your own|your repo*|\
     generated project|new project|user's|planned|future|will be|todo|to be added|once|equivalent|or similar|例如|比如|如有|如果有|你的项目|计划|待实现",
);
static FOR_DEVELOPERS: Words = Words::new("develop*|contribut*|test|tests|testing|build*|开发|贡献|测试|构建");
static SETS_FOLDER: Words = Words::new("in|from|inside|within|under|into|cd|to|在|进入|切换到|于");
static SAYS_RUN: Words = Words::new("run|running|execute|with|via|执行|运行|跑|通过|用");

#[derive(Clone, Debug)]
pub enum Standing {
    /// It resolves, or nothing shows that it does not.
    Holds,
    /// It resolves only in this folder, which the text does not name.
    OnlyIn(String),
    Unknown(Missing),
    /// It does not resolve, but the text may not mean it to.
    Doubtful,
}

#[derive(Clone, Debug)]
pub struct Documented {
    pub text: String,
    pub place: Place,
    /// Index of its block in the document.
    pub block: usize,
    pub folder: String,
    pub standing: Standing,
    pub resolution: Resolution,
    /// The text says not to run it.
    pub forbidden: bool,
    /// It runs somewhere that is not this repository.
    pub elsewhere: bool,
}

impl Documented {
    pub fn is_usable(&self) -> bool {
        !self.forbidden && !self.elsewhere && matches!(self.standing, Standing::Holds | Standing::OnlyIn(_))
    }

    /// The docs offer it for `job`, even if it turns out to do nothing.
    pub fn is_for(&self, job: Job) -> bool {
        let is_hollow = self.resolution.promised.has(job) && self.resolution.does_nothing();
        // A build that checks types on its way is not what a reader would take for the lint command.
        let is_by_the_way =
            job == Job::Lint && self.resolution.promised.has(Job::Build) && !self.resolution.promised.has(job);
        self.is_usable() && !is_by_the_way && (self.resolution.jobs().has(job) || is_hollow)
    }

    /// It succeeds whatever the code does.
    pub fn checks_nothing(&self) -> bool {
        let only_prints = !self.resolution.steps.is_empty() && self.resolution.only_prints();
        self.resolution.does_nothing() && (only_prints || !self.resolution.targets.is_empty())
            || self.resolution.swallowed(Job::Test).is_some()
    }

    /// It can be pasted as it stands.
    pub fn is_complete(&self) -> bool {
        shell::argvs(&self.text)
            .iter()
            .flatten()
            .all(|word| word.contains([';', '(']) || !shell::is_dynamic(word) && !word.contains("path/to"))
    }
}

pub fn looks_like_command(line: &str) -> bool {
    let mut words = line.split_whitespace().skip_while(|word| shell::assignment(word).is_some());
    let Some(first) = words.next().map(|first| first.trim_start_matches('(')) else { return false };
    let second = words.next().unwrap_or("");
    let is_script = first.starts_with("./")
        || starts_with_any(first, &["bin/", "script/", "scripts/", "vendor/bin/", ".venv/bin/"]);
    if is_script {
        return !first.ends_with('/')
            && (listed("sh bash ps1", path::extension(first))
                || path::extension(first).is_empty()
                || second.starts_with('-'));
    }
    let is_program = PROGRAMS.contains(first) || invocation::is_python(first);
    is_program
        && !listed(PROSE_WORDS, second)
        && !second.starts_with(['=', ':', '(', '{', '→', '—', '|'])
        && second != "-"
}

pub fn documented(resolver: &Resolver, doc: &Document) -> Vec<Documented> {
    let mut reader = Reader { resolver, doc, found: Vec::new(), current: Some(doc.base.clone()), visited: Vec::new() };
    for (index, block) in doc.markdown.blocks.iter().enumerate() {
        match &block.kind {
            Kind::Code(language)
                if listed(SHELL_LANGUAGES, language)
                    || listed("text txt plaintext", language)
                    || language.is_empty() =>
            {
                reader.code_block(index, block)
            }
            Kind::Heading(level) if *level <= 2 || reader.current.is_some() => reader.current = Some(doc.base.clone()),
            Kind::Code(_) | Kind::Comment | Kind::Heading(_) => {}
            _ => doc.sentences_of(index).iter().for_each(|sentence| reader.sentence(sentence, block)),
        }
    }
    reader.found
}

struct Reader<'a> {
    resolver: &'a Resolver<'a>,
    doc: &'a Document,
    found: Vec<Documented>,
    /// Where a reader who followed along would stand; `None` once that is outside the repository.
    current: Option<String>,
    visited: Vec<String>,
}

/// What the words round a command say about it.
#[derive(Default)]
struct Setting {
    folder: Option<String>,
    forbidden: bool,
    hypothetical: bool,
}

impl Reader<'_> {
    fn code_block(&mut self, index: usize, block: &Block) {
        let lead = self.doc.markdown.introductions(index).first().copied();
        let last_sentence = lead.and_then(|lead| lead.text.rsplit(['。', '\n']).next()).unwrap_or("");
        let folder = lead.and_then(|lead| self.folder_set_by(lead, 0..lead.text.len()));
        let has_prompts = block.text.lines().any(|line| line.trim_start().starts_with("$ "));
        let (mut comment, mut pending) = (String::new(), None::<(usize, String)>);
        let mut setting = Setting { folder, ..Setting::default() };
        let is_drawing = block.text.contains(['├', '└', '│']);
        for (number, line) in block.numbered_lines().take(400).filter(|_| !is_drawing) {
            let (first_line, text) = match pending.take() {
                Some((first_line, start)) => (first_line, format!("{start} {}", line.trim())),
                None if has_prompts && !line.trim_start().starts_with(['$', '#']) => continue,
                None => (number, line.trim().trim_start_matches("$ ").trim_start_matches("> ").to_owned()),
            };
            if let Some(start) = text.strip_suffix('\\') {
                pending = Some((first_line, start.trim_end().to_owned()));
            } else if text.starts_with('#') || text.is_empty() {
                comment = text;
            } else if looks_like_command(&text) {
                let (command, remark) = split_remark(&text);
                let said = format!("{comment} {remark}");
                setting.forbidden = NEGATION.find(&said).is_some_and(|found| found.start < 8);
                setting.hypothetical = HYPOTHETICAL.is_in(&said) || HYPOTHETICAL.is_in(last_sentence);
                self.add(command, Place::line(&self.doc.path, first_line), index, &setting);
                setting.folder.take_if(|_| command.contains("cd "));
            }
        }
    }

    fn sentence(&mut self, sentence: &Sentence, block: &Block) {
        let place = |offset: usize| Place::line(&self.doc.path, block.line_at(sentence.range.start + offset));
        let spans = sentence.code_spans(block).map(|(offset, text)| (offset, text.trim().trim_start_matches("$ ")));
        let spans: Vec<(usize, &str)> = spans
            .filter(|&(offset, text)| looks_like_command(text) && is_meant_to_run(text, &sentence.prose[..offset]))
            .collect();
        let bare = if spans.is_empty() { bare_commands(&sentence.prose) } else { Vec::new() };
        let is_bare = spans.is_empty();
        for (offset, text) in spans.into_iter().chain(bare).take(40) {
            let clause = sentence.prose[..offset].rsplit([';', '；', '，', '|', '—']).next().unwrap_or("");
            let since_negation =
                NEGATION.find_all(clause).last().map(|found| word_count(&clause[found.end..].replace(" or ", " ")));
            let after = &sentence.prose[offset + text.len()..];
            let is_denied_after = NEGATION.find(after).is_some_and(|found| {
                word_count(&after[..found.start]) <= 3 && !after[..found.start].contains([',', '-', '—', '(', ':'])
            });
            let lead = || {
                self.doc
                    .markdown
                    .introductions(sentence.block)
                    .into_iter()
                    .find_map(|lead| self.folder_set_by(lead, 0..lead.text.len()))
            };
            let setting = Setting {
                folder: self.folder_set_by(block, 0..sentence.range.end).or_else(lead),
                forbidden: since_negation.is_some_and(|words| words <= 3),
                hypothetical: is_bare
                    || is_denied_after
                    || since_negation.is_some_and(|words| words <= 8)
                    || HYPOTHETICAL.is_in(&sentence.prose),
            };
            let before = self.current.clone();
            self.add(text, place(offset), sentence.block, &setting);
            if !text.starts_with("cd ") || text.contains("&&") {
                self.current = before;
            }
        }
    }

    /// "In `web/`, run ...".
    fn folder_set_by(&self, block: &Block, range: std::ops::Range<usize>) -> Option<String> {
        block.code.iter().rev().filter(|span| range.contains(&span.start)).take(20).find_map(|span| {
            let before = block.text[..span.start - 1].trim_end().trim_end_matches("the").trim_end();
            let lead = tail(before, 12);
            SETS_FOLDER.find_all(lead).find(|found| found.end == lead.len())?;
            let folder = [self.doc.base.as_str(), ""]
                .into_iter()
                .filter_map(|base| path::join(base, &block.text[span.clone()]))
                .find(|folder| self.resolver.repo.is_folder(folder))?;
            let repo = self.resolver.repo;
            let is_a_project = repo.is_package(&folder) || repo.is_file(&path::child(&folder, "justfile"));
            (is_a_project && super::has_runner_file(self.resolver, &folder)).then_some(folder)
        })
    }

    fn add(&mut self, text: &str, place: Place, block: usize, setting: &Setting) {
        let follows_clone =
            self.found.iter().rev().take(3).any(|earlier| earlier.text.contains(" clone ")) || text.contains(" clone ");
        let script = if follows_clone { self.without_clone_folder(text) } else { text.to_owned() };
        let resolve = |folder: &str| self.resolver.resolve(&script, folder, &place, Shell::STRICT);
        let mut folders: Vec<&str> =
            setting.folder.iter().chain(&self.current).chain([&self.doc.base]).map(String::as_str).collect();
        folders.extend(path::ancestors(&self.doc.base).skip(1).chain(self.visited.iter().rev().map(String::as_str)));
        folders.dedup();
        let attempts = folders.iter().take(12).map(|&folder| (folder.to_owned(), resolve(folder)));
        let mut first = None;
        let best = attempts.into_iter().find(|attempt| {
            first.get_or_insert_with(|| attempt.clone());
            attempt.1.missing.is_none() && attempt.1.folder.is_some()
        });
        let Some((mut folder, mut resolution)) = best.or(first) else { return };
        let elsewhere = self.current.is_none() && !text.starts_with("cd ") || resolution.folder.is_none();
        let mut standing = Standing::Holds;
        if let Some(missing) = resolution.missing.clone() {
            let homes = self.homes(&missing);
            let named = homes.iter().find(|home| self.section_names(home, block));
            let is_stand_in = listed(STAND_INS, &missing.name)
                || is_placeholder(&missing.name)
                || self.is_defined_in_the_text(&missing.name)
                || self.is_made_on_the_way(&missing);
            standing = match named.or(homes.first()) {
                _ if elsewhere || setting.forbidden || is_stand_in => Standing::Doubtful,
                Some(home) => {
                    (folder, resolution) = (home.clone(), resolve(home));
                    if named.is_some() || setting.hypothetical {
                        Standing::Holds
                    } else {
                        Standing::OnlyIn(home.clone())
                    }
                }
                // With no such runner file anywhere, a README is speaking of its readers' projects.
                None if setting.hypothetical
                    || missing.runner.is_some() && missing.manifest.is_none() && self.is_for_users(block) =>
                {
                    Standing::Doubtful
                }
                None => Standing::Unknown(missing),
            };
        }
        if script.contains("cd ") {
            self.current = resolution.folder.clone();
            self.visited.extend(resolution.folder.clone());
        }
        self.found.push(Documented {
            text: text.to_owned(),
            place,
            block,
            folder,
            standing,
            resolution,
            forbidden: setting.forbidden,
            elsewhere,
        });
    }

    /// After `git clone`, `cd name/sub` means `sub` of this repository.
    fn without_clone_folder(&self, text: &str) -> String {
        let Some((before, after)) = text.split_once("cd ") else { return text.to_owned() };
        let target = after.split_whitespace().next().unwrap_or("");
        let is_cloned = |name: &str| {
            before.contains(name)
                || self
                    .found
                    .iter()
                    .rev()
                    .take(3)
                    .any(|earlier| earlier.text.contains(" clone ") && earlier.text.contains(name))
        };
        let (first, rest) = target.split_once('/').unwrap_or((target, "."));
        if self.resolver.repo.is_folder(first) && !is_cloned(first) {
            text.to_owned()
        } else {
            format!("{before}cd ./{rest}{}", &after.trim_start()[target.len()..])
        }
    }

    /// The folders in which the missing target or script does exist.
    fn homes(&self, missing: &Missing) -> Vec<String> {
        let repo = self.resolver.repo;
        let Some(runner) = missing.runner else {
            let tail = missing.name.trim_start_matches("./");
            let files = repo.named(path::name(tail)).filter(|file| path::ends_with(file, tail));
            return files.map(|file| file[..file.len() - tail.len()].trim_end_matches('/').to_owned()).collect();
        };
        let defining = self.resolver.manifests(runner).filter(|manifest| manifest.find(&missing.name).next().is_some());
        defining.map(|manifest| manifest.folder.clone()).collect()
    }

    /// Whether a heading above the block, or the text of its section so far, names the folder.
    fn section_names(&self, folder: &str, index: usize) -> bool {
        let blocks = &self.doc.markdown.blocks;
        let start = blocks[index].heading.map_or(0, |heading| heading + 1);
        let name = path::name(folder).to_lowercase();
        let mut texts = blocks[start..=index].iter().rev().take(40).chain(self.doc.markdown.headings(&blocks[index]));
        !name.is_empty() && texts.any(|block| has_word(&block.text.to_lowercase(), &name))
    }

    fn is_for_users(&self, block: usize) -> bool {
        let mut headings = self.doc.markdown.headings(&self.doc.markdown.blocks[block]);
        path::stem(&self.doc.path).to_lowercase().starts_with("readme")
            && !headings.any(|heading| FOR_DEVELOPERS.is_in(&heading.text))
    }

    /// A script that the document has its reader download, copy or write.
    fn is_made_on_the_way(&self, missing: &Missing) -> bool {
        let makes_it = |line: &str| {
            line.contains(path::name(&missing.name))
                && contains_any(line, &["curl", "wget", "cat >", "cp ", "ave ", "reate", "保存", "创建", "下载"])
        };
        missing.runner.is_none() && self.doc.source.lines().any(makes_it)
    }

    /// A README may show a script for its readers to add to their own project.
    fn is_defined_in_the_text(&self, name: &str) -> bool {
        let definitions = [format!("\"{name}\":"), format!("\n{name}:"), format!("tasks.{name}]")];
        self.doc
            .markdown
            .blocks
            .iter()
            .filter(|block| block.is_code())
            .any(|block| definitions.iter().any(|text| format!("\n{}", block.text).contains(text)))
    }
}

/// A program's bare name in prose only names it, unless the text says to run it or it needs no argument.
fn is_meant_to_run(text: &str, before: &str) -> bool {
    let lead = tail(before, 16);
    let is_labelled = lead.trim_end_matches(['`', ' ']).ends_with([':', '：', '|']) || before == "`";
    text.contains([' ', '/'])
        || SAYS_RUN.find_all(lead).any(|found| &lead[found] != "with")
        || is_labelled && listed("pytest tox nox rspec phpunit jest vitest make", text)
}

fn split_remark(line: &str) -> (&str, &str) {
    let cut = [" #", "\t#", " // ", " - ", " — ", " → ", "（", " (", "   "]
        .iter()
        .filter_map(|mark| line.find(mark))
        .filter(|&at| line[..at].matches(['"', '\'']).count().is_multiple_of(2) && !line[..at].ends_with(['&', '|']));
    let at = cut.min().unwrap_or(line.len());
    (line[..at].trim(), &line[at..])
}

/// Commands written without backticks, as in "验收：执行 make test。" They count only if they resolve.
fn bare_commands(prose: &str) -> Vec<(usize, &str)> {
    let after_label = prose.match_indices([':', '：']).map(|(at, mark)| at + mark.len());
    let starts = SAYS_RUN.find_all(prose).map(|found| found.end).chain(after_label).chain([0]);
    let command = |start: usize| {
        let rest = prose[start..].trim_start();
        if !looks_like_command(rest) && !rest.starts_with("./") {
            return None;
        }
        let end =
            rest.find(|c: char| !c.is_ascii() || matches!(c, ',' | ';' | '(' | '\n' | '`' | '|')).unwrap_or(rest.len());
        let words = rest[..end].split(' ').take_while(|word| {
            !listed(PROSE_WORDS, word) && !listed("passes pass succeeds must should before after from", word)
        });
        let text =
            rest[..words.map(|word| word.len() + 1).sum::<usize>().min(end)].trim_end().trim_end_matches(['.', ':']);
        (text.contains(' ') && looks_like_command(text) && text.split(' ').count() <= 8)
            .then(|| (prose.len() - rest.len(), text))
    };
    let mut found: Vec<_> = starts.take(8).filter_map(command).collect();
    found.dedup();
    found
}
