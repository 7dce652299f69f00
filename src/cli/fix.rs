//! `fix`.

use std::path::Path;

use super::common::{Common, Status};
use super::output;
use crate::model::Area;
use crate::{fix, reporter};

pub fn run(
    path: &Path,
    area: Option<Area>,
    write: bool,
    common: &Common,
) -> anyhow::Result<Status> {
    let view = output::view(common);
    let mending = fix::mend(path, &common.options(), area, write, view.lang)?;
    let as_patch = common.output.is_some();
    output::emit(
        &reporter::mending::render(&mending, view.lang, view.width, as_patch),
        common,
    )?;
    Ok(Status::Holds)
}
