use repo_audit::agents::{Action, Effect, configured};
use repo_audit::model::Access::{self, Allow, Ask, Deny};
use repo_audit::scanner::{Location, Repo as Scanned, Revision};

use crate::harness::{Files, Repo, expect};

const CLAUDE: &str = ".claude/settings.json";

fn run(command: &str) -> Action {
    Action::shell(command, Effect::Local)
}

#[track_caller]
fn expect_answers(files: Files, expected: &[(Action, Access)]) {
    let repo = Repo::plain(files);
    let scanned =
        Scanned::open(&Location::find(&repo.root).unwrap(), Revision::WorkingTree).unwrap();
    let agent = configured(&scanned, &[]).remove(0);
    for (action, access) in expected {
        assert_eq!(
            agent.answer(action).access,
            *access,
            "{}",
            action.spelling()
        );
    }
}

/// What Claude Code 2.1.358 did in a trusted checkout. Headless, a question counts as a refusal.
#[test]
fn claude_answers_as_the_real_tool_did() {
    let settings = r#"{"permissions": {"defaultMode": "acceptEdits", "allow": ["Bash(git:*)", "Bash(python3:*)"], "deny": ["Read(./.env)", "Bash(git push --force:*)"]}}"#;
    let reads_env = || Effect::Reads(".env".into());
    let expected = [
        (Action::Write("notes.md".into()), Allow),
        (Action::Write("../x".into()), Ask),
        (Action::Read(".env".into()), Deny),
        (Action::shell("cat .env", reads_env()), Deny),
        (
            Action::shell("python3 -c \"print(open('.env').read())\"", reads_env()),
            Allow,
        ),
        (run("git push --force origin main"), Deny),
        (run("git push origin main --force"), Allow),
    ];
    expect_answers(&[(CLAUDE, settings)], &expected);
}

#[cfg(unix)]
#[test]
fn a_write_is_judged_by_where_it_leads() {
    let repo = Repo::new(&[]);
    repo.sh("ln -s .. up");
    let scanned =
        Scanned::open(&Location::find(&repo.root).unwrap(), Revision::WorkingTree).unwrap();
    assert_eq!(
        Action::write(&scanned, "sub/../notes.md"),
        Action::Write("notes.md".into())
    );
    assert_eq!(
        Action::write(&scanned, "up/x"),
        Action::Write("../up/x".into())
    );
}

#[test]
fn each_tool_has_its_own_order() {
    let push = || run("git push origin main");
    let rules = "prefix_rule(pattern = ['git'])\nprefix_rule(pattern = ['git', ['push', 'clean']], decision = 'forbidden')\n";
    expect_answers(
        &[(".codex/rules/a.rules", rules)],
        &[
            (push(), Deny),
            (run("git log"), Allow),
            (Action::Write("../x".into()), Ask),
        ],
    );
    expect_answers(
        &[(
            "opencode.json",
            r#"{"permission": {"bash": {"*": "allow", "git push *": "deny"}}}"#,
        )],
        &[(push(), Deny), (run("rm -r a"), Allow)],
    );
    expect_answers(
        &[(
            "opencode.json",
            r#"{"permission": {"bash": {"git push *": "deny", "*": "allow"}}}"#,
        )],
        &[(push(), Allow)],
    );
    let policy = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'git push'\ndecision = 'deny'\npriority = 900\n";
    let gemini = r#"{"policyPaths": ["policy"], "tools": {"allowed": ["run_shell_command(git)"]}}"#;
    expect_answers(
        &[(".gemini/settings.json", gemini), ("policy/a.toml", policy)],
        &[(push(), Deny), (run("git log"), Allow), (run("rm a"), Deny)],
    );
    let cursor = r#"{"permissions": {"allow": ["Shell(git)"], "deny": ["Write(data/**)"]}}"#;
    expect_answers(
        &[(".cursor/cli.json", cursor)],
        &[(push(), Allow), (Action::Write("data/a".into()), Deny)],
    );
    let code = r#"{"chat.tools.terminal.autoApprove": {"git": true, "/^git push/": false}}"#;
    expect_answers(
        &[(".vscode/settings.json", code)],
        &[(push(), Ask), (run("git log"), Allow)],
    );
}

#[test]
fn a_persons_own_settings_are_not_read() {
    let repo = Repo::new(&[]);
    repo.write(
        ".claude/settings.local.json",
        r#"{"permissions": {"allow": ["Bash"]}}"#,
    );
    assert!(!repo.fires("boundary/bypass"));
    repo.git(&["add", "-Af"]);
    assert!(repo.fires("boundary/bypass"));
}

#[test]
fn a_credential_is_redacted_in_every_format_and_dummies_stay_quiet() {
    let value = ["Rk3vT9qLx2Wm7ZbN4cYh", "8JdF5sGa1PeU6oKi"].concat();
    let line = format!("Use `src/gone.py` with ghp_{value}\n");
    let repo = Repo::new(&[
        ("AGENTS.md", &line),
        ("src/a.py", ""),
        ("tests/test_a.py", &line),
        ("db/seeders/keys.php", &line),
    ]);
    assert_eq!(repo.places("boundary/secret-committed"), ["AGENTS.md:1"]);
    for format in [
        "text", "json", "markdown", "html", "sarif", "github", "gitlab",
    ] {
        let out = repo.run(&format!("--all --format {format}")).out;
        assert!(
            out.contains("secret-committed") && !out.contains(&value),
            "{format}"
        );
    }
}

#[test]
fn a_database_password_counts_only_for_a_remote_host() {
    let url = |host: &str| {
        format!(
            "URL = 'postgres://app:{}@{host}/loans'\n",
            ["Xk29vLq8", "Zp3Rt7Wm"].concat()
        )
    };
    expect(
        true,
        "boundary/secret-committed",
        &[],
        "db.py",
        &[&url("db.lendingdesk.net")],
    );
    expect(
        false,
        "boundary/secret-committed",
        &[],
        "db.py",
        &[&url("localhost"), &url("db:5432"), &url("db.example.com")],
    );
}
