//! Hands task sheets to an agent, and records what came of them.
