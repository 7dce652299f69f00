//! What the rules' examples share.

pub const TEMPLATE: &str = ".github/pull_request_template.md";

pub const ON_A_BRANCH: (&str, &str) = ("$ repo-audit", "pr description.md --base main");
pub const DESCRIPTION: &str = "description.md";
