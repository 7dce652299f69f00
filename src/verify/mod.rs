//! Measures what an audit can only read.

pub mod guards;
pub mod workspace;
