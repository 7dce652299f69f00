//! Whether a `git clone` in a document fetches this repository or another.

use super::reader::{Cloned, Reader};
use crate::commands::resolution::Resolution;
use crate::model::Place;
use crate::parse::path;
use crate::parse::shell::{self, is_dynamic};
use crate::parse::text::head;
use crate::prose::paths::is_placeholder;

/// Files near whose top the project gives its name or its address.
const NAMING_FILES: &[&str] = &[
    "package.json",
    "pyproject.toml",
    "Cargo.toml",
    "go.mod",
    "composer.json",
    "setup.py",
    "pom.xml",
    "mix.exs",
    "pubspec.yaml",
    "CMakeLists.txt",
];
const NAMING_BYTES: usize = 2_000;

impl Reader<'_> {
    /// Notes a clone, and gives the command with the clone's folder taken out of its `cd`.
    pub(super) fn after_clone(&mut self, text: &str) -> String {
        if let Some(name) = cloned_name(text) {
            let is_ours = is_dynamic(&name) || is_placeholder(&name) || self.is_own_name(&name);
            // A project's own address also stands in its badges and links.
            let is_linked = || {
                self.doc.source.matches(&format!("/{name}")).count()
                    > self.doc.source.matches(" clone ").count()
            };
            let is_named = self.resolver.repo.first_of("", NAMING_FILES).is_some();
            self.cloned = Some(Cloned {
                is_other: !is_ours && is_named && !is_linked(),
                is_ours,
                is_entered: false,
                name,
            });
        }
        let (Some(cloned), Some((before, after))) = (
            self.cloned.as_mut().filter(|cloned| !cloned.is_entered),
            text.split_once("cd "),
        ) else {
            return text.to_owned();
        };
        let target = after.split_whitespace().next().unwrap_or("");
        let (first, rest) = target.split_once('/').unwrap_or((target, "."));
        if self.resolver.repo.is_folder(first) && first != cloned.name {
            return text.to_owned();
        }
        cloned.is_entered = true;
        format!("{before}cd ./{rest}{}", &after.trim_start()[target.len()..])
    }

    /// A script that this repository has at the very same path shows that the clone is this one.
    pub(super) fn note_scripts_found(&mut self, found: &Resolution) {
        let is_script = |place: &Place| place.line.is_none() && place.path.contains('/');
        if let Some(cloned) = self
            .cloned
            .as_mut()
            .filter(|_| found.targets.iter().any(is_script))
        {
            (cloned.is_ours, cloned.is_other) = (true, false);
        }
    }

    pub(super) fn is_in_another_clone(&self) -> bool {
        self.cloned
            .as_ref()
            .is_some_and(|cloned| cloned.is_other && cloned.is_entered)
    }

    pub(super) fn may_be_in_another_clone(&self) -> bool {
        self.cloned.as_ref().is_some_and(|cloned| !cloned.is_ours)
    }

    /// Whether the README's title or a manifest gives `name`, however its words are joined.
    pub(super) fn is_own_name(&self, name: &str) -> bool {
        let repo = self.resolver.repo;
        let letters = |text: &str| {
            text.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), "")
        };
        let name = letters(name);
        let titles = [
            self.doc.source.as_str(),
            repo.text("README.md").unwrap_or(""),
        ]
        .into_iter()
        .filter_map(|text| {
            text.lines().find(|line| {
                line.starts_with("# ") || line.starts_with("title:") || line.contains("<h1")
            })
        });
        let is_in_title = titles
            .map(letters)
            .any(|title| title.contains(&name) || title.len() > 2 && name.contains(&title));
        let naming_lines = NAMING_FILES
            .iter()
            .filter_map(|file| repo.text(file))
            .flat_map(|text| head(text, NAMING_BYTES).lines());
        let is_about_itself = |line: &&str| {
            [
                "name",
                "module",
                "project",
                "url",
                "repository",
                "artifactId",
                "app:",
            ]
            .iter()
            .any(|key| line.contains(key))
        };
        is_in_title
            || naming_lines
                .filter(is_about_itself)
                .any(|line| letters(line).contains(&name))
    }
}

/// The last part of the address in `git clone ADDRESS` or `gh repo clone OWNER/NAME`.
fn cloned_name(text: &str) -> Option<String> {
    if !text.contains(" clone ") {
        return None;
    }
    let argv = shell::argvs(text)
        .into_iter()
        .find(|argv| argv.iter().any(|word| word == "clone"))?;
    let address = argv
        .iter()
        .find(|word| word.contains(['/', '<', '$']))
        .or(argv.last())?;
    let name = if is_dynamic(path::name(address)) {
        address
    } else {
        path::name(address.trim_end_matches('/'))
    };
    Some(name.trim_end_matches(".git").to_owned())
}
