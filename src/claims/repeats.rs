//! Dead names of one page that have one cause, and so are one fault.

use std::collections::HashMap;

use super::claim::{Claim, Form, Named};
use super::decision::Verdict;
use crate::model::Confidence;
use crate::parse::path;
use crate::scanner::Repo;

/// Slips are few. A page with this many names that were never here describes a plan, a library or another project.
const MIN_OF_A_PLAN: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// Links lead into this missing folder, which is most often on its author's machine alone.
    Folder(String),
    /// The page is not about this tree.
    Plan,
}

/// The indexes of the names that share each cause, in the order of their page.
/// `untraced` gives the reported names that history does not show, and that have no namesake.
pub fn by_cause<'a>(
    repo: &Repo,
    untraced: impl Iterator<Item = (usize, &'a Claim, Verdict)>,
) -> Vec<(Cause, Vec<usize>)> {
    let mut groups: HashMap<(usize, Named, Cause), Vec<usize>> = HashMap::new();
    for (index, claim, _) in untraced.filter(|(.., it)| it.confidence == Confidence::Likely) {
        let cause = match (claim.named, claim.form) {
            (Named::Heading, _) => None,
            (_, Form::Link) => first_missing_folder(repo, claim).map(Cause::Folder),
            _ => Some(Cause::Plan),
        };
        if let Some(cause) = cause {
            let group = groups.entry((claim.page, claim.named, cause));
            group.or_default().push(index);
        }
    }
    let is_shared = |(cause, indexes): &(Cause, Vec<usize>)| match cause {
        Cause::Folder(_) => indexes.len() > 1,
        Cause::Plan => indexes.len() >= MIN_OF_A_PLAN && repo.has_whole_history(),
    };
    let groups = groups.into_iter();
    groups
        .map(|((.., cause), indexes)| (cause, indexes))
        .filter(is_shared)
        .collect()
}

fn first_missing_folder(repo: &Repo, claim: &Claim) -> Option<String> {
    let target = claim.candidates().next()?;
    let missing = path::ancestors(path::parent(&target))
        .take_while(|folder| !folder.is_empty() && !repo.is_folder(folder));
    missing.last().map(str::to_owned)
}
