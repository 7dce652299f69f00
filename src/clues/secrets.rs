//! Tells a real credential from a made-up one.

use crate::parse::credentials;
use crate::parse::lines::line_around;
use crate::parse::text::offset_in;
use crate::parse::words::{Words, spaced};
use crate::scanner::{File, role};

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
    let is_sample = in_tests || !file.role.is_own() || DUMMY_CONTEXT.is_in(&spaced(&file.path));
    let is_random = found.is_private_key()
        || text[found.value.clone()].contains(|c: char| c.is_ascii_digit())
        || found.kind.starts_with("Hugging");
    let has_end = !found.is_private_key()
        || text[found.value.end..]
            .find("-----END")
            .is_some_and(|length| !text[found.value.end..][..length].contains("..."))
            && !role::is_prose(&file.path);
    !is_sample
        && is_random
        && has_end
        && !found.is_dummy(text)
        && !DUMMY_CONTEXT.is_in(&spaced(&around))
}
