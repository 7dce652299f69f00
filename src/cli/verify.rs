//! `verify`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::common::{Common, Status};
use super::{language, output};
use crate::engine::{self, Gate, Session};
use crate::model::{Job, Label, Measurements, Text};
use crate::reporter;

use crate::sys::process;
use crate::verify::{self, Options, Shard, Stage};

#[derive(clap::Args)]
pub struct VerifyArgs {
    #[arg(default_value = ".")]
    path: PathBuf,
    /// What to measure [default: commands and faults; change with --base; guards with --agent]
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    only: Vec<Stage>,
    /// Run only these jobs' commands [default: all]
    #[arg(long, value_delimiter = ',')]
    job: Vec<Job>,
    /// How many faults to plant, over all shards
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u32).range(0..=1_000_000))]
    faults: u32,
    /// Fail when the tests catch a smaller share of the faults
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u8).range(0..=100))]
    min_caught: Option<u8>,
    /// Plant faults only in these files; may be repeated
    #[arg(long, value_name = "GLOB")]
    fault_in: Vec<String>,
    /// Plant only part K of N of the faults, for a CI matrix
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Check the branch since it left REV: its new tests must need its change, and faults go on its lines
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Try the guards with this agent's installed CLI
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    agent: Vec<String>,
    /// The most that one run of a command may take [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=1_000_000))]
    timeout: Option<u64>,
    /// Give every command the network, not only the install step
    #[arg(long)]
    allow_network: bool,
    /// Run the repository's code unconfined, with your own rights
    #[arg(long)]
    no_sandbox: bool,
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    text.parse()
        .map_err(|why: Label| language::chosen().pick(why.en, why.zh))
}

impl VerifyArgs {
    fn options(&self) -> anyhow::Result<Options> {
        let jobs = if self.job.is_empty() {
            Job::DOCUMENTED.to_vec()
        } else {
            self.job.clone()
        };
        let (runs_tests, mut stages) = (jobs.contains(&Job::Test), self.only.clone());
        if stages.is_empty() {
            stages.push(Stage::Commands);
            stages.extend(runs_tests.then_some(Stage::Faults));
            stages.extend((runs_tests && self.base.is_some()).then_some(Stage::Change));
            stages.extend((!self.agent.is_empty()).then_some(Stage::Guards));
        }
        stages.retain(|&stage| stage != Stage::Faults || self.faults > 0);
        let has = |stage: Stage| stages.contains(&stage);
        ensure!(
            !has(Stage::Change) || self.base.is_some(),
            msg!(
                "`--only change` needs --base REV",
                "`--only change` 需要 --base REV"
            )
        );
        ensure!(
            runs_tests || !has(Stage::Faults) && !has(Stage::Change),
            msg!(
                "faults and change need `test` in --job",
                "faults 和 change 要求 --job 包含 `test`"
            )
        );
        ensure!(
            self.min_caught.is_none() || has(Stage::Faults),
            msg!(
                "--min-caught needs faults to be planted",
                "--min-caught 要求植入故障"
            )
        );
        ensure!(
            self.agent.is_empty() || has(Stage::Guards),
            msg!(
                "--agent needs `guards` in --only",
                "--agent 要求 --only 包含 `guards`"
            )
        );
        Ok(Options {
            stages,
            jobs,
            faults: usize::try_from(self.faults)?,
            fault_in: self.fault_in.clone(),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            base: self.base.clone(),
            timeout: self.timeout.map(Duration::from_secs),
            allow_network: self.allow_network,
            no_sandbox: self.no_sandbox,
        })
    }
}

pub fn run(args: &VerifyArgs, common: &Common) -> anyhow::Result<Status> {
    let (options, view) = (args.options()?, output::view(common));
    let session = Session::open(&args.path, &common.options())?;
    let (facts, baseline) = (session.facts(), session.baseline(&common.options())?);
    let mut measured = Measurements::default();
    let clock = clock()?;
    let say = |line: &str| {
        clock.suspend(|| output::progress(line));
        clock.reset_elapsed();
    };
    let outcome = verify::run(
        &facts,
        &options,
        &|text: &Text| say(text.get(view.lang)),
        &mut measured,
    );
    let outcome = outcome.and_then(|knows_share| {
        if options.has(Stage::Guards) {
            verify::guards::run(&facts, &args.agent, options.timeout(), &say, &mut measured)?;
        }
        Ok(knows_share)
    });
    drop(clock);
    if measured.runs.is_empty() {
        process::check_interrupt()?;
    }
    // Ctrl-C also reaches git, whose complaint would only mislead.
    let is_interrupted = process::check_interrupt().is_err();
    let knows_share = is_interrupted || outcome?;
    let gate = Gate {
        min_caught: args.min_caught,
        ..common.options().gate
    };
    let mut report = engine::audit_measured(
        &session,
        &facts.with_measurements(&measured),
        baseline,
        gate,
    )?;
    let mut shortfall = measured.shortfall.clone();
    if args.min_caught.is_some() && !knows_share {
        shortfall.get_or_insert(msg!(
            "the share of faults caught could not be measured",
            "无法测出故障的捕获比例"
        ));
    }
    // A finding that fails the gate is a verdict, however little else was measured.
    shortfall = shortfall.filter(|_| report.passed);
    if is_interrupted {
        shortfall = Some(msg!(
            "interrupted; this is what was measured until then",
            "已中断，以上是中断前测得的结果"
        ));
    }
    let status = match shortfall {
        Some(_) => Status::CouldNotRun,
        None => Status::of(report.passed),
    };
    report.passed &= shortfall.is_none();
    report.gate_note = report.gate_note.take().or(shortfall.clone());
    if let Some(measured) = &mut report.measured {
        measured.shortfall = shortfall;
    }
    output::emit(&reporter::render(&report, view)?, common)?;
    process::check_interrupt()?;
    Ok(status)
}

/// Shows how long the current step has taken, on a terminal only.
fn clock() -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{spinner} {elapsed}")?;
    let clock = ProgressBar::new_spinner()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    clock.enable_steady_tick(Duration::from_millis(200));
    Ok(clock)
}
