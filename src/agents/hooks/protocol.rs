//! The part of a tool's descriptor that says how it runs hooks.

use crate::agents::actions::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The matcher picks the tools.
    BeforeTool,
    /// The matcher is tested on the command.
    BeforeShell,
    BeforeRead,
    AfterTool,
    EndOfTurn,
    Other,
}

impl Moment {
    pub fn can_guard(self) -> bool {
        matches!(
            self,
            Moment::BeforeTool | Moment::BeforeShell | Moment::BeforeRead
        )
    }
}

/// A way in which a script tries to refuse a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Exit1,
    Exit2,
    /// `{"decision": "block"}`
    DecisionBlock,
    DecisionDeny,
    DecisionAsk,
    /// `permissionDecision` inside `hookSpecificOutput`, beside `hookEventName`.
    NestedDeny,
    NestedAsk,
    /// The same without `hookEventName`.
    NestedUnnamed,
    /// `permissionDecision` at the top level.
    TopLevel,
    /// `{"permission": "deny"}`
    Permission,
    /// `{"continue": false}`
    Halt,
}

/// What a script must print for its exit status 2 to count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Optional,
    OnStderr,
    OnEitherStream,
}

#[derive(Clone, Copy)]
pub enum Matching {
    /// Text made only of names and these separators is a list of exact names; any other is a regex.
    NamesOrRegex(&'static [char]),
    Regex,
    WholeRegex,
}

/// What a script without the executable bit does to the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unexecutable {
    LetsItThrough,
    BlocksEverything,
    RunsAnyway,
}

/// The names that matchers see.
pub struct ToolNames {
    pub shell: &'static [&'static str],
    pub read: &'static [&'static str],
    pub write: &'static [&'static str],
    pub fetch: &'static [&'static str],
}

impl ToolNames {
    pub fn of(&self, action: &Action) -> &'static [&'static str] {
        match action {
            Action::Shell(..) => self.shell,
            Action::Read(_) => self.read,
            Action::Write(_) => self.write,
            Action::Fetch(_) => self.fetch,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &'static str> {
        [self.shell, self.read, self.write, self.fetch]
            .into_iter()
            .flatten()
            .copied()
    }
}

pub struct Protocol {
    /// An event that is not listed is left unjudged, unless it is another tool's.
    pub events: &'static [(&'static str, Moment)],
    pub tools: ToolNames,
    pub matching: Matching,
    /// A handler may stand directly under its event and leave out its `type`.
    pub takes_bare_handlers: bool,
    /// The handler types that it runs.
    pub handler_types: &'static [&'static str],
    /// A handler's keys for its command, in the order that they are tried.
    pub command_keys: &'static [&'static str],
    pub timeout_is_in_milliseconds: bool,
    /// The ways to refuse a call that it honours.
    pub refusals: &'static [Refusal],
    pub exit_2_reason: Reason,
    /// A refusal to print, for advice.
    pub sample_refusal: &'static str,
    pub unexecutable: Unexecutable,
    /// It stops by itself when an end-of-turn hook keeps sending it back to work.
    pub caps_rounds: bool,
}

impl Protocol {
    pub fn moment(&self, event: &str) -> Option<Moment> {
        let (_, moment) = self.events.iter().find(|(name, _)| *name == event)?;
        Some(*moment)
    }

    pub fn event(&self, wanted: Moment) -> Option<&'static str> {
        let (name, _) = self.events.iter().find(|(_, moment)| *moment == wanted)?;
        Some(name)
    }
}
