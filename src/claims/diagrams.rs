//! Reads tree diagrams and Mermaid graphs of the layout.

use std::collections::HashMap;

use super::cues;
use super::lookup::bases_for;
use super::lookup::{Presence, locate};
use super::mention::{Form, Mention, Stance};
use crate::model::Place;
use crate::parse::markdown::{Block, Kind};
use crate::parse::names::listed;
use crate::parse::path;
use crate::prose::document::Document;
use crate::prose::paths::{has_known_extension, normalized};
use crate::scanner::Repo;

const MAX_LINES: usize = 600;
const MAX_LINE_BYTES: usize = 1000;

struct Node {
    name: String,
    parent: Option<usize>,
    line: usize,
    remark: String,
}

pub fn nodes(repo: &Repo, doc: &Document, index: usize) -> Vec<Mention> {
    let block = &doc.markdown.blocks[index];
    let nodes = match &block.kind {
        _ if is_graph(block) => graph(block),
        Kind::Code(language)
            if language.is_empty()
                || listed("text txt plaintext tree plain", language)
                || block.text.contains('├') =>
        {
            tree(block)
        }
        _ => return Vec::new(),
    };
    if nodes.len() < 2 {
        return Vec::new();
    }
    let (bases, setting) = (bases_for(repo, doc, index), cues::setting(doc, index));
    // For each node, the prefix of its children's paths; `None` below a folder that is absent or out of sight.
    let mut prefixes: Vec<Option<String>> = Vec::new();
    let mut mentions: Vec<(Option<usize>, Presence, Mention)> = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        let prefix = node
            .parent
            .map_or(Some(String::new()), |parent| prefixes[parent].clone());
        let is_sole_root = at == 0 && nodes[1..].iter().all(|other| other.parent.is_some());
        let Some((prefix, name)) = prefix.zip(normalized(&node.name)) else {
            prefixes.push(
                is_sole_root
                    .then(String::new)
                    .filter(|_| !node.name.starts_with('~')),
            );
            continue;
        };
        let path = format!(
            "{prefix}{}",
            name.trim_start_matches("./").trim_start_matches('/')
        );
        let stance = cues::of_remark(&node.remark).min(setting);
        let mention = Mention {
            written: name.clone(),
            path,
            place: Place::line(&doc.path, node.line),
            form: Form::Node,
            bases: bases.clone(),
            stance,
        };
        // An arrow says "somewhere below", where a tree's branch says "directly in".
        let is_deeper = || {
            is_graph(block)
                && repo
                    .named(path::name(name.trim_end_matches('/')))
                    .any(|path| path.contains(&prefix))
        };
        let presence = Some(locate(repo, &mention))
            .filter(|&found| found != Presence::Absent || !is_deeper())
            .unwrap_or(Presence::Unknowable);
        let as_folder = format!("{}/", mention.path.trim_end_matches('/'));
        let holds_children = || {
            nodes
                .iter()
                .filter(|child| child.parent == Some(at))
                .any(|child| {
                    locate(
                        repo,
                        &Mention {
                            path: format!("{as_folder}{}", child.name),
                            ..mention.clone()
                        },
                    ) == Presence::Found
                })
        };
        // The top line is usually the repository's own name.
        if is_sole_root && (presence != Presence::Found || !holds_children()) {
            prefixes.push(Some(String::new()).filter(|_| presence != Presence::Unknowable));
            continue;
        }
        prefixes.push((presence == Presence::Found).then_some(as_folder));
        if presence == Presence::Found
            || presence == Presence::Absent && (name.ends_with('/') || has_known_extension(&name))
        {
            mentions.push((node.parent, presence, mention));
        }
    }
    let count = |wanted: Presence, among: Option<Option<usize>>| {
        mentions
            .iter()
            .filter(|(parent, presence, _)| {
                *presence == wanted && among.is_none_or(|among| among == *parent)
            })
            .count()
    };
    let is_this_repository = count(Presence::Found, None) >= count(Presence::Absent, None);
    let settle = |(parent, _, mention): &(Option<usize>, Presence, Mention)| {
        let is_anchored =
            count(Presence::Found, Some(*parent)) > 0 || mention.path != mention.written;
        let stance = if !is_this_repository || !is_anchored {
            mention.stance.min(Stance::Doubtful)
        } else if mention.stance == Stance::Neutral {
            Stance::Pointed
        } else {
            mention.stance
        };
        Mention {
            stance,
            ..mention.clone()
        }
    };
    mentions.iter().map(settle).collect()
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
        .take(MAX_LINES)
        .filter(|(_, text)| text.len() <= MAX_LINE_BYTES)
}

fn is_graph(block: &Block) -> bool {
    matches!(&block.kind, Kind::Code(language) if language == "mermaid")
}

fn tree(block: &Block) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (line, text) in drawn_lines(block) {
        let entry = text
            .trim_start_matches(|c: char| c.is_whitespace() || "│├└─┣┗┃━|`+-\\📁📂📄".contains(c));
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
        let spaced_end = [" #", "  ", " -", " ←", " (", " <"]
            .iter()
            .filter_map(|mark| rest.find(mark))
            .min()
            .unwrap_or(rest.len());
        let is_spaced = !word.ends_with(['/', ','])
            && !word.contains('.')
            && spaced_end > end
            && (rest[..spaced_end].ends_with('/') || has_known_extension(&rest[..spaced_end]));
        let end = if is_spaced { spaced_end } else { end };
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
            if name.contains('/')
                || has_known_extension(name)
                || !name.is_empty()
                    && remark.is_empty()
                    && name.chars().all(|c| c.is_ascii_lowercase())
            {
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
