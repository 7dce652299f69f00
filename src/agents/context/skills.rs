//! Skills that a tool leaves out of its list.

use super::descriptor::{Skills, WhyUnread};
use super::find::split_at_hidden_folder;
use super::loading::Startup;
use crate::agents::tools::chosen;
use crate::parse::path;
use crate::prose::document::Document;
use crate::scanner::Repo;

const NAME: &str = "SKILL.md";

/// The first tool in use that looks in the skill's folder and drops it.
pub fn dropped(
    repo: &Repo,
    startups: &[Startup],
    named: &[String],
    skill: &Document,
) -> Option<(&'static str, WhyUnread)> {
    let (_, place) =
        split_at_hidden_folder(&skill.path).filter(|_| path::name(&skill.path) == NAME)?;
    let (mut has_a_reader, mut elsewhere) = (false, None);
    for tool in chosen(named) {
        let Some(skills) = &tool.instructions.skills else {
            continue;
        };
        let Some(folder) = skills
            .folders
            .iter()
            .position(|folder| path::is_within(place, folder))
        else {
            elsewhere.get_or_insert((
                tool.name,
                WhyUnread::SkillElsewhere {
                    folder: skills.folders[0],
                },
            ));
            continue;
        };
        has_a_reader = true;
        let is_in_use = folder == 0 || startups.iter().any(|startup| startup.tool == tool);
        if is_in_use && let Some(why) = cause(repo, skills, place, skill) {
            return Some((tool.name, why));
        }
    }
    elsewhere.filter(|_| !has_a_reader && !named.is_empty())
}

fn cause(repo: &Repo, skills: &Skills, place: &str, skill: &Document) -> Option<WhyUnread> {
    let is_nested = place.matches('/').count() > 3;
    if !is_nested {
        return (skills.drops)(skill);
    }
    // It may be a page of the skill above it, or belong to a plugin.
    let mut above = path::ancestors(path::parent(path::parent(&skill.path)))
        .take(place.matches('/').count() - 3);
    if above.any(|folder| {
        repo.first_of(folder, &[NAME, "plugin.json", ".claude-plugin/plugin.json"])
            .is_some()
    }) {
        return None;
    }
    if skills.finds_nested {
        (skills.drops)(skill)
    } else {
        Some(WhyUnread::SkillTooDeep)
    }
}
