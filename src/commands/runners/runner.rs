//! What is known of one runner.

use super::invocation::Request;
use super::manifest::Manifest;
use crate::scanner::Repo;

#[derive(Debug)]
pub struct Runner {
    /// What precedes a target's name on a command line.
    pub prefix: &'static str,
    pub programs: &'static [&'static str],
    /// The files that may define its targets, in the order that it looks for them.
    pub files: &'static [&'static str],
    pub searches_parents: bool,
    pub read: fn(&Repo, &mut Manifest),
    /// Reads a command line, given as the program's name and its arguments.
    pub request: fn(&str, &[String]) -> Request,
    pub default_target: fn(&Manifest) -> Option<&str>,
    /// Whether it may still find a target that its file lacks.
    pub has_fallback: fn(&Absent) -> bool,
    /// The prefix that a folder calls for, where several programs share the runner's files.
    pub prefix_in: fn(&Repo, &str) -> Option<String>,
}

/// A name that no target has.
pub struct Absent<'a> {
    pub repo: &'a Repo,
    pub manifest: Option<&'a Manifest>,
    pub folder: &'a str,
    pub name: &'a str,
}

impl Runner {
    /// What most runners do.
    pub const USUAL: Runner = Runner {
        prefix: "",
        programs: &[],
        files: &[],
        searches_parents: true,
        read: |_, _| {},
        request: |_, _| Request::Program,
        default_target: |manifest| manifest.names().find(|&name| name == "default"),
        has_fallback: |absent| absent.manifest.is_none(),
        prefix_in: |_, _| None,
    };
}
