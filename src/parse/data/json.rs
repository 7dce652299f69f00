//! JSON, with or without comments.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::node::{Node, SyntaxError, Value};
use crate::parse::lines::LineIndex;

/// `strict` refuses comments and trailing commas.
pub fn json(text: &str, strict: bool) -> Result<Node, SyntaxError> {
    if strict && !text.trim().is_empty() {
        serde_json::from_str::<serde::de::IgnoredAny>(text).map_err(|error| {
            let cause = error
                .to_string()
                .split(" at line")
                .next()
                .unwrap_or("")
                .to_owned();
            SyntaxError {
                line: error.line().max(1),
                cause,
            }
        })?;
    }
    parse(text, &Default::default())
}

/// Allows comments, and nothing else that JSON does not.
pub fn json_with_comments(text: &str) -> Result<Node, SyntaxError> {
    let options = jsonc_parser::ParseOptions {
        allow_trailing_commas: false,
        allow_loose_object_property_names: false,
        ..Default::default()
    };
    parse(text, &options)
}

fn parse(text: &str, options: &jsonc_parser::ParseOptions) -> Result<Node, SyntaxError> {
    let parsed =
        jsonc_parser::parse_to_ast(text, &Default::default(), options).map_err(|error| {
            SyntaxError {
                line: error.line_display(),
                cause: error.kind().to_string(),
            }
        })?;
    Ok(parsed
        .value
        .map(|value| from_json(value, &LineIndex::new(text)))
        .unwrap_or_default())
}

fn from_json(value: ast::Value, lines: &LineIndex) -> Node {
    let line = lines.line(value.start());
    let value = match value {
        ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
        ast::Value::NumberLit(number) => Value::Bare(number.value.to_owned()),
        ast::Value::BooleanLit(flag) => Value::Bare(flag.value.to_string()),
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::Array(list) => Value::List(
            list.elements
                .into_iter()
                .map(|item| from_json(item, lines))
                .collect(),
        ),
        ast::Value::Object(map) => Value::Map(
            map.properties
                .into_iter()
                .map(|entry| (entry.name.into_string(), from_json(entry.value, lines)))
                .collect(),
        ),
    };
    Node { line, value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_strict_json_refuses_a_trailing_comma() {
        assert_eq!(json("{\n\"a\": [1,]}", true).unwrap_err().line, 2);
        assert_eq!(json("{\"a\": [1,]}", false).unwrap()["a"].items().len(), 1);
    }
}
