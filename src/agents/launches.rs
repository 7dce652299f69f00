//! Agents that a workflow or script starts, and the limits that it gives them.

use super::headless::CommandLine;
use super::tool::Tool;
use super::tools::TOOLS;
use crate::commands::ci::Ci;
use crate::model::Place;
use crate::parse::{path, shell};
use crate::scanner::Repo;

const WRAPPERS: &[&str] = &[
    "timeout", "gtimeout", "npx", "bunx", "exec", "env", "nohup", "time",
];

pub struct Launch {
    pub place: Place,
    pub program: &'static str,
    pub is_in_ci: bool,
    pub has_time_cap: bool,
    /// The way to cap turns or cost that it does not use.
    pub unused_cap: Option<&'static str>,
    pub bypass: Option<&'static str>,
}

/// Where a command stands, and what holds it from outside.
struct Site {
    place: Place,
    is_in_ci: bool,
    has_time_cap: bool,
}

fn command_lines() -> impl Iterator<Item = (&'static Tool, &'static CommandLine)> {
    TOOLS
        .iter()
        .filter_map(|&tool| Some((tool, tool.command_line.as_ref()?)))
}

/// A quick look before a script is parsed.
pub fn may_be_started_by(text: &str) -> bool {
    let mut programs = command_lines().flat_map(|(_, cli)| cli.programs);
    programs.any(|program| text.contains(&format!("{program} ")))
}

pub fn launches<'a>(repo: &Repo, ci: &Ci, scripts: impl Iterator<Item = &'a Place>) -> Vec<Launch> {
    let mut found = Vec::new();
    for step in &ci.steps {
        let mut site = Site {
            place: step.place.clone(),
            is_in_ci: true,
            has_time_cap: step.has_timeout,
        };
        let is_its_action =
            |cli: &CommandLine| cli.action.is_some_and(|action| step.uses.contains(action));
        if let Some((tool, cli)) = command_lines().find(|(_, cli)| is_its_action(cli)) {
            let inputs = step.inputs.entries().filter(|(key, _)| *key != "prompt");
            let inputs: Vec<String> = inputs
                .map(|(key, value)| format!("{key} {}", value.str()))
                .collect();
            site.has_time_cap |= step.inputs.has("timeout_minutes");
            found.push(launch(repo, tool, cli, site, &inputs.join(" ")));
        } else if may_be_started_by(&step.script) {
            found.extend(in_script(repo, &step.script, &site));
        }
    }
    for script in scripts {
        let site = Site {
            place: script.clone(),
            is_in_ci: false,
            has_time_cap: false,
        };
        found.extend(in_script(
            repo,
            repo.text(&script.path).unwrap_or(""),
            &site,
        ));
    }
    found.dedup_by(|a, b| a.place == b.place);
    found
}

/// A word that stands before the real program: a wrapper, or a wrapper's argument.
fn is_lead_in(word: &str) -> bool {
    WRAPPERS.contains(&word) || word.starts_with(|c| matches!(c, '-' | '$' | '0'..='9'))
}

fn in_script(repo: &Repo, script: &str, start: &Site) -> Vec<Launch> {
    let parsed = shell::parse(script);
    let started = |simple: &shell::Simple| {
        let program_at = simple.words.iter().position(|word| !is_lead_in(word))?;
        let (lead_in, command) = simple.words.split_at(program_at);
        let (program, arguments) = command.split_first()?;
        let program = path::name(program).trim_start_matches('@');
        let (tool, cli) = command_lines().find(|(_, cli)| cli.programs.contains(&program))?;
        let is_headless = arguments
            .iter()
            .any(|word| cli.headless.contains(&word.as_str()));
        let site = Site {
            place: Place {
                path: start.place.path.clone(),
                line: start.place.line.map(|line| line + simple.line),
            },
            is_in_ci: start.is_in_ci,
            has_time_cap: start.has_time_cap
                || lead_in.iter().any(|word| word.ends_with("timeout")),
        };
        // A prompt may speak of any option.
        let options = arguments.iter().filter(|word| !word.contains(' '));
        let options = Vec::from_iter(options.map(String::as_str)).join(" ");
        is_headless.then(|| launch(repo, tool, cli, site, &options))
    };
    shell::simple_commands(&parsed)
        .into_iter()
        .filter_map(started)
        .collect()
}

fn launch(repo: &Repo, tool: &Tool, cli: &CommandLine, site: Site, arguments: &str) -> Launch {
    // A cap may also be a setting, or reach the command through a variable.
    let elsewhere = [&site.place.path, tool.settings].map(|file| repo.text(file).unwrap_or(""));
    let is_set_elsewhere = |cap: &str| {
        let may_apply = !cap.starts_with('-') || arguments.contains('$');
        may_apply && elsewhere.iter().any(|text| text.contains(cap))
    };
    let is_capped = cli
        .caps
        .iter()
        .any(|cap| arguments.contains(cap) || is_set_elsewhere(cap));
    Launch {
        program: cli.programs[0],
        unused_cap: cli.caps.first().copied().filter(|_| !is_capped),
        bypass: cli
            .bypasses
            .iter()
            .copied()
            .find(|flag| format!(" {arguments} ").contains(flag))
            .map(str::trim),
        place: site.place,
        is_in_ci: site.is_in_ci,
        has_time_cap: site.has_time_cap,
    }
}
