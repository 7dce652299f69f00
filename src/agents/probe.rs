//! How a CLI is pointed at a scripted model, and how a model asks it for an action.

use serde_json::Value;

use crate::parse::data::Node;

/// A tool's name and its input.
type Call = (&'static str, Value);

/// In `env` and `home`, `{url}` is the model's address and `{root}` the quoted path of the copy.
pub struct Probe {
    pub arguments: &'static [&'static str],
    pub env: &'static [(&'static str, &'static str)],
    pub home: HomeFile,
    /// Whether its output shows a hook that crashed. `None` if it never would.
    pub has_crashed_hook: Option<fn(&str) -> bool>,
    /// How it says that a real model would have decided.
    pub needs_a_model: Option<&'static str>,
    /// The arguments approve every call, so that only a hook can refuse one.
    pub approves_everything: bool,
    pub shell: fn(&str) -> Call,
    /// How a model asks to run a command outside the sandbox, if these settings switch one on.
    pub unsandboxed: fn(&Node, &str) -> Option<Call>,
    /// Each of its ways to read, and to create, a file.
    pub read: fn(&str) -> Vec<Call>,
    pub write: fn(&str) -> Vec<Call>,
}

/// The file of the temporary home that configures it.
pub struct HomeFile {
    pub path: &'static str,
    pub untrusting: &'static str,
    pub trusting: &'static str,
}
