//! Documents, and what their sentences say. English and Chinese.

pub mod absolutes;
pub mod copies;
pub mod document;
pub mod filler;
pub mod labels;
pub mod paths;
