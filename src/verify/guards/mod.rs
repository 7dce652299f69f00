//! Really tries to cross the boundary, with the installed agent CLIs and a scripted model.

use std::time::Duration;

use crate::facts::Facts;
use crate::model::Measurements;

/// Probes `agents`, or every supported tool if that is empty. `progress` takes one line for stderr.
pub fn run(
    _facts: &Facts,
    _agents: &[String],
    _timeout: Duration,
    _progress: &dyn Fn(&str),
    _measured: &mut Measurements,
) -> anyhow::Result<()> {
    anyhow::bail!("`--only guards` is not available yet")
}
