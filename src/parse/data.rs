//! JSON, YAML and TOML as one tree that keeps key order and line numbers.

use std::collections::HashMap;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use saphyr_parser::{Event, Parser, ScalarStyle};
use toml::de::DeValue;

use super::lines::{LineIndex, line_at};

const MAX_DEPTH: usize = 128;
/// Counted after YAML aliases are expanded.
const MAX_NODES: usize = 200_000;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Where the value starts; for a block of text, its first line.
    pub line: usize,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    /// Numbers and booleans too, as written.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub line: usize,
    pub cause: String,
}

pub static NULL: Node = Node { line: 1, value: Value::Null };

/// An absent key gives a null node, so look-ups chain.
impl std::ops::Index<&str> for Node {
    type Output = Node;

    fn index(&self, key: &str) -> &Node {
        self.entries().filter(|(name, _)| *name == key).last().map_or(&NULL, |(_, node)| node)
    }
}

impl Node {
    pub fn exists(&self) -> bool {
        !matches!(self.value, Value::Null)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries().any(|(name, _)| name == key)
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Empty when the node is not text.
    pub fn str(&self) -> &str {
        self.text().unwrap_or("")
    }

    pub fn is_true(&self) -> bool {
        self.str().eq_ignore_ascii_case("true")
    }

    pub fn is_false(&self) -> bool {
        self.str().eq_ignore_ascii_case("false")
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// A list's items; any other value counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Node::text)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = if let Value::Map(entries) = &self.value { entries.as_slice() } else { &[] };
        entries.iter().map(|(key, node)| (key.as_str(), node))
    }

    /// This node and everything below it.
    pub fn descendants(&self) -> Vec<&Node> {
        let mut all = vec![self];
        match &self.value {
            Value::List(items) => all.extend(items.iter().flat_map(Node::descendants)),
            Value::Map(entries) => all.extend(entries.iter().flat_map(|(_, node)| node.descendants())),
            _ => {}
        }
        all
    }

    fn depth(&self) -> usize {
        let children = self.entries().map(|(_, node)| node).chain(if self.is_list() { self.items() } else { &[] });
        children.map(Node::depth).max().unwrap_or(0) + 1
    }
}

/// `strict` refuses comments and trailing commas.
pub fn json(text: &str, strict: bool) -> Result<Node, SyntaxError> {
    if strict && !text.trim().is_empty() {
        serde_json::from_str::<serde::de::IgnoredAny>(text).map_err(|error| {
            let cause = error.to_string().split(" at line").next().unwrap_or("").to_owned();
            SyntaxError { line: error.line().max(1), cause }
        })?;
    }
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| SyntaxError { line: error.line_display(), cause: error.kind().to_string() })?;
    Ok(parsed.value.map(|value| from_json(value, &LineIndex::new(text))).unwrap_or_default())
}

fn from_json(value: ast::Value, lines: &LineIndex) -> Node {
    let line = lines.line(value.start());
    let value = match value {
        ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
        ast::Value::NumberLit(number) => Value::Text(number.value.to_owned()),
        ast::Value::BooleanLit(flag) => Value::Text(flag.value.to_string()),
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::Array(list) => Value::List(list.elements.into_iter().map(|item| from_json(item, lines)).collect()),
        ast::Value::Object(map) => Value::Map(
            map.properties.into_iter().map(|entry| (entry.name.into_string(), from_json(entry.value, lines))).collect(),
        ),
    };
    Node { line, value }
}

pub fn toml(text: &str) -> Result<Node, SyntaxError> {
    let table = toml::de::DeTable::parse(text).map_err(|error| SyntaxError {
        line: error.span().map_or(1, |span| line_at(text, span.start)),
        cause: error.message().to_owned(),
    })?;
    Ok(from_toml(DeValue::Table(table.into_inner()), 0, text, &LineIndex::new(text)))
}

fn from_toml(value: DeValue, start: usize, text: &str, lines: &LineIndex) -> Node {
    let inner = |item: toml::Spanned<DeValue>| {
        let start = item.span().start;
        from_toml(item.into_inner(), start, text, lines)
    };
    let opens_block = text.get(start..).is_some_and(|rest| rest.starts_with("\"\"\"\n") || rest.starts_with("'''\n"));
    let value = match value {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(number) => Value::Text(number.to_string()),
        DeValue::Float(number) => Value::Text(number.to_string()),
        DeValue::Boolean(flag) => Value::Text(flag.to_string()),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        DeValue::Array(items) => Value::List(items.into_iter().map(inner).collect()),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.into_iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            Value::Map(entries.into_iter().map(|(key, item)| (key.into_inner().into_owned(), inner(item))).collect())
        }
    };
    Node { line: lines.line(start) + usize::from(opens_block), value }
}

/// Aliases and `<<` merges are expanded. Of several documents the last counts, as GitLab has it.
pub fn yaml(text: &str) -> Result<Node, SyntaxError> {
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
        let (event, span) =
            event.map_err(|error| SyntaxError { line: error.marker().line(), cause: error.info().to_owned() })?;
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
                    return Err(SyntaxError { line, cause: format!("nested deeper than {MAX_DEPTH} levels") });
                }
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(done) = open.pop() else { continue };
                let value = if done.is_map { paired(done.children) } else { Value::List(done.children) };
                (Node { line: done.line, value }, done.anchor)
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "" | "~" | "null");
                let line = line + usize::from(matches!(style, ScalarStyle::Literal | ScalarStyle::Folded));
                (Node { line, value: if is_null { Value::Null } else { Value::Text(text.into_owned()) } }, anchor)
            }
            Event::Alias(anchor) => {
                let node = anchors.get(&anchor).cloned().unwrap_or_default();
                nodes += node.descendants().iter().map(|node| 1 + node.str().len() / 64).sum::<usize>();
                if nodes > MAX_NODES || node.depth() + open.len() > MAX_DEPTH {
                    return Err(SyntaxError { line, cause: format!("aliases expand past {MAX_NODES} values") });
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

/// Merged entries come first, so that a map's own keys win.
fn paired(children: Vec<Node>) -> Value {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        if key.str() == "<<" {
            merged
                .extend(value.items().iter().flat_map(Node::entries).map(|(key, node)| (key.to_owned(), node.clone())));
        } else {
            own.push((key.str().to_owned(), value));
        }
    }
    merged.append(&mut own);
    Value::Map(merged)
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
    fn own_keys_beat_merged_ones() {
        let root = yaml("a: &a {x: 1, y: 1}\nb:\n  x: 2\n  <<: *a\n").unwrap();
        assert_eq!((root["b"]["x"].str(), root["b"]["y"].str()), ("2", "1"));
    }

    #[test]
    fn alias_bombs_are_refused() {
        let rows: String = (1..10).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10))).collect();
        assert!(yaml(&format!("a0: &a0 x\n{rows}")).unwrap_err().cause.contains("aliases"));
    }

    #[test]
    fn only_strict_json_refuses_a_trailing_comma() {
        assert_eq!(json("{\n\"a\": [1,]}", true).unwrap_err().line, 2);
        assert_eq!(json("{\"a\": [1,]}", false).unwrap()["a"].items().len(), 1);
    }

    #[test]
    fn toml_keeps_key_order() {
        let root = toml("z = 1\na = '''\nx\n'''\n").unwrap();
        assert_eq!(root.entries().map(|(key, node)| (key, node.line)).collect::<Vec<_>>(), [("z", 1), ("a", 3)]);
    }
}
