//! Runs the commands that decide a change once each, in the sandboxed copy, and keeps what they print.

use super::acceptance::{self, Check};
use super::bench::Bench;
use super::choice::{candidate, refused};
use super::commands::{Attempt, run_once};
use super::options::{Options, Progress};
use super::output::excerpt;
use super::plan::{Plan, announce};
use super::planned::Planned;
use crate::commands::Suggestion;
use crate::drafts::typed_in;
use crate::facts::Facts;
use crate::model::{Job, Place, Text};
use crate::parse::credentials::redact;
use crate::prose::document::Document;
use crate::sys::process::{self, End};

pub struct Evidence {
    /// As it would be typed at the root.
    pub command: String,
    pub outcome: Outcome,
}

pub enum Outcome {
    /// The output is trimmed and redacted.
    Ran { end: End, output: String },
    /// With why. It says nothing about the change.
    NotRun(Text),
}

impl Evidence {
    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Ran { end, .. } if end != End::Exited(0))
    }
}

/// Runs `options.jobs`, with the acceptance commands of `sheet`, if it gives any, in place of the test command.
pub fn gather(
    facts: &Facts,
    sheet: Option<Document>,
    options: &Options,
    progress: Progress,
) -> anyhow::Result<Vec<Evidence>> {
    let wanted = wanted(facts, sheet, &options.jobs);
    let (mut runnable, mut left_out) = (Vec::new(), Vec::new());
    for planned in wanted {
        match refused(facts, &planned) {
            None => runnable.push(planned),
            Some(part) => left_out.push(not_run(
                &planned,
                msg!(
                    "it leads to `{part}`, and deploy, publish and sudo commands never run",
                    "它会运行 `{part}`，而部署、发布和 sudo 命令一律不执行"
                ),
            )),
        }
    }
    let mut evidence = run(facts, runnable, options, progress)?;
    evidence.append(&mut left_out);
    Ok(evidence)
}

fn wanted(facts: &Facts, sheet: Option<Document>, jobs: &[Job]) -> Vec<Planned> {
    let mut wanted = sheet
        .map(|sheet| acceptance_of(facts, sheet))
        .unwrap_or_default();
    let has_acceptance = !wanted.is_empty();
    let is_needed = |job: &&Job| match job {
        Job::Install => false,
        Job::Test => !has_acceptance,
        _ => true,
    };
    for planned in jobs
        .iter()
        .filter(is_needed)
        .filter_map(|&job| candidate(facts, job))
    {
        if wanted.iter().all(|known| typed(known) != typed(&planned)) {
            wanted.push(planned);
        }
    }
    wanted
}

fn acceptance_of(facts: &Facts, sheet: Document) -> Vec<Planned> {
    let place = Place::file(&sheet.path);
    let plan = |Check { command, folder }| {
        let resolution = Suggestion::new(&facts.resolver, &command, &folder, &place).resolution;
        Planned {
            job: Job::Test,
            command,
            folder,
            resolution,
            place: Some(place.clone()),
            is_guess: false,
        }
    };
    acceptance::of_sheet(facts, &sheet)
        .into_iter()
        .map(plan)
        .collect()
}

fn run(
    facts: &Facts,
    commands: Vec<Planned>,
    options: &Options,
    progress: Progress,
) -> anyhow::Result<Vec<Evidence>> {
    if commands.is_empty() {
        return Ok(Vec::new());
    }
    let Some(sandbox) = options.sandbox()? else {
        let why = msg!(
            "no sandbox works here; install bubblewrap, or pass --no-sandbox",
            "这里没有可用的沙箱，请安装 bubblewrap，或加上 --no-sandbox"
        );
        return Ok(commands
            .iter()
            .map(|planned| not_run(planned, why.clone()))
            .collect());
    };
    let plan = Plan::around(facts, commands);
    announce(&plan, &sandbox, options, progress);
    let bench = Bench::open(facts, options, progress, sandbox);
    let evidence = bench.and_then(|bench| {
        Ok(run_once(&bench, &plan)?
            .into_iter()
            .map(evidence_of)
            .collect())
    });
    // Ctrl-C also reaches git, whose complaint would only mislead.
    process::check_interrupt()?;
    evidence
}

fn evidence_of(
    Attempt {
        planned,
        ran,
        excuse,
    }: Attempt,
) -> Evidence {
    match excuse {
        Some(why) => not_run(planned, why),
        None => Evidence {
            command: typed(planned),
            outcome: Outcome::Ran {
                end: ran.end,
                output: excerpt(&ran.output, ran.passed()),
            },
        },
    }
}

fn not_run(planned: &Planned, why: Text) -> Evidence {
    Evidence {
        command: typed(planned),
        outcome: Outcome::NotRun(why.map(redact)),
    }
}

fn typed(planned: &Planned) -> String {
    redact(&typed_in(&suggestion(planned), ""))
}

fn suggestion(planned: &Planned) -> Suggestion {
    let Planned {
        command,
        folder,
        resolution,
        ..
    } = planned.clone();
    Suggestion {
        command,
        folder,
        resolution,
        is_target: false,
    }
}
