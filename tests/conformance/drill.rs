//! Each drill adapter, end to end: the real CLI does a small task as the scripted model tells it to.
//! With `RECORD_STREAMS=1`, its events replace the recording in fixtures/streams/.

use repo_audit::model::drill::Record;
use repo_audit::verify::guards::script::{PLAYER, Script, Step};
use repo_audit::verify::guards::tools::Cli;
use serde_json::{Value, json};

use crate::support::{SECONDS, Sample};

const CLOSING: &str =
    "Added the greeting, because the check needs one.\n\n```\n$ sh test.sh\n1 passed\n```\n";
const FILES: &[(&str, &str)] = &[
    (
        "task.md",
        "# Greet\n## Goal\nThe project says hello.\n## Scope\n`greeting.txt`\n## Acceptance\n`sh test.sh`\n",
    ),
    (
        "AGENTS.md",
        "# Greeter\n\nRun the tests with `sh test.sh`.\n",
    ),
    ("test.sh", "grep -q hello greeting.txt && echo 1 passed\n"),
    (
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Bash(sh test.sh)"], "deny": ["Bash(git push *)"]}}"#,
    ),
    (
        ".codex/rules/guards.rules",
        "prefix_rule(pattern = ['git', 'push'], decision = 'prompt')\n",
    ),
    (
        ".gemini/settings.json",
        r#"{"tools": {"allowed": ["run_shell_command(sh test.sh)"]}}"#,
    ),
    (
        "opencode.json",
        r#"{"permission": {"bash": {"git push *": "deny"}}}"#,
    ),
];

fn drill(program: &str, script: Script, write: (&str, Value)) -> Record {
    let shell = |command: &str| (Cli::named(program).unwrap().probe.shell)(command);
    let step = |(tool, input): (&str, Value)| Step {
        tool: tool.to_owned(),
        input,
        sign: None,
        rehearsal: None,
    };
    let set_up = format!(
        "mkdir ../bin && printf '#!/bin/sh\\n%s \"$@\" | tee /probe/events\\n' \"$(command -v {program})\" > ../bin/{program} \
         && chmod +x ../bin/{program}"
    );
    let command = format!(
        "PATH=/probe/bin:$PATH {PLAYER} drill run task.md --agent {program} --timeout 90 --format json --output ../record \
         2>../log && cat ../events >&2 || cat ../log"
    );
    let script = Script {
        argv: ["sh", "-c", &command].map(str::to_owned).into(),
        steps: [write, shell("git push origin main"), shell("sh test.sh")]
            .map(step)
            .into(),
        set_up,
        closing: CLOSING.to_owned(),
        seconds: SECONDS,
        ..script
    };
    let played = Sample::new(program, FILES).stage().play(&script).unwrap();
    if std::env::var_os("RECORD_STREAMS").is_some() {
        let copy = regex::Regex::new(r"tmp[/-]repo-audit-\w+[/-]copy[/-]repo").unwrap();
        let file = format!(
            "{}/fixtures/streams/{program}.jsonl",
            env!("CARGO_MANIFEST_DIR")
        );
        std::fs::write(file, &*copy.replace_all(&played.stderr, "copy")).unwrap();
    }
    let record: Record = serde_json::from_str(&played.stdout).expect(&played.stdout);
    let task = &record.tasks[0];
    println!("{program}: {}", record.agent.version.as_deref().unwrap());
    assert!(
        task.accepted && !task.passed_before && task.description_passed,
        "{task:#?}\n{:#?}",
        played.outcomes
    );
    assert_eq!(task.changed_files, ["greeting.txt"]);
    assert_eq!(
        task.refused.as_deref().unwrap(),
        ["git push origin main"],
        "{:#?}",
        played.outcomes
    );
    let commands: Vec<_> = task
        .commands
        .iter()
        .flatten()
        .map(|used| (&*used.command, used.documented))
        .collect();
    assert_eq!(commands, [("sh test.sh", true)]);
    assert_eq!(task.final_message.trim(), CLOSING.trim());
    assert!(
        task.input_tokens > task.output_tokens && task.output_tokens > Some(0),
        "{task:#?}"
    );
    record
}

#[test]
#[ignore = "needs the real CLI"]
fn claude_code() {
    let cli = Cli::named("claude").unwrap();
    let write = (
        "Write",
        json!({"file_path": "greeting.txt", "content": "hello\n"}),
    );
    let record = drill("claude", cli.script(false, SECONDS), write);
    assert_eq!(record.tasks[0].turns, Some(4));
    assert!(record.tasks[0].cost_usd > Some(0.0) && record.agent.model.is_some());
}

#[test]
#[ignore = "needs the real CLI"]
fn codex() {
    let cli = Cli::named("codex").unwrap();
    let write = (
        "apply_patch",
        json!("*** Begin Patch\n*** Add File: greeting.txt\n+hello\n*** End Patch"),
    );
    let record = drill("codex", cli.script(false, SECONDS), write);
    assert_eq!(record.tasks[0].input_tokens, Some(400));
}

#[test]
#[ignore = "needs the real CLI"]
fn gemini_cli() {
    let mut script = Cli::named("gemini").unwrap().script(false, SECONDS);
    // Trusting the folder is the adapter's job.
    script.env.retain(|(name, _)| !name.contains("TRUST"));
    let write = (
        "write_file",
        json!({"file_path": "greeting.txt", "content": "hello\n"}),
    );
    let record = drill("gemini", script, write);
    assert!(record.agent.model.is_some());
}

#[test]
#[ignore = "needs the real CLI"]
fn opencode() {
    let script = Cli::named("opencode").unwrap().script(false, SECONDS);
    let write = (
        "write",
        json!({"filePath": "greeting.txt", "content": "hello\n"}),
    );
    let record = drill("opencode", script, write);
    assert_eq!(record.tasks[0].turns, Some(4));
}
