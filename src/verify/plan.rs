//! Which commands will run. It is settled, and shown, before any of them starts.

use super::choice::{choose, serves_another_purpose};
use super::ecosystems::{self, Fetch};
use super::options::{Options, Progress, Stage};
use super::planned::Planned;
use super::refusal::refused_part;
use super::{launchers, python};
use crate::commands::{Documented, Resolution, Suggestion};
use crate::facts::Facts;
use crate::model::{Job, Text};
use crate::parse::{path, shell};
use crate::sys::sandbox::Sandbox;

/// Tests come before whatever else could leave data behind.
const ORDER: [Job; 5] = [Job::Install, Job::Test, Job::Lint, Job::Format, Job::Run];
const MAX_SPARE_COMMANDS: usize = 4;

#[derive(Default)]
pub struct Plan {
    pub commands: Vec<Planned>,
    /// Installs of package managers that the commands call and this machine lacks.
    pub tools: Vec<Planned>,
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
            plan.prepare(facts);
        }
        plan
    }

    /// `commands`, with the set-up that they need.
    pub fn around(facts: &Facts, commands: Vec<Planned>) -> Plan {
        let install = choose(facts, Job::Install);
        let mut plan = Plan {
            omits_install: install.is_none() && facts.command_for(Job::Install).is_some(),
            commands: install.into_iter().chain(commands).collect(),
            ..Plan::default()
        };
        plan.prepare(facts);
        plan
    }

    /// Works back from each command to what it needs before the network goes.
    fn prepare(&mut self, facts: &Facts) {
        let repo = facts.repo;
        let brings_its_own = self
            .of(Job::Test)
            .is_some_and(|test| launchers::makes_environment(repo, test));
        if brings_its_own {
            self.commands.retain(|planned| !is_guessed_pip(planned));
        }
        self.tools = launchers::missing_tools(repo, &self.commands);
        self.fetches = fetches(facts, self);
        self.spare = spare(facts, self);
        let is_install_given = self
            .of(Job::Install)
            .is_some_and(|install| !install.is_guess);
        let is_installed_apart = self
            .of(Job::Install)
            .is_some_and(|install| launchers::installs_apart(repo, install));
        for planned in self
            .commands
            .iter()
            .filter(|planned| planned.job != Job::Install)
        {
            // Where the repository gives both commands, the one must bring what the other needs.
            let is_on_trial = is_install_given && !planned.is_guess;
            let mut needed = launchers::preparations(repo, planned);
            let tool = if needed.is_empty() {
                needed = python::inner_installs(repo, planned);
                python::install_for(repo, planned, is_installed_apart)
            } else {
                launchers::install_for(repo, planned)
            };
            needed.extend(tool.filter(|_| !is_on_trial));
            for step in needed {
                let is_same =
                    |known: &Planned| known.command == step.command && known.folder == step.folder;
                if !self.fetches.iter().chain(&self.commands).any(is_same) {
                    self.fetches.push(step);
                }
            }
        }
    }

    pub fn of(&self, job: Job) -> Option<&Planned> {
        self.commands.iter().find(|planned| planned.job == job)
    }
}

fn is_guessed_pip(planned: &Planned) -> bool {
    planned.is_guess && python::calls_pip(planned)
}

fn fetches(facts: &Facts, plan: &Plan) -> Vec<Planned> {
    let fetch = |&Fetch { manifest, command }: &Fetch| {
        let mut folders = plan.commands.iter().flat_map(|planned| {
            let steps = planned.resolution.steps.iter().map(|step| &step.folder);
            steps.chain([&planned.folder])
        });
        let manifest = folders.find_map(|folder| facts.repo.nearest(folder, &[manifest]))?;
        Some(Planned::set_up(command, path::parent(&manifest)))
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
        .filter(|given| !serves_another_purpose(facts.repo, given))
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
                resolution: found.resolution,
                ..Planned::set_up(&found.command, &found.folder)
            });
        }
    }
    spare
}

/// Tells the user what will run, and where.
pub fn announce(plan: &Plan, sandbox: &Sandbox, options: &Options, progress: Progress) {
    progress(&msg!(
        "Will run in a throwaway copy (sandbox: {sandbox}):",
        "将在一次性副本中运行（沙箱：{sandbox}）：",
        sandbox = sandbox.describe()
    ));
    let always = plan
        .tools
        .iter()
        .chain(&plan.fetches)
        .chain(&plan.commands)
        .map(|planned| (planned, Text::default()));
    let spare = plan.spare.iter().map(|planned| {
        (
            planned,
            msg!(", only if a command fails", "，仅在有命令失败时"),
        )
    });
    for (planned, when) in always.chain(spare) {
        let has_network = planned.job == Job::Install || options.allow_network;
        let network = if has_network {
            msg!(", with the network", "，可联网")
        } else {
            Text::default()
        };
        let (job, shown) = (planned.job.name(), planned.shown());
        progress(&msg!(
            "  {job}: {shown}{network}{when}",
            "  {job}：{shown}{network}{when}",
            job = job,
            shown = shown,
            network = network,
            when = when
        ));
    }
    if options.has(Stage::Faults) && plan.of(Job::Test).is_some() {
        let most = options.faults;
        progress(&msg!(
            "  the tests again for each of up to {most} planted faults",
            "  最多植入 {most} 个故障，每个再运行一次测试"
        ));
    }
}
