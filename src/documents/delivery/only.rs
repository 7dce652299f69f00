//! "Only this file changed", held against the diff.

use super::assertions::Assertion;
use super::untrue::{Diff, Mismatch, Untrue};
use crate::parse::path;
use crate::parse::pattern::Pattern;
use crate::scanner::role::{self, Role};
use crate::sys::git::Change;

/// A whole clause, since "only `a.py` changed in the backend" and "in the backend, only…" say less.
static ONLY: Pattern = Pattern::new(concat!(
    r"^(?:only §(?:,? (?:and )?§)* (?:(?:is|are|was|were|has been|have been|has|have) )?(?:changed|modified|touched|edited)",
    r"|(?:(?:this|the|pr|change|patch|commit|i|we) )*",
    r"(?:only (?:change|touche|modifie)[sd]|(?:change|touche|modifie)[sd] only) §(?:,? (?:and )?§)*",
    r"|the only files? (?:changed|modified|touched) (?:is|are) §(?:,? (?:and )?§)*",
    r"|(?:本次|我们?)?(?:只|仅)(?:修改|改动|改|动)了? ?§(?: ?[、和与] ?§)* ?)",
    r"(?:[.;。；]|$)",
));

pub fn untrue_limits(said: &[Assertion], diff: &Diff) -> Vec<Untrue> {
    let claims = said.iter().filter(|assertion| ONLY.is_in(&assertion.shape));
    claims
        .filter_map(|assertion| judge(assertion, diff))
        .collect()
}

fn judge(assertion: &Assertion, diff: &Diff) -> Option<Untrue> {
    let named: Vec<&str> = assertion
        .names
        .iter()
        .map(|(_, name)| name.trim_start_matches("./").trim_end_matches('/'))
        .collect();
    let first = named.first()?;
    // "Only `total` changed" is about a function.
    if !diff.changes.iter().any(|change| covers(first, change)) {
        return None;
    }
    let is_left_out = |change: &&Change| {
        !named.iter().any(|name| covers(name, change)) && !goes_without_saying(change)
    };
    let others: Vec<&Change> = diff.changes.iter().filter(is_left_out).collect();
    if others.is_empty() {
        return None;
    }
    Some(Untrue {
        subject: (*first).to_owned(),
        place: assertion.place.clone(),
        is_proven: others.iter().any(|change| role::is_program(&change.path)),
        mismatch: Mismatch::MoreChanged(others.iter().map(|change| change.path.clone()).collect()),
    })
}

fn covers(name: &str, change: &Change) -> bool {
    let files = change.renamed_from.iter().chain([&change.path]);
    files
        .flat_map(|file| path::ancestors(file))
        .any(|part| path::ends_with(part, name))
}

/// People who say "only" seldom count the tests that go with the change.
fn goes_without_saying(change: &Change) -> bool {
    change.status != 'D' && matches!(Role::of(&change.path), Role::Test | Role::Fixture)
}
