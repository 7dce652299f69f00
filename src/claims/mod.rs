//! The paths that context files name, and which of them are dead.

mod cues;
mod diagrams;
mod extract;
mod lookup;
pub mod symbols;
mod verdict;
pub mod wanted;

pub use self::verdict::{Cause, Dead, dead};

use rayon::prelude::*;

use crate::agents::context::{Context, ContextFile};
use crate::model::Place;
use crate::prose::document::Document;
use crate::scanner::Repo;

/// How a path is written, which decides how it resolves and how much its absence proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A link or import: it must resolve exactly.
    Link,
    Code,
    /// In running text.
    Bare,
    /// A node of a diagram, joined to its parents.
    Node,
    /// An argument of a command.
    Argument,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub written: String,
    /// With `/`, and without a line number or anchor.
    pub path: String,
    pub place: Place,
    pub form: Form,
    /// The folders that it may be relative to, likeliest first.
    pub bases: Vec<String>,
    pub stance: Stance,
}

/// What the words round a path claim about it, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// It is said to be gone, or to be avoided.
    Denied,
    /// An example, something to create, or something elsewhere.
    Doubtful,
    /// A word nearby, such as "each" or "your", sometimes marks a name as no real path.
    Hedged,
    Neutral,
    /// The text sends the reader there, or lists it among paths that exist.
    Pointed,
}

#[derive(Default)]
pub struct Mentions {
    pub found: Vec<Mention>,
    pub absent: Vec<Mention>,
}

impl Mentions {
    pub fn collect(repo: &Repo, context: &Context, guides: &[Document]) -> Mentions {
        let files = context
            .files
            .par_iter()
            .filter(|file| guides.iter().all(|guide| guide.path != file.doc.path));
        let located = |file: &ContextFile| {
            let locate = |mut mention: Mention| {
                // Skills and subagents are often written for any repository, and foreign prose hides its cues.
                let stands_alone = mention.stance == Stance::Pointed && mention.path.contains('/')
                    || mention.form == Form::Link;
                if !file.is_instruction() || !file.doc.readable && !stands_alone {
                    mention.stance = mention.stance.min(Stance::Doubtful);
                }
                (lookup::locate(repo, &mention), mention)
            };
            extract::mentions(repo, file)
                .into_iter()
                .map(locate)
                .collect::<Vec<_>>()
        };
        let mut all = Mentions::default();
        for (presence, mention) in files.flat_map_iter(located).collect::<Vec<_>>() {
            match presence {
                lookup::Presence::Found => all.found.push(mention),
                lookup::Presence::Absent => all.absent.push(mention),
                lookup::Presence::Unknowable => {}
            }
        }
        all
    }

    /// Names that would be runtime files if the code mentions them.
    pub fn names_to_look_for(&self) -> impl Iterator<Item = &str> {
        self.absent
            .iter()
            .filter(|mention| mention.stance >= Stance::Neutral)
            .map(|mention| verdict::telling_part(&mention.path))
    }
}
