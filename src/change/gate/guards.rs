//! Agent guards and hooks.

use crate::agents::{Action, Agent, Risk};
use crate::change::revisions::{Edited, Revisions};
use crate::model::change::Loosening;
use crate::model::{Access, Place, Text};
use crate::parse::data::{self, Node};
use crate::parse::glob::wildcard;
use crate::parse::path;
use crate::parse::text::clipped;

/// What stands under one of these restricts the agent, in every tool that has the key.
const RESTRICTING_KEYS: &[&str] = &["deny", "ask", "command", "bash"];

pub fn loosened(revisions: &Revisions) -> Vec<Loosening> {
    let mut found = Vec::new();
    for old in revisions.before.agents() {
        let files = revisions.edited(|file| old.tool.is_configured_by(&file.to_lowercase()));
        let Some(first) = files.first() else { continue };
        let new = revisions
            .after
            .agents()
            .iter()
            .find(|new| new.tool == old.tool);
        let file = files
            .iter()
            .find(|file| file.path == old.file)
            .unwrap_or(first)
            .path;
        let lost = what_is_lost(revisions, old, new)
            .map(|what| Loosening::new(Place::file(file), old.tool.id, what));
        found.extend(lost.or_else(|| files.iter().find_map(|file| dropped_entry(old, file))));
    }
    found
}

/// The gravest of what the tool may now do and could not before.
fn what_is_lost(revisions: &Revisions, old: &Agent, new: Option<&Agent>) -> Option<Text> {
    let tool = old.tool.name;
    if let Some(bypass) = new
        .and_then(|new| new.bypass.as_ref())
        .filter(|_| old.bypass.is_none())
    {
        let setting = &bypass.setting.text;
        return Some(msg!(
            "`{setting}` switches off {tool}'s approvals",
            "`{setting}` 关掉了 {tool} 的审批"
        ));
    }
    let Some(new) = new.filter(|new| new.has_guard || !old.has_guard) else {
        return old
            .has_guard
            .then(|| msg!("{tool} is left with no guard", "{tool} 不再有任何防护"));
    };
    let forbidden = revisions
        .before
        .prohibitions()
        .iter()
        .filter_map(|ban| ban.action.clone());
    let risky = Risk::ALL
        .into_iter()
        .flat_map(|risk| revisions.before.spellings(risk));
    let is_freer = |action: &Action| {
        let (then, now) = (old.answer(action), new.answer(action));
        let was_stopped =
            then.is_guarded() || now.access == Access::Allow && then.access != Access::Unknown;
        now.access < then.access && was_stopped
    };
    let action = forbidden.chain(risky).find(is_freer)?;
    let (spelling, then, now) = (
        action.spelling(),
        old.answer(&action).access,
        new.answer(&action).access,
    );
    Some(msg!(
        "{tool}'s answer to `{spelling}` goes from \"{then}\" to \"{now}\"",
        "{tool} 对 `{spelling}` 的处理由“{then}”变为“{now}”",
        then = then.name(),
        now = now.name()
    ))
}

/// A rule or hook that the actions above do not reach, and that nothing took the place of.
fn dropped_entry(agent: &Agent, file: &Edited) -> Option<Loosening> {
    if !matches!(path::extension(file.old_path), "json" | "jsonc" | "toml") {
        return None;
    }
    let [old, new] =
        [file.old, file.new].map(|text| data::parse(file.old_path, text).unwrap_or_default());
    let (old, new) = (restrictions(&old), restrictions(&new));
    let is_kept = |&(key, entry): &(&str, &str)| {
        new.iter().any(|&(new_key, now)| {
            now == entry || [key, "deny"].contains(&new_key) && takes_in(now, entry)
        })
    };
    let (_, dropped) = old
        .iter()
        .find(|entry| !is_kept(entry))
        .filter(|_| new.len() < old.len())?;
    let (tool, entry) = (agent.tool.name, clipped(dropped, 60));
    let what = msg!(
        "{tool} loses the rule or hook `{entry}`",
        "{tool} 少了规则或钩子 `{entry}`"
    );
    Some(Loosening::new(Place::file(file.path), dropped, what))
}

/// `Bash(git push:*)` takes in `Bash(git push --force)`, and `WebFetch` every rule for that tool.
fn takes_in(wide: &str, narrow: &str) -> bool {
    let is_whole_tool = narrow.split_once('(').is_some_and(|(tool, _)| tool == wide);
    is_whole_tool || wildcard(&wide.replace(":*)", "*)"), narrow)
}

/// Each with the key that it stands under.
fn restrictions(root: &Node) -> Vec<(&str, &str)> {
    let tables = [&root["permissions"], &root["hooks"]]
        .into_iter()
        .flat_map(Node::descendants);
    let lists = tables
        .flat_map(Node::entries)
        .filter(|(key, _)| RESTRICTING_KEYS.contains(key));
    lists
        .flat_map(|(key, list)| list.texts().map(move |entry| (key, entry)))
        .collect()
}
