//! The pages whose names are checked.

use std::collections::BTreeSet;

use crate::agents::context::{Context, Import};
use crate::model::Label;
use crate::parse::path;
use crate::parse::words::{Words, spaced};
use crate::prose::document::Document;
use crate::prose::paths::link_path;
use crate::scanner::role::Role;
use crate::scanner::{Limit, Repo};

const LINKED_PAGES: Limit = (50, Label::new("linked pages", "个链接页面"));
/// In the path of a page that tells what happened or is planned.
static RECORD: Words = Words::new(&[
    "changelog*",
    "changes",
    "history",
    "news",
    "release*",
    "migrat*",
    "upgrad*",
    "adr*",
    "decision*",
    "rfc*",
    "proposal*",
    "plan",
    "plans",
    "roadmap",
    "backlog",
    "progress",
    "archive*",
    "blog",
    "postmortem*",
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It is loaded for every task in its folder, and is held to all of its names.
    Instruction,
    /// A README, a skill or a linked page. These also speak of their readers' projects.
    Guide,
}

pub struct Page<'a> {
    pub doc: &'a Document,
    pub imports: &'a [Import],
    pub rank: Rank,
}

/// Each file once, instructions first.
pub fn pages<'a>(
    context: &'a Context,
    guides: &'a [Document],
    linked: &'a [Document],
) -> Vec<Page<'a>> {
    let is_a_guide = |doc: &Document| guides.iter().any(|guide| guide.path == doc.path);
    let context_files = context
        .files
        .iter()
        .filter(|file| !is_a_guide(&file.doc))
        .map(|file| Page {
            doc: &file.doc,
            imports: &file.imports,
            rank: if file.is_instruction() {
                Rank::Instruction
            } else {
                Rank::Guide
            },
        });
    let others = guides.iter().chain(linked).map(|doc| Page {
        doc,
        imports: &[],
        rank: Rank::Guide,
    });
    let mut pages: Vec<Page> = context_files.chain(others).collect();
    pages.sort_by_key(|page| page.rank);
    pages
}

/// The pages that instructions link to, and that are not read for another reason already.
pub fn linked_pages(repo: &Repo, context: &Context, guides: &[Document]) -> Vec<Document> {
    let known = context.files.iter().map(|file| &file.doc).chain(guides);
    let mut seen: BTreeSet<String> = known.map(|doc| doc.path.clone()).collect();
    let mut found = Vec::new();
    for doc in context.instructions().map(|file| &file.doc) {
        for link in doc.markdown.blocks.iter().flat_map(|block| &block.links) {
            let Some(page) = page_at(repo, doc, &link.target).filter(|page| is_current(page))
            else {
                continue;
            };
            if seen.insert(page.clone())
                && repo.is_within_limit(&doc.path, found.len(), LINKED_PAGES)
            {
                found.extend(Document::read(
                    repo,
                    &page,
                    &repo.package_of(path::parent(&page)),
                ));
            }
        }
    }
    found
}

/// The Markdown file that a link in `from` leads to.
pub fn page_at(repo: &Repo, from: &Document, target: &str) -> Option<String> {
    let written = link_path(target)
        .filter(|file| matches!(path::extension(file), "md" | "mdx" | "mdc" | "markdown"))?;
    let bases = if written.starts_with('/') {
        ["", ""]
    } else {
        [path::parent(&from.path), &from.base]
    };
    let mut files = bases
        .into_iter()
        .filter_map(|base| path::join(base, written.trim_start_matches('/')));
    repo.real_path(&files.find(|file| repo.is_file(file))?)
}

fn is_current(page: &str) -> bool {
    Role::of(page).is_own() && !is_a_record(page)
}

/// Whether the name or the folder of a page says that all of it is a record.
fn is_a_record(page: &str) -> bool {
    let is_dated = path::name(page)
        .bytes()
        .take_while(u8::is_ascii_digit)
        .count()
        >= 4;
    is_dated || RECORD.is_in(&spaced(page))
}
