//! `--run`, which `pr --new` and `hook stop` share.

use std::time::Duration;

use clap::{Args, value_parser};

use crate::model::Job;
use crate::verify::{Options, Shard, Stage};

#[derive(Args)]
pub struct RunArgs {
    /// Run the sheet's acceptance commands, or else the tests, in a sandboxed copy
    #[arg(long)]
    run: bool,
    /// The most that one command may take [default: 600]
    #[arg(long, value_name = "SECONDS", requires = "run", value_parser = value_parser!(u64).range(1..=1_000_000))]
    timeout: Option<u64>,
    /// Give every command the network, not only the install step
    #[arg(long, requires = "run")]
    allow_network: bool,
    /// Run the repository's code unconfined, with your own rights
    #[arg(long, requires = "run")]
    no_sandbox: bool,
}

impl RunArgs {
    /// `None` without `--run`.
    pub fn options(&self, jobs: &[Job]) -> Option<Options> {
        self.run.then(|| Options {
            stages: vec![Stage::Commands],
            jobs: jobs.to_vec(),
            faults: 0,
            fault_in: Vec::new(),
            shard: Shard::WHOLE,
            base: None,
            timeout: self.timeout.map(Duration::from_secs),
            allow_network: self.allow_network,
            no_sandbox: self.no_sandbox,
        })
    }
}
