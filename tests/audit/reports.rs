use unicode_width::UnicodeWidthStr;

use crate::harness::Repo;

fn troubled() -> Repo {
    let repo = Repo::ready(&[
        ("tasks/grace.md", "Make the first late day free.\n"),
        (
            ".claude/settings.json",
            r#"{"permissions": {"allow": ["Bash(git *)"], "deny": ["Edit(/rates.csv)"]}}"#,
        ),
    ]);
    repo.git(&["mv", "loans/fees.py", "loans/charges.py"]);
    repo.git(&["commit", "-qm", "Rename the fees"]);
    repo
}

#[test]
fn the_terminal_report_fits_80_columns_in_both_languages() {
    let repo = troubled();
    for lang in ["en", "zh"] {
        let out = repo
            .run(&format!("--lang {lang}"))
            .out
            .replace(&repo.short_id("HEAD"), "1a2b3c4");
        assert!(
            out.lines().all(|line| line.width() <= 80) && !out.contains('\x1b'),
            "{out}"
        );
        insta::assert_snapshot!(lang, out);
    }
}

#[test]
fn the_locale_picks_the_language_and_no_color_wins() {
    let repo = troubled();
    let out = |name: &str, value: &str| {
        String::from_utf8(
            repo.command(".")
                .env("CLICOLOR_FORCE", "1")
                .env(name, value)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    assert!(out("LC_ALL", "zh_CN.UTF-8").contains("操作边界"));
    assert!(out("NO_COLOR", "").contains('\x1b') && !out("NO_COLOR", "1").contains('\x1b'));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_no_failure() {
    let repo = Repo::ready(&[]);
    repo.sh(&format!(
        "(sleep 0.1; '{}' explain 2> ../err; echo $? > ../status) | true; test ! -s ../err; grep -qx 0 ../status",
        env!("CARGO_BIN_EXE_repo-audit")
    ));
}

#[test]
fn repository_text_stays_text_in_every_format_and_command() {
    let odd = "\x1b[31m\x07\u{9b}<img src=x onerror=alert(1)> ##[error]x ##vso[a]x ##teamcity[a] \u{202e}\u{200f} https://x.example";
    let document =
        format!("::error::See [it](docs/gone.md) {odd}\n\nAcceptance: run `make gone '{odd}'`.\n");
    let repo = Repo::new(&[
        ("AGENTS.md", &document),
        ("::warning::<b>,x/AGENTS.md", "See [it](gone.md).\n"),
        ("::notice::x/AGENTS.md", "See [it](gone.md).\n"),
        ("Makefile", "test:\n\tpytest\n"),
        (
            "repo-audit.toml",
            "[commands]\ntest = \"pytest \\u0007 ##[error]x\"\n",
        ),
    ]);
    let formats = [
        "text", "json", "markdown", "html", "sarif", "github", "gitlab",
    ];
    let reports = [
        "--all",
        "--all ::warning::<b>,x ::notice::x",
        "--all ::notice::x",
        "task AGENTS.md",
        "pr AGENTS.md",
    ];
    let runs = reports
        .iter()
        .flat_map(|args| formats.map(|format| (*args, format)));
    for (args, format) in runs.chain([("fix --area context", "text"), ("task --new", "text")]) {
        let done = repo
            .command(&format!("{args} --format {format}"))
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap();
        let (out, run) = (
            String::from_utf8(done.stdout).unwrap(),
            format!("{args} --format {format}"),
        );
        assert!(done.status.code() < Some(2) && !out.is_empty(), "{run}");
        assert!(
            !out.contains(['\x07', '\u{9b}', '\u{202e}', '\u{200f}'])
                && !out.contains("\x1b[31m\\"),
            "{run}"
        );
        assert!(
            ["##[", "##vso[", "##teamcity["]
                .iter()
                .all(|command| !out.contains(command)),
            "{run}"
        );
        let is_ours = |line: &str| format == "github" && line.contains("title=");
        assert!(
            out.lines()
                .all(|line| !line.trim_start().starts_with("::") || is_ours(line)),
            "{run}"
        );
        assert!(
            !matches!(format, "html" | "markdown")
                || !out.contains("<img") && !out.contains("<b>,"),
            "{run}"
        );
        assert!(format != "markdown" || !out.contains("https://"), "{run}");
    }
    assert!(
        repo.run("--format github")
            .out
            .contains("file=%3A%3Awarning%3A%3A<b>%2Cx/AGENTS.md,line=1")
    );
}

#[test]
fn ci_formats_give_every_finding_a_place_and_its_own_fingerprint() {
    let repo = Repo::new(&[("app.py", ""), ("README.md", "A shop.\n")]);
    let parse = |format: &str| {
        serde_json::from_str::<serde_json::Value>(&repo.run(&format!("--format {format}")).out)
            .unwrap()
    };
    let (sarif, gitlab) = (parse("sarif"), parse("gitlab"));
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert!(
        results.len() > 5
            && results.iter().all(
                |result| result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
                    == "README.md"
            )
    );
    let fingerprints: std::collections::HashSet<_> = gitlab
        .as_array()
        .unwrap()
        .iter()
        .map(|issue| issue["fingerprint"].to_string())
        .collect();
    assert_eq!(fingerprints.len(), results.len());
}

#[test]
fn only_ten_annotations_a_level_and_the_rest_in_the_log() {
    let links: String = (0..12)
        .map(|n| format!("- See [it](gone{n}.md).\n"))
        .collect();
    let out = Repo::plain(&[("AGENTS.md", &links)])
        .run("--format github")
        .out;
    assert_eq!(
        (
            out.matches("::error ").count(),
            out.matches("context/stale-path").count()
        ),
        (10, 12)
    );
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let repo = troubled();
    assert_eq!(repo.run("--format json").out, repo.run("--format json").out);
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    let repo = Repo::plain(&[]);
    assert!(
        repo.run("completions bash").out.contains("--min-score")
            && repo.run("man").out.contains("min\\-score")
    );
}

#[test]
fn markdown_folds_only_sections_that_hold_something() {
    assert!(
        !Repo::ready(&[])
            .run("--format markdown")
            .out
            .contains("<details>")
    );
    assert!(
        troubled()
            .run("--format markdown")
            .out
            .contains("<summary>Warnings and notes (")
    );
}

#[test]
fn help_follows_the_language() {
    let repo = Repo::plain(&[]);
    for line in [
        "--lang zh --help",
        "fix --help --lang=zh",
        "--lang zh drill run -h",
    ] {
        let out = repo.run(line).out;
        assert!(
            out.contains("用法：") && out.contains("报告的格式"),
            "{out}"
        );
        assert!(
            !out.contains("Options:") && !out.contains("default"),
            "{out}"
        );
    }
    assert!(repo.run("--help").out.contains("Usage:"));
}
