//! Programs that run a repository's git hooks. Each has a module, and a line in `MANAGERS`.

mod hook;
mod lefthook;
mod pre_commit;

pub use self::hook::{Hook, Manager};

use crate::parse::path;
use crate::scanner::Repo;

pub const MANAGERS: &[&Manager] = &[&pre_commit::MANAGER, &lefthook::MANAGER];

/// The hooks that `argv` runs from `folder`. `None` if it is no run of a hook manager.
pub fn run_by(repo: &Repo, argv: &[String], folder: &str) -> Option<Vec<Hook>> {
    let (program, arguments) = argv.split_first()?;
    let is_started = |manager: &&&Manager| manager.programs.contains(&path::name(program));
    let manager = MANAGERS.iter().find(is_started)?;
    let selection = (manager.selection)(arguments)?;
    let file = path::ancestors(folder).find_map(|folder| (manager.file)(repo, folder));
    let mut hooks = file.map_or(Vec::new(), |file| (manager.read)(repo, &file).hooks);
    hooks.retain(|hook| selection.takes(hook));
    Some(hooks)
}
