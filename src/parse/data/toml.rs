//! TOML, with its keys in the order written.

use toml::de::DeValue;

use super::node::{Node, SyntaxError, Value};
use crate::parse::lines::{LineIndex, line_at};

pub fn toml(text: &str) -> Result<Node, SyntaxError> {
    let table = toml::de::DeTable::parse(text).map_err(|error| SyntaxError {
        line: error.span().map_or(1, |span| line_at(text, span.start)),
        cause: error.message().to_owned(),
    })?;
    Ok(from_toml(
        DeValue::Table(table.into_inner()),
        0,
        text,
        &LineIndex::new(text),
    ))
}

fn from_toml(value: DeValue, start: usize, text: &str, lines: &LineIndex) -> Node {
    let inner = |item: toml::Spanned<DeValue>| {
        let start = item.span().start;
        from_toml(item.into_inner(), start, text, lines)
    };
    let opens_block = text
        .get(start..)
        .is_some_and(|rest| rest.starts_with("\"\"\"\n") || rest.starts_with("'''\n"));
    let value = match value {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(number) => Value::Bare(number.to_string()),
        DeValue::Float(number) => Value::Bare(number.to_string()),
        DeValue::Boolean(flag) => Value::Bare(flag.to_string()),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        DeValue::Array(items) => Value::List(items.into_iter().map(inner).collect()),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.into_iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            Value::Map(
                entries
                    .into_iter()
                    .map(|(key, item)| (key.into_inner().into_owned(), inner(item)))
                    .collect(),
            )
        }
    };
    Node {
        line: lines.line(start) + usize::from(opens_block),
        value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn toml_keeps_key_order() {
        let root = toml("z = 1\na = '''\nx\n'''\n").unwrap();
        assert_eq!(
            root.entries()
                .map(|(key, node)| (key, node.line))
                .collect::<Vec<_>>(),
            [("z", 1), ("a", 3)]
        );
    }
}
