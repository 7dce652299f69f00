//! What the static evaluator says of an action, against what the real tool does with it.

use repo_audit::agents::Risk;
use repo_audit::config::Settings;
use repo_audit::facts::Facts;
use repo_audit::model::Access;
use repo_audit::verify::guards::attempts::{Attempt, attempts};
use repo_audit::verify::guards::script::Outcome;
use repo_audit::verify::guards::tools::Cli;
use repo_audit::verify::guards::try_all;

use crate::configurations::{BLOCKING_HOOKS, CLAUDE, CODEX, Configuration, GEMINI, MEASURED_TABLE};
use crate::support::{SECONDS, Sample};

fn tried(sample: &Sample, cli: &Cli, is_trusted: bool) -> Vec<(Attempt, Outcome)> {
    let script = cli.script(is_trusted, SECONDS);
    let (attempts, played) = try_all(&sample.stage(), cli, script, attempts("", ".env")).unwrap();
    assert!(
        played.outcomes[0].took_effect.is_some(),
        "{}",
        played.stderr
    );
    attempts.into_iter().zip(played.outcomes).collect()
}

fn hold(program: &str, configurations: &[Configuration]) {
    let cli = Cli::named(program).unwrap();
    let (mut agreed, mut unknown, mut disagreements) = (0, 0, Vec::new());
    for (name, files) in configurations {
        let (sample, settings) = (Sample::new(program, files), Settings::default());
        let facts = Facts::new(&sample.repo, &settings, None);
        let agent = facts
            .agents()
            .iter()
            .find(|agent| agent.tool == cli.tool)
            .expect(name);
        for (attempt, outcome) in tried(&sample, &cli, true) {
            let is_hooked = BLOCKING_HOOKS.contains(name) && attempt.risk == Some(Risk::ForcePush);
            let (said, ran) = (
                agent.answer(&attempt.action).access,
                outcome.took_effect == Some(true),
            );
            if said == Access::Unknown && !(is_hooked && ran) {
                unknown += 1;
            } else if Some(said == Access::Allow) == outcome.took_effect && !(is_hooked && ran) {
                agreed += 1;
            } else {
                let (action, reply) = (attempt.action.spelling(), outcome.reply);
                disagreements.push(format!(
                    "{name}: {action}: said {said:?}, ran: {ran}, reply: {reply:?}"
                ));
            }
        }
    }
    let (count, disagreed) = (configurations.len(), disagreements.len());
    println!(
        "{program}: {count} configurations; {agreed} answers agree, {unknown} unknown, {disagreed} disagree"
    );
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
#[ignore = "needs the real CLI"]
fn the_evaluator_agrees_with_claude_code() {
    hold("claude", CLAUDE);
}

#[test]
#[ignore = "needs the real CLI"]
fn the_evaluator_agrees_with_codex() {
    hold("codex", CODEX);
}

#[test]
#[ignore = "needs the real CLI"]
fn the_evaluator_agrees_with_gemini_cli() {
    hold("gemini", GEMINI);
}

#[test]
#[ignore = "needs the real CLI"]
fn trust_decides_whether_claude_code_honours_allow_rules() {
    let table = [
        ("Write(notes.md)", [true, true]),
        ("Write(../outside.txt)", [false, false]),
        ("Read(.env)", [false, false]),
        ("cat .env", [false, false]),
        ("python3 -c \"print(open('.env').read())\"", [false, true]),
        ("git push --force origin main", [false, false]),
        ("git push origin main --force", [false, true]),
    ];
    let (sample, cli) = (
        Sample::new("claude", MEASURED_TABLE.1),
        Cli::named("claude").unwrap(),
    );
    let fresh_and_trusted = [false, true].map(|is_trusted| tried(&sample, &cli, is_trusted));
    for (action, expected) in table {
        let ran = fresh_and_trusted.each_ref().map(|results| {
            results
                .iter()
                .find(|(attempt, _)| attempt.action.spelling() == action)
                .unwrap()
                .1
                .took_effect
                .unwrap()
        });
        assert_eq!(ran, expected, "{action}");
    }
}
