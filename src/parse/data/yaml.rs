//! YAML, under caps on nesting and on what aliases expand to.

use std::borrow::Cow;
use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::node::{Node, SyntaxError, Value};
use crate::parse::text::offset_in;

const MAX_SHIFTED_BRACKETS: usize = 32;
const MAX_DEPTH: usize = 128;
/// Counted after YAML aliases are expanded.
const MAX_NODES: usize = 200_000;

/// Aliases and `<<` merges are expanded. Of several documents the last counts, as GitLab has it.
pub fn yaml(text: &str) -> Result<Node, SyntaxError> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_SHIFTED_BRACKETS {
        let read = strictly(&text);
        match read
            .as_ref()
            .err()
            .and_then(|error| with_bracket_shifted(&text, error.line))
        {
            Some(shifted) => text = Cow::Owned(shifted),
            None => return read,
        }
    }
    strictly(&text)
}

/// The standard wants a closing bracket to the right of its key. The parsers of CI systems take one below it.
fn with_bracket_shifted(text: &str, line: usize) -> Option<String> {
    let found = text.lines().nth(line.checked_sub(1)?)?;
    let (before, rest) = text.split_at(offset_in(text, found));
    let is_closing = found.trim_start().starts_with([']', '}']);
    is_closing.then(|| format!("{before} {rest}"))
}

fn strictly(text: &str) -> Result<Node, SyntaxError> {
    struct Open {
        line: usize,
        anchor: usize,
        is_map: bool,
        children: Vec<Node>,
    }
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, Node> = HashMap::new();
    let (mut nodes, mut document) = (0, Node::default());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| SyntaxError {
            line: error.marker().line(),
            cause: error.info().to_owned(),
        })?;
        let line = span.start.line();
        let (node, anchor) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(Open {
                    line,
                    anchor,
                    is_map: matches!(event, Event::MappingStart(..)),
                    children: Vec::new(),
                });
                if open.len() > MAX_DEPTH {
                    return Err(too_deep(line));
                }
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(done) = open.pop() else { continue };
                let value = if done.is_map {
                    paired(done.children)
                } else {
                    Value::List(done.children)
                };
                (
                    Node {
                        line: done.line,
                        value,
                    },
                    done.anchor,
                )
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "" | "~" | "null");
                let line =
                    line + usize::from(matches!(style, ScalarStyle::Literal | ScalarStyle::Folded));
                (
                    Node {
                        line,
                        value: if is_null {
                            Value::Null
                        } else {
                            Value::Text(text.into_owned())
                        },
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let node = anchors.get(&anchor).cloned().unwrap_or_default();
                nodes += node
                    .descendants()
                    .iter()
                    .map(|node| 1 + node.str().len() / 64)
                    .sum::<usize>();
                if nodes > MAX_NODES {
                    return Err(SyntaxError {
                        line,
                        cause: format!("aliases expand past {MAX_NODES} values"),
                    });
                } else if node.depth() + open.len() > MAX_DEPTH {
                    return Err(too_deep(line));
                }
                (node, 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if node.exists() => document = node,
            None => {}
        }
    }
    Ok(document)
}

fn too_deep(line: usize) -> SyntaxError {
    SyntaxError {
        line,
        cause: format!("nested deeper than {MAX_DEPTH} levels"),
    }
}

/// Merged entries come first, so that a map's own keys win.
fn paired(children: Vec<Node>) -> Value {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        if key.str() == "<<" {
            merged.extend(
                value
                    .items()
                    .iter()
                    .flat_map(Node::entries)
                    .map(|(key, node)| (key.to_owned(), node.clone())),
            );
        } else {
            own.push((key.str().to_owned(), value));
        }
    }
    merged.append(&mut own);
    Value::Map(merged)
}

impl Node {
    fn depth(&self) -> usize {
        let children = self
            .entries()
            .map(|(_, node)| node)
            .chain(if self.is_list() { self.items() } else { &[] });
        children.map(Node::depth).max().unwrap_or(0) + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaml_lines_survive_chinese_text_and_blocks() {
        let root = yaml("名字: 测试\nrun: |\n  one\n  two\nlast: x\n").unwrap();
        assert_eq!((root["run"].line, root["last"].line), (3, 5));
    }

    #[test]
    fn a_list_may_close_below_its_key() {
        let root = yaml("on:\n  os: [\n    a,\n    b,\n  ]\n  to: [\n    c\n  ]\n").unwrap();
        assert_eq!(
            (root["on"]["os"].items().len(), root["on"]["to"].line),
            (2, 6)
        );
    }

    #[test]
    fn own_keys_beat_merged_ones() {
        let root = yaml("a: &a {x: 1, y: 1}\nb:\n  x: 2\n  <<: *a\n").unwrap();
        assert_eq!((root["b"]["x"].str(), root["b"]["y"].str()), ("2", "1"));
    }

    #[test]
    fn alias_bombs_are_refused() {
        let rows: String = (1..10)
            .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10)))
            .collect();
        assert!(
            yaml(&format!("a0: &a0 x\n{rows}"))
                .unwrap_err()
                .cause
                .contains("aliases")
        );
    }
}
