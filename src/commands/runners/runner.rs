//! What is known of one runner.

use super::call::{Call, Request};
use super::files::Format;
use super::manifest::Manifest;
use crate::scanner::Repo;

pub struct Runner {
    /// What precedes a target's name on a command line.
    pub prefix: &'static str,
    pub programs: &'static [&'static str],
    pub format: &'static Format,
    /// Reads a command line with the runner's own options, and looks up what it names.
    pub request: fn(&Call) -> Request,
    /// Whether it is the one to suggest in a folder, among the runners that share its format.
    pub is_suggested: fn(&Repo, &str) -> bool,
    /// What a command line calls the target of this name.
    pub address: fn(&Repo, &Manifest, &str) -> String,
}

impl Runner {
    pub const fn new(
        prefix: &'static str,
        programs: &'static [&'static str],
        format: &'static Format,
        request: fn(&Call) -> Request,
    ) -> Runner {
        Runner {
            prefix,
            programs,
            format,
            request,
            is_suggested: |_, _| true,
            address: |_, _, name| name.to_owned(),
        }
    }

    pub const fn suggested_if(self, is_suggested: fn(&Repo, &str) -> bool) -> Runner {
        Runner {
            is_suggested,
            ..self
        }
    }
}
