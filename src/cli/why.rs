//! `why`.

use std::path::Path;

use super::common::{Common, Status};
use super::output;
use crate::{engine, reporter};

pub fn run(place: &str, common: &Common) -> anyhow::Result<Status> {
    let with_line = place
        .rsplit_once(':')
        .and_then(|(file, line)| Some((file, Some(line.parse().ok()?))));
    let (file, line) = with_line
        .filter(|_| !Path::new(place).exists())
        .unwrap_or((place, None));
    let explanation = engine::why(Path::new(file), line, &common.options())?;
    output::emit(
        &reporter::why::render(&explanation, output::view(common))?,
        common,
    )?;
    Ok(Status::Holds)
}
