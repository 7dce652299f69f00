//! What the repository says and holds. Each fact is worked out once, when a rule first asks for it.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};
use std::thread::{Scope, ScopedJoinHandle};

use crate::agents::context::Context;
use crate::agents::{self, Action, Risk, prohibitions};
use crate::claims::{self, Claims, Judgement, Page, Sought, Wanted};
use crate::clues::{self, ClueKind, test_data};
use crate::commands::{self, Documented, Resolver, Step, Suggestion, ci, needs, toolchains};
use crate::config::Settings;
use crate::documents::{context_parts, delivery, sheets};
use crate::model::change::Comparison;
use crate::model::{Area, Job, Measurements, PartReading, Place, Text};
use crate::parse::path;
use crate::parse::sentences::Sentence;
use crate::prose::absolutes;
use crate::prose::document::{self, Document};
use crate::scanner::history;
use crate::scanner::role::{self, Role};
use crate::scanner::{Limit, Repo};
use crate::suite::{self, Habit, Suite};
use crate::sweep::{Common, Sweep};
use crate::sys::git::Commit;

/// A single document that is judged in place of the repository's own.
pub enum Trial {
    Sheet(Document),
    Description(Document, Option<history::Branch>),
}

impl Trial {
    pub fn area(&self) -> Area {
        match self {
            Trial::Sheet(_) => Area::Task,
            Trial::Description(..) => Area::Delivery,
        }
    }

    pub fn document(&self) -> &Document {
        let (Trial::Sheet(doc) | Trial::Description(doc, _)) = self;
        doc
    }
}

pub const GATE_RULE: &str = "boundary/gate-loosened";

/// The change that `--staged`, `--since` or `pr --base` judges.
#[derive(Clone, Copy)]
pub struct UnderReview<'r> {
    pub base: &'r Repo,
    pub comparison: &'r Comparison,
    /// The base's own.
    pub old_settings: &'r Settings,
    pub is_under_base_policy: bool,
}

/// A handle on the cache, tied to the thread that holds it. Facts wait on one another and use rayon inside, so a
/// rayon job that asked for one could deadlock. No such job can capture this; `spawn` gives a plain thread its own.
pub struct Facts<'r> {
    pub repo: &'r Repo,
    pub settings: &'r Settings,
    pub trial: Option<&'r Trial>,
    /// Set by `verify`.
    pub measured: Option<&'r Measurements>,
    change: Option<UnderReview<'r>>,
    common: Option<&'r Common<'r>>,
    pub resolver: Arc<Resolver<'r>>,
    lazy: Arc<Lazy>,
    tied_to_its_thread: PhantomData<*const ()>,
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
    context: Context = |facts| Context::read(facts.repo, &facts.settings.agents);
    /// README and CONTRIBUTING.
    guides: Vec<Document> = |facts| document::guides(facts.repo);
    /// The commands that the context files and guides give.
    commands: Vec<Documented> = |facts| commands::documented_in(&facts.resolver, facts.docs().collect());
    /// For each of `Job::DOCUMENTED`, once it is asked for.
    suggestions: [OnceLock<Option<Suggestion>>; Job::DOCUMENTED.len()] = |_| Default::default();
    dead_commands: Vec<commands::Dead> = |facts| commands::dead(facts.commands(), facts.repo, facts.base());
    /// For each dead command, whether history lacks its script.
    scripts_never_here: Vec<bool> = |facts| commands::never_here(facts.dead_commands(), facts.commands(), facts.repo);
    configured_commands: Vec<commands::Configured> = |facts| commands::configured(&facts.resolver, facts.settings);
    has_runner_file: bool = |facts| commands::has_runner_file(&facts.resolver, facts.scope());
    fetches_by_itself: bool = |facts| needs::fetches_by_itself(facts.repo);
    ci: ci::Ci = |facts| ci::read(facts.repo);
    test_run: ci::TestRun = |facts| ci::test_run(facts.ci(), &facts.resolver);

    linked_pages: Vec<Document> = |facts| {
        claims::linked_pages(facts.repo, facts.context(), facts.guides())
    };
    linked_commands: Vec<Documented> = |facts| {
        commands::documented_in(&facts.resolver, facts.linked_pages().iter().collect())
    };
    dead_linked_commands: Vec<commands::Dead> = |facts| {
        commands::dead(facts.linked_commands(), facts.repo, facts.base())
    };
    /// The paths, symbols and headings that the pages name.
    claims: Claims = |facts| Claims::collect(facts.repo, &facts.pages());
    judgements: Vec<Judgement> = |facts| {
        let base = facts.base().and_then(Repo::tip);
        claims::judge(facts.repo, base, &facts.pages(), facts.claims(), &facts.sweep().wanted)
    };

    sweep: Sweep = |facts| Sweep::run(facts.repo, Wanted::new(facts.sought()), facts.common);
    suite: Suite = |facts| Suite::assemble(facts.repo, &facts.sweep().test_files);
    unrun_tests: Vec<suite::Unrun> = |facts| {
        suite::unrun(&facts.resolver, &facts.sweep().test_files, facts.commands(), facts.ci())
    };
    may_have_unseen_tests: bool = |facts| suite::may_have_unseen_tests(facts.repo);
    testing_habit: Habit = |facts| Habit::of(facts.recent_commits().as_deref().unwrap_or(&[]));
    shared_test_data: Vec<(Place, test_data::Shared)> = |facts| {
        test_data::shared(facts.repo, &facts.sweep().clues)
    };
    keys_of_tests: HashSet<String> = |facts| clues::keys_of_tests(facts.repo, &facts.sweep().clues);
    risky_searches: Vec<(Place, test_data::LikeRisk)> = |facts| {
        let asking = facts.sheets().iter().filter(|sheet| sheet.wants_any_case && !sheet.is_done);
        let sheets: Vec<&str> = asking.map(|sheet| sheet.path.as_str()).collect();
        test_data::risky_searches(facts.repo, &facts.sweep().clues, &sheets, facts.ci())
    };
    /// Whether the audited folder holds a program, as opposed to documents and the odd script.
    has_code: bool = |facts| {
        facts.repo.in_scope().any(|file| file.role == Role::Own && role::is_program(&file.path))
    };
    /// `None` without git, and before the first commit.
    recent_commits: Option<Vec<Commit>> = |facts| history::recent(facts.repo);

    sheets: Vec<sheets::Source> = |facts| match facts.trial {
        Some(Trial::Sheet(doc)) => vec![sheets::on_trial(&facts.resolver, doc)],
        _ => sheets::read(&facts.resolver),
    };
    delivery: delivery::Delivery = |facts| {
        let docs: Vec<&Document> = facts.docs().collect();
        delivery::Delivery::read(facts.repo, &docs, facts.context(), facts.ci())
    };
    habits: delivery::Habits = |facts| {
        delivery::Habits::of(facts.repo, facts.recent_commits().as_deref().unwrap_or_default())
    };
    /// Of the description on trial, indexed by `delivery::Part`.
    description_parts: Vec<PartReading> = |facts| match facts.description() {
        Some((doc, _)) => delivery::given(&facts.resolver, facts.delivery().template.as_ref(), doc).into(),
        None => Vec::new(),
    };
    /// The commands in the description on trial.
    cited_commands: Vec<Documented> = |facts| match facts.description() {
        Some((doc, _)) => delivery::cited_commands(&facts.resolver, doc),
        None => Vec::new(),
    };
    untrue_claims: Vec<delivery::Untrue> = |facts| match (facts.description(), facts.change) {
        (Some((doc, Some(branch))), Some(change)) => {
            let (changes, tests) = (&branch.changes, &change.comparison.tests);
            delivery::untrue(doc, &delivery::Diff { before: change.base, after: facts.repo, changes, tests })
        }
        _ => Vec::new(),
    };
    untrue_result: Option<delivery::Untrue> = |facts| delivery::untrue_results(facts.description()?.0);
    undeclared_one_way_steps: Vec<String> = |facts| match facts.description() {
        Some((doc, Some(branch))) => delivery::undeclared_one_way_steps(facts.repo, doc, &branch.changes),
        _ => Vec::new(),
    };

    agents: Vec<agents::Agent> = |facts| agents::configured(facts.repo, &facts.settings.agents);
    missing_servers: Vec<agents::Defect> = |facts| {
        agents::missing_servers(facts.repo, &agents::chosen(&facts.settings.agents))
    };
    prohibitions: Vec<prohibitions::Prohibition> = |facts| {
        prohibitions::read(facts.repo, facts.context())
    };
    launches: Vec<agents::Launch> = |facts| {
        agents::launches(facts.repo, facts.ci(), facts.places_of(&ClueKind::MayStartAgent))
    };
    missing_guards: Vec<agents::Guard> = |facts| {
        agents::missing_guards(facts.repo, facts.agents(), facts.prohibitions(), facts.secret_files())
    };
    writing_reviewers: Vec<agents::WritingReviewer> = |facts| {
        agents::writing_reviewers(facts.repo, facts.context())
    };
    header_defects: Vec<agents::Defect> = |facts| agents::header_defects(facts.context());
    escaping_links: Vec<(String, String)> = |facts| agents::escaping_links(facts.repo);
    secret_files: Vec<String> = |facts| {
        let loads_dotenv = || facts.places_of(&ClueKind::LoadsDotenv).next().is_some();
        agents::secret_files(facts.repo, facts.prohibitions(), loads_dotenv)
    };
    unignored_secret_files: Vec<String> = |facts| {
        agents::unignored_secret_files(facts.repo, facts.secret_files())
    };
}

impl<'r> Facts<'r> {
    pub fn new(repo: &'r Repo, settings: &'r Settings, trial: Option<&'r Trial>) -> Facts<'r> {
        Facts {
            repo,
            settings,
            trial,
            measured: None,
            change: None,
            common: None,
            resolver: Arc::new(Resolver::new(repo)),
            lazy: Arc::default(),
            tied_to_its_thread: PhantomData,
        }
    }

    pub fn with_measurements(self, measured: &'r Measurements) -> Facts<'r> {
        Facts {
            measured: Some(measured),
            ..self
        }
    }

    pub fn with_change(self, change: UnderReview<'r>) -> Facts<'r> {
        Facts {
            change: Some(change),
            ..self
        }
    }

    /// Spares it the files that `common` has read.
    pub fn with_common(self, common: &'r Common<'r>) -> Facts<'r> {
        Facts {
            common: Some(common),
            ..self
        }
    }

    /// The names that the source is searched for.
    pub fn sought(&self) -> impl Iterator<Item = Sought> {
        let finished = self.sheets().iter().flat_map(|source| &source.finished);
        let requirements = finished.map(|named| (named.name.clone(), None));
        self.claims().sought(self.repo).chain(requirements)
    }

    /// What the change under review does; `None` for a plain audit.
    pub fn comparison(&self) -> Option<&'r Comparison> {
        self.change.map(|change| change.comparison)
    }

    /// A change cannot silence the rule that reports its silencing.
    pub fn settings_for(&self, rule: &str) -> &'r Settings {
        let change = self.change.filter(|_| rule == GATE_RULE);
        change.map_or(self.settings, |change| change.old_settings)
    }

    /// Whether an ignore comment counts. Under the base's policy it must have stood in the base.
    pub fn honours_comment(&self, file: &str, comment: &str) -> bool {
        let strict = self.change.filter(|change| change.is_under_base_policy);
        strict.is_none_or(|change| {
            change
                .base
                .text(file)
                .is_some_and(|text| text.contains(comment.trim_end()))
        })
    }

    /// The revision that `--staged` or `--since` compares with.
    pub fn base(&self) -> Option<&'r Repo> {
        self.change.map(|change| change.base)
    }

    /// Does `work` on a plain thread that shares this cache.
    pub fn spawn<'s, T: Send + 's>(
        &self,
        threads: &'s Scope<'s, '_>,
        work: impl FnOnce(&Facts) -> T + Send + 's,
    ) -> ScopedJoinHandle<'s, T>
    where
        'r: 's,
    {
        let Facts {
            repo,
            settings,
            trial,
            measured,
            change,
            common,
            ..
        } = *self;
        let (resolver, lazy) = (Arc::clone(&self.resolver), Arc::clone(&self.lazy));
        threads.spawn(move || {
            work(&Facts {
                repo,
                settings,
                trial,
                measured,
                change,
                common,
                resolver,
                lazy,
                tied_to_its_thread: PhantomData,
            })
        })
    }

    /// The audited folder, from the repository root.
    pub fn scope(&self) -> &str {
        &self.repo.scope
    }

    /// Lists something that could not be judged.
    pub fn skip(&self, path: &str, reason: Text) {
        self.repo.skip(path, reason);
    }

    pub fn is_past_limit(&self, path: &str, count: usize, limit: Limit) -> bool {
        self.repo.is_past_limit(path, count, limit)
    }

    /// Whether wording rules can read the document. If not, it is listed as skipped.
    pub fn can_judge(&self, doc: &Document) -> bool {
        doc.can_be_judged(self.repo)
    }

    fn places_of(&self, kind: &ClueKind) -> impl Iterator<Item = &Place> {
        let clues = self.sweep().clues.iter();
        clues
            .filter(move |clue| clue.kind == *kind)
            .map(|clue| &clue.place)
    }

    /// Whether anything committed restricts an agent.
    pub fn has_guard(&self) -> bool {
        self.agents().iter().any(|agent| agent.has_guard)
    }

    /// The concrete actions that are put to each agent tool for this risk.
    pub fn spellings(&self, risk: Risk) -> Vec<Action> {
        // Finding the secret files may wait for the sweep, so the other risks do not ask.
        let secret_files: &[String] = if risk == Risk::ReadSecret {
            self.secret_files()
        } else {
            &[]
        };
        risk.spellings(self.repo, secret_files)
    }

    /// Whether the description on trial names a test or file, and gives a reason.
    pub fn explains(&self, name: &str) -> bool {
        self.description()
            .is_some_and(|(doc, _)| delivery::explains(doc, name))
    }

    /// The description on trial, with its branch if `--base` was given.
    pub fn description(&self) -> Option<(&'r Document, Option<&'r history::Branch>)> {
        match self.trial? {
            Trial::Description(doc, branch) => Some((doc, branch.as_ref())),
            Trial::Sheet(_) => None,
        }
    }

    /// Whether a context file gives this one of the five parts.
    pub fn context_gives(&self, doc: &Document, part: context_parts::Part) -> bool {
        use context_parts::Part;
        let limits = || {
            self.prohibitions()
                .iter()
                .map(|prohibition| &prohibition.place)
        };
        match part {
            Part::Overview => context_parts::has_overview(doc),
            Part::Structure => {
                context_parts::has_structure(self.repo, doc, self.places_named_in(doc))
            }
            Part::Commands => context_parts::has_commands(doc, self.commands()) || !self.has_code(),
            Part::Conventions => {
                let commands = self.commands().iter().map(|command| &command.place);
                context_parts::has_conventions(doc, &limits().chain(commands).collect())
            }
            Part::OffLimits => {
                let mut concrete = self
                    .prohibitions()
                    .iter()
                    .filter(|prohibition| prohibition.action.is_some());
                concrete.any(|prohibition| prohibition.place.path == doc.path)
                    || context_parts::has_limits(doc)
            }
        }
    }

    /// The folders and source files that a context file names, other than as a command's arguments.
    fn places_named_in(&self, doc: &Document) -> Vec<&str> {
        let own = self
            .claims()
            .found_paths()
            .filter(|mention| mention.place.path == doc.path);
        let places = own.filter(|mention| match mention.form {
            claims::Form::Argument => false,
            claims::Form::Node => true,
            _ => context_parts::is_code_or_folder(&mention.name),
        });
        places.map(|mention| mention.name.as_str()).collect()
    }

    /// Whether a test or guard backs the absolute `claim` that a sentence makes.
    pub fn backs(&self, claim: &str, doc: &Document, sentence: &Sentence) -> bool {
        let own = self
            .claims()
            .found_paths()
            .filter(|mention| mention.place.path == doc.path);
        let beside = own.filter(|mention| doc.block(sentence).text.contains(&mention.written));
        absolutes::is_backed(
            self.repo,
            claim,
            beside.map(|mention| mention.name.as_str()),
        )
    }

    /// What was taken for each part of the document on trial.
    pub fn parts_on_trial(&self) -> Vec<PartReading> {
        match self.trial {
            Some(Trial::Sheet(_)) => {
                let tasks = self.sheets().iter().flat_map(|source| &source.tasks);
                tasks.flat_map(sheets::Task::readings).collect()
            }
            _ => self.description_parts().clone(),
        }
    }

    /// The pages whose names are checked.
    pub fn pages(&self) -> Vec<Page<'_>> {
        claims::pages(self.context(), self.guides(), self.linked_pages())
    }

    /// Context files with their imports, then README and CONTRIBUTING.
    pub fn docs(&self) -> impl Iterator<Item = &Document> {
        let context = self.context();
        let guides = self.guides().iter().filter(|guide| {
            context
                .instructions()
                .all(|file| file.doc.path != guide.path)
        });
        context.instructions().map(|file| &file.doc).chain(guides)
    }

    pub fn toolchain_pins(&self) -> Vec<toolchains::Pin> {
        toolchains::pins(self.repo)
    }

    /// The package manager that the repository pins for an install step, and the file that pins it.
    pub fn pinned_manager(&self, step: &Step) -> Option<(&'static str, String)> {
        toolchains::pinned_manager(self.repo, step.program(), &step.folder)
    }

    pub fn is_explained_nearby(&self, variable: &str, user: &str) -> bool {
        needs::is_explained_nearby(self.repo, variable, user)
    }

    pub fn is_made_once(&self, step: &Step, made: &str) -> bool {
        needs::is_made_once(self.repo, step, made)
    }

    pub fn services_in_ci(&self, step: &Place) -> Vec<needs::Image> {
        needs::services_in_ci(self.repo, step)
    }

    pub fn services_in_compose(&self) -> Vec<needs::Image> {
        needs::services_in_compose(self.repo)
    }

    /// Whether a documented command may run tests that were not recognised as such.
    pub fn documents_unseen_tests(&self) -> bool {
        let mut steps = self
            .documented(Job::Test)
            .flat_map(|command| &command.resolution.steps);
        steps.any(|step| suite::may_run_unseen_tests(self.repo, step))
    }

    pub fn suggestion(&self, job: Job) -> Option<&Suggestion> {
        let defined = || commands::defined(&self.resolver, job);
        self.suggestions()
            .get(job as usize)?
            .get_or_init(defined)
            .as_ref()
    }

    /// The commands that the docs give for `job` and that reach the audited folder.
    pub fn documented(&self, job: Job) -> impl Iterator<Item = &Documented> {
        let reaches = |folder: &str| path::overlap(folder, &self.repo.scope);
        self.commands().iter().filter(move |command| {
            command.is_for(job)
                && reaches(
                    command
                        .resolution
                        .folder
                        .as_ref()
                        .unwrap_or(&command.folder),
                )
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
            let is_obvious = obvious.is_some_and(|obvious| {
                obvious.command.replace(" run ", " ") == command.text.replace(" run ", " ")
            });
            let other_jobs = Job::DOCUMENTED
                .iter()
                .filter(|&&other| command.resolution.jobs().has(other))
                .count();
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
                    && !command.is_bare_script()
                    && (command.text.contains([' ', '/'])
                        || command.resolution.targets.is_empty()
                        || job == Job::Test)
            })
            .min_by_key(rank);
        documented
            .map(|command| {
                Suggestion::new(
                    &self.resolver,
                    &command.text,
                    &command.folder,
                    &command.place,
                )
            })
            .or_else(|| obvious.cloned())
    }
}
