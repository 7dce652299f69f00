//! Runs each case in tests/cases/*.toml as a test. README.md describes the format.

mod expected;
mod format;
#[path = "../harness/mod.rs"]
mod harness;
mod run;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};

use format::{Case, Topic};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut trials = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let file = entry.unwrap().path();
        let name = file.file_name().unwrap().to_string_lossy();
        let Some(topic) = name.strip_suffix(".toml") else {
            continue;
        };
        match read(&file) {
            Ok(cases) => trials.extend(trials_of(topic, cases)),
            // No filter may hide a file that cannot be read.
            Err(error) => panic!("{}: {error}", file.display()),
        }
    }
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn read(file: &Path) -> Result<Topic> {
    let topic: Topic = toml::from_str(&std::fs::read_to_string(file)?)?;
    let mut names = BTreeSet::new();
    for case in &topic.cases {
        ensure!(names.insert(&case.name), "two cases named {}", case.name);
    }
    Ok(topic)
}

fn trials_of(name: &str, topic: Topic) -> Vec<Trial> {
    let topic = Arc::new(topic);
    let trial = |index: usize| {
        let topic = Arc::clone(&topic);
        let name = format!("{name}::{}", topic.cases[index].name.replace(' ', "_"));
        let cannot_run = !cfg!(unix) && needs_unix(&topic, &topic.cases[index]);
        Trial::test(name, move || Ok(run::check(&topic, &topic.cases[index])?))
            .with_ignored_flag(cannot_run)
    };
    (0..topic.cases.len()).map(trial).collect()
}

/// It has a set-up script, or a file that must be executable.
fn needs_unix(topic: &Topic, case: &Case) -> bool {
    let shared = case.base.iter().filter_map(|name| topic.shared.get(name));
    let mut texts = shared.chain([&case.files]).flat_map(|files| files.values());
    let has_script = case.setup.as_ref().is_some_and(|script| !script.is_empty());
    has_script || texts.any(|text| text.starts_with("#!"))
}
