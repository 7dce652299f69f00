//! What the repository says and holds. Each fact is worked out once, when a rule first asks for it.

pub mod agents;
pub mod ci;
pub mod commands;
pub mod context;
pub mod delivery;
pub mod document;
pub mod drafts;

pub mod history;
pub mod labels;
pub mod prohibitions;
pub mod references;
pub mod sheets;
pub mod suite;
pub mod sweep;
pub mod symbols;

use std::sync::OnceLock;

use rayon::prelude::*;

use self::commands::{Documented, Resolver, Suggestion};
use self::document::Document;
use crate::config::Settings;
use crate::model::{Job, Measurements, Place};
use crate::parse::path;
use crate::scanner::Repo;
use crate::scanner::role::{self, Role};
use crate::sys::git::Commit;

/// A single document that is judged in place of the repository's own.
pub enum Trial {
    Sheet(Document),
    Description(Document, Option<history::Branch>),
}

impl Trial {
    pub fn document(&self) -> &Document {
        let (Trial::Sheet(doc) | Trial::Description(doc, _)) = self;
        doc
    }
}

/// Facts wait on one another, so they must be asked for from plain threads and never from inside a rayon job.
pub struct Facts<'r> {
    pub repo: &'r Repo,
    pub settings: &'r Settings,
    pub trial: Option<&'r Trial>,
    /// Set by `verify`.
    pub measured: Option<&'r Measurements>,
    pub resolver: Resolver<'r>,
    lazy: Lazy,
}

/// Declares each cached fact once: its name, its type and how it is worked out.
macro_rules! lazy_facts {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $work_out:expr;)*) => {
        #[derive(Default)]
        struct Lazy {
            $($name: OnceLock<$kind>,)*
        }

        impl Facts<'_> {
            $($(#[$doc])* pub fn $name(&self) -> &$kind {
                self.lazy.$name.get_or_init(|| ($work_out as fn(&Facts) -> $kind)(self))
            })*
        }
    };
}

lazy_facts! {
    context: context::Context = |facts| context::Context::read(facts.repo);
    /// README and CONTRIBUTING.
    guides: Vec<Document> = |facts| document::guides(facts.repo);
    /// The commands that the context files and guides give.
    commands: Vec<Documented> = |facts| facts.docs().collect::<Vec<_>>().par_iter().flat_map_iter(|doc| commands::documented(&facts.resolver, doc)).collect();
    suggestions: Vec<Option<Suggestion>> = |facts| Job::DOCUMENTED.map(|job| commands::defined(&facts.resolver, job)).into();
    mentions: references::Mentions = references::Mentions::collect;
    dead_paths: Vec<references::Dead> = references::dead;
    symbols: Vec<symbols::Symbol> = symbols::named;
    sweep: sweep::Sweep = sweep::Sweep::run;
    suite: suite::Suite = |facts| suite::Suite::assemble(facts.repo, facts.sweep());
    ci: ci::Ci = ci::Ci::read;
    /// `None` without git, and before the first commit.
    recent_commits: Option<Vec<Commit>> = |facts| history::recent(facts.repo);
    sheets: Vec<sheets::Source> = sheets::read;
    delivery: delivery::Delivery = delivery::Delivery::read;
    agents: Vec<agents::Agent> = |facts| agents::configured(facts.repo);
    prohibitions: Vec<prohibitions::Prohibition> = prohibitions::read;
    launches: Vec<agents::Launch> = agents::launches;
    test_run: ci::TestRun = |facts| facts.ci().test_run(facts);
    /// Whether the audited folder holds a program, as opposed to documents and the odd script.
    has_code: bool = |facts| facts.repo.in_scope().any(|file| file.role == Role::Own && role::is_program(&file.path));
}

impl<'r> Facts<'r> {
    pub fn new(repo: &'r Repo, settings: &'r Settings, trial: Option<&'r Trial>) -> Facts<'r> {
        Facts { repo, settings, trial, measured: None, resolver: Resolver::new(repo), lazy: Lazy::default() }
    }

    pub fn with_measurements(self, measured: &'r Measurements) -> Facts<'r> {
        Facts { measured: Some(measured), ..self }
    }

    /// Context files with their imports, then README and CONTRIBUTING.
    pub fn docs(&self) -> impl Iterator<Item = &Document> {
        let context = self.context();
        let guides =
            self.guides().iter().filter(|guide| context.instructions().all(|file| file.doc.path != guide.path));
        context.instructions().map(|file| &file.doc).chain(guides)
    }

    pub fn suggestion(&self, job: Job) -> Option<&Suggestion> {
        self.suggestions().get(job as usize)?.as_ref()
    }

    /// The commands that the docs give for `job` and that reach the audited folder.
    pub fn documented(&self, job: Job) -> impl Iterator<Item = &Documented> {
        let reaches = |folder: &str| path::overlap(folder, &self.repo.scope);
        self.commands().iter().filter(move |command| {
            command.is_for(job) && reaches(command.resolution.folder.as_ref().unwrap_or(&command.folder))
        })
    }

    /// The command to use for `job`: the one in the settings, else the docs' plainest, else the runner's.
    pub fn command_for(&self, job: Job) -> Option<Suggestion> {
        if let Some(command) = self.settings.commands.get(job.id()) {
            return Some(Suggestion::new(
                &self.resolver,
                command,
                &self.settings.folder,
                &Place::file(&self.settings.path),
            ));
        }
        let obvious = self.suggestion(job);
        let rank = |command: &&Documented| {
            let is_obvious = obvious
                .is_some_and(|obvious| obvious.command.replace(" run ", " ") == command.text.replace(" run ", " "));
            let other_jobs = Job::DOCUMENTED.iter().filter(|&&other| command.resolution.jobs().has(other)).count();
            (
                command.folder != self.repo.scope,
                !is_obvious,
                command.text.contains("watch"),
                other_jobs,
                command.text.split(' ').count(),
            )
        };
        let documented = self
            .documented(job)
            .filter(|command| {
                command.is_complete()
                    && (command.text.contains([' ', '/']) || command.resolution.targets.is_empty() || job == Job::Test)
            })
            .min_by_key(rank);
        documented
            .map(|command| Suggestion::new(&self.resolver, &command.text, &command.folder, &command.place))
            .or_else(|| obvious.cloned())
    }
}
