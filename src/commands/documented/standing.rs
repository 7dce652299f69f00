//! Resolves a documented command, and decides what its failing to resolve shows.

use super::command::{Documented, Standing};
use super::reader::{Reader, Setting};
use crate::commands::resolution::Missing;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::lines::line_around;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, has_word};
use crate::prose::paths::is_placeholder;

const MAKING_VERBS: [&str; 9] = [
    "curl", "wget", "cat >", "cp ", "ave ", "reate", "保存", "创建", "下载",
];
const STAND_INS: &[&str] = &[
    "foo",
    "bar",
    "baz",
    "xxx",
    "x",
    "name",
    "script",
    "target",
    "task",
    "recipe",
    "command",
    "cmd",
    "something",
    "taskname",
    "task-name",
    "script-name",
    "target-name",
    "my-task",
    "my-script",
];
static FOR_DEVELOPERS: Words = Words::new(&[
    "develop*",
    "contribut*",
    "test",
    "tests",
    "testing",
    "build*",
    "开发",
    "贡献",
    "测试",
    "构建",
]);

impl Reader<'_> {
    pub(super) fn add(&mut self, text: &str, place: Place, block: usize, setting: &Setting) {
        let follows_clone = self
            .found
            .iter()
            .rev()
            .take(3)
            .any(|earlier| earlier.text.contains(" clone "))
            || text.contains(" clone ");
        let script = if follows_clone {
            self.without_clone_folder(text)
        } else {
            text.to_owned()
        };
        let resolve = |folder: &str| {
            self.resolver
                .resolve(&script, folder, &place, Shell::STRICT)
        };
        let mut folders: Vec<&str> = setting
            .folder
            .iter()
            .chain(&self.current)
            .chain([&self.doc.base])
            .map(String::as_str)
            .collect();
        folders.extend(
            path::ancestors(&self.doc.base)
                .skip(1)
                .chain(self.visited.iter().rev().map(String::as_str)),
        );
        folders.dedup();
        let attempts = folders
            .iter()
            .take(12)
            .map(|&folder| (folder.to_owned(), resolve(folder)));
        let mut first = None;
        let best = attempts.into_iter().find(|attempt| {
            first.get_or_insert_with(|| attempt.clone());
            attempt.1.missing.is_none() && attempt.1.folder.is_some()
        });
        let Some((mut folder, mut resolution)) = best.or(first) else {
            return;
        };
        let elsewhere =
            self.current.is_none() && !text.starts_with("cd ") || resolution.folder.is_none();
        let mut standing = Standing::Holds;
        if let Some(missing) = resolution.missing.clone() {
            let homes = self.homes(&missing);
            let named = homes.iter().find(|home| self.section_names(home, block));
            let is_stand_in = STAND_INS.contains(&missing.name.as_str())
                || is_placeholder(&missing.name)
                || self.is_defined_in_the_text(&missing.name)
                || self.is_made_on_the_way(&missing);
            standing = match named.or(homes.first()) {
                _ if elsewhere || setting.forbidden || is_stand_in => Standing::Doubtful,
                Some(home) => {
                    (folder, resolution) = (home.clone(), resolve(home));
                    if named.is_some() || setting.hypothetical {
                        Standing::Holds
                    } else {
                        Standing::OnlyIn(home.clone())
                    }
                }
                // With no such runner file anywhere, a README is speaking of its readers' projects.
                None if setting.hypothetical
                    || missing.runner.is_some()
                        && missing.manifest.is_none()
                        && self.is_for_users(block) =>
                {
                    Standing::Doubtful
                }
                None => Standing::Unknown(missing),
            };
        }
        if script.contains("cd ") {
            self.current = resolution.folder.clone();
            self.visited.extend(resolution.folder.clone());
        }
        self.found.push(Documented {
            text: text.to_owned(),
            place,
            block,
            is_in_a_package: folder.is_empty() || self.resolver.repo.is_package(&folder),
            folder,
            standing,
            resolution,
            forbidden: setting.forbidden,
            elsewhere,
        });
    }

    /// After `git clone`, `cd name/sub` means `sub` of this repository.
    fn without_clone_folder(&self, text: &str) -> String {
        let Some((before, after)) = text.split_once("cd ") else {
            return text.to_owned();
        };
        let target = after.split_whitespace().next().unwrap_or("");
        let is_cloned =
            |name: &str| {
                before.contains(name)
                    || self.found.iter().rev().take(3).any(|earlier| {
                        earlier.text.contains(" clone ") && earlier.text.contains(name)
                    })
            };
        let (first, rest) = target.split_once('/').unwrap_or((target, "."));
        if self.resolver.repo.is_folder(first) && !is_cloned(first) {
            text.to_owned()
        } else {
            format!("{before}cd ./{rest}{}", &after.trim_start()[target.len()..])
        }
    }

    /// The folders in which the missing target or script does exist.
    fn homes(&self, missing: &Missing) -> Vec<String> {
        let repo = self.resolver.repo;
        let Some(runner) = missing.runner else {
            let tail = missing.name.trim_start_matches("./");
            let files = repo
                .named(path::name(tail))
                .filter(|file| path::ends_with(file, tail));
            return files
                .map(|file| {
                    file[..file.len() - tail.len()]
                        .trim_end_matches('/')
                        .to_owned()
                })
                .collect();
        };
        let defining = self
            .resolver
            .manifests
            .all(runner)
            .filter(|manifest| manifest.find(&missing.name).next().is_some());
        defining.map(|manifest| manifest.folder.clone()).collect()
    }

    /// Whether a heading above the block, or the text of its section so far, names the folder.
    fn section_names(&self, folder: &str, index: usize) -> bool {
        let blocks = &self.doc.markdown.blocks;
        let start = blocks[index].heading.map_or(0, |heading| heading + 1);
        let name = path::name(folder).to_lowercase();
        let mut texts = blocks[start..=index]
            .iter()
            .rev()
            .take(40)
            .chain(self.doc.markdown.headings(&blocks[index]));
        !name.is_empty() && texts.any(|block| has_word(&block.text.to_lowercase(), &name))
    }

    fn is_for_users(&self, block: usize) -> bool {
        let mut headings = self.doc.markdown.headings(&self.doc.markdown.blocks[block]);
        path::stem(&self.doc.path)
            .to_lowercase()
            .starts_with("readme")
            && !headings.any(|heading| FOR_DEVELOPERS.is_in(&heading.text))
    }

    /// A script that the document has its reader download, copy or write.
    fn is_made_on_the_way(&self, missing: &Missing) -> bool {
        let source = &self.doc.source;
        let mut mentions =
            memchr::memmem::find_iter(source.as_bytes(), path::name(&missing.name)).take(50);
        missing.runner.is_none()
            && mentions.any(|at| contains_any(line_around(source, at), &MAKING_VERBS))
    }

    /// A README may show a script for its readers to add to their own project.
    fn is_defined_in_the_text(&self, name: &str) -> bool {
        let definitions = [
            format!("\"{name}\":"),
            format!("\n{name}:"),
            format!("tasks.{name}]"),
        ];
        let code = self
            .doc
            .markdown
            .blocks
            .iter()
            .filter(|block| block.is_code());
        contains_any(
            self.all_code
                .get_or_init(|| code.flat_map(|block| ["\n", &block.text]).collect()),
            &definitions.each_ref().map(String::as_str),
        )
    }
}
