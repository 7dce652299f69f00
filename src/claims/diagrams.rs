//! Reads tree diagrams and Mermaid graphs of the layout.

use std::collections::HashMap;

use super::claim::{Claim, Form, Presence, Series};
use super::lookup::{bases_for, locate};
use crate::model::{Label, Place};
use crate::parse::markdown::{Block, Kind};
use crate::parse::path;
use crate::parse::text::offset_in;
use crate::prose::document::Document;
use crate::prose::paths::{has_known_extension, normalized};
use crate::scanner::{Limit, Repo, role};

const BOX_CORNERS: [char; 4] = ['┐', '┘', '╗', '╮'];
const LINES: Limit = (600, Label::new("lines in a diagram", "行图示内容"));
const MAX_LINE_BYTES: usize = 1000;
const PLAIN_TEXT: &[&str] = &["", "text", "txt", "plaintext", "tree", "plain"];
/// What stands between a name and the remark on it.
const REMARK_MARKS: &[&str] = &[" #", "  ", " -", " ←", " (", " <"];

struct Node {
    name: String,
    parent: Option<usize>,
    line: usize,
    remark: String,
}

/// The paths that the code block of `template` draws, each as a copy of it.
pub fn claims(repo: &Repo, doc: &Document, template: &Claim) -> Vec<Claim> {
    let block = &doc.markdown.blocks[template.block];
    let drawings = match &block.kind {
        _ if is_graph(block) => vec![graph(block)],
        // Boxes stand side by side, so a column says nothing of what holds what.
        _ if block.text.contains(BOX_CORNERS) => Vec::new(),
        Kind::Code(language) if PLAIN_TEXT.contains(&language.as_str()) => trees(block),
        _ if block.text.contains('├') => trees(block),
        _ => Vec::new(),
    };
    if drawings.iter().any(|nodes| nodes.len() > 1) {
        repo.is_past_limit(&doc.path, block.text.lines().count(), LINES);
    }
    let drawings = drawings.iter().filter(|nodes| nodes.len() > 1);
    drawings
        .flat_map(|nodes| drawn(repo, doc, template, nodes))
        .collect()
}

fn drawn(repo: &Repo, doc: &Document, template: &Claim, nodes: &[Node]) -> Vec<Claim> {
    let block = &doc.markdown.blocks[template.block];
    let template = Claim {
        bases: bases_for(repo, doc, template.block),
        place: Place::line(&doc.path, nodes[0].line),
        diagram: Some(nodes[0].line),
        ..template.clone()
    };
    let has_sole_root = nodes[1..].iter().all(|node| node.parent.is_some());
    // For each node, the prefix of its children's paths; `None` below a folder that is absent or out of sight.
    let mut prefixes: Vec<Option<String>> = Vec::new();
    let mut claims = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        let prefix = node
            .parent
            .map_or(Some(String::new()), |parent| prefixes[parent].clone());
        let claim = prefix.and_then(|prefix| located(repo, block, &template, node, &prefix));
        let claim = claim.map(|claim| Claim {
            folder_remark: node
                .parent
                .map(|parent| nodes[parent].remark.clone())
                .unwrap_or_default(),
            ..claim
        });
        let as_folder = claim
            .as_ref()
            .filter(|claim| claim.presence == Presence::Found)
            .map(|claim| format!("{}/", claim.name.trim_end_matches('/')));
        let holds_a_child = |folder: &str| {
            let children = nodes.iter().filter(|child| child.parent == Some(at));
            let mut found =
                children.filter_map(|child| located(repo, block, &template, child, folder));
            found.any(|child| child.presence == Presence::Found)
        };
        // The top line is usually the repository's own name.
        if at == 0 && has_sole_root && !as_folder.as_deref().is_some_and(holds_a_child) {
            // Git may ignore the program that is built under that name.
            let is_the_root = !node.name.trim_end_matches('/').contains('/') && holds_a_child("");
            let is_seen = is_the_root
                || claim.is_none_or(|claim| {
                    matches!(claim.presence, Presence::Found | Presence::Absent)
                });
            let is_one_place = !node.name.starts_with('~') && !has_a_blank_part(&node.name);
            prefixes.push((is_seen && is_one_place).then(String::new));
            continue;
        }
        if let Some(entry) = claim
            .as_ref()
            .filter(|claim| claim.presence == Presence::Found)
        {
            claims.extend(absent_in_remark(repo, entry));
        }
        prefixes.push(as_folder);
        claims.extend(claim.filter(|claim| {
            claim.presence == Presence::Found || is_file_or_folder(repo, &claim.name)
        }));
    }
    claims
}

/// Below `apps/{name}/` stands what any such folder may hold. A lone `<project>/` is the root.
fn has_a_blank_part(name: &str) -> bool {
    !name.starts_with(['{', '<']) && name.contains(['{', '<'])
}

/// The files that the remark on a folder lists, as in `jobs/  # mail.py, sync.py`, and that are not there.
fn absent_in_remark(repo: &Repo, entry: &Claim) -> Vec<Claim> {
    if !repo.is_folder(entry.trimmed()) {
        return Vec::new();
    }
    let remark = &entry.after;
    let words = remark.split(|c: char| !c.is_ascii_alphanumeric() && !"_-./*".contains(c));
    let names = words
        .filter(|word| !word.contains(['/', '*']) && role::is_code(word) && !word.starts_with('.'));
    let claims = names.map(|name| {
        let start = offset_in(remark, name);
        Claim {
            form: Form::Bare,
            written: name.to_owned(),
            name: name.to_owned(),
            bases: vec![entry.trimmed().to_owned()],
            series: None,
            diagram: None,
            before: remark[..start].to_owned(),
            after: remark[start + name.len()..].to_owned(),
            presence: Presence::Absent,
            ..entry.clone()
        }
    });
    claims
        .filter(|claim| locate(repo, claim) == Presence::Absent)
        .collect()
}

fn located(
    repo: &Repo,
    block: &Block,
    template: &Claim,
    node: &Node,
    prefix: &str,
) -> Option<Claim> {
    let written = normalized(&node.name)?;
    let first_line = template.place.line.unwrap_or(0) * LINES.0;
    let mut claim = Claim {
        name: format!(
            "{prefix}{}",
            written.trim_start_matches("./").trim_start_matches('/')
        ),
        place: Place::line(&template.place.path, node.line),
        series: Some(Series {
            first_block: template.block,
            branch: first_line + node.parent.map_or(0, |parent| parent + 1),
        }),
        after: node.remark.clone(),
        written,
        ..template.clone()
    };
    claim.presence = locate(repo, &claim);
    // An arrow says "somewhere below", where a tree's branch says "directly in".
    if claim.presence == Presence::Absent && is_graph(block) {
        let name = path::name(claim.trimmed());
        let deeper = repo
            .named(name)
            .find(|path| path.contains(prefix) && path::name(path) == name);
        if let Some(deeper) = deeper {
            (claim.name, claim.presence) = (deeper.to_owned(), Presence::Found);
        }
    }
    Some(claim)
}

fn is_file_or_folder(repo: &Repo, name: &str) -> bool {
    name.ends_with('/') || has_known_extension(name) || repo.has_extension(path::extension(name))
}

/// The targets of Mermaid's `click A "./page.md"`.
pub fn click_targets(block: &Block) -> impl Iterator<Item = (usize, &str)> {
    let lines = block
        .numbered_lines()
        .filter(|(_, text)| is_graph(block) && text.trim_start().starts_with("click "));
    lines.filter_map(|(line, text)| Some((line, text.split('"').nth(1)?)))
}

fn drawn_lines(block: &Block) -> impl Iterator<Item = (usize, &str)> {
    block
        .numbered_lines()
        .take(LINES.0)
        .filter(|(_, text)| text.len() <= MAX_LINE_BYTES)
}

fn is_graph(block: &Block) -> bool {
    matches!(&block.kind, Kind::Code(language) if language == "mermaid")
}

/// A comment after a blank line starts another tree.
fn trees(block: &Block) -> Vec<Vec<Node>> {
    let lines: Vec<(usize, &str)> = drawn_lines(block).collect();
    let goes_on = |(_, last): &(usize, &str), (_, next): &(usize, &str)| {
        !last.is_empty() || !next.starts_with('#')
    };
    lines.chunk_by(goes_on).map(tree).collect()
}

fn tree(lines: &[(usize, &str)]) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for &(line, text) in lines {
        let entry = text
            .trim_start_matches(|c: char| c.is_whitespace() || "│├└─┣┗┃━|`+-\\📁📂📄".contains(c));
        // `+--` draws a branch, and `+page` is a name.
        let drawn = &text[..text.len() - entry.len()];
        let entry = &text[drawn.strip_suffix('+').unwrap_or(drawn).len()..];
        let indent = text[..text.len() - entry.len()].chars().count();
        let (names, remark) = split_entry(entry);
        if names.is_empty() || entry.starts_with(['#', '(', '（']) {
            continue;
        }
        open.retain(|&(column, _)| column < indent);
        let parent = open.last().map(|&(_, node)| node);
        open.push((indent, nodes.len()));
        nodes.extend(names.into_iter().map(|name| Node {
            name: name.to_owned(),
            parent,
            line,
            remark: remark.to_owned(),
        }));
    }
    let path_like = nodes
        .iter()
        .filter(|node| node.name.contains('/') || has_known_extension(&node.name))
        .count();
    if path_like * 2 > nodes.len() {
        nodes
    } else {
        Vec::new()
    }
}

/// `a.js, b.js   # remark` as its names and its remark.
fn split_entry(entry: &str) -> (Vec<&str>, &str) {
    let mut names = Vec::new();
    let mut rest = entry;
    loop {
        let end = rest
            .find(|c: char| c.is_whitespace() || "#（：".contains(c))
            .unwrap_or(rest.len());
        let word = &rest[..end];
        // `My Notes/` and `a b.md` are one name.
        let spaced_end = REMARK_MARKS
            .iter()
            .filter_map(|mark| rest.find(mark))
            .min()
            .unwrap_or(rest.len());
        let is_complete = |name: &str| name.ends_with('/') || has_known_extension(name);
        let may_go_on = !word.ends_with(['/', ',']) && !word.contains('.');
        let is_spaced = may_go_on && is_complete(&rest[..spaced_end.max(end)]);
        let end = if is_spaced { spaced_end.max(end) } else { end };
        names
            .extend(Some(rest[..end].trim_end_matches([',', ':'])).filter(|name| !name.is_empty()));
        rest = rest[end..].trim_start();
        if !word.ends_with(',') || rest.is_empty() {
            return (names, rest);
        }
    }
}

/// `A["src/"] --> B["app.ts - remark"]`. A node whose label is no path passes its own parent on.
fn graph(block: &Block) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut by_id: HashMap<&str, usize> = HashMap::new();
    for (line, text) in drawn_lines(block) {
        let mut parent = None;
        for part in text.split("-->").map(str::trim) {
            let (id, label) = part
                .split_once('[')
                .unwrap_or((part.trim_end_matches(';'), ""));
            let label = label.trim_end_matches(';').trim_matches([']', '"']);
            let (name, remark) = label.split_once([' ', '<']).unwrap_or((label, ""));
            let is_one_word = !name.is_empty() && label.chars().all(|c| c.is_ascii_lowercase());
            if is_one_word || name.contains('/') || has_known_extension(name) {
                by_id.insert(id, nodes.len());
                let folder = parent.filter(|&parent: &usize| {
                    !has_known_extension(&nodes[parent].name)
                        && !name.starts_with(&nodes[parent].name)
                });
                nodes.push(Node {
                    name: name.to_owned(),
                    parent: folder,
                    line,
                    remark: remark.to_owned(),
                });
            }
            parent = by_id.get(id).copied();
        }
    }
    nodes
}
