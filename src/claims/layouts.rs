//! Finds the lists and diagrams that mostly show some other project's tree.

use std::collections::{BTreeSet, HashMap};

use super::claim::{Claim, Form, Named, Presence, Series};

/// A list needs this many strange paths, since one or two may simply be wrong.
const MIN_STRANGE_IN_A_LIST: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Layout {
    Diagram(usize),
    List(Series),
    /// Names that follow one another in a line, by that line.
    Enumeration(Option<usize>),
}

#[derive(Default)]
struct Entries {
    known: usize,
    /// The indexes of those of which there is no trace.
    strange: Vec<usize>,
}

/// The indexes of the absent paths in such layouts. `has_trace` says that one was here once, or is nearby.
pub fn in_other_layouts(claims: &[Claim], has_trace: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    let mut layouts: HashMap<(usize, Layout), Entries> = HashMap::new();
    for (index, claim) in claims.iter().enumerate() {
        if claim.named != Named::Path {
            continue;
        }
        let frame = claim
            .diagram
            .map(Layout::Diagram)
            .or(claim.series.map(Layout::List));
        let is_in_a_row = claim.diagram.is_none() && claim.is_enumerated();
        let row = is_in_a_row.then_some(Layout::Enumeration(claim.place.line));
        for layout in frame.into_iter().chain(row) {
            let entries = layouts.entry((claim.page, layout)).or_default();
            match claim.presence {
                Presence::Absent if claim.form != Form::Link && !has_trace(index) => {
                    entries.strange.push(index)
                }
                Presence::Absent | Presence::Found => entries.known += 1,
                _ => {}
            }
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
