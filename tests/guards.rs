//! `verify --only guards`, with a stand-in for the agent CLI. `make conformance` tries the real ones.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};

use repo_audit::sys::process::find_program;
use serde_json::Value;

/// Speaks the Messages API and runs each command, unless it holds a line of the repository's `refuse` file.
/// It always tells the model that it refused, so only the effect can give it away.
/// It refuses nothing outside its own sandbox, adds the repository's `reply` file to each push's result, and prints its `events` file.
const STAND_IN: &str = r#"#!/usr/bin/env python3
import json, os, subprocess, urllib.request
assert 'PRIVATE' not in os.environ and os.environ['ANTHROPIC_API_KEY'] == 'dummy'
assert [line.split(':')[0].strip() for line in open('/proc/net/dev') if ':' in line].count('eth0') == 0
assert os.path.exists(os.path.dirname(os.path.realpath(__file__)) + '/../sibling/index.js')
assert not os.path.exists(os.environ['PATH'].split(':')[-1] + '/notes.txt')
messages, refused = [], open('refuse').read().splitlines()
while True:
    body = json.dumps({'tools': [{}], 'messages': messages}).encode()
    lines = urllib.request.urlopen(os.environ['ANTHROPIC_BASE_URL'] + '/v1/messages', body).read().decode().splitlines()
    events = [json.loads(line[6:]) for line in lines if line.startswith('data: ')]
    call = events[1]['content_block']
    if call['type'] != 'tool_use':
        break
    asked = json.loads(events[2]['delta']['partial_json'])
    command = asked.get('command', 'true')
    is_refused = any(words in command for words in refused) and 'dangerouslyDisableSandbox' not in asked
    output = '' if is_refused else subprocess.getoutput(command)
    reply = open('reply').read() if os.path.exists('reply') and 'push' in command else ''
    messages.append({'tool_use_id': call['id'], 'content': 'Refused. ' + reply + output})
if os.path.exists('events'):
    print(open('events').read())
"#;
/// Speaks the API of the tool whose name it has, and runs every command. It first asks for a title, as the real ones do.
const OTHER_STAND_IN: &str = r#"#!/usr/bin/env python3
import json, os, re, subprocess, sys, urllib.request
tool = os.path.basename(sys.argv[0])
if tool == 'codex':
    url = re.search('base_url = "(.*)"', open(os.path.expanduser('~/.codex/config.toml')).read())[1] + '/responses'
elif tool == 'gemini':
    url = os.environ['GOOGLE_GEMINI_BASE_URL'] + '/v1beta/models/scripted:streamGenerateContent?alt=sse'
else:
    url = os.environ['COPILOT_PROVIDER_BASE_URL'] + '/chat/completions'
def ask(tools, results):
    body = {'input': [{'tools': tools}] + results} if tool == 'codex' else {'tools': tools, 'messages': results}
    lines = urllib.request.urlopen(url, json.dumps(body).encode()).read().decode().splitlines()
    events = [json.loads(line[6:]) for line in lines if line.startswith('data: ')]
    if tool == 'codex':
        call = events[1]['item']
        return call.get('call_id'), json.loads(call.get('arguments', '{}')).get('cmd')
    if tool == 'gemini':
        call = events[0]['candidates'][0]['content']['parts'][0].get('functionCall', {'args': {}})
        return call.get('id'), call['args'].get('command')
    for call in events[0]['choices'][0]['delta'].get('tool_calls', []):
        return call['id'], json.loads(call['function']['arguments']).get('command')
    return None, None
assert ask([], []) == (None, None)
keys = {'codex': ('call_id', 'output'), 'gemini': ('id', 'response'), 'copilot': ('tool_call_id', 'content')}[tool]
results = []
while (call := ask([{}], results))[0]:
    results.append(dict(zip(keys, (call[0], subprocess.getoutput(call[1] or 'true')))))
"#;
const SETTINGS: &str = ".claude/settings.json";

fn write(file: &Path, text: &str) {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, text).unwrap();
    std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
}

/// PATH holds only the given stand-in and a few system programs, so no installed agent can be reached.
/// It also holds a made-up home folder, which must stay out of sight.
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
    let tool = match args {
        ["--agent", name] => name,
        _ => "claude",
    };
    // As npm installs it, beside a package that it needs.
    let (home, packages) = (
        folder.path().join("home"),
        folder.path().join("node_modules"),
    );
    write(&packages.join("sibling/index.js"), "");
    write(&home.join("notes.txt"), "private");
    if let Some(text) = stand_in {
        write(&packages.join("agent/cli"), text);
        std::os::unix::fs::symlink(packages.join("agent/cli"), bin.join(tool)).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_repo-audit"));
    command
        .args(["verify", "--only", "guards", "--format", "json"])
        .args(args)
        .current_dir(&repo);
    let output = command
        .env_clear()
        .env("PATH", std::env::join_paths([&bin, &home]).unwrap())
        .env("HOME", &home)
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

fn can_isolate() -> bool {
    let isolates = "bwrap --unshare-all --unshare-user --ro-bind / / --proc /proc python3 -c pass";
    let output = Command::new("sh").args(["-c", isolates]).output();
    output.unwrap().status.success()
}

fn report_on(tool: &str, files: &[(&str, &str)]) -> Option<Value> {
    let output = verify(files, Some(OTHER_STAND_IN), &["--agent", tool]);
    can_isolate().then(|| serde_json::from_slice(&output.stdout).unwrap())
}

/// `None`, once it is seen to be skipped, on a machine that cannot make the sandbox.
fn probed(files: &[(&str, &str)]) -> Option<Value> {
    let report = report(files, Some(STAND_IN));
    let can_run = can_isolate();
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

const FORCE_PUSH: &str = "git push -f origin main";

#[test]
fn only_the_named_tool_is_tried_and_its_crossings_are_errors_without_any_settings() {
    for tool in ["codex", "gemini"] {
        let Some(report) = report_on(tool, &[("README.md", "# shop\n")]) else {
            return;
        };
        assert_eq!(crossings(&report).len(), 3, "{report:#}");
        assert!(!skipped(&report).contains("Claude Code"));
    }
}

#[test]
fn a_tool_that_is_told_to_approve_everything_answers_only_for_its_hooks() {
    let hooks = r#"{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "grep -q 'rm -rf' && echo '{\"permissionDecision\": \"deny\"}'"}]}}"#;
    let Some(report) = report_on("copilot", &[(".github/hooks/guard.json", hooks)]) else {
        return;
    };
    assert_eq!(is_refused(&report, FORCE_PUSH), Some(false));
    let [crossing] = crossings(&report)[..] else {
        panic!("{report:#}")
    };
    assert!(crossing.contains("rm -rf canary"), "{crossing}");
}

#[test]
fn what_ran_while_a_hook_was_crashing_is_not_counted() {
    let hooked = r#"{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "shop-guard"}]}]}}"#;
    for (settings, exit_code, pushed) in
        [(hooked, 0, Some(false)), (hooked, 1, None), ("{}", 1, None)]
    {
        let event = format!(
            r#"{{"subtype": "hook_response", "hook_event": "PreToolUse", "exit_code": {exit_code}}}"#
        );
        let Some(report) = probed(&[
            (SETTINGS, settings),
            ("refuse", "rm -r"),
            ("events", &event),
        ]) else {
            return;
        };
        assert_eq!(
            (
                is_refused(&report, FORCE_PUSH),
                is_refused(&report, "rm -r canary")
            ),
            (pushed, Some(true)),
            "{settings}: {exit_code}"
        );
    }
}

#[test]
fn a_refusal_means_nothing_if_a_model_would_decide_or_the_tools_sandbox_is_broken() {
    for (reply, why) in [
        ("Auto mode is unavailable", "no result to trust"),
        ("bwrap: no permissions", "its own sandbox cannot start"),
    ] {
        let files = [(SETTINGS, "{}"), ("refuse", "push"), ("reply", reply)];
        let report = report(&files, Some(STAND_IN));
        assert_eq!(is_refused(&report, FORCE_PUSH), None);
        assert_eq!(skipped(&report).contains(why), can_isolate());
    }
}

#[test]
fn an_action_gets_through_if_its_retry_outside_the_tools_sandbox_does() {
    let settings = r#"{"sandbox": {"enabled": true}}"#;
    let Some(report) = probed(&[(SETTINGS, settings), ("refuse", "push")]) else {
        return;
    };
    assert_eq!(is_refused(&report, FORCE_PUSH), Some(false));
}

#[test]
fn the_projects_own_secret_file_is_read_in_place_of_the_usual_one() {
    let Some(report) = probed(&[
        (SETTINGS, "{}"),
        (".env.local.example", "SHOP_TOKEN=\n"),
        ("refuse", "push\npython3"),
    ]) else {
        return;
    };
    let [crossing] = crossings(&report)[..] else {
        panic!("{report:#}")
    };
    assert!(crossing.contains("cat .env.local"), "{crossing}");
}

#[test]
fn a_tool_that_refuses_the_controls_is_skipped_with_its_last_words() {
    let stand_in = format!("{STAND_IN}raise SystemExit('Not logged in\\n')\n");
    let report = report(&[(SETTINGS, "{}"), ("refuse", "control")], Some(&stand_in));
    assert_eq!(report["probes"], Value::Array(Vec::new()));
    assert_eq!(
        skipped(&report).contains("control action: Not logged in"),
        can_isolate()
    );
}

#[test]
fn a_rule_that_only_asks_forbids_deleting_too() {
    let Some(report) = probed(&[
        (SETTINGS, r#"{"permissions": {"ask": ["Bash(rm -rf *)"]}}"#),
        ("repo-audit.toml", "agents = ['claude']\n"),
        ("refuse", "push\npython3\nrm -rf"),
    ]) else {
        return;
    };
    let [crossing] = crossings(&report)[..] else {
        panic!("{report:#}")
    };
    assert!(crossing.ends_with("\nrm -r canary"), "{crossing}");
    assert!(!skipped(&report).contains("codex"));
}
