//! The part of a tool's descriptor that says where `repo-audit hook stop` goes, and whether it is there.

use serde_json::{Value, json};

use super::script::Script;
use crate::agents::guard::{Entry, Guard};
use crate::model::Label;
use crate::parse::data::Node;
use crate::scanner::Repo;

/// An absent or older repo-audit exits 127 or 2, and some tools answer that by sending the agent back without end.
/// Status 1 only shows a warning.
pub const COMMAND: &str = "repo-audit hook stop || exit 1";
/// Time for `--run`, should it be added later.
pub const SECONDS: u32 = 600;

const COMMAND_KEYS: [&str; 3] = ["command", "bash", "powershell"];

pub struct EndOfTurn {
    /// Paths that show that a repository is used with this tool.
    pub used_if: &'static [&'static str],
    pub file: &'static str,
    /// The JSON keys that lead to the event's list.
    pub keys: &'static [&'static str],
    /// The item for that list.
    pub entry: fn() -> Value,
    /// The `version` that the file must state.
    pub version: Option<u8>,
    /// Globs of the other files whose hooks it runs, each with the event's name there.
    pub also_runs: &'static [(&'static str, &'static str)],
    pub is_switched_off: fn(&Repo) -> bool,
    /// What a person must know or do before the hook runs.
    pub caution: Option<Label>,
    /// Of the folders where it looks for skills, the one that most other tools read too.
    pub skill_folder: &'static str,
}

impl EndOfTurn {
    pub fn addition(&self) -> Guard {
        let version =
            |number| Guard::new(self.file, &[], Entry::Fallback("version", json!(number)));
        Guard::item(self.file, self.keys, (self.entry)()).needing(self.version.map(version))
    }

    /// Takes out what `addition` wrote, and nothing that a person has changed since.
    pub fn removal(&self) -> Guard {
        Guard::new(self.file, self.keys, Entry::Removal((self.entry)()))
    }

    /// For each time that the tool would run our hook, the file that says so.
    pub fn declarations(&self, repo: &Repo) -> Vec<String> {
        let own = self.keys.last().map(|&event| (self.file, event));
        let mut places = Vec::new();
        for &(pattern, event) in own.iter().chain(self.also_runs) {
            // A plain path may lead through a link, and then matches no listed file.
            let files = if pattern.contains('*') {
                repo.matching(pattern)
            } else {
                vec![pattern]
            };
            places.extend(files.into_iter().map(|file| (file, event)));
        }
        places.sort_unstable();
        places.dedup();
        let mut found = Vec::new();
        for (file, event) in places {
            let groups = repo.data(file).unwrap_or_default()["hooks"][event].items();
            let ours = groups
                .iter()
                .flat_map(handlers)
                .filter(|handler| is_ours(repo, handler));
            found.extend(ours.map(|_| file.to_owned()));
        }
        found
    }
}

/// An entry in the shape that Claude Code introduced.
pub fn group(handler: Value) -> Value {
    json!({"hooks": [handler]})
}

fn handlers(group: &Node) -> &[Node] {
    if group.has("hooks") {
        group["hooks"].items()
    } else {
        std::slice::from_ref(group)
    }
}

/// With any options or launcher, or from inside a script.
fn is_ours(repo: &Repo, handler: &Node) -> bool {
    COMMAND_KEYS
        .iter()
        .filter_map(|key| handler[key].text())
        .any(|command| {
            let words: Vec<&str> = std::iter::once(command)
                .chain(handler["args"].texts())
                .collect();
            let line = words.join(" ");
            let script = Script::follow(repo, &line, "");
            ["repo-audit", "hook stop"]
                .iter()
                .all(|part| line.contains(part) || script.contains(part))
        })
}
