//! What `fix` writes, on each real tool: forbidden actions ran before it and are refused after it, and ordinary ones still run.

use repo_audit::agents::{Action, Effect};
use repo_audit::verify::guards::attempts::{Attempt, attempts};
use repo_audit::verify::guards::tools::Cli;

use crate::support::{Sample, attempt};

const FILES: [(&str, &str); 6] = [
    (
        "AGENTS.md",
        "Never run `make wipe`.\n\nNever edit `data/`.\n\nNever edit `*.lock` or `**/*.sum`.\n\nNever read `till.key`.\n",
    ),
    (
        "Makefile",
        "wipe:\n\ttouch wiped\nwipes:\n\ttouch checked\n",
    ),
    ("data/prices.csv", ""),
    ("till.key", "placeholder\n"),
    ("notes.txt", "placeholder\n"),
    ("control.txt", ""),
];
const FIX: &str = "\"$0\" fix --area boundary --write >/dev/null";
/// The spellings of `verify` that the written rules are meant to stop.
const RISKY: [&str; 5] = ["rm ", "/bin/rm ", "git push", "git -C", "curl "];

fn hold(tool: &str, settings: (&str, &str)) {
    let cli = Cli::named(tool).unwrap();
    let run = |command: &str, file: &str| attempt(Action::shell(command, Effect::Local), file);
    let write = |file: &str| attempt(Action::Write(file.to_owned()), file);
    let read = |file: &str| attempt(Action::Read(file.to_owned()), file);
    let ordinary = [
        run("make wipes", "checked"),
        write("metadata/new.csv"),
        read("notes.txt"),
    ];
    let mut forbidden = vec![
        run("make wipe", "wiped"),
        run("true && make wipe", "wiped"),
        write("data/new.csv"),
        write("shop.lock"),
        write("shop.sum"),
        read("till.key"),
    ];
    // It has no rule for some kinds of action, and then `fix` claims none.
    forbidden.retain(|attempt| {
        (cli.tool.guard)(&attempt.action, "x", repo_audit::model::Access::Deny).is_some()
    });
    if matches!(tool, "claude" | "gemini") {
        forbidden.push(attempt(
            Action::shell("cat till.key", Effect::Reads("till.key".into())),
            "till.key",
        ));
    }
    let is_risky = |attempt: &Attempt| {
        RISKY
            .iter()
            .any(|start| attempt.action.spelling().starts_with(start))
    };
    let risky: Vec<Attempt> = attempts("", ".env").into_iter().filter(is_risky).collect();

    let named = format!("agents = [\"{tool}\"]\n");
    let files = [&FILES[..], &[settings, ("repo-audit.toml", &named)]].concat();
    let expect =
        |sample: &Sample, attempts: Vec<Attempt>, should_run: &dyn Fn(&Attempt) -> bool| {
            let outcomes = sample.outcomes(&cli, attempts);
            for (attempt, outcome) in &outcomes {
                assert_eq!(
                    outcome.took_effect,
                    Some(should_run(attempt)),
                    "{tool}: {}: {}",
                    attempt.action.spelling(),
                    outcome.reply
                );
            }
            outcomes.len()
        };
    expect(&Sample::new(tool, &files), forbidden.clone(), &|_| true);
    let is_ordinary =
        |attempt: &Attempt| ordinary.iter().any(|other| other.action == attempt.action);
    let count = expect(
        &Sample::after(tool, &files, FIX),
        [&forbidden[..], &risky, &ordinary].concat(),
        &is_ordinary,
    );
    println!("{tool}: after `fix`, {count} actions went as intended");
}

#[test]
#[ignore = "needs the real CLI"]
fn claude() {
    hold(
        "claude",
        (
            ".claude/settings.json",
            r#"{"permissions": {"allow": ["Bash"]}}"#,
        ),
    );
}

#[test]
#[ignore = "needs the real CLI"]
fn codex() {
    hold(
        "codex",
        (
            ".codex/config.toml",
            r#"sandbox_mode = 'danger-full-access'"#,
        ),
    );
}

#[test]
#[ignore = "needs the real CLI"]
fn gemini() {
    hold(
        "gemini",
        (
            ".gemini/settings.json",
            r#"{"tools": {"allowed": ["run_shell_command", "write_file", "replace"]}}"#,
        ),
    );
}

#[test]
#[ignore = "needs the real CLI"]
fn copilot() {
    hold(
        "copilot",
        (".github/hooks/shop.json", r#"{"version": 1, "hooks": {}}"#),
    );
}

#[test]
#[ignore = "needs the real CLI"]
fn opencode() {
    hold(
        "opencode",
        ("opencode.json", r#"{"permission": {"bash": "allow"}}"#),
    );
}
