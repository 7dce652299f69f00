//! The file names that a runner's settings in JavaScript or JSON ask for.

use crate::parse::path;
use crate::parse::source::{Kind, Span};
use crate::suite::language::Code;
use crate::suite::languages::javascript;

/// What stands under these keys chooses no tests.
const OTHER_SECTIONS: &[&str] = &[
    "coverage",
    "exclude",
    "optimizeDeps",
    "deps",
    "plugins",
    "alias",
    "resolve",
    "define",
    "env",
    "use",
    "webServer",
    "moduleNameMapper",
    "transform",
    "scripts",
    "dependencies",
    "devDependencies",
    "exports",
];

/// The last parts of the globs under `list`. `None` if they are computed, or if a word for which `is_open`
/// holds may bring in other settings.
pub fn listed_names(
    text: &str,
    list: &str,
    is_open: impl Fn(&Code, usize) -> bool,
) -> Option<Vec<String>> {
    let code = Code::new(text, &javascript::LANGUAGE, 0);
    let (mut names, mut at) = (Vec::new(), 0);
    while at < code.len() {
        let (word, is_key) = (code.unquoted(at), code.text(at + 1) == ":");
        if is_key && OTHER_SECTIONS.contains(&word) {
            at = code.after(at + 2);
        } else if word == list {
            let globs = match code.text(at + 2) {
                _ if !is_key => return None,
                "[" => code.arguments(at + 2),
                _ => code.split(at + 2..at + 3, &[]),
            };
            for glob in globs {
                names.push(last_part(&code, glob)?);
            }
            at = code.after(at + 2);
        } else if is_spread(&code, at) || is_open(&code, at) {
            return None;
        } else {
            at += 1;
        }
    }
    code.balanced.then_some(names)
}

fn is_spread(code: &Code, at: usize) -> bool {
    code.source[code.offset(at)..].starts_with("...")
}

/// A group or a class of characters, and all after it, is taken to match anything.
fn last_part(code: &Code, glob: Span) -> Option<String> {
    if glob.len() != 1
        || !code.text(glob.start).starts_with(['"', '\''])
        || code.kind(glob.start) != Kind::Text
    {
        return None;
    }
    let name = path::name(code.unquoted(glob.start));
    Some(match name.split_once(['(', '[']) {
        Some((plain, _)) => format!("{}*", plain.trim_end_matches(['?', '*', '+', '@', '!'])),
        None => name.to_owned(),
    })
}
