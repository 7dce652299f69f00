//! The instruction files that agents read, and which tool loads which.

pub(super) mod descriptor;
pub(super) mod file;
mod find;
mod loading;
mod skills;
mod unread;

pub use self::descriptor::WhyUnread;
pub use self::file::{ContextFile, Import, Purpose};
pub use self::loading::Startup;
pub use self::unread::Unread;

use crate::parse::path;
use crate::scanner::Repo;

/// A tool gets little if another loads this many times as much.
const SMALL_SHARE: usize = 3;

pub struct Context {
    /// Each real file once, however many links and imports lead to it.
    pub files: Vec<ContextFile>,
    pub startups: Vec<Startup>,
    pub unread: Vec<Unread>,
    /// A main file for the audited folder that exists, but whose text the audit could not get.
    pub skipped: Option<String>,
    scope: String,
}

impl Context {
    /// `named` is the `agents` of our settings.
    pub fn read(repo: &Repo, named: &[String]) -> Context {
        let found = find::candidates(repo);
        let files = find::with_imports(repo, &found);
        let mut startups = loading::startups(repo, &files, named);
        let unread = unread::find(repo, &files, &startups, named);
        startups.retain(|startup| startup.cost.lines > 0);
        // Two full guides for two tools often differ, and are left alone unless the settings ask.
        let most = startups
            .iter()
            .map(|startup| startup.cost.tokens)
            .max()
            .unwrap_or(0);
        for startup in &mut startups {
            let gets_little =
                startup.tool.is_confirmed() && startup.cost.tokens * SMALL_SHARE < most;
            startup.is_judged_alone = gets_little || !named.is_empty();
        }
        Context {
            unread,
            skipped: find::unreadable_main_file(repo, found),
            scope: repo.scope.clone(),
            files,
            startups,
        }
    }

    pub fn get(&self, repo: &Repo, path: &str) -> Option<&ContextFile> {
        file::file_at(repo, &self.files, path)
    }

    pub fn instructions(&self) -> impl Iterator<Item = &ContextFile> {
        self.files.iter().filter(|file| file.is_instruction())
    }

    /// The files with content that apply to the whole audited folder.
    pub fn governing(&self) -> Vec<&ContextFile> {
        self.instructions()
            .filter(|file| path::is_within(&self.scope, &file.doc.base) && file.has_content())
            .collect()
    }

    /// The tools that get none of `files`, unless that is already reported as a file which they do not load.
    pub fn out_of_reach(&self, files: &[&ContextFile]) -> Vec<&Startup> {
        let gets_one = |startup: &Startup| {
            files
                .iter()
                .any(|file| startup.within_reach.contains(&file.doc.path))
        };
        let is_reported = |startup: &Startup| {
            self.unread
                .iter()
                .any(|unread| unread.hides_instructions_from(startup.tool))
        };
        self.startups
            .iter()
            .filter(|startup| {
                startup.is_judged_alone && !gets_one(startup) && !is_reported(startup)
            })
            .collect()
    }

    /// The file to add a missing part to.
    pub fn main_path(&self) -> String {
        let nearest = self
            .governing()
            .into_iter()
            .filter(|file| file.purpose == Purpose::Main)
            .min_by_key(|file| std::cmp::Reverse(file.doc.base.len()));
        nearest.map_or_else(
            || path::child(&self.scope, "AGENTS.md"),
            |file| file.doc.path.clone(),
        )
    }
}
