//! Finds what looks like a path in links, code spans, commands and running text.

use super::lookup::bases_for;
use super::mention::{Form, Mention, Stance};
use super::{cues, diagrams};
use crate::agents::context::ContextFile;
use crate::commands::looks_like_command;
use crate::model::Place;
use crate::parse::markdown::{Block, Kind};
use crate::parse::names::listed;
use crate::prose::document::Document;
use crate::prose::paths::{Spelling, has_known_extension, normalized, paths_in};

use crate::parse::text::head;
use crate::parse::{path, shell};
use crate::scanner::{Repo, role};

const MAX_REMARK_BYTES: usize = 1000;
pub fn mentions(repo: &Repo, file: &ContextFile) -> Vec<Mention> {
    let doc = &file.doc;
    let link = |written: &str, path: String, line: usize, stance: Stance| {
        let bases = vec![path::parent(&doc.path).to_owned(), doc.base.clone()];
        Mention {
            written: written.to_owned(),
            path,
            place: Place::line(&doc.path, line),
            form: Form::Link,
            bases,
            stance,
        }
    };
    let mut found: Vec<Mention> = file
        .imports
        .iter()
        .map(|import| {
            link(
                &format!("@{}", import.written),
                import.written.clone(),
                import.line,
                Stance::Pointed,
            )
        })
        .collect();
    for (index, block) in doc
        .markdown
        .blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| block.kind != Kind::Comment)
    {
        for target in &block.links {
            let Some(path) = link_path(&target.target) else {
                continue;
            };
            let stance = cues::of_link(&block.text[..target.range.start], &path);
            found.push(link(
                &target.target,
                path,
                block.line_at(target.range.start),
                stance,
            ));
        }
        if !block.is_code() {
            found.extend(in_text(repo, doc, index, block));
        } else if file.is_instruction() {
            found.extend(diagrams::nodes(repo, doc, index));
            let clicks = diagrams::click_targets(block).filter_map(|(line, target)| {
                Some(link(target, link_path(target)?, line, Stance::Pointed))
            });
            found.extend(clicks);
            found.extend(in_commands(doc, index, block));
        }
    }
    found
}

fn link_path(target: &str) -> Option<String> {
    let target = target.trim_start_matches("mdc:").split(['#', '?']).next()?;
    let mut bytes = Vec::new();
    for (index, piece) in target.split('%').enumerate() {
        let escaped = piece
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
            .filter(|_| index > 0);
        bytes.extend(escaped.or((index > 0).then_some(b'%')));
        bytes.extend(piece[if escaped.is_some() { 2 } else { 0 }..].bytes());
    }
    let path = normalized(&String::from_utf8(bytes).ok()?)?;
    (path.contains('/') && !path.starts_with('/') || has_known_extension(&path)).then_some(path)
}

fn in_text(repo: &Repo, doc: &Document, index: usize, block: &Block) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut bases = None;
    for sentence in doc.sentences_of(index) {
        let line = |offset: usize| block.line_at(sentence.range.start + offset);
        for (range, path, spelling) in paths_in(sentence, block) {
            let form = if spelling == Spelling::Code {
                Form::Code
            } else {
                Form::Bare
            };
            if block
                .links
                .iter()
                .any(|link| link.range.contains(&(sentence.range.start + range.start)))
            {
                continue;
            }
            let bases = bases
                .get_or_insert_with(|| bases_for(repo, doc, index))
                .clone();
            let (written, place) = (
                sentence.text[range.clone()].to_owned(),
                Place::line(&doc.path, line(range.start)),
            );
            found.push(Mention {
                written,
                path,
                place,
                form,
                bases,
                stance: Stance::Neutral,
            });
            let last = found.len() - 1;
            // Most paths exist, and reading the words round them would be wasted.
            if super::lookup::locate(repo, &found[last]) == super::lookup::Presence::Absent {
                found[last].stance = cues::stance(doc, sentence, range);
            } else {
                found[last].stance = Stance::Pointed;
            }
        }
        for (offset, text) in sentence.code_spans(block).filter(|(_, text)| {
            text.contains(['/', '\\']) && text.contains(' ') && looks_like_command(text)
        }) {
            found.extend(arguments(
                doc,
                text,
                line(offset),
                &block.text,
                cues::stance(doc, sentence, offset..offset + text.len()),
            ));
        }
    }
    // In a list of names that exist, the odd one out is meant to exist too.
    if found
        .iter()
        .filter(|mention| mention.stance == Stance::Pointed)
        .count()
        >= 3
    {
        found
            .iter_mut()
            .filter(|mention| mention.stance == Stance::Neutral)
            .for_each(|mention| mention.stance = Stance::Pointed);
    }
    found
}

fn in_commands(doc: &Document, index: usize, block: &Block) -> Vec<Mention> {
    let (mut found, mut comment, mut setting) = (Vec::new(), "", None);
    for (line, text) in block.numbered_lines() {
        if text.starts_with('#') {
            comment = head(text, MAX_REMARK_BYTES);
        } else if looks_like_command(text.trim_start_matches("$ ")) {
            let said = format!(
                "{comment} {text} {}",
                head(doc.heading(index), MAX_REMARK_BYTES)
            );
            found.extend(arguments(
                doc,
                text,
                line,
                &said,
                *setting.get_or_insert_with(|| cues::setting(doc, index)),
            ));
        }
    }
    found
}

/// The source files that a test or lint command is pointed at. A script that it runs is the resolver's business.
fn arguments(
    doc: &Document,
    command: &str,
    line: usize,
    said: &str,
    stance: Stance,
) -> Vec<Mention> {
    let stance = if cues::is_sample_command(said) {
        stance.min(Stance::Doubtful)
    } else {
        stance
    };
    let mut found = Vec::new();
    for argv in shell::argvs(command)
        .into_iter()
        .filter(|argv| !listed("cp mv touch mkdir rm git cat echo ln curl", &argv[0]))
    {
        let values = argv
            .windows(2)
            .filter(|pair| !listed("-o --output --out --outfile", &pair[0]))
            .map(|pair| &pair[1]);
        for (word, path) in values
            .filter_map(|word| Some((word, normalized(word)?)))
            .filter(|(_, path)| path.contains('/') && role::is_test_name(path))
        {
            found.push(Mention {
                written: word.clone(),
                path: path.trim_start_matches("./").to_owned(),
                place: Place::line(&doc.path, line),
                form: Form::Argument,
                bases: vec![doc.base.clone(), String::new()],
                stance,
            });
        }
    }
    found
}
