//! Finds the lists and diagrams that mostly show some other project's tree.

use std::collections::HashMap;

use super::claim::{Claim, Form, Named, Presence, Series};

/// A list needs this many strange paths, since one or two may simply be wrong.
const MIN_STRANGE_IN_A_LIST: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Layout {
    Diagram(usize),
    List(Series),
}

#[derive(Default)]
struct Entries {
    known: usize,
    /// The indexes of those of which there is no trace.
    strange: Vec<usize>,
}

/// The indexes of the absent paths in such layouts. `has_trace` says that one was here once, or is nearby.
pub fn in_other_layouts(claims: &[Claim], has_trace: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut layouts: HashMap<(usize, Layout), Entries> = HashMap::new();
    for (index, claim) in claims.iter().enumerate() {
        let layout = claim
            .diagram
            .map(Layout::Diagram)
            .or(claim.series.map(Layout::List));
        let Some(layout) = layout.filter(|_| claim.named == Named::Path) else {
            continue;
        };
        let entries = layouts.entry((claim.page, layout)).or_default();
        match claim.presence {
            Presence::Absent if claim.form != Form::Link && !has_trace(index) => {
                entries.strange.push(index)
            }
            Presence::Absent | Presence::Found => entries.known += 1,
            _ => {}
        }
    }
    let is_foreign = |((_, layout), entries): &((usize, Layout), Entries)| {
        let is_enough =
            matches!(layout, Layout::Diagram(_)) || entries.strange.len() >= MIN_STRANGE_IN_A_LIST;
        is_enough && entries.strange.len() > entries.known
    };
    let foreign = layouts.into_iter().filter(is_foreign);
    foreign.flat_map(|(_, entries)| entries.strange).collect()
}
