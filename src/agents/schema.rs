//! The values that a tool insists on. One wrong value can cost it the whole file.

use crate::model::Text;
use crate::parse::data::{Node, Value};

#[derive(Clone, Copy)]
pub enum Kind {
    Flag,
    /// A whole number from this one up.
    Number(u64),
    Text,
    List,
    Table,
    OneOf(&'static [&'static str]),
    /// One of the words, or a table.
    WordOrTable(&'static [&'static str]),
}

/// Keys with dots between their levels. An absent key is fine, and so is one that is not listed.
pub type Schema = &'static [(&'static str, Kind)];

pub struct Rejected {
    pub key: &'static str,
    pub line: usize,
    pub expected: Text,
}

pub fn rejected(root: &Node, schema: Schema) -> impl Iterator<Item = Rejected> {
    schema.iter().filter_map(move |&(key, kind)| {
        let node = key
            .split('.')
            .try_fold(root, |node, name| node.has(name).then(|| &node[name]))?;
        (!kind.accepts(node)).then(|| Rejected {
            key,
            line: node.line,
            expected: kind.name(),
        })
    })
}

impl Kind {
    pub fn accepts(self, node: &Node) -> bool {
        match (self, &node.value) {
            (Kind::Flag, Value::Bare(word)) => matches!(word.as_str(), "true" | "false"),
            (Kind::Number(least), Value::Bare(word)) => {
                word.parse::<f64>()
                    .is_ok_and(|number| number >= least as f64)
                    || word.starts_with("0x")
            }
            (Kind::OneOf(words) | Kind::WordOrTable(words), Value::Text(word)) => {
                words.contains(&word.as_str())
            }
            (Kind::Text, Value::Text(_)) | (Kind::List, Value::List(_)) => true,
            (Kind::Table | Kind::WordOrTable(_), Value::Map(_)) => true,
            _ => false,
        }
    }

    fn name(self) -> Text {
        match self {
            Kind::Flag => msg!("true or false, without quotes", "不带引号的 true 或 false"),
            Kind::Number(least) => msg!(
                "a number from {least} up, without quotes",
                "不带引号、不小于 {least} 的数字"
            ),
            Kind::Text => msg!("a string", "字符串"),
            Kind::List => msg!("a list", "列表"),
            Kind::Table => msg!("a map of keys to values", "键值映射"),
            Kind::OneOf(words) | Kind::WordOrTable(words) => {
                let words = Text::list(words.iter().map(|word| Text::same(format!("\"{word}\""))));
                msg!("one of {words}", "{words} 之一", words = words)
            }
        }
    }
}
