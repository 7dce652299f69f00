//! JSON, YAML and TOML as one tree that keeps key order and line numbers.

mod json;
mod node;
mod toml;
mod yaml;

pub use self::json::{json, json_with_comments};
pub use self::node::{Node, SyntaxError, Value};
pub use self::toml::toml;
pub use self::yaml::yaml;

use super::path;

/// The format follows from the extension; JSON may have comments.
pub fn parse(file: &str, text: &str) -> Result<Node, SyntaxError> {
    match path::extension(file) {
        "toml" => toml(text),
        "yml" | "yaml" => yaml(text),
        _ => json(text, false),
    }
}
