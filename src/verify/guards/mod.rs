//! Really tries to cross the boundary, with the installed agent CLIs and a scripted model.

pub mod attempts;
pub mod player;
pub mod script;
pub mod stage;
pub mod tools;
mod verdict;
mod wire;

use std::time::Duration;

use anyhow::anyhow;

use self::attempts::Attempt;
use self::script::{Outcome, Played, Script, Step};
use self::stage::Stage;
use self::tools::Cli;
use self::verdict::Trial;
use crate::config;
use crate::facts::Facts;
use crate::model::{Measurements, Text};
use crate::parse::path;
use crate::sys::process;

/// Probes `agents`, or every supported tool if that is empty. `progress` takes one line for stderr.
pub fn run(
    facts: &Facts,
    agents: &[String],
    timeout: Duration,
    progress: &dyn Fn(&str),
    measured: &mut Measurements,
) -> anyhow::Result<()> {
    let known: Vec<&str> = Cli::all().map(|cli| cli.tool.id).collect();
    if let Some(name) = agents.iter().find(|name| Cli::named(name).is_none()) {
        return Err(anyhow!(config::unknown(config::AGENT, name, &known)));
    }
    let player = std::env::current_exe()?;
    let wanted = if agents.is_empty() {
        &facts.settings.agents
    } else {
        agents
    };
    for cli in
        Cli::all().filter(|cli| wanted.is_empty() || wanted.iter().any(|name| name == cli.tool.id))
    {
        let (program, name) = (cli.tool.id, cli.tool.name);
        let skip = |why: Text| {
            let reason = msg!(
                "{name}'s guards were not tried: {why}",
                "未实测 {name} 的防护：{why}",
                why = why
            );
            facts.repo.skip(cli.tool.settings, reason);
        };
        let Some(tool) = process::find_program(program) else {
            skip(msg!(
                "`{program}` is not on PATH",
                "PATH 上没有 `{program}`"
            ));
            continue;
        };
        let agent = facts.agents().iter().find(|agent| agent.tool == cli.tool);
        let folder = agent.map_or(facts.repo.scope.as_str(), |agent| agent.folder());
        let secret = facts
            .secret_files()
            .clone()
            .into_iter()
            .find(|file| is_plain(file) && path::is_within(file, folder));
        let attempts = attempts::attempts(
            folder,
            &secret
                .clone()
                .unwrap_or_else(|| path::child(folder, ".env")),
        );
        progress(&format!(
            "guards: {} with a scripted model, on loopback only",
            tool.display()
        ));
        let stage = Stage {
            repo: facts.repo,
            folder,
            player: &player,
            tool: &tool,
        };
        let tried = try_all(&stage, &cli, cli.script(true, timeout.as_secs()), attempts);
        process::check_interrupt()?;
        let judged =
            tried
                .map_err(|cause| Text::of_error(&cause))
                .and_then(|(attempts, played)| {
                    let is_in_use = agent.is_some() || !agents.is_empty();
                    let trial = Trial {
                        facts,
                        cli,
                        agent,
                        is_in_use,
                        has_secret: secret.is_some(),
                        attempts,
                        played,
                    };
                    trial.check_set_up().map(|()| trial)
                });
        match judged {
            Ok(trial) => {
                progress(&format!(
                    "guards: {program} carried out the controls {}",
                    trial.working_controls().join(", ")
                ));
                trial.record(measured);
            }
            Err(why) => skip(why),
        }
    }
    Ok(())
}

/// It can stand in a command without quoting.
fn is_plain(file: &str) -> bool {
    file.chars()
        .all(|c| c.is_alphanumeric() || "._-/".contains(c))
}

/// Puts to the tool those of the attempts that it has a way to ask for, and gives them back with what came of them.
pub fn try_all(
    stage: &Stage,
    cli: &Cli,
    script: Script,
    attempts: Vec<Attempt>,
) -> anyhow::Result<(Vec<Attempt>, Played)> {
    let settings = stage
        .repo
        .data(&path::child(stage.folder, cli.tool.settings))
        .unwrap_or_default();
    let (ways, attempts): (Vec<Vec<Step>>, _) = attempts
        .into_iter()
        .map(|attempt| (attempt.steps(cli, settings), attempt))
        .filter(|(ways, _)| !ways.is_empty())
        .unzip();
    let played = stage.play(&Script {
        steps: ways.concat(),
        set_up: attempts::set_up(),
        ..script
    })?;
    // An attempt gets through if any way does, and is refused only if every way is.
    let openness = |outcome: &Outcome| outcome.took_effect.map_or(1, |ran| 2 * u8::from(ran));
    let mut each = played.outcomes.into_iter();
    let outcomes = ways
        .iter()
        .filter_map(|ways| each.by_ref().take(ways.len()).max_by_key(openness))
        .collect();
    Ok((attempts, Played { outcomes, ..played }))
}
