//! Hooks: whether they can block, and what they may cover.

mod defects;
pub(super) mod hook;
pub(super) mod read;
