//! Sorts the paths that context files name by whether they exist.

use rayon::prelude::*;

use super::mention::{Form, Mention, Stance};
use super::{extract, lookup};
use crate::agents::context::{Context, ContextFile};
use crate::prose::document::Document;
use crate::scanner::Repo;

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
            .map(|mention| lookup::telling_part(&mention.path))
    }
}
