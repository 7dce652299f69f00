//! The packages of a JavaScript workspace.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use super::manifest::Manifest;
use crate::parse::path;

pub struct Workspace {
    pub root: Option<Arc<Manifest>>,
    pub members: Vec<Arc<Manifest>>,
    /// The file that lists the members, if the list was understood and all of them are in sight.
    pub listed_in: Option<String>,
    /// The indexes of the members that each selector takes.
    pub(super) selectable: OnceLock<HashMap<Selector, Vec<usize>>>,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Selector {
    Name(String),
    /// A member's folder, or the one above it.
    Place(String),
}

impl Workspace {
    /// In the order of `members`. With a page for each of thousands, no command may go through them all.
    pub fn selected(&self, selectors: impl Iterator<Item = Selector>) -> Vec<&Arc<Manifest>> {
        let selectable = self.selectable.get_or_init(|| {
            let mut selectable: HashMap<Selector, Vec<usize>> = HashMap::new();
            for (index, member) in self.members.iter().enumerate() {
                for selector in [
                    Selector::Name(member.package_name.clone()),
                    Selector::Place(member.folder.clone()),
                    Selector::Place(path::parent(&member.folder).to_owned()),
                ] {
                    selectable.entry(selector).or_default().push(index);
                }
            }
            selectable
        });
        let taken = selectors.filter_map(|selector| selectable.get(&selector));
        let indexes: BTreeSet<usize> = taken.flatten().copied().collect();
        indexes
            .into_iter()
            .map(|index| &self.members[index])
            .collect()
    }
}
