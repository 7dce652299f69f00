//! The rules of one `.gitignore`.

use foldhash::HashMap;
use gix_glob::pattern::Case;
use gix_glob::{Pattern, wildmatch};

use super::path;

/// Each rule with its line.
#[derive(Default)]
pub struct Rules {
    with_wildcards: Vec<(usize, Pattern)>,
    /// By the name that they end in. A list of many files costs nothing to ask.
    plain: HashMap<String, Vec<(usize, Pattern)>>,
}

impl Rules {
    pub fn parse(text: &str) -> Rules {
        let mut rules = Rules::default();
        for (pattern, line, _) in gix_ignore::parse(text.as_bytes(), false) {
            let list = match pattern.first_wildcard_pos {
                Some(_) => &mut rules.with_wildcards,
                None => rules
                    .plain
                    .entry(path::name(&pattern.text.to_string()).to_owned())
                    .or_default(),
            };
            list.push((line, pattern));
        }
        rules
    }

    /// Of a file or folder below the rules' own. `None` if no rule speaks of it or of a folder above it.
    pub fn ignores(&self, path: &str) -> Option<bool> {
        let places = path::ancestors(path.trim_matches('/'));
        let mut places = places.take_while(|place| !place.is_empty());
        places.find_map(|place| Some(!self.last_for(place)?.is_negative()))
    }

    fn last_for(&self, place: &str) -> Option<&Pattern> {
        let name = path::name(place);
        let name_start = Some(place.len() - name.len()).filter(|&start| start > 0);
        let fits = |(_, rule): &&(usize, Pattern)| {
            let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
            rule.matches_repo_relative_path(
                place.into(),
                name_start,
                Some(true),
                Case::Sensitive,
                mode,
            )
        };
        let lists = self
            .plain
            .get(name)
            .into_iter()
            .chain([&self.with_wildcards]);
        let fitting = lists.filter_map(|rules| rules.iter().rfind(fits));
        fitting.max_by_key(|(line, _)| line).map(|(_, rule)| rule)
    }
}

#[cfg(test)]
mod tests {
    use super::Rules;

    #[test]
    fn the_last_rule_for_the_nearest_place_decides() {
        let rules = Rules::parse("*.log\n!keep.log\nold.log\n!old.*\n/out/\ndocs/site\n# note\n");
        for (path, answer) in [
            ("a/run.log", Some(true)),
            ("a/keep.log", Some(false)),
            ("old.log", Some(false)),
            ("out/a/b.js", Some(true)),
            ("a/out", None),
            ("docs/site/index.html", Some(true)),
            ("a/docs/site", None),
            ("# note", None),
        ] {
            assert_eq!(rules.ignores(path), answer, "{path}");
        }
    }
}
