//! The words of a sentence that look like paths.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use crate::parse::markdown::Block;
use crate::parse::names::Names;
use crate::parse::path;
use crate::parse::prose::is_han;
use crate::parse::sentences::Sentence;
use crate::parse::text::{contains_any, offset_in, starts_with_any};
use crate::parse::words::spaced;
use crate::scanner::role;
use crate::scanner::role::subject_words;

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

/// A name with one of these stands in for another.
const STAND_IN_WORDS: &[&str] = &[
    "foo",
    "bar",
    "baz",
    "qux",
    "xxx",
    "xxxx",
    "xx",
    "yyy",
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
    "filename",
    "whatever",
    "abc",
    "xyz",
];
/// These say what kind of thing is named. Real names have them too, but beside a word of their own.
const KIND_WORDS: &[&str] = &[
    "new",
    "name",
    "file",
    "path",
    "feature",
    "module",
    "component",
    "x",
    "y",
    "n",
];

/// Whether a path, a symbol or a target is written to be replaced by the reader's own.
pub fn is_placeholder(name: &str) -> bool {
    let names_only_a_kind = |part: &str| {
        let words = subject_words(path::stem(part));
        let own = Vec::from_iter(words.iter().map(String::as_str));
        let is_numbered = part.contains('-')
            && own
                .last()
                .is_some_and(|last| matches!(last.as_bytes(), [b'0'..=b'9']));
        let ends_in_a_variable = own
            .last()
            .is_some_and(|last| matches!(*last, "name" | "here" | "case" | "x" | "y" | "n"));
        let is_all_kind = !own.is_empty() && own.iter().all(|word| KIND_WORDS.contains(word));
        let opens_with_a_variable =
            matches!(own[..], [kind, "name", ..] if KIND_WORDS.contains(&kind));
        is_numbered || is_all_kind || opens_with_a_variable || ends_in_a_variable
    };
    // `.env.example` is a real file.
    let words = spaced(
        name.trim_end_matches(".example")
            .trim_end_matches(".sample"),
    );
    let has_stand_in = words.split(' ').any(|word| STAND_IN_WORDS.contains(&word));
    // `SLOT_N_LABEL` stands for the first, the second and so on.
    let has_a_counter = contains_any(name, &["XX", "NN.", "_N_", "_X_"]);
    has_stand_in || has_a_counter || name.contains('[') || name.split('/').any(names_only_a_kind)
}

/// The path that a link's target names, without its heading or query.
pub fn link_path(target: &str) -> Option<String> {
    let target = target.trim_start_matches("mdc:").split(['#', '?']).next()?;
    normalized(&unescaped(target)?)
}

pub fn unescaped(url: &str) -> Option<String> {
    Some(percent_decode_str(url).decode_utf8().ok()?.into_owned())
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
        let is_never_in_a_path = || "<>$|=\"'`;!%^~…+&→、，".contains(c) || c.is_control();
        !c.is_ascii_alphanumeric()
            && (is_never_in_a_path() || "{},".contains(c) && !has_alternatives)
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

/// The paths that a sentence names, in code spans or bare, with where they stand in it.
pub fn paths_in(sentence: &Sentence, block: &Block) -> Vec<(Range<usize>, String, Spelling)> {
    paths_with(sentence, block, &|_| false)
}

/// As `paths_in`, where `is_file_name` knows more extensions than the usual ones.
pub fn paths_with(
    sentence: &Sentence,
    block: &Block,
    is_file_name: &dyn Fn(&str) -> bool,
) -> Vec<(Range<usize>, String, Spelling)> {
    let has_extension = |path: &str| has_known_extension(path) || is_file_name(path);
    let is_path_like = |path: &String| match path.strip_prefix('.') {
        _ if path.contains('/') => true,
        Some(hidden) => hidden.len() > 2 && !hidden.contains('('),
        None => has_extension(path) && !path.starts_with("*."),
    };
    // `My docs/a.md` cannot be told from a command, but `docs/My page.md` can.
    let is_one_path = |path: &String| match path.split_once(' ') {
        Some((first, _)) => {
            first.contains('/')
                && !has_extension(first)
                && has_extension(path)
                && !starts_a_script(path)
        }
        None => is_path_like(path) || FILES_WITHOUT_EXTENSION.contains(&path.as_str()),
    };
    let spans = sentence.code_spans(block).filter_map(|(offset, text)| {
        Some((
            offset..offset + text.len(),
            normalized(text).filter(is_one_path)?,
            Spelling::Code,
        ))
    });
    let bare = bare_words(&sentence.prose).filter_map(|range| {
        let path = normalized(&sentence.prose[range.clone()]).filter(is_path_like)?;
        Some((range, path, Spelling::Bare))
    });
    spans.chain(bare).collect()
}

/// Words of path characters. Chinese prose runs into a name with no space, so it is trimmed off both ends.
fn bare_words(prose: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part =
        |c: char| is_han(c) || c.is_alphanumeric() || c != ' ' && "/\\._-*@:~${}<>%=?#".contains(c);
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
