//! The documents that hand work over: task sheets one way, change descriptions the other.

pub mod delivery;
pub mod sheets;
