//! Whether a pipeline's branch filter can ever match.

use super::pipeline::Ci;
use crate::parse::glob;
use crate::scanner::Repo;

/// Names that a default branch has. A repository that renamed its own has no other of them.
const DEFAULT_NAMES: &[&str] = &["master", "main", "trunk"];

/// The filter names only branches that neither this clone nor its remote has.
/// Unknown, and so false, where git does not say which branch is the default.
pub fn names_only_gone_branches<'a>(
    repo: &Repo,
    ci: &Ci,
    filter: impl IntoIterator<Item = &'a str>,
) -> bool {
    let names: Vec<&str> = filter.into_iter().collect();
    let is_plain = |name: &&str| {
        !glob::has_wildcard(name)
            && !name.contains(['!', '[', '+', '$', '@'])
            && !name.starts_with('/')
    };
    let default = repo
        .store()
        .and_then(|store| store.default_branch.as_deref());
    if names.is_empty()
        || !names.iter().all(is_plain)
        || default.is_some_and(|name| names.contains(&name))
    {
        return false;
    }
    let Some(branches) = ci.branches(repo).filter(|branches| branches.has_default) else {
        return false;
    };
    // A clone of one branch does not show the others.
    let would_show = |name: &str| branches.on_the_remote > 1 || DEFAULT_NAMES.contains(&name);
    names
        .iter()
        .all(|&name| would_show(name) && branches.names.iter().all(|known| known != name))
}
