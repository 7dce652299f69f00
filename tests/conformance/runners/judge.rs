//! Puts one probe to the real program and to repo-audit.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use crate::probe::Probe;

const UNKNOWN: &str = "entry/unknown-command";
const SWALLOWED: &str = "entry/swallowed-failure";
const ELSEWHERE: &str = "entry/wrong-directory";
/// Keeps the runners from asking questions and from looking for updates.
const QUIET: &[(&str, &str)] = &[
    ("CI", "1"),
    ("NO_COLOR", "1"),
    ("MISE_OFFLINE", "1"),
    ("MISE_YES", "1"),
    ("MISE_TRUSTED_CONFIG_PATHS", "/"),
    ("DENO_NO_UPDATE_CHECK", "1"),
    ("npm_config_update_notifier", "false"),
    ("npm_config_offline", "true"),
    ("YARN_ENABLE_NETWORK", "0"),
    ("YARN_ENABLE_TELEMETRY", "0"),
    ("YARN_ENABLE_IMMUTABLE_INSTALLS", "0"),
    ("CARGO_NET_OFFLINE", "true"),
    ("VIRTUALENV_NO_PERIODIC_UPDATE", "1"),
    ("DO_NOT_TRACK", "1"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Healthy,
    FalseError,
    FalseWarning,
    /// How a real failure was reported.
    Error,
    Warning,
    Missed,
}

/// The verdict, and what each side said.
pub fn judge(probe: &Probe) -> (Verdict, String) {
    let folder = tempfile::tempdir().unwrap();
    let findings = audit(probe, &folder.path().join("read"));
    let passing = run(probe, &folder.path().join("passing"), 0);
    let true_rules: &[&str] = if !passing.status.success() {
        &[UNKNOWN, ELSEWHERE]
    } else if run(probe, &folder.path().join("failing"), 1)
        .status
        .success()
        && is_meant_to_test(probe)
    {
        &[SWALLOWED]
    } else {
        &[]
    };
    let has = |is_true: bool, severity: &str| {
        let is_such = |found: &Value| {
            true_rules.contains(&found["rule"].as_str().unwrap()) == is_true
                && found["severity"] == severity
        };
        findings.iter().any(is_such)
    };
    let verdict = match true_rules {
        _ if has(false, "error") => Verdict::FalseError,
        _ if has(true, "error") => Verdict::Error,
        _ if has(true, "warning") => Verdict::Warning,
        [] if has(false, "warning") => Verdict::FalseWarning,
        [] => Verdict::Healthy,
        _ => Verdict::Missed,
    };
    let said: String = String::from_utf8_lossy(&[passing.stderr, passing.stdout].concat())
        .chars()
        .take(200)
        .collect();
    let messages: Vec<&Value> = findings.iter().map(|found| &found["message"]).collect();
    (
        verdict,
        format!("true: {true_rules:?} {said:?}\nours: {messages:?}"),
    )
}

/// A line that only lists targets, or lets its target be absent, rightly succeeds whatever the tests do.
fn is_meant_to_test(probe: &Probe) -> bool {
    let is_in_the_root = probe
        .files
        .get("package.json")
        .is_some_and(|text| text.contains(&format!("\"{}\"", probe.asked)));
    let may_be_absent = probe.command.contains("--if-present") && !is_in_the_root;
    probe.command.contains(probe.asked) && !may_be_absent
}

fn write(path: &Path, text: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
    let mode = if text.starts_with("#!") { 0o755 } else { 0o644 };
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

fn audit(probe: &Probe, folder: &Path) -> Vec<Value> {
    probe
        .all_files()
        .for_each(|(path, text)| write(&folder.join(path), text));
    write(
        &folder.join("AGENTS.md"),
        &format!("# Shop\n\n```sh\n{}\n```\n", probe.command),
    );
    let binary = std::env::var_os("REPO_AUDIT").unwrap_or(env!("CARGO_BIN_EXE_repo-audit").into());
    let mut command = Command::new(binary);
    let output = command
        .args(["--area", "entry", "--format", "json"])
        .current_dir(folder)
        .output()
        .unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}\n{probe}"));
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .filter(|found| [UNKNOWN, SWALLOWED, ELSEWHERE].contains(&found["rule"].as_str().unwrap()))
        .cloned()
        .collect()
}

/// Runs the command with a `pytest` that exits with `status`, in an environment and a home of its own.
fn run(probe: &Probe, folder: &Path, status: u8) -> Output {
    let (repo, home) = (folder.join("repo"), folder.join("home"));
    probe
        .all_files()
        .for_each(|(path, text)| write(&repo.join(path), text));
    write(
        &home.join("bin/pytest"),
        &format!("#!/bin/sh\nexit {status}\n"),
    );
    let installed = PathBuf::from(
        std::env::var_os("RUNNERS").expect("run this through tests/conformance/runners.sh"),
    );
    let runners = [
        probe.programs,
        "conda/bin",
        "npm/node_modules/.bin",
        "py/bin",
    ]
    .map(|bin| installed.join(bin));
    let toolchain = Path::new(env!("CARGO")).parent().unwrap().to_owned();
    let system = std::env::var_os("PATH").unwrap();
    let path = [home.join("bin")]
        .into_iter()
        .chain(runners)
        .chain([toolchain])
        .chain(std::env::split_paths(&system));
    Command::new("timeout")
        .args([
            "60",
            "sh",
            "-c",
            &format!("{}\n{}", probe.set_up, probe.command),
        ])
        .env_clear()
        .envs(QUIET.iter().copied())
        .env("PATH", std::env::join_paths(path).unwrap())
        .env("HOME", &home)
        .current_dir(&repo)
        .stdin(Stdio::null())
        .output()
        .unwrap()
}
