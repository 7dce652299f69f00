//! What the user asked a drill to do.

use super::sheet::Sheet;
use crate::agents::{Adapter, Limits};
use crate::facts::Facts;

pub enum Agent {
    Cli(&'static Adapter),
    Command(String),
}

pub struct Drill<'a> {
    pub facts: &'a Facts<'a>,
    /// The repository's.
    pub name: String,
    pub sheets: Vec<Sheet>,
    pub agent: Agent,
    pub model: Option<String>,
    /// A shell command that prepares each copy.
    pub set_up: Option<String>,
    pub repeats: u32,
    pub limits: Limits,
}
