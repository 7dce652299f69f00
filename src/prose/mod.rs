//! Documents, and what their sentences say. English and Chinese.

pub mod document;
pub mod labels;
pub mod paths;
