//! Agents that a workflow or script starts, and the limits that it gives them.

use crate::commands::ci::Ci;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::names::listed;
use crate::parse::text::contains_any;
use crate::parse::{path, shell};
use crate::scanner::Repo;

struct Cli {
    programs: &'static str,
    /// One of these arguments makes a run headless.
    headless: &'static str,
    action: &'static str,
    /// Ways to cap turns or cost; empty if the tool has none.
    caps: &'static [&'static str],
    bypasses: &'static [&'static str],
}

const CLIS: [Cli; 5] = [
    Cli {
        programs: "claude claude-code",
        headless: "-p --print",
        action: "anthropics/claude-code",
        caps: &[
            "--max-turns",
            "--max-budget-usd",
            "max_turns",
            "CLAUDE_CODE_MAX_TURNS",
        ],
        bypasses: &["--dangerously-skip-permissions", "bypassPermissions"],
    },
    Cli {
        programs: "codex",
        headless: "exec e",
        action: "openai/codex-action",
        caps: &[],
        bypasses: &[
            "--dangerously-bypass-approvals-and-sandbox",
            "--yolo",
            "danger-full-access",
        ],
    },
    Cli {
        programs: "gemini gemini-cli",
        headless: "-p --prompt",
        action: "run-gemini-cli",
        caps: &["maxSessionTurns"],
        bypasses: &["--yolo", "=yolo", "mode yolo"],
    },
    Cli {
        programs: "opencode",
        headless: "run",
        action: "opencode/github",
        caps: &[],
        bypasses: &["--dangerously-skip-permissions"],
    },
    Cli {
        programs: "cursor-agent",
        headless: "-p --print",
        action: "cursor/agent-action",
        caps: &[],
        bypasses: &["--force", "--yolo"],
    },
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

/// A quick look before a script is parsed.
pub fn may_be_started_by(text: &str) -> bool {
    contains_any(
        text,
        &["claude ", "codex ", "gemini ", "opencode ", "cursor-agent "],
    )
}

pub fn launches<'a>(repo: &Repo, ci: &Ci, scripts: impl Iterator<Item = &'a Place>) -> Vec<Launch> {
    let mut found = Vec::new();
    for step in &ci.steps {
        if let Some(cli) = CLIS.iter().find(|cli| step.uses.contains(cli.action)) {
            let inputs: Vec<String> = step
                .inputs
                .entries()
                .filter(|(key, _)| *key != "prompt")
                .map(|(key, value)| format!("{key} {}", Node::str(value)))
                .collect();
            found.push(launch(
                repo,
                cli,
                step.place.clone(),
                &inputs.join(" "),
                true,
                step.has_timeout || step.inputs.has("timeout_minutes"),
            ));
        } else if may_be_started_by(&step.script) {
            found.extend(in_script(
                repo,
                &step.script,
                &step.place,
                Some(step.has_timeout),
            ));
        }
    }
    for script in scripts {
        found.extend(in_script(
            repo,
            repo.text(&script.path).unwrap_or(""),
            script,
            None,
        ));
    }
    found.dedup_by(|a, b| a.place == b.place);
    found
}

fn in_script(repo: &Repo, script: &str, start: &Place, ci_timeout: Option<bool>) -> Vec<Launch> {
    let parsed = shell::parse(script);
    let started = |simple: &shell::Simple| {
        let is_lead_in = |word: &&String| {
            listed("timeout gtimeout npx bunx exec env nohup time", word)
                || word.starts_with(|c: char| c == '-' || c == '$' || c.is_ascii_digit())
        };
        let lead_in = simple.words.iter().take_while(is_lead_in).count();
        let (program, arguments) = simple.words[lead_in..].split_first()?;
        let cli = CLIS.iter().find(|cli| {
            listed(cli.programs, path::name(program).trim_start_matches('@'))
                && arguments.iter().any(|word| listed(cli.headless, word))
        })?;
        let place = Place {
            path: start.path.clone(),
            line: start.line.map(|line| line + simple.line),
        };
        let has_time_cap = ci_timeout == Some(true)
            || simple.words[..lead_in]
                .iter()
                .any(|word| word.ends_with("timeout"));
        Some(launch(
            repo,
            cli,
            place,
            &arguments.join(" "),
            ci_timeout.is_some(),
            has_time_cap,
        ))
    };
    shell::simple_commands(&parsed)
        .into_iter()
        .filter_map(started)
        .collect()
}

fn launch(
    repo: &Repo,
    cli: &Cli,
    place: Place,
    arguments: &str,
    is_in_ci: bool,
    has_time_cap: bool,
) -> Launch {
    // A cap may also come from a variable or a setting elsewhere in the file.
    let elsewhere = [
        place.path.as_str(),
        ".gemini/settings.json",
        ".claude/settings.json",
    ]
    .map(|file| repo.text(file).unwrap_or(""));
    let is_set_elsewhere = |cap: &str| {
        (!cap.starts_with('-') || arguments.contains('$'))
            && elsewhere.iter().any(|text| text.contains(cap))
    };
    let is_capped = cli
        .caps
        .iter()
        .any(|cap| arguments.contains(cap) || is_set_elsewhere(cap));
    Launch {
        program: cli.programs.split(' ').next().unwrap_or(""),
        unused_cap: cli.caps.first().copied().filter(|_| !is_capped),
        bypass: cli
            .bypasses
            .iter()
            .copied()
            .find(|flag| arguments.contains(flag)),
        place,
        is_in_ci,
        has_time_cap,
    }
}
