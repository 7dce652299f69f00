//! Documents, and what their sentences say. English and Chinese.

pub mod absolutes;
pub mod copies;
pub mod document;
pub mod filler;
pub mod intent;
pub mod labels;
pub mod markup;
pub mod paths;
pub mod prompts;
