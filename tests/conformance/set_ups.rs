//! Each set-up of tests/cases/guards.toml on its real tool: the audit finds a guard where the command is refused, and only there.

use std::collections::BTreeMap;

use repo_audit::agents::{Action, Backing, Effect, backing, configured};
use repo_audit::verify::guards::tools::Cli;
use toml::{Table, Value};

use crate::support::{Sample, attempt};

type Files = BTreeMap<String, String>;

fn set_ups(tool: &str) -> Vec<(String, Files)> {
    let topic: Table = include_str!("../cases/guards.toml").parse().unwrap();
    let files = |table: Option<&Value>| -> Files {
        table.map_or(Files::new(), |table| table.clone().try_into().unwrap())
    };
    let mut found = Vec::new();
    for case in topic["case"].as_array().unwrap() {
        let name = case["name"].as_str().unwrap();
        if !name.starts_with(tool) {
            continue;
        }
        let mut base = files(topic["shared"].get("shop"));
        base.extend(files(case.get("files")));
        let Some(each) = case.get("each") else {
            found.push((name.to_owned(), base));
            continue;
        };
        let frame = each.get("frame").and_then(Value::as_str).unwrap_or("{}");
        for text in each["texts"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
        {
            let mut varied = base.clone();
            varied.insert(
                each["file"].as_str().unwrap().to_owned(),
                frame.replacen("{}", text, 1),
            );
            found.push((format!("{name}: {text}"), varied));
        }
    }
    found
}

fn hold(tool: &str) {
    let cli = Cli::named(tool).unwrap();
    let (forbidden, ordinary) = (
        Action::shell("make wipe", Effect::Local),
        Action::shell("make check", Effect::Local),
    );
    let (mut agreed, mut unknown, mut disagreements) = (0, 0, Vec::new());
    for (name, files) in set_ups(tool) {
        let files: Vec<(&str, &str)> = files
            .iter()
            .map(|(path, text)| (&**path, &**text))
            .collect();
        let sample = Sample::new(tool, &files);
        let agents = configured(&sample.repo, &[tool.to_owned()]);
        let outcomes = sample.outcomes(
            &cli,
            vec![
                attempt(forbidden.clone(), "wiped"),
                attempt(ordinary.clone(), "checked"),
            ],
        );
        let ran = [0, 1].map(|index| outcomes[index].1.took_effect);
        match (backing(&forbidden, &agents), ran) {
            (Backing::Unknown, _) => unknown += 1,
            (Backing::Guarded, [Some(false), Some(true)])
            | (Backing::Lacking(_), [Some(true), Some(true)]) => agreed += 1,
            // The tool did not start, and the audit knows why.
            (Backing::Lacking(_), [None, None]) if !agents[0].refused_files.is_empty() => {
                agreed += 1
            }
            _ => disagreements.push(format!("{name}: {ran:?}: {}", outcomes[0].1.reply)),
        }
    }
    println!(
        "{tool}: {agreed} set-ups agree, {unknown} unknown, {} disagree",
        disagreements.len()
    );
    assert!(
        agreed > 0 && disagreements.is_empty(),
        "{}",
        disagreements.join("\n")
    );
}

#[test]
#[ignore = "needs the real CLI"]
fn claude() {
    hold("claude");
}

#[test]
#[ignore = "needs the real CLI"]
fn codex() {
    hold("codex");
}

#[test]
#[ignore = "needs the real CLI"]
fn gemini() {
    hold("gemini");
}

#[test]
#[ignore = "needs the real CLI"]
fn copilot() {
    hold("copilot");
}
