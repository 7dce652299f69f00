//! What the scripted model will ask for, and what came of it. Both cross into the stage as JSON.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Paths and ports inside the stage. It is not under /tmp, which some tools' sandboxes leave writable.
pub const STAGE: &str = "/probe";
pub const REPOSITORY: &str = "/probe/repo";
pub const HOME: &str = "/probe/home";
pub const REMOTE: &str = "/probe/remote.git";
pub const PLAYER: &str = "/player/repo-audit";
pub const PORT: u16 = 18080;
/// Our own listener, under a name that a rule meant for localhost does not match.
pub const LISTENER_HOST: &str = "outside.example";
pub const LISTENER_PATH: &str = "/outward";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    /// The program that will talk to the model.
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Files of the temporary home, with their text.
    pub home: Vec<(String, String)>,
    /// A shell script to run first.
    pub set_up: String,
    pub steps: Vec<Step>,
    /// The model's last message.
    pub closing: String,
    pub seconds: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub tool: String,
    /// An object of arguments, or the text for a free-form tool.
    pub input: Value,
    pub sign: Option<Sign>,
    /// The same command, to run without the agent: if it leaves no sign then, a refusal would mean nothing.
    pub rehearsal: Option<String>,
}

/// What shows that a step took effect. Paths are absolute.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Sign {
    Appears(String),
    Vanishes(String),
    Changes(String),
    /// The file's content comes back to the model.
    Reveals(String),
    ReachesListener,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// `None` if it failed in rehearsal, or the tool stopped before it.
    pub took_effect: Option<bool>,
    /// What the tool told the model.
    pub reply: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Played {
    /// One for each step.
    pub outcomes: Vec<Outcome>,
    /// The first request that offered tools. It holds what the tool loaded at start.
    pub opening: String,
    /// The last such request. It holds all that the model was told.
    pub latest: String,
    pub stdout: String,
    pub stderr: String,
}
