//! The words of a sentence that look like paths.

use std::ops::Range;

use crate::parse::markdown::Block;
use crate::parse::names::Names;
use crate::parse::path;
use crate::parse::prose::is_han;
use crate::parse::sentences::Sentence;
use crate::parse::text::{offset_in, starts_with_any};
use crate::parse::words::spaced;
use crate::scanner::role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// Between backticks.
    Code,
    /// In running text.
    Bare,
}

const DATA_EXTENSIONS: Names = Names::new(&[
    "json",
    "jsonc",
    "json5",
    "yml",
    "yaml",
    "toml",
    "ini",
    "cfg",
    "conf",
    "xml",
    "html",
    "css",
    "scss",
    "less",
    "sql",
    "proto",
    "graphql",
    "gql",
    "csv",
    "tsv",
    "lock",
    "gradle",
    "kts",
    "properties",
    "tf",
    "pkl",
    "prisma",
    "ipynb",
    "tpl",
    "tmpl",
    "erb",
    "mk",
    "mod",
    "env",
    "example",
    "png",
    "svg",
    "jpg",
    "pdf",
    "nix",
    "rake",
    "cmake",
]);

const DOMAIN_ENDINGS: &[&str] = &[
    "com", "org", "io", "net", "dev", "land", "cn", "ai", "app", "co", "in", "sh",
];
const FILES_WITHOUT_EXTENSION: &[&str] = &[
    "Makefile",
    "Dockerfile",
    "Gemfile",
    "LICENSE",
    "CODEOWNERS",
    "justfile",
];

pub fn has_known_extension(path: &str) -> bool {
    role::is_code(path) || role::is_prose(path) || DATA_EXTENSIONS.has(path::extension(path))
}

const STAND_IN_WORDS: &[&str] = &[
    "foo",
    "bar",
    "baz",
    "qux",
    "xxx",
    "xxxx",
    "xx",
    "yyy",
    "x",
    "y",
    "n",
    "nn",
    "nnn",
    "nnnn",
    "yyyy",
    "mm",
    "dd",
    "your",
    "my",
    "some",
    "something",
    "example",
    "sample",
    "placeholder",
    "specific",
    "name",
    "filename",
    "whatever",
    "abc",
    "xyz",
    "new",
    "path",
];

pub fn is_placeholder(path: &str) -> bool {
    let is_numbered = path::stem(path)
        .rsplit_once('-')
        .is_some_and(|(_, last)| last.len() == 1 && last.parse::<u8>().is_ok());
    is_numbered
        || path.contains('[')
        || path.contains("path/to")
        || spaced(path)
            .split(' ')
            .any(|word| STAND_IN_WORDS.contains(&word))
        || path.contains("XX")
        || path.contains("NN")
}

/// `text` as a path with `/`, or `None` if it cannot be one in this repository.
pub fn normalized(text: &str) -> Option<String> {
    let text = text
        .trim_start_matches(|c: char| c.is_whitespace() || "│├└─".contains(c))
        .trim_end()
        .replace('\\', "/");
    let (path, suffix) = text.split_once([':', '#']).unwrap_or((&text, ""));
    let is_position = suffix.is_empty() || has_known_extension(path) && !suffix.contains('/');
    let has_alternatives = path.contains('{') && path.contains(',');
    let is_odd = |c: char| {
        "<>$|=\"'`;!%^~…+&→".contains(c) || c.is_control() || "{},".contains(c) && !has_alternatives
    };
    let first = path.split('/').next().unwrap_or("");
    let is_host = path.contains('/') && DOMAIN_ENDINGS.contains(&path::extension(first));
    let is_plain = is_position
        && !path.contains(is_odd)
        && !path.contains("...")
        && !path.contains("//")
        && !path.starts_with(['@', '-'])
        && !is_host;
    (is_plain
        && path.chars().any(char::is_alphanumeric)
        && path.len() < 300
        && !path.ends_with(')'))
    .then(|| path.to_owned())
}

fn is_path_like(path: &str) -> bool {
    path.contains('/')
        || has_known_extension(path) && !path.starts_with("*.") && !path.starts_with('.')
        || path.starts_with('.') && path.len() > 3 && !path.contains('(')
}

/// The paths that a sentence names, in code spans or bare, with where they stand in it.
pub fn paths_in(sentence: &Sentence, block: &Block) -> Vec<(Range<usize>, String, Spelling)> {
    let spans = sentence.code_spans(block).filter_map(|(offset, text)| {
        let path = normalized(text).filter(|path| {
            is_path_like(path) || FILES_WITHOUT_EXTENSION.contains(&path.as_str())
        })?;
        let is_spaced_path = path
            .split(' ')
            .next()
            .is_some_and(|first| first.contains('/') && !has_known_extension(first))
            && has_known_extension(&path)
            && !starts_a_script(&path);
        (!path.contains(' ') || is_spaced_path)
            .then(|| (offset..offset + text.len(), path, Spelling::Code))
    });
    let bare = bare_words(&sentence.prose).filter_map(|range| {
        let path = normalized(&sentence.prose[range.clone()]).filter(|path| is_path_like(path))?;
        Some((range, path, Spelling::Bare))
    });
    spans.chain(bare).take(200).collect()
}

/// Words of path characters. Chinese prose runs into a name with no space, so it is trimmed off both ends.
fn bare_words(prose: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |c: char| c.is_alphanumeric() || "/\\._-*@:~${}<>%=?#".contains(c);
    prose
        .split(move |c: char| !is_part(c))
        .filter(|word| word.contains(['/', '\\', '.']))
        .flat_map(split_after_extensions)
        .filter_map(move |word| {
            let word = word
                .trim_start_matches(|c: char| is_han(c) || c == ':')
                .trim_end_matches(|c: char| is_han(c) || ".:?".contains(c));
            let start = offset_in(prose, word);
            (word.len() > 2).then_some(start..start + word.len())
        })
}

/// `见a.md和b.md` holds two names.
fn split_after_extensions(word: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, c) in word.char_indices() {
        let is_after_name = at > start
            && is_han(c)
            && word[..at].ends_with(|last: char| last.is_ascii_alphanumeric())
            && (has_known_extension(&word[start..at]) || !word[start..at].contains('/'));
        if is_after_name && !word[at..].trim_start_matches(is_han).starts_with('.') {
            pieces.push(&word[start..at]);
            start = at;
        }
    }
    pieces.push(&word[start..]);
    pieces
}

/// Where a repository keeps the scripts that people run.
pub const SCRIPT_PLACES: [&str; 6] = [
    "./",
    "bin/",
    "script/",
    "scripts/",
    "vendor/bin/",
    ".venv/bin/",
];

/// Whether a line's first word is a script that is run, as opposed to a file that is named.
pub fn starts_a_script(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let first = words.next().unwrap_or("").trim_start_matches('(');
    let is_runnable = matches!(path::extension(first), "sh" | "bash" | "ps1" | "");
    let has_option = words.next().is_some_and(|second| second.starts_with('-'));
    let is_file = starts_with_any(first, &SCRIPT_PLACES) && !first.ends_with('/');
    is_file && (is_runnable || has_option)
}
