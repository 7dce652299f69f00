//! What the context files forbid, each as the action that a guard would have to stop.

mod objects;
mod order;
mod words;

use self::objects::in_sentence;
use self::order::sets_a_limit;
use super::actions::Action;
use super::context::Context;
use crate::model::{Label, Place};
use crate::scanner::{Limit, Repo};

const PROHIBITIONS: Limit = (500, Label::new("prohibitions", "条禁令"));
#[derive(Clone, Debug)]
pub struct Prohibition {
    pub place: Place,
    /// The path, glob or command as a guard should name it.
    pub subject: String,
    /// `None` when it names no path or command that a guard could match.
    pub action: Option<Action>,
}

pub fn read(repo: &Repo, context: &Context) -> Vec<Prohibition> {
    let mut found = Vec::new();
    for doc in context
        .instructions()
        .map(|file| &file.doc)
        .filter(|doc| doc.readable)
    {
        let before = found.len();
        for sentence in doc.prose() {
            if !repo.is_within_limit(&doc.path, found.len() - before, PROHIBITIONS) {
                break;
            }
            let mut concrete = in_sentence(repo, doc, sentence);
            concrete.dedup_by(|a, b| a.1 == b.1);
            let is_limit = concrete.is_empty() && sets_a_limit(doc, sentence);
            found.extend(concrete.into_iter().map(|(subject, action)| Prohibition {
                place: doc.place(sentence),
                subject,
                action: Some(action),
            }));
            if is_limit {
                found.push(Prohibition {
                    place: doc.place(sentence),
                    subject: String::new(),
                    action: None,
                });
            }
        }
    }
    found
}
