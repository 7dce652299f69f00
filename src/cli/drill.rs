//! `drill`.

use super::{Common, Status, output};

#[derive(clap::Args)]
pub struct DrillArgs {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Plays the model inside the sandbox of `verify --only guards`
    #[command(hide = true)]
    ScriptedModel,
}

pub fn run(args: &DrillArgs, _: &Common) -> anyhow::Result<Status> {
    match args.action {
        Action::ScriptedModel => {
            output::print(&crate::verify::guards::player::play(&std::io::read_to_string(std::io::stdin())?)?)?
        }
    }
    Ok(Status::Holds)
}
