//! Tells a real credential from a made-up one.

use std::collections::HashSet;

use super::clue::{Clue, ClueKind};
use crate::parse::credentials;
use crate::parse::lines::line_around;
use crate::parse::path;
use crate::parse::text::offset_in;
use crate::parse::words::{Words, has_word, spaced};
use crate::scanner::role::{self, Role};
use crate::scanner::{File, Repo};

static DUMMY_CONTEXT: Words = Words::new(&[
    "seed*",
    "factory",
    "factories",
    "demo",
    "dev",
    "development",
    "fake",
    "dummy",
    "example*",
    "sample",
    "mock",
    "test*",
    "bench*",
    "invalid",
    "placeholder",
    "revoked",
    "expired",
    "not a real",
    "allowlist secret",
    "gitleaks allow",
    "nosec",
    "示例",
    "测试",
]);

/// Tests and examples hold made-up keys by the dozen, and a false error is worse than a miss.
pub fn is_real(file: &File, text: &str, found: &credentials::Credential, in_tests: bool) -> bool {
    let line = line_around(text, found.start);
    let start = text.floor_char_boundary(found.start.saturating_sub(80).max(offset_in(text, line)));
    let around = format!(
        "{} {}",
        &text[start..found.start],
        &text[found.value.end..text.floor_char_boundary(found.value.end + 60)]
            .lines()
            .next()
            .unwrap_or("")
    );
    let is_sample = in_tests || DUMMY_CONTEXT.is_in(&spaced(&file.path));
    if is_sample || found.is_dummy(text) || DUMMY_CONTEXT.is_in(&spaced(&around)) {
        return false;
    }
    if found.is_private_key() {
        return is_whole_key(&text[found.value.end..])
            && !role::is_prose(&file.path)
            && !is_for_local_tests(&file.path);
    }
    // Only these tokens are made of letters alone.
    text[found.value.clone()].contains(|c: char| c.is_ascii_digit())
        || found.kind.starts_with("Hugging")
}

/// The key files that some test names, and that may therefore have been made for it.
pub fn keys_of_tests(repo: &Repo, clues: &[Clue]) -> HashSet<String> {
    let is_key_file = |clue: &&Clue| {
        matches!(clue.kind, ClueKind::Credential(_))
            && matches!(path::extension(&clue.place.path), "pem" | "key")
    };
    let mut unnamed: Vec<&str> = clues
        .iter()
        .filter(is_key_file)
        .map(|clue| clue.place.path.as_str())
        .collect();
    let (mut named, mut buffer) = (HashSet::new(), Vec::new());
    for test in repo.under("").filter(|file| file.role == Role::Test) {
        if unnamed.is_empty() {
            break;
        }
        repo.visit(test, &mut buffer, |text| {
            let found = unnamed.extract_if(.., |key| has_word(text, path::name(key)));
            (named.extend(found.map(str::to_owned)), false)
        });
    }
    named
}

fn is_whole_key(rest: &str) -> bool {
    rest.split_once("-----END")
        .is_some_and(|(body, _)| !body.contains("..."))
}

/// A key for localhost protects nothing, and Go names a package's test helpers by adding `test`, as in `httptest`.
fn is_for_local_tests(file: &str) -> bool {
    const WORDS_ENDING_IN_TEST: [&str; 6] = [
        "latest", "contest", "attest", "protest", "fastest", "greatest",
    ];
    let is_a_test_package = |folder: &str| {
        folder.ends_with("test")
            && !WORDS_ENDING_IN_TEST
                .iter()
                .any(|word| folder.ends_with(word))
    };
    path::name(file).contains("localhost") || path::folders(file).any(is_a_test_package)
}
