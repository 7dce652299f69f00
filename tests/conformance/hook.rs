//! What `hook install` writes, on each real tool: the skill is listed, and the hook sends the model back once.

use repo_audit::verify::guards::script::{PLAYER, Played, Script};
use repo_audit::verify::guards::tools::Cli;

use crate::support::{SECONDS, Sample};

const FILES: &[(&str, &str)] = &[
    (
        "AGENTS.md",
        "# Shop\n\nThe fee rules live in `src/fees.py`.\n",
    ),
    ("src/fees.py", "FEE = 20\n"),
    ("src/tax.py", "TAX = 5\n"),
];
const BREAKING_CHANGE: &str = "git mv src/fees.py src/charges.py";
const OBJECTION: &str = "before you finish";
const CALLED: &str = "hook-was-called";

/// One session after `change`, with `program` standing for repo-audit. Gives how often the hook ran.
fn session(sample: &Sample, tool: &str, change: &str, program: &str) -> (usize, Played) {
    let script = Cli::named(tool).unwrap().script(true, SECONDS);
    let launcher = format!("#!/bin/sh\\necho {CALLED} >> /tmp/calls\\n{program} \"$@\"\\n");
    let start = "PATH=/probe/bin:$PATH \"$@\"; cat /tmp/calls >&2";
    let script = Script {
        set_up: format!(
            "mkdir ../bin && printf '{launcher}' > ../bin/repo-audit && chmod +x ../bin/repo-audit && {change}"
        ),
        argv: ["sh", "-c", start, "sh"]
            .map(str::to_owned)
            .into_iter()
            .chain(script.argv)
            .collect(),
        ..script
    };
    let played = sample.stage().play(&script).unwrap();
    (played.stderr.matches(CALLED).count(), played)
}

fn round_trip(tool: &str, installed_for: &str) {
    let install = format!("\"$0\" hook install --agent {installed_for} --write >/dev/null");
    let sample = Sample::after(tool, FILES, &install);

    let (calls, played) = session(&sample, tool, BREAKING_CHANGE, PLAYER);
    assert!(
        played.opening.contains("repo-audit"),
        "the skill is not listed"
    );
    assert!(!played.opening.contains(OBJECTION));
    assert!(
        played.latest.contains(OBJECTION),
        "{}\n{}",
        played.stdout,
        played.stderr
    );
    assert_eq!(calls, 2, "once to object, and once to let it stop");

    let (calls, played) = session(&sample, tool, "echo 'TAX = 6' > src/tax.py", PLAYER);
    assert_eq!((calls, played.latest.contains(OBJECTION)), (1, false));

    // This is how a version with no `hook stop` answers.
    let (calls, _) = session(
        &sample,
        tool,
        BREAKING_CHANGE,
        "echo cannot open hook >&2; exit 2;",
    );
    assert_eq!(calls, 1, "a failing hook must not hold the agent");
}

#[test]
#[ignore = "needs the real CLI"]
fn claude_code() {
    round_trip("claude", "claude");
}

#[test]
#[ignore = "needs the real CLI"]
fn codex() {
    round_trip("codex", "codex");
}

#[test]
#[ignore = "needs the real CLI"]
fn gemini_cli() {
    round_trip("gemini", "gemini");
}

#[test]
#[ignore = "needs the real CLI"]
fn copilot() {
    round_trip("copilot", "copilot");
}

#[test]
#[ignore = "needs the real CLI"]
fn copilot_through_claudes_settings() {
    round_trip("copilot", "claude,copilot");
}
