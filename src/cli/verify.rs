//! `verify`.

use super::{Common, Status};

#[derive(clap::Args)]
pub struct VerifyArgs {}

pub fn run(_: &VerifyArgs, _: &Common) -> anyhow::Result<Status> {
    anyhow::bail!("`verify` is not available yet")
}
