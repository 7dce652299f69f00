//! The tree that every data format is read into.

use crate::parse::text::contains_any;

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
    Text(String),
    /// A number or boolean of JSON or TOML, as written. It reads as text too.
    Bare(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub line: usize,
    pub cause: String,
}

impl SyntaxError {
    /// The text may be valid, and only too deep or too large for us.
    pub fn is_past_a_limit(&self) -> bool {
        contains_any(
            &self.cause.to_lowercase(),
            &["nest", "recurs", "aliases expand"],
        )
    }
}

static NULL: Node = Node {
    line: 1,
    value: Value::Null,
};

impl Default for &Node {
    fn default() -> Self {
        &NULL
    }
}

/// An absent key gives a null node, so look-ups chain.
impl std::ops::Index<&str> for Node {
    type Output = Node;

    fn index(&self, key: &str) -> &Node {
        self.entries()
            .filter(|(name, _)| *name == key)
            .last()
            .map_or(&NULL, |(_, node)| node)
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
        if let Value::Text(text) | Value::Bare(text) = &self.value {
            Some(text)
        } else {
            None
        }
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
        let entries = if let Value::Map(entries) = &self.value {
            entries.as_slice()
        } else {
            &[]
        };
        entries.iter().map(|(key, node)| (key.as_str(), node))
    }

    /// This node and everything below it.
    pub fn descendants(&self) -> Vec<&Node> {
        let mut all = vec![self];
        match &self.value {
            Value::List(items) => all.extend(items.iter().flat_map(Node::descendants)),
            Value::Map(entries) => {
                all.extend(entries.iter().flat_map(|(_, node)| node.descendants()))
            }
            _ => {}
        }
        all
    }
}
