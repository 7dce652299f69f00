//! The paths, symbols and headings that the docs name, and which of them are dead.
//!
//! A name is a `Claim`. One that does not resolve collects `Signal`s from the tree, from history
//! and from the words that govern it, and the table in `decision.rs` turns those into a verdict.

mod claim;
mod decision;
mod definitions;
mod diagrams;
mod evidence;
mod extract;
mod fate;
mod headings;
mod inventions;
mod judgement;
mod layouts;
mod lookup;
mod pages;
mod past;
mod records;
mod repeats;
mod signal;
mod symbols;
mod vocabulary;
mod walk;
mod wanted;
mod witnesses;
mod wording;

pub use self::claim::{Claim, Form, Named, Presence};
pub use self::decision::Verdict;
pub use self::definitions::is_defined_at;
pub use self::extract::Claims;
pub use self::fate::{Fate, Removal};
pub use self::judgement::{Judgement, judge};
pub use self::pages::{Page, Rank, linked_pages, pages};
pub use self::repeats::Cause;
pub use self::signal::SAME_CAUSE;
pub use self::symbols::is_compound;
pub use self::wanted::{Sought, Wanted};
