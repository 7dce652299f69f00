//! What a sentence or a label does, told by a small linear model. docs/prose.md says how it is trained.

mod features;
mod kinds;
mod reading;
mod taxonomy;
mod weights;

pub use self::features::{Feature, clauses, features};
pub use self::reading::Reading;
pub use self::taxonomy::{Form, Genre, Intent, MAX_INTENTS};
pub use self::weights::{STORED, pack};
