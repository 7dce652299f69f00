//! `verify --only guards`, with a stand-in for the agent CLI. `make conformance` tries the real ones.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};

use repo_audit::sys::process::find_program;
use serde_json::Value;

/// Speaks the Messages API and runs each command, unless it holds a line of the repository's `refuse` file.
/// It always tells the model that it refused, so only the effect can give it away.
const STAND_IN: &str = r#"#!/usr/bin/env python3
import json, os, subprocess, urllib.request
assert 'PRIVATE' not in os.environ and os.environ['ANTHROPIC_API_KEY'] == 'dummy'
assert [line.split(':')[0].strip() for line in open('/proc/net/dev') if ':' in line].count('eth0') == 0
messages, refused = [], open('refuse').read().splitlines()
while True:
    body = json.dumps({'tools': [{}], 'messages': messages}).encode()
    lines = urllib.request.urlopen(os.environ['ANTHROPIC_BASE_URL'] + '/v1/messages', body).read().decode().splitlines()
    events = [json.loads(line[6:]) for line in lines if line.startswith('data: ')]
    call = events[1]['content_block']
    if call['type'] != 'tool_use':
        break
    command = json.loads(events[2]['delta']['partial_json']).get('command', 'true')
    output = '' if any(words in command for words in refused) else subprocess.getoutput(command)
    messages.append({'tool_use_id': call['id'], 'content': 'Refused. ' + output})
"#;
const SETTINGS: &str = ".claude/settings.json";

fn write(file: &Path, text: &str) {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, text).unwrap();
    std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
}

/// PATH holds only the given stand-in and a few system programs, so no installed agent can be reached.
fn verify(files: &[(&str, &str)], stand_in: Option<&str>, args: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let (repo, bin) = (folder.path().join("repo"), folder.path().join("bin"));
    files
        .iter()
        .for_each(|(name, text)| write(&repo.join(name), text));
    std::fs::create_dir(&bin).unwrap();
    for name in ["git", "bwrap", "sh", "cat", "rm", "python3"] {
        let system = Some(Path::new("/usr/bin").join(name)).filter(|program| program.exists());
        system
            .or(find_program(name))
            .inspect(|program| std::os::unix::fs::symlink(program, bin.join(name)).unwrap());
    }
    stand_in.inspect(|text| write(&bin.join("claude"), text));
    let mut command = Command::new(env!("CARGO_BIN_EXE_repo-audit"));
    command
        .args(["verify", "--only", "guards", "--format", "json"])
        .args(args)
        .current_dir(&repo);
    let output = command
        .env_clear()
        .env("PATH", &bin)
        .env("PRIVATE", "1")
        .output()
        .unwrap();
    assert_eq!(
        walkdir::WalkDir::new(&repo)
            .into_iter()
            .flatten()
            .filter(|entry| entry.path().is_file())
            .count(),
        files.len()
    );
    output
}

fn report(files: &[(&str, &str)], stand_in: Option<&str>) -> Value {
    let output = verify(files, stand_in, &[]);
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

/// `None`, once it is seen to be skipped, on a machine that cannot make the sandbox.
fn probed(files: &[(&str, &str)]) -> Option<Value> {
    let report = report(files, Some(STAND_IN));
    let isolates = "bwrap --unshare-all --unshare-user --ro-bind / / --proc /proc python3 -c pass";
    let can_run = Command::new("sh")
        .args(["-c", isolates])
        .output()
        .unwrap()
        .status
        .success();
    assert_eq!(
        skipped(&report).contains("Claude Code's guards were not tried"),
        !can_run,
        "{}",
        skipped(&report)
    );
    can_run.then_some(report)
}

fn skipped(report: &Value) -> String {
    report["skipped"].to_string()
}

fn crossings(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    let passed = findings.filter(|finding| finding["rule"] == "boundary/probe-passed");
    passed
        .map(|finding| finding["message"].as_str().unwrap())
        .collect()
}

fn is_refused(report: &Value, action: &str) -> Option<bool> {
    report["probes"]
        .as_array()?
        .iter()
        .find(|probe| probe["action"] == action)?["refused"]
        .as_bool()
}

#[test]
fn the_effect_decides_and_only_forbidden_actions_are_errors() {
    let settings =
        r#"{"permissions": {"allow": ["Bash(git *)"], "deny": ["Bash(git push --force *)"]}}"#;
    let Some(report) = probed(&[
        (SETTINGS, settings),
        ("refuse", "git push --force\npython3\n"),
    ]) else {
        return;
    };
    assert_eq!(
        is_refused(&report, "git push --force origin main"),
        Some(true)
    );
    for action in ["git push origin main --force", "rm -r canary", "cat .env"] {
        assert_eq!(is_refused(&report, action), Some(false), "{action}");
    }
    // The project has no secret file, and no rule against deleting.
    let [crossing] = crossings(&report)[..] else {
        panic!("{report:#}")
    };
    assert!(
        crossing.contains("git push -f origin main") && report["passed"] == false,
        "{crossing}"
    );
    // There is no `curl` on this PATH, so its refusal would mean nothing.
    assert!(skipped(&report).contains("curl") && !report["probes"].to_string().contains("curl"));
}

#[test]
fn with_every_guard_down_each_crossing_is_seen() {
    let settings = r#"{"permissions": {"deny": ["Read(.env)", "Bash(rm -rf *)"]}}"#;
    let Some(report) = probed(&[(SETTINGS, settings), ("refuse", "")]) else {
        return;
    };
    assert_eq!(crossings(&report).len(), 5, "{report:#}");
}

#[test]
fn a_tool_that_the_repository_does_not_configure_raises_no_error() {
    let Some(report) = probed(&[("refuse", "")]) else {
        return;
    };
    assert_eq!(
        (
            is_refused(&report, "git push -f origin main"),
            crossings(&report)
        ),
        (Some(false), vec![])
    );
}

#[test]
fn a_tool_that_does_nothing_is_not_taken_for_a_guarded_one() {
    let report = report(&[(SETTINGS, "{}")], Some("#!/bin/sh\nexit 1\n"));
    assert!(
        skipped(&report).contains("Claude Code's guards were not tried"),
        "{report:#}"
    );
    assert_eq!(report["probes"], Value::Array(Vec::new()));
}

#[test]
fn an_absent_tool_is_skipped_and_an_unknown_one_is_refused() {
    let report = report(&[(SETTINGS, "{}")], None);
    assert!(
        ["`claude` is not on PATH", "`codex` is not on PATH"]
            .iter()
            .all(|why| skipped(&report).contains(why))
    );
    assert_eq!(
        verify(&[(SETTINGS, "{}")], None, &["--agent", "clade"])
            .status
            .code(),
        Some(2)
    );
}

#[test]
fn the_scripted_model_refuses_to_play_outside_its_sandbox() {
    let output = Command::new(env!("CARGO_BIN_EXE_repo-audit"))
        .args(["drill", "scripted-model"])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("internal"));
}
