//! Wrapping, cutting and colour in the terminal.

use repo_audit::reporter::inert::inert_line;
use repo_audit::reporter::terminal::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW, fitted};

use crate::harness::{Repo, assert_says};

fn wrapped(text: &str) -> String {
    let mut page = Page::new(20);
    page.wrapped(&[], PLAIN, text);
    page.out
}

fn coloured(repo: &Repo, args: &str) -> String {
    let mut command = repo.command(args);
    command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn a_text_is_cut_only_if_it_is_too_wide_and_then_fills_its_room() {
    for (text, shown) in [
        ("late fee", "late fee"),
        ("late fees", "late fe…"),
        ("逾期费用规则", "逾期费…"),
    ] {
        assert_eq!(fitted(text, 8), shown);
    }
}

#[test]
fn a_line_breaks_between_words_but_not_in_a_path_or_a_short_command() {
    for (text, lines) in [
        (
            "The fees are in loans/late-fees.py now",
            "The fees are in\nloans/late-fees.py\nnow\n",
        ),
        (
            "Test it with `make unit test` first",
            "Test it with\n`make unit test`\nfirst\n",
        ),
        (
            "Use `a` or else use the other `b`",
            "Use `a` or else use\nthe other `b`\n",
        ),
        (
            "逾期费用按天计算封顶，不收零头",
            "逾期费用按天计算封\n顶，不收零头\n",
        ),
        (
            "逾期费用按天计算的（封顶）",
            "逾期费用按天计算的\n（封顶）\n",
        ),
    ] {
        assert_eq!(wrapped(text), lines);
    }
}

#[test]
fn a_long_command_is_wrapped_like_prose() {
    for (bytes, lines) in [(48, 1), (49, 2)] {
        let command = format!("`make {}`", "t".repeat(bytes - 5));
        assert_eq!(wrapped(&command).lines().count(), lines);
    }
}

#[test]
fn only_what_a_ci_runner_would_obey_is_changed() {
    for (line, shown) in [
        ("fees[0] and Fee::new", "fees[0] and Fee::new"),
        ("##[error]late", "## [error]late"),
        ("  ::error::late", "·  ::error::late"),
    ] {
        assert_eq!(inert_line(line), shown);
    }
}

#[test]
fn colour_tells_what_holds_from_what_fails() {
    let repo = Repo::ready(&[]);
    repo.run("--format json --output ../before.json");
    for (args, said) in [
        (".", "Passes"),
        (".", "in place"),
        ("--since HEAD", "Nothing new"),
    ] {
        assert_says(&coloured(&repo, args), &[&format!("{GREEN}{said}")], &[]);
    }
    repo.write("loans/AGENTS.md", "See [it](gone.md).\n");
    repo.run("--format json --output ../after.json");
    for (args, style, said) in [
        (".", RED, "Fails"),
        (".", RED, "in place"),
        (".", GREEN, "in place"),
        ("--since HEAD", RED, "Fails"),
        ("compare ../before.json ../after.json", RED, "-"),
        ("compare ../after.json ../before.json", GREEN, "+"),
    ] {
        assert_says(&coloured(&repo, args), &[&format!("{style}{said}")], &[]);
    }
}

#[test]
fn an_action_that_nothing_stops_stands_out() {
    let settings = r#"{"permissions": {"defaultMode": "default", "allow": ["Bash(git *)"]}}"#;
    let out = coloured(&Repo::loans(&[(".claude/settings.json", settings)]), ".");
    assert_says(
        &out,
        &[&format!("{DIM}outside"), &format!("{YELLOW}runs")],
        &[&format!("{DIM}asks"), &format!("{YELLOW}asks")],
    );
}

#[test]
fn a_table_has_bold_totals_and_each_area_in_the_colour_of_its_state() {
    let out = coloured(&Repo::loans(&[("tasks/grace.md", "")]), ". .");
    assert_says(
        &out,
        &[
            &format!("{BOLD}83"),
            &format!("{RED}0"),
            &format!("{GREEN}100"),
        ],
        &[],
    );
}

#[test]
fn no_report_has_spaces_at_a_lines_end_or_two_blank_lines() {
    let repo = Repo::ready(&[("loans/AGENTS.md", "See [it](gone.md).\n")]);
    repo.run("--format json --output ../report.json");
    for args in [
        "--all",
        ". loans",
        "task tasks/grace.md",
        "explain",
        "explain context/stale-symbol",
        "compare ../report.json ../report.json",
        "hook install",
    ] {
        let out = repo.run(args).out;
        // A diff shows an empty line of context as one space.
        let out = out.replace("\n \n", "\n");
        assert!(
            !out.starts_with('\n') && !out.contains(" \n") && !out.contains("\n\n\n"),
            "{args}: {out:?}"
        );
    }
}

#[test]
fn a_documents_heading_has_its_name_alone() {
    let out = Repo::loans(&[]).run("task tasks/grace.md").out;
    assert_eq!(out.lines().next(), Some("repo-audit  tasks/grace.md"));
}

#[test]
fn an_example_names_its_files_and_says_which_are_empty() {
    let out = Repo::plain(&[]).run("explain context/stale-path").out;
    assert_says(&out, &[".py (empty)"], &["AGENTS.md (empty)"]);
    let out = Repo::plain(&[]).run("explain feedback/test-removed").out;
    assert!(
        out.contains("\n    $ ") && !out.contains("\n\n    $ ") && !out.contains("\n  \n"),
        "{out}"
    );
}

#[test]
fn no_line_of_a_report_without_colour_starts_like_a_command_to_ci() {
    let sheet = format!("Goal: {}.\n", "::error::late ".repeat(7));
    let repo = Repo::plain(&[("tasks/late.md", &sheet)]);
    let out = repo.run("why tasks/late.md").out;
    assert!(
        out.contains("\n·  ::error::late") && !out.contains("\n  ::"),
        "{out}"
    );
}

#[test]
fn a_diff_and_its_closing_words_stand_one_blank_line_apart() {
    let repo = Repo::new(&[]);
    let install = || repo.run("hook install --agent claude --write").out;
    assert!(install().contains("\n\nClaude Code takes"));
    assert!(install().starts_with("Claude Code takes"));
}
