//! Resolves a documented command, and decides what its failing to resolve shows.

use std::collections::HashSet;

use super::command::{Documented, Lack, Standing};
use super::reader::{Reader, Setting};
use crate::commands::missing::{Absence, Certainty, Missing};
use crate::commands::resolution::Resolution;
use crate::commands::status::Shell;
use crate::model::{Label, Place};
use crate::parse::path;
use crate::parse::words::has_word;
use crate::scanner::Limit;

const FOLDERS: Limit = (
    12,
    Label::new("folders tried for one command", "个为一条命令尝试的目录"),
);
/// npm starts these scripts by itself, so "on `npm prepare`" names an event and no command.
const NPM_EVENTS: &[&str] = &[
    "prepare",
    "prepublish",
    "prepublishOnly",
    "prepack",
    "postpack",
    "preinstall",
    "postinstall",
];

impl Reader<'_> {
    pub(super) fn add(&mut self, text: &str, place: Place, block: usize, setting: &Setting) {
        let script = self.after_clone(text);
        let resolve = |folder: &str| {
            self.resolver
                .resolve(&script, folder, &place, Shell::STRICT)
        };
        let folders = self.folders(setting);
        let (mut folder, mut resolution) = first_that_works(
            self.resolver.repo.up_to(FOLDERS, &self.doc.path, &folders),
            text,
            resolve,
        );
        self.note_scripts_found(&resolution);
        let has_left =
            self.current.is_none() && !text.starts_with("cd ") || self.is_in_another_clone();
        let is_ours = !has_left && !setting.forbidden;
        let elsewhere = has_left || resolution.folder.is_none();
        let lacking = resolution.lack().cloned();
        let mut standing = Standing::Holds;
        let mut named_home = None;
        if let Some(missing) = lacking
            .clone()
            .map(|missing| self.weighed(missing, text, block))
        {
            let homes = self.homes(&missing);
            named_home = homes
                .iter()
                .find(|home| self.section_names(home, block, &missing.name))
                .cloned();
            // A line that picks its own folder or file is not helped by being started elsewhere.
            let works_in = |home: &&String| {
                resolve(home)
                    .lack()
                    .is_none_or(|lack| lack.caller.is_some())
            };
            standing = match named_home
                .as_ref()
                .or_else(|| homes.first().filter(works_in))
            {
                _ if missing.certainty == Certainty::Possible => Standing::Holds,
                _ if !is_ours || self.is_a_stand_in(&missing) => Standing::Doubtful,
                // A README's `ruby app.rb` is not the file of that name among the tests.
                _ if missing.kind == Absence::Script
                    && named_home.is_none()
                    && !missing.name.contains('/')
                    && self.may_be_another_project(&missing, block) =>
                {
                    Standing::Doubtful
                }
                Some(home) => {
                    (folder, resolution) = (home.clone(), resolve(home));
                    if named_home.is_some() || setting.hypothetical {
                        Standing::Holds
                    } else {
                        Standing::OnlyIn(home.clone())
                    }
                }
                None if setting.hypothetical || self.may_be_another_project(&missing, block) => {
                    Standing::Doubtful
                }
                None if missing.certainty == Certainty::Likely => Standing::Suspect(missing),
                None => Standing::Unknown(missing),
            };
        }
        resolution.unchecked.take_if(|_| setting.hypothetical);
        if script.contains("cd ") {
            self.current = resolution.folder.clone();
            let here = self.current.iter();
            let own = here.filter(|folder| self.resolver.repo.is_folder(folder));
            self.visited.extend(own.cloned());
        }
        self.found.push(Documented {
            text: text.to_owned(),
            place,
            block,
            is_in_a_package: folder.is_empty() || self.resolver.repo.is_package(&folder),
            folder,
            standing,
            lack: lacking.filter(|_| is_ours).map(|missing| Lack {
                missing,
                script,
                folders,
                named_home,
            }),
            resolution,
            forbidden: setting.forbidden,
            elsewhere,
        });
    }

    /// Where the text may mean the command to run, the likeliest first.
    fn folders(&self, setting: &Setting) -> Vec<String> {
        let said = setting
            .folder
            .iter()
            .chain(&self.current)
            .map(String::as_str);
        let visited = self.visited.iter().rev().map(String::as_str);
        let all = said.chain(path::ancestors(&self.doc.base)).chain(visited);
        let mut seen = HashSet::new();
        let distinct = all
            .filter(|folder| seen.insert(*folder))
            .take(FOLDERS.0 + 1);
        distinct.map(str::to_owned).collect()
    }

    /// How sure the absence is, given where and how the document names it.
    fn weighed(&self, missing: Missing, text: &str, block: usize) -> Missing {
        let is_in_code = self.doc.markdown.blocks[block].is_code();
        match missing.kind {
            _ if missing.caller.is_some() => missing,
            Absence::Folder
                if text.contains("&&") && self.is_named_as_ours(&missing.name, block) =>
            {
                Missing {
                    certainty: Certainty::Likely,
                    ..missing
                }
            }
            Absence::Subcommand if !is_in_code && NPM_EVENTS.contains(&missing.name.as_str()) => {
                missing.at_most(Certainty::Possible)
            }
            // In passing, `python main.py` may be any program.
            Absence::Script | Absence::Input if !missing.name.contains('/') && !is_in_code => {
                missing.at_most(Certainty::Likely)
            }
            _ => missing,
        }
    }

    /// The folders in which the missing target or script does exist.
    fn homes(&self, missing: &Missing) -> Vec<String> {
        if missing.caller.is_some() || missing.certainty == Certainty::Possible {
            return Vec::new();
        }
        if let Some(format) = missing.format {
            let defining = self
                .resolver
                .files
                .all(format)
                .filter(|manifest| manifest.names().any(|name| name == missing.name));
            return defining.map(|manifest| manifest.folder.clone()).collect();
        }
        let tail = missing.name.trim_start_matches("./");
        let files = self
            .resolver
            .repo
            .named(path::name(tail))
            .filter(|file| missing.is_a_path() && path::ends_with(file, tail));
        files
            .map(|file| {
                file[..file.len() - tail.len()]
                    .trim_end_matches('/')
                    .to_owned()
            })
            .collect()
    }

    /// Whether a heading above the block, or the text of its section so far, names the folder.
    /// The name of the target does not count: `test-api` does not say `api/`.
    fn section_names(&self, folder: &str, index: usize, target: &str) -> bool {
        let (markdown, name) = (&self.doc.markdown, path::name(folder).to_lowercase());
        let block = &markdown.blocks[index];
        let mut texts = std::iter::once(block)
            .chain(markdown.earlier_in_section(index))
            .chain(markdown.headings(block));
        !name.is_empty()
            && texts.any(|block| has_word(&block.text.replace(target, "").to_lowercase(), &name))
    }
}

/// The first folder in which nothing is lacking; else the one in which the lack is least sure.
fn first_that_works<'a>(
    folders: impl Iterator<Item = &'a String>,
    text: &str,
    resolve: impl Fn(&str) -> Resolution,
) -> (String, Resolution) {
    let mut best: Option<(&String, Resolution)> = None;
    // What a recipe lacks, it lacks wherever it is started from.
    let doubt = |found: &Resolution| {
        (
            found.folder.is_none(),
            found
                .lack()
                .filter(|missing| missing.caller.is_none())
                .map(|missing| missing.certainty),
        )
    };
    for folder in folders {
        let found = resolve(folder);
        // `npm --prefix docs test`, in a page of `docs/`, is meant for the folder above.
        let is_one_level_in =
            found.unchecked.is_some() && text.split(' ').any(|word| word == path::name(folder));
        if doubt(&found) == (false, None) && !is_one_level_in {
            return (folder.clone(), found);
        }
        if best
            .as_ref()
            .is_none_or(|(_, known)| doubt(&found) < doubt(known))
        {
            best = Some((folder, found));
        }
    }
    best.map(|(folder, found)| (folder.clone(), found))
        .unwrap_or_default()
}
