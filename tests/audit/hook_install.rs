//! `hook install`.

use serde_json::{Value, json};

use crate::harness::{Files, Repo, assert_says};

const CLAUDE: &str = ".claude/settings.json";
const COPILOT: &str = ".github/hooks/repo-audit.json";
const CURSOR: &str = ".cursor/hooks.json";
const IS_CLEAN: &str = "test -z \"$(git status --porcelain)\"";

fn install(repo: &Repo, arguments: &str) -> String {
    let run = repo.run(&format!("hook install --write {arguments}"));
    assert_eq!(run.status, 0, "{}", run.err);
    run.out
}

fn settings(repo: &Repo, file: &str) -> Value {
    serde_json::from_str(&repo.read(file)).unwrap()
}

fn has(repo: &Repo, file: &str) -> bool {
    repo.root.join(file).exists()
}

#[test]
fn each_tool_gets_one_hook_and_a_skill_with_no_new_error() {
    let tools = [
        ("claude", CLAUDE, "Stop", ".claude", "en"),
        ("codex", ".codex/hooks.json", "Stop", ".agents", "zh"),
        (
            "gemini",
            ".gemini/settings.json",
            "AfterAgent",
            ".agents",
            "en",
        ),
        ("copilot", COPILOT, "agentStop", ".agents", "zh"),
        ("cursor", CURSOR, "stop", ".agents", "en"),
    ];
    for (tool, file, event, skills, lang) in tools {
        let repo = Repo::ready(&[]);
        let arguments = format!("--agent {tool} --lang {lang}");
        assert!(
            repo.run(&format!("hook install {arguments}"))
                .out
                .contains(&format!("+++ b/{file}"))
        );
        repo.sh(IS_CLEAN);
        install(&repo, &arguments);
        let hooks = &settings(&repo, file)["hooks"][event];
        assert!(
            hooks[0].to_string().contains("repo-audit hook stop") && hooks[1].is_null(),
            "{hooks}"
        );
        let skill = repo.read(&format!("{skills}/skills/repo-audit/SKILL.md"));
        assert_eq!(skill.is_ascii(), lang == "en");
        let report = repo.json("--since HEAD");
        for finding in report["findings"].as_array().unwrap() {
            let is_about_the_skill = finding["path"].to_string().contains("SKILL.md");
            assert!(
                !is_about_the_skill && finding["rule"] != "boundary/broken-guard",
                "{finding}"
            );
        }
        assert_eq!(report["passed"], true);
        repo.sh("git add -A; git commit -qm 'Add the hook'");
        assert!(install(&repo, &format!("--agent {tool}")).contains("already in place"));
        repo.sh(IS_CLEAN);
    }
}

#[test]
fn the_rest_of_the_file_stays() {
    let file = ".gemini/settings.json";
    let start = "{\r\n\t// Ours\r\n\t\"hooks\": {\r\n\t\t\"AfterAgent\": [\r\n\t\t\t{\"hooks\": [{\"type\": \"command\", \"command\": \"date\"}]}";
    let repo = Repo::new(&[(file, &format!("{start}\r\n\t\t]\r\n\t}}\r\n}}\r\n"))]);
    install(&repo, "");
    let text = repo.read(file);
    assert!(
        text.starts_with(start) && text.contains("hook stop"),
        "{text}"
    );
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
}

#[test]
fn tools_that_read_claudes_files_get_no_second_hook() {
    let repo = Repo::new(&[]);
    install(&repo, "--agent cursor,copilot,claude");
    assert!(has(&repo, CLAUDE));
    assert_eq!(
        [COPILOT, CURSOR, ".agents"].map(|file| has(&repo, file)),
        [false; 3]
    );
}

#[test]
fn the_hook_moves_when_claude_comes_later() {
    let repo = Repo::new(&[]);
    install(&repo, "--agent cursor --agent copilot");
    assert_eq!(settings(&repo, CURSOR)["version"], 1);
    install(&repo, "--agent claude");
    assert_eq!(settings(&repo, COPILOT)["hooks"]["agentStop"], json!([]));
    assert_eq!(settings(&repo, CURSOR)["hooks"]["stop"], json!([]));
    assert!(repo.read(CLAUDE).contains("hook stop"));
}

#[test]
fn a_hook_in_another_spelling_counts_and_another_command_does_not() {
    let handlers = [
        (
            json!({"command": "uvx repo-audit --lang zh hook stop --run"}),
            true,
        ),
        (
            json!({"command": "repo-audit", "args": ["hook", "stop"]}),
            true,
        ),
        (json!({"command": "sh done.sh"}), true),
        (json!({"command": "repo-audit --staged"}), false),
    ];
    for (mut handler, counts) in handlers {
        handler["type"] = json!("command");
        let text = json!({"hooks": {"Stop": [{"hooks": [handler]}]}}).to_string();
        let repo = Repo::new(&[(CLAUDE, &text), ("done.sh", "exec repo-audit hook stop\n")]);
        install(&repo, "");
        assert_eq!(repo.read(CLAUDE) == text, counts, "{text}");
    }
    let config = "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = \"command\"\ncommand = \"repo-audit hook stop\"\n";
    let repo = Repo::new(&[(".codex/config.toml", config)]);
    install(&repo, "");
    assert!(!has(&repo, ".codex/hooks.json"));
}

#[test]
fn an_edited_skill_stays_and_hooks_that_are_off_are_named() {
    let skill = ".claude/skills/repo-audit/SKILL.md";
    let repo = Repo::new(&[(skill, "Ours.\n"), (CLAUDE, r#"{"disableAllHooks": true}"#)]);
    assert!(install(&repo, "").contains("hooks off"));
    assert_eq!(repo.read(skill), "Ours.\n");
}

#[test]
fn a_linked_skill_folder_gets_one_copy() {
    let repo = Repo::new(&[(".agents/skills/README.md", "Skills.\n")]);
    repo.sh("mkdir .claude; ln -s ../.agents/skills .claude/skills; git add -A");
    let out = install(&repo, "--agent claude,codex");
    assert_eq!(out.matches("SKILL.md").count(), 1, "{out}");
}

#[test]
fn what_cannot_be_done_whole_is_not_begun() {
    let edited =
        r#"{"version": 1, "hooks": {"stop": [{"command": "repo-audit hook stop --run"}]}}"#;
    let cases: [(Files, &str, &str); 7] = [
        (
            &[(CLAUDE, "{\"permissions\": ")],
            "--agent codex,claude",
            "rejects",
        ),
        (
            &[(".codex/hooks.json", r#"{"version": 1}"#)],
            "--agent claude,codex",
            "rejects",
        ),
        (&[(CURSOR, r#"{"hooks": {"stop": "date"}}"#)], "", "shape"),
        (
            &[(".gitignore", ".claude/\n")],
            "--agent claude",
            "git ignores",
        ),
        (&[(CURSOR, edited)], "--agent claude", "twice"),
        (&[], "--agent claud", "claude"),
        (&[("AGENTS.md", "# Shop\n")], "", "--agent"),
    ];
    for (files, arguments, cause) in cases {
        let repo = Repo::new(files);
        let run = repo.run(&format!("hook install --write {arguments}"));
        assert!(
            run.status == 2 && run.err.contains(cause),
            "{cause}: {}",
            run.err
        );
        repo.sh("test -z \"$(git status --porcelain --ignored)\"");
    }
}

#[test]
fn nothing_is_written_through_a_link_that_leads_out() {
    let repo = Repo::new(&[]);
    repo.sh("mkdir ../home; ln -s ../home .claude");
    let run = repo.run("hook install --agent claude --write");
    assert!(
        run.status == 2 && run.err.contains("leads out"),
        "{}",
        run.err
    );
    repo.sh("rmdir ../home");
}

#[test]
fn the_closing_words_say_what_was_done_and_a_patch_has_none() {
    let repo = Repo::new(&[
        ("repo-audit.toml", "agents = [\"codex\"]\n"),
        (CLAUDE, "{}\n"),
    ]);
    let unsaid = [CLAUDE, "more than once", "hooks off", "already in place"];
    assert_says(
        &repo.run("hook install").out,
        &[
            "takes the hook from .codex/hooks.json",
            "Nothing is written yet",
        ],
        &unsaid,
    );
    assert_says(&install(&repo, ""), &["Written."], &unsaid);
    repo.run("hook install --agent claude --output ../hook.patch");
    assert_says(
        &repo.read("../hook.patch"),
        &[CLAUDE],
        &["Nothing is written", "takes the hook"],
    );
    repo.git(&["apply", "../hook.patch"]);
    assert_says(
        &install(&repo, "--agent claude"),
        &["already in place"],
        &["Written."],
    );
}

#[test]
fn a_folder_without_git_gets_no_hook() {
    let run = Repo::plain(&[]).run("hook install --agent claude --write");
    assert!(
        run.status == 2 && run.err.contains("git repository"),
        "{}",
        run.err
    );
}

#[test]
fn a_skill_that_cannot_be_shared_stops_the_hook_too() {
    let repo = Repo::new(&[(".gitignore", "skills/\n")]);
    let run = repo.run("hook install --agent claude --write");
    assert_eq!(run.status, 2);
    assert_says(&run.err, &["git ignores .claude/skills/"], &[]);
    assert!(!has(&repo, CLAUDE));
}

#[test]
fn a_settings_file_that_is_not_text_is_not_said_to_be_ignored() {
    let repo = Repo::new(&[(CURSOR, "\0\0\0\u{1}")]);
    let run = repo.run("hook install --agent cursor --write");
    assert_eq!(run.status, 2);
    assert_says(&run.err, &[CURSOR], &["git ignores"]);
}

#[test]
fn a_hook_that_was_already_doubled_is_named_and_left() {
    let command = json!({"type": "command", "command": "repo-audit hook stop"});
    let claude = json!({"hooks": {"Stop": [{"hooks": [command]}]}}).to_string();
    let cursor = json!({"version": 1, "hooks": {"stop": [command]}}).to_string();
    let repo = Repo::new(&[(CLAUDE, &claude), (CURSOR, &cursor)]);
    assert_says(&install(&repo, "--agent cursor"), &["more than once"], &[]);
    assert_eq!(repo.read(CURSOR), cursor);
}

#[test]
fn a_version_that_is_there_is_not_written_twice() {
    let repo = Repo::new(&[(CURSOR, "{\"version\": 1}\n")]);
    install(&repo, "");
    assert_eq!(repo.read(CURSOR).matches("\"version\"").count(), 1);
}
