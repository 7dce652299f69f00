//! Reads a settings file of any format, and notes one that cannot be read.

use crate::parse::data::{self, Node, SyntaxError};
use crate::parse::path;
use crate::scanner::Repo;

/// The format follows from the extension; JSON may have comments.
pub fn parse(file: &str, text: &str) -> Result<Node, SyntaxError> {
    match path::extension(file) {
        "toml" => data::toml(text),
        "yml" | "yaml" => data::yaml(text),
        _ => data::json(text, false),
    }
}

/// `None` when the file is absent, or broken and now listed as skipped.
pub fn structured(repo: &Repo, file: &str) -> Option<Node> {
    let skip = |SyntaxError { line, cause }| {
        repo.skip(file, msg!("it cannot be parsed at line {line}: {cause}", "第 {line} 行无法解析：{cause}"))
    };
    parse(file, repo.text(file)?).map_err(skip).ok()
}
