//! Code that needs an environment variable, or loads a `.env` file.

use super::clue::{ClueKind, Hit};
use crate::parse::path;
use crate::parse::text::{contains_any, starts_with_any};
use crate::parse::words::is_word_byte;

pub(super) fn variable(hit: &Hit) -> Option<ClueKind> {
    let rest = hit.after.trim_start_matches(['"', '\'']);
    let (name, rest) = rest.split_at(rest.bytes().take_while(|&byte| is_word_byte(byte)).count());
    let rest = rest.trim_start_matches(['"', '\'']);
    let is_required = match path::extension(&hit.file.path) {
        "py" => {
            rest.starts_with(']')
                && !rest[1..].trim_start().starts_with('=')
                && !hit.line.contains(" if ")
                && !['"', '\'']
                    .iter()
                    .any(|quote| hit.text.contains(&format!("{name}{quote} in ")))
                && !hit.text.contains("setdefault")
        }
        "rb" => rest.starts_with(')') && !rest.contains(['{', '|']) && !rest.contains(" do"),
        "rs" => rest.starts_with(").unwrap()") || rest.starts_with(").expect("),
        _ => {
            rest.starts_with('!') && !rest.starts_with("!=")
                || hit.line.starts_with("if (!")
                    && hit
                        .text
                        .split(hit.line)
                        .nth(1)
                        .is_some_and(|next| next.trim_start().starts_with("throw"))
        }
    };
    // Deep inside a function it may serve a feature that nobody needs in order to start.
    let is_optional_part = path::folders(&hit.file.path).any(|folder| {
        matches!(
            folder,
            "extensions" | "integrations" | "providers" | "plugins" | "contrib" | "drivers"
        )
    });
    let is_deep_in_a_function = hit.line.starts_with("     ")
        || hit.line.starts_with("\t\t")
        || hit.in_tests && hit.line.starts_with([' ', '\t']);
    let is_on_the_main_path = !is_optional_part && !is_deep_in_a_function
        || matches!(path::stem(&hit.file.path), "settings" | "config" | "main");
    let is_tooling = path::folders(&hit.file.path).any(|folder| {
        matches!(
            folder,
            "scripts" | "script" | "tools" | "ci" | "bin" | "benchmarks"
        )
    }) || hit.file.name() == "build.rs";
    let is_given = matches!(
        name,
        "HOME" | "PATH" | "USER" | "PWD" | "CI" | "TMPDIR" | "OUT_DIR" | "NODE_ENV" | "SHELL"
    ) || starts_with_any(name, &["GITHUB_", "CARGO_", "CI_", "npm_"]);
    let is_named = name.len() > 2
        && !name.contains(char::is_lowercase)
        && (hit.after.starts_with(['"', '\'']) || hit.line.contains("process.env."));
    (is_named && is_required && is_on_the_main_path && !is_tooling && !is_given)
        .then(|| ClueKind::RequiredVariable(name.to_owned()))
}

pub(super) fn dotenv(hit: &Hit) -> Option<ClueKind> {
    let before = hit.line.strip_suffix(hit.after)?.strip_suffix("dotenv")?;
    // A longer name, such as `has_dotenv`, is the project's own and says nothing.
    if before.ends_with('_') && !before.ends_with("load_") {
        return None;
    }
    let is_loaded = starts_with_any(
        hit.after,
        &[
            "(",
            ".config(",
            "/config",
            ".Load(",
            "\").config(",
            "').config(",
        ],
    );
    (is_loaded && !hit.in_tests && !contains_any(hit.line, &["fn ", "def ", "func "]))
        .then_some(ClueKind::LoadsDotenv)
}
