//! Hooks: whether they run, whether they can refuse, and what they may cover.

mod defects;
pub(super) mod end_of_turn;
pub(super) mod hook;
pub(super) mod launch;
mod matcher;
pub(super) mod protocol;
pub(super) mod read;
mod script;
