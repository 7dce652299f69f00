//! Which commands will run. It is settled, and shown, before any of them starts.

use super::ecosystems::{self, Fetch};
use super::refusal::refused_part;
use crate::commands::{Documented, Resolution, Shell, Standing, Suggestion};
use crate::facts::Facts;
use crate::model::{Job, Place, Text};
use crate::parse::{path, shell};

/// Tests come before whatever else could leave data behind.
const ORDER: [Job; 5] = [Job::Install, Job::Test, Job::Lint, Job::Format, Job::Run];
const MAX_SPARE_COMMANDS: usize = 4;

#[derive(Clone, Debug)]
pub struct Planned {
    pub job: Job,
    pub command: String,
    pub folder: String,
    pub resolution: Resolution,
    /// Where it is documented or defined.
    pub place: Option<Place>,
    /// Only convention suggests it, so its failure is not the repository's.
    pub is_guess: bool,
}

impl Planned {
    pub fn directory(&self) -> &str {
        if self.folder.is_empty() {
            "."
        } else {
            &self.folder
        }
    }

    /// The file to name when it is skipped.
    pub fn path(&self) -> &str {
        self.place
            .as_ref()
            .map_or(self.directory(), |place| &place.path)
    }

    pub fn shown(&self) -> Text {
        let (command, folder) = (&self.command, &self.folder);
        match folder.is_empty() {
            true => Text::same(format!("`{command}`")),
            false => msg!("`{command}` (in {folder})", "`{command}`（在 {folder} 中）"),
        }
    }
}

#[derive(Default)]
pub struct Plan {
    pub commands: Vec<Planned>,
    /// Downloads that later steps need. They are ours, so they are never judged.
    pub fetches: Vec<Planned>,
    /// Further set-up that the docs give. It is tried before a failure is blamed on the repository.
    pub spare: Vec<Planned>,
    /// The repository has an install command that this run leaves out.
    pub omits_install: bool,
}

impl Plan {
    pub fn make(facts: &Facts, jobs: &[Job]) -> Plan {
        let chosen = ORDER
            .into_iter()
            .filter(|job| jobs.contains(job))
            .filter_map(|job| choose(facts, job));
        let mut plan = Plan {
            commands: chosen.collect(),
            ..Plan::default()
        };
        plan.omits_install =
            plan.of(Job::Install).is_none() && facts.command_for(Job::Install).is_some();
        if jobs.contains(&Job::Install) {
            plan.fetches = fetches(facts, &plan);
            plan.spare = spare(facts, &plan);
        }
        plan
    }

    pub fn of(&self, job: Job) -> Option<&Planned> {
        self.commands.iter().find(|planned| planned.job == job)
    }
}

fn choose(facts: &Facts, job: Job) -> Option<Planned> {
    let mut found = facts.command_for(job)?;
    let is_set = facts.settings.commands.contains_key(job.id());
    let documented = facts
        .documented(job)
        .find(|given| given.text == found.command && given.folder == found.folder);
    let documented = documented.filter(|_| !is_set);
    // That the text does not name the folder is a finding of its own.
    if let Some(Documented {
        standing: Standing::OnlyIn(folder),
        place,
        ..
    }) = documented
    {
        found.resolution = facts
            .resolver
            .resolve(&found.command, folder, place, Shell::PLAIN);
        found.folder = folder.clone();
    }
    let place = documented
        .map(|given| given.place.clone())
        .or_else(|| is_set.then(|| Place::file(&facts.settings.path)))
        .or_else(|| found.resolution.targets.first().cloned());
    let is_standard = job == Job::Test
        && found
            .resolution
            .steps
            .iter()
            .all(|step| is_standard_runner(step.program()));
    let is_given = documented.is_some() || is_set || found.is_target;
    let is_guess = !is_given && !is_standard;
    let refused = refused_part(facts.repo, &found);
    let Suggestion {
        command,
        folder,
        resolution,
        ..
    } = found;
    let planned = Planned {
        job,
        command,
        folder,
        resolution,
        place,
        is_guess,
    };
    let Some(part) = refused else {
        return Some(planned);
    };
    let reason = msg!(
        "{shown} was not run: it leads to `{part}`, and deploy, publish and sudo commands never run",
        "未执行 {shown}：它会运行 `{part}`，而部署、发布和 sudo 命令一律不执行",
        shown = planned.shown()
    );
    facts.repo.skip(planned.path(), reason);
    None
}

fn is_standard_runner(program: &str) -> bool {
    ecosystems::all(|it| it.standard_runners).any(|&runner| runner == program)
}

fn set_up(command: &str, folder: &str, resolution: Resolution) -> Planned {
    let (command, folder) = (command.to_owned(), folder.to_owned());
    Planned {
        job: Job::Install,
        command,
        folder,
        resolution,
        place: None,
        is_guess: true,
    }
}

fn fetches(facts: &Facts, plan: &Plan) -> Vec<Planned> {
    let fetch = |&Fetch { manifest, command }: &Fetch| {
        let mut folders = plan.commands.iter().flat_map(|planned| {
            let steps = planned.resolution.steps.iter().map(|step| &step.folder);
            steps.chain([&planned.folder])
        });
        let manifest = folders.find_map(|folder| facts.repo.nearest(folder, &[manifest]))?;
        Some(set_up(
            command,
            path::parent(&manifest),
            Resolution::default(),
        ))
    };
    ecosystems::all(|it| it.fetch.as_slice())
        .filter_map(fetch)
        .collect()
}

fn spare(facts: &Facts, plan: &Plan) -> Vec<Planned> {
    let tool = |resolution: &Resolution| {
        resolution
            .steps
            .last()
            .map(|step| step.program().to_owned())
    };
    let installer = plan
        .of(Job::Install)
        .and_then(|install| tool(&install.resolution));
    let prepares = |given: &&Documented| {
        let copies_example = shell::argvs(&given.text)
            .iter()
            .any(|argv| argv.first().is_some_and(|first| first == "cp"));
        let jobs = given.resolution.jobs();
        // Another package manager's command is an alternative, not a further step.
        let installs_more = jobs.has(Job::Install) && tool(&given.resolution) == installer;
        let builds =
            jobs.has(Job::Build) && !given.text.contains("docker") && !given.text.contains("watch");
        if jobs.has(Job::Run) || jobs.has(Job::Test) {
            return false;
        }
        copies_example || installs_more || builds
    };
    let mut spare: Vec<Planned> = Vec::new();
    for given in facts
        .commands()
        .iter()
        .filter(|given| given.is_usable() && given.is_complete())
        .filter(prepares)
    {
        let Documented {
            text,
            folder,
            resolution,
            ..
        } = given.clone();
        let is_near = plan
            .commands
            .iter()
            .any(|planned| path::is_within(&planned.folder, &folder));
        let is_new = plan
            .commands
            .iter()
            .chain(&spare)
            .all(|known| known.command != text);
        let found = Suggestion {
            command: text,
            folder,
            is_target: false,
            resolution,
        };
        if spare.len() == MAX_SPARE_COMMANDS {
            break;
        }
        if is_near && is_new && refused_part(facts.repo, &found).is_none() {
            let job = if found.resolution.jobs().has(Job::Install) {
                Job::Install
            } else {
                Job::Build
            };
            spare.push(Planned {
                job,
                ..set_up(&found.command, &found.folder, found.resolution)
            });
        }
    }
    spare
}
