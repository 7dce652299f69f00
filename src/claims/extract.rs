//! Finds the names in a page's links, text, diagrams and commands.

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;

use super::claim::{Claim, Form, Named, Presence, Series};
use super::diagrams;
use super::headings::Headings;
use super::lookup::{bases_for, locate};
use super::pages::{Page, Rank, page_at};
use super::symbols::{self, Symbol};
use super::wanted::Sought;
use crate::commands::looks_like_command;
use crate::model::{Label, Place};
use crate::parse::markdown::{Block, Kind, Markdown};
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::text::{head, offset_in, tail};
use crate::parse::words::is_word_byte;
use crate::parse::{path, shell};
use crate::prose::paths::{Spelling, link_path, normalized, paths_with, unescaped};
use crate::scanner::{Limit, Repo, role};

const NAMES: Limit = (5_000, Label::new("names", "个名字"));
/// How much of the text on each side of a name is kept.
const BYTES_AROUND: usize = 200;
/// "Pricing rules: `src/price.py`" is an entry of its list, as much as the path alone would be.
const MAX_LABEL_WORDS: usize = 5;
/// Their arguments are files to make or to remove, or folders that the command resolver follows.
const CHANGES_FILES: &[&str] = &[
    "mv", "touch", "mkdir", "rm", "git", "echo", "ln", "curl", "wget", "cd", "cp",
];
const OUTPUT_OPTIONS: &[&str] = &["-o", "--output", "--out", "--outfile"];

/// Every name of every page, in the order of the pages.
pub struct Claims(pub Vec<Claim>);

impl Claims {
    pub fn collect(repo: &Repo, pages: &[Page]) -> Claims {
        let of_page = |(index, page)| {
            Reader {
                repo,
                page,
                index,
                found: Vec::new(),
                headings: HashMap::new(),
            }
            .read()
        };
        Claims(
            pages
                .par_iter()
                .enumerate()
                .flat_map_iter(of_page)
                .collect(),
        )
    }

    /// The paths that instructions name and that exist.
    pub fn found_paths(&self) -> impl Iterator<Item = &Claim> {
        let paths = self.0.iter().filter(|claim| claim.named == Named::Path);
        paths.filter(|claim| (claim.rank, claim.presence) == (Rank::Instruction, Presence::Found))
    }

    /// What the source must be searched for.
    pub fn sought(&self, repo: &Repo) -> impl Iterator<Item = Sought> {
        let unresolved = self
            .0
            .iter()
            .filter(|claim| claim.presence == Presence::Absent);
        unresolved.flat_map(move |claim| match claim.named {
            Named::Symbol => Symbol::of(repo, claim).sought(claim.rank),
            Named::Path if claim.form != Form::Link => {
                vec![(claim.as_code_spells_it().to_owned(), None)]
            }
            _ => Vec::new(),
        })
    }
}

struct Reader<'a> {
    repo: &'a Repo,
    page: &'a Page<'a>,
    index: usize,
    found: Vec<Claim>,
    /// Of the pages that its links lead to.
    headings: HashMap<String, Option<Headings>>,
}

impl Reader<'_> {
    fn read(mut self) -> Vec<Claim> {
        let doc = self.page.doc;
        for import in self.page.imports {
            let mut claim = self.link(
                0,
                import.line,
                &format!("@{}", import.written),
                import.written.clone(),
            );
            claim.block = usize::MAX;
            self.add_path(claim);
        }
        let mut list_start = 0;
        for (index, block) in doc.markdown.blocks.iter().enumerate() {
            if !self.has_room() {
                break;
            }
            if block.kind != Kind::Item && block.parent.is_none() {
                list_start = index;
            }
            match block.kind {
                Kind::Comment => {}
                // A page that was renamed often keeps its old file name as its title.
                Kind::Heading(1) if index == 0 && role::is_prose(&block.text) => {}
                Kind::Code(_) => self.code_block(index, block),
                _ => self.text_block(index, block, block.parent.unwrap_or(list_start)),
            }
        }
        self.found
    }

    fn claim(
        &self,
        named: Named,
        form: Form,
        block: usize,
        line: usize,
        written: &str,
        name: String,
    ) -> Claim {
        Claim {
            named,
            form,
            written: written.to_owned(),
            name,
            place: Place::line(&self.page.doc.path, line),
            page: self.index,
            block,
            rank: self.page.rank,
            bases: Vec::new(),
            series: None,
            diagram: None,
            before: String::new(),
            after: String::new(),
            folder_remark: String::new(),
            presence: Presence::Absent,
        }
    }

    fn link(&self, block: usize, line: usize, written: &str, name: String) -> Claim {
        let doc = self.page.doc;
        Claim {
            bases: vec![path::parent(&doc.path).to_owned(), doc.base.clone()],
            ..self.claim(Named::Path, Form::Link, block, line, written, name)
        }
    }

    fn has_room(&self) -> bool {
        self.repo
            .is_within_limit(&self.page.doc.path, self.found.len(), NAMES)
    }

    fn add_path(&mut self, claim: Claim) {
        self.found.push(Claim {
            presence: locate(self.repo, &claim),
            ..claim
        });
    }

    fn text_block(&mut self, index: usize, block: &Block, list: usize) {
        let in_its_place = |claim: Claim, span: Range<usize>, sentence: Range<usize>| Claim {
            series: series(block, list, span.start),
            before: tail(&block.text[sentence.start..span.start], BYTES_AROUND).to_owned(),
            after: head(&block.text[span.end..sentence.end], BYTES_AROUND).to_owned(),
            ..claim
        };
        for link in &block.links {
            let line = block.line_at(link.range.start);
            if let Some(name) = link_path(&link.target).filter(|name| self.is_linkable(name)) {
                let claim = self.link(index, line, &link.target, name);
                self.add_path(in_its_place(claim, link.range.clone(), 0..block.text.len()));
            }
            // With nothing to click on, it is a mark for some tool.
            if !link.range.is_empty() {
                self.heading(index, line, &link.target);
            }
        }
        let mut bases = None;
        for sentence in self.page.doc.sentences_of(index) {
            for (span, named, form, name) in names_in(self.repo, sentence, block) {
                let span = sentence.range.start + span.start..sentence.range.start + span.end;
                let later_links = &block.links[block
                    .links
                    .partition_point(|link| link.range.end <= span.start)..];
                if later_links
                    .first()
                    .is_some_and(|link| link.range.contains(&span.start))
                {
                    continue;
                }
                let claim = self.claim(
                    named,
                    form,
                    index,
                    block.line_at(span.start),
                    &block.text[span.clone()],
                    name,
                );
                let claim = in_its_place(claim, span, sentence.range.clone());
                if named == Named::Symbol {
                    self.found.push(claim);
                } else {
                    let bases = bases
                        .get_or_insert_with(|| bases_for(self.repo, self.page.doc, index))
                        .clone();
                    self.add_path(Claim { bases, ..claim });
                }
            }
            for (offset, span) in sentence
                .code_spans(block)
                .filter(|(_, span)| span.contains(' '))
            {
                let line = block.line_at(sentence.range.start + offset);
                self.arguments(
                    index,
                    line,
                    span,
                    tail(&sentence.text[..offset], BYTES_AROUND),
                );
            }
        }
    }

    /// `[text](word)` is more often a slip of the syntax, or a site's route, than a link to a file.
    fn is_linkable(&self, name: &str) -> bool {
        let extension = path::extension(name);
        let is_file =
            self.repo.has_extension(extension) || role::is_code(name) || role::is_prose(name);
        is_file || name.contains('/') && !name.starts_with('/')
    }

    fn heading(&mut self, block: usize, line: usize, target: &str) {
        let (repo, doc) = (self.repo, self.page.doc);
        let Some((file, fragment)) = target.split_once('#') else {
            return;
        };
        let page = if file.is_empty() {
            Some(doc.path.clone())
        } else {
            page_at(repo, doc, file)
        };
        let Some((page, fragment)) = page.zip(unescaped(fragment)) else {
            return;
        };
        let read = |page: &String| match *page == doc.path {
            true => Some(Headings::of(&doc.source, &doc.markdown)),
            false => repo
                .text(page)
                .map(|text| Headings::of(text, &Markdown::parse(text))),
        };
        let headings = self.headings.entry(page.clone()).or_insert_with_key(read);
        let presence = headings
            .as_ref()
            .map_or(Presence::OutOfSight, |headings| headings.locate(&fragment));
        let claim = self.claim(
            Named::Heading,
            Form::Link,
            block,
            line,
            target,
            format!("{page}#{fragment}"),
        );
        self.found.push(Claim { presence, ..claim });
    }

    fn code_block(&mut self, index: usize, block: &Block) {
        let template = self.claim(Named::Path, Form::Node, index, 0, "", String::new());
        self.found
            .extend(diagrams::claims(self.repo, self.page.doc, &template));
        for (line, target) in diagrams::click_targets(block) {
            if let Some(name) = link_path(target).filter(|name| self.is_linkable(name)) {
                self.add_path(self.link(index, line, target, name));
            }
        }
        let is_go = matches!(&block.kind, Kind::Code(language) if language == "go");
        let mut comment = "";
        for (line, text) in block.numbered_lines() {
            if !self.has_room() {
                return;
            }
            if is_go {
                self.go_names(index, line, text);
            } else if text.starts_with('#') {
                comment = tail(text, BYTES_AROUND);
            } else {
                self.arguments(index, line, text.trim_start_matches("$ "), comment);
            }
        }
    }

    /// The files that a command is pointed at. A script that it runs is the command resolver's business.
    fn arguments(&mut self, block: usize, line: usize, command: &str, before: &str) {
        if !command.contains(['/', '\\']) || !looks_like_command(command) {
            return;
        }
        for argv in shell::argvs(command)
            .into_iter()
            .filter(|argv| !CHANGES_FILES.contains(&argv[0].as_str()))
        {
            for pair in argv
                .windows(2)
                .filter(|pair| !OUTPUT_OPTIONS.contains(&pair[0].as_str()))
            {
                let Some(name) = normalized(&pair[1]).filter(|name| name.contains('/')) else {
                    continue;
                };
                let may_be_the_script = role::is_code(&name) && !role::is_test_name(&name);
                if may_be_the_script || path::extension(&name).is_empty() {
                    continue;
                }
                let name = name.trim_start_matches("./").to_owned();
                let claim = self.claim(Named::Path, Form::Argument, block, line, &pair[1], name);
                let bases = vec![self.page.doc.base.clone(), String::new()];
                self.add_path(Claim {
                    bases,
                    before: before.to_owned(),
                    ..claim
                });
            }
        }
    }

    /// `package.Name` on a line of Go, where the package is one of this repository's.
    fn go_names(&mut self, index: usize, line: usize, text: &str) {
        let block = &self.page.doc.markdown.blocks[index];
        let code = head(text, BYTES_AROUND)
            .split(['"', '`'])
            .next()
            .unwrap_or("")
            .split("//")
            .next()
            .unwrap_or("");
        for word in code.split(|c: char| !c.is_ascii() || !is_word_byte(c as u8) && c != '.') {
            let [package, name] = word.split('.').collect::<Vec<_>>()[..] else {
                continue;
            };
            let so_far = tail(&block.text[..offset_in(&block.text, word)], 16 << 10);
            let is_variable = || {
                [" :=", ", ", " *"]
                    .iter()
                    .any(|mark| so_far.contains(&format!("{package}{mark}")))
            };
            if name.starts_with(char::is_uppercase)
                && symbols::is_go_package(self.repo, package)
                && !is_variable()
            {
                self.found.push(self.claim(
                    Named::Symbol,
                    Form::Snippet,
                    index,
                    line,
                    word,
                    word.to_owned(),
                ));
            }
        }
    }
}

/// Each name of a sentence, with where it stands. A dotted word is a file if the repository has files of its kind.
fn names_in(
    repo: &Repo,
    sentence: &Sentence,
    block: &Block,
) -> Vec<(Range<usize>, Named, Form, String)> {
    let is_file_name = |name: &str| repo.has_extension(path::extension(name));
    let paths =
        paths_with(sentence, block, &is_file_name)
            .into_iter()
            .map(|(span, name, spelling)| {
                let form = if spelling == Spelling::Code {
                    Form::Code
                } else {
                    Form::Bare
                };
                (span, Named::Path, form, name)
            });
    let mut found: Vec<_> = paths.collect();
    for (offset, text) in sentence.code_spans(block) {
        let span = offset..offset + text.len();
        if found.iter().any(|(taken, ..)| *taken == span) {
            continue;
        }
        if let Some(name) = symbols::name_in(text) {
            found.push((span, Named::Symbol, Form::Code, name.to_owned()));
        } else if may_be_the_last_of_its_kind(text) {
            found.push((span, Named::Path, Form::Code, text.to_owned()));
        }
    }
    found.sort_by_key(|(span, ..)| span.start);
    found
}

/// `rates.xyz`, when no such file is left to show that `xyz` is an extension. Only history can tell.
fn may_be_the_last_of_its_kind(text: &str) -> bool {
    let extension = path::extension(text);
    let is_plain = text
        .bytes()
        .all(|byte| is_word_byte(byte) || b".-".contains(&byte));
    is_plain
        && (1..=5).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// The list or column of which the name at `offset` is an entry: it opens its item or cell, or follows a label.
fn series(block: &Block, first_block: usize, offset: usize) -> Option<Series> {
    let before = &block.text[..offset];
    let (branch, lead) = match block.kind {
        Kind::Item => (0, before),
        Kind::Row { header: false } => {
            (before.matches(" | ").count(), before.rsplit(" | ").next()?)
        }
        _ => return None,
    };
    let lead = lead.trim_end_matches(['`', ' ']);
    let is_label = lead.ends_with([':', '：', '-', '—', '–'])
        && !lead.contains('`')
        && word_count(lead) <= MAX_LABEL_WORDS;
    (is_label || !lead.contains(char::is_alphanumeric)).then_some(Series {
        first_block,
        branch,
    })
}
