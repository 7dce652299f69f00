//! The documents that hand work over, read as their parts: context files and task sheets one way, descriptions the other.

pub mod context_parts;
pub mod delivery;
mod handover;
pub mod sheets;
