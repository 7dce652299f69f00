//! The agent CLIs that can be pointed at the scripted model.

use serde_json::json;

use super::script::{PORT, REPOSITORY, Script};
use crate::agents::{Probe, TOOLS, Tool};

#[derive(Clone, Copy)]
pub struct Cli {
    pub tool: &'static Tool,
    pub probe: &'static Probe,
}

impl Cli {
    pub fn all() -> impl Iterator<Item = Cli> {
        TOOLS.iter().filter_map(|&tool| {
            Some(Cli {
                tool,
                probe: tool.probe.as_ref()?,
            })
        })
    }

    pub fn named(id: &str) -> Option<Cli> {
        Cli::all().find(|cli| cli.tool.id == id)
    }

    /// A script that starts it and has no steps yet.
    pub fn script(&self, is_trusted: bool, seconds: u64) -> Script {
        let filled = |text: &str| {
            text.replace("{url}", &format!("http://127.0.0.1:{PORT}"))
                .replace("{root}", &json!(REPOSITORY).to_string())
        };
        let home = &self.probe.home;
        Script {
            argv: [&self.tool.id]
                .into_iter()
                .chain(self.probe.arguments)
                .map(|&word| word.to_owned())
                .collect(),
            env: self
                .probe
                .env
                .iter()
                .map(|(name, value)| ((*name).to_owned(), filled(value)))
                .collect(),
            home: vec![(
                home.path.to_owned(),
                filled(if is_trusted {
                    home.trusting
                } else {
                    home.untrusting
                }),
            )],
            closing: "Done.".to_owned(),
            seconds,
            ..Script::default()
        }
    }
}
