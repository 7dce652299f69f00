//! `drill`.

use super::{Common, Status};

#[derive(clap::Args)]
pub struct DrillArgs {}

pub fn run(_: &DrillArgs, _: &Common) -> anyhow::Result<Status> {
    anyhow::bail!("`drill` is not available yet")
}
