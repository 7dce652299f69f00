//! No option is dropped in silence, and a refusal speaks the user's language.

use crate::harness::{Repo, assert_says};

#[test]
fn a_shared_option_that_a_subcommand_does_not_use_is_refused_or_named() {
    let repo = Repo::ready(&[]);
    for (line, status, option) in [
        ("--fail-on warning why AGENTS.md", 2, "--fail-on"),
        ("hook install --agent claude --all", 2, "--all"),
        ("pr --new --base main --format json", 2, "--format"),
        ("--format json fix", 0, "--format"),
        ("explain --config other.toml", 0, "--config"),
        ("task --new --baseline old.json", 0, "--baseline"),
    ] {
        let run = repo.run(line);
        assert_eq!(run.status, status, "{line}");
        assert!(
            run.err.contains(&format!("{option} has no effect")),
            "{line}: {}",
            run.err
        );
    }
    for line in [
        "why AGENTS.md --format json",
        "fix --format text",
        "explain --all --lang zh",
    ] {
        let run = repo.run(line);
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{line}");
    }
}

#[test]
fn a_refusal_is_in_the_chosen_language() {
    let repo = Repo::ready(&[("odd.toml", "ignore = [\"context/stale-pat\"]\n")]);
    for (line, en, zh) in [
        (
            "nowhere",
            "cannot open nowhere",
            "无法打开 nowhere：没有这个文件或目录",
        ),
        (". nowhere", "cannot open nowhere", "无法打开 nowhere"),
        (
            "--config odd.toml",
            "odd.toml:1: unknown rule",
            "odd.toml:1: 未知的规则",
        ),
        ("--since gone", "names no commit", "没有 `gone` 这个提交"),
        ("verfy", "did you mean", "是不是 `repo-audit verify`"),
        ("--staged fix", "would have no effect", "不起作用"),
        ("verify --shard 5/4", "K from 1 to N", "K 从 1 到 N"),
        ("--frob", "unexpected argument", "无法识别的参数"),
    ] {
        for (lang, said) in [("en", en), ("zh", zh)] {
            let run = repo.run(&format!("{line} --lang {lang}"));
            assert_eq!(run.status, 2, "{line}");
            assert!(run.err.contains(said), "{line}: {}", run.err);
        }
    }
}

#[test]
fn the_help_and_the_manual_page_are_in_the_chosen_language() {
    let repo = Repo::plain(&[]);
    for line in ["--help", "drill run --help", "help verify", "man"] {
        let run = repo.run(&format!("--lang zh {line}"));
        assert_eq!(run.status, 0, "{line}");
        assert!(run.out.contains("智能体"), "{line}: {}", run.out);
    }
}

#[test]
fn the_first_locale_variable_that_is_set_picks_the_language() {
    let repo = Repo::plain(&[]);
    for (all, messages, lang, options, is_chinese) in [
        ("", "", "zh_CN.UTF-8", "", true),
        ("", "zh_TW", "en_GB", "", true),
        ("", "en_GB", "zh_CN", "", false),
        ("C", "zh_CN", "zh_CN", "", false),
        ("zh_CN", "", "", "--lang=en", false),
    ] {
        let mut command = repo.command(&format!("nowhere {options}"));
        command.envs([("LC_ALL", all), ("LC_MESSAGES", messages), ("LANG", lang)]);
        let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert_eq!(
            said.contains("无法打开"),
            is_chinese,
            "{all} {messages} {lang}"
        );
    }
}

#[test]
fn a_subcommand_is_suggested_only_where_no_folder_was_meant() {
    let repo = Repo::ready(&[("fixx/a.py", "")]);
    assert_says(&repo.run("verfy .").err, &["did you mean"], &[]);
    assert_says(
        &repo.run("verfy loans").err,
        &["cannot open verfy"],
        &["did you mean"],
    );
    assert_eq!(repo.run("fixx").err, "");
    assert_eq!(repo.run("verfy --help").status, 0);
}

#[test]
fn a_folder_named_like_a_subcommand_does_not_hide_it() {
    let repo = Repo::ready(&[("why/a.py", "")]);
    assert!(repo.json("why AGENTS.md")["names"].is_array());
    assert!(repo.json("why loans")["repositories"].is_array());
}

#[test]
fn a_baseline_goes_where_it_is_told_and_is_read_from_there() {
    for option in ["--output", "--baseline"] {
        let repo = Repo::ready(&[("loans/AGENTS.md", "See [it](gone.md).\n")]);
        assert_eq!(
            repo.run(&format!("baseline {option} ../accepted.json"))
                .status,
            0
        );
        assert_eq!(
            [".", "--baseline ../accepted.json"].map(|args| repo.run(args).status),
            [1, 0]
        );
    }
}

#[test]
fn chinese_help_sorts_the_arguments_and_gives_their_values() {
    let run = Repo::plain(&[]).run("--lang zh --help");
    assert_says(
        &run.out,
        &[
            "参数: [PATH]...",
            "选项: --min-score",
            "报告的格式 [默认：text] [可选：text, json,",
            "显示全部问题和修复 --fail-on",
        ],
        &["[可选：]"],
    );
    assert_eq!(run.err, "");
}

#[test]
fn a_mistake_gets_chinese_words_only_for_a_chinese_reader() {
    let repo = Repo::plain(&[]);
    assert!(repo.run("--frob").err.is_ascii());
    let mut shouted = repo.command("--frob");
    let said = shouted.env("LC_ALL", "ZH_CN").output().unwrap().stderr;
    assert_says(&String::from_utf8(said).unwrap(), &["无法识别的参数"], &[]);
}

#[test]
fn a_file_named_nearly_like_a_subcommand_is_not_called_absent() {
    let run = Repo::plain(&[("tasks", "Lower the fee.\n")]).run("tasks");
    assert_eq!(run.status, 2);
    assert_says(&run.err, &["tasks"], &["did you mean"]);
}

#[cfg(unix)]
#[test]
fn why_takes_a_name_that_ends_like_a_line_for_the_file_if_there_is_one() {
    let repo = Repo::plain(&[("stage:2", "## Why\nReaders paid for closed days.\n")]);
    assert_says(&repo.run("why stage:2").out, &["closed days"], &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_no_pass() {
    let repo = Repo::plain(&[]);
    repo.sh(&format!(
        "'{}' --lang en explain > /dev/full 2> ../err || echo $? > ../status",
        env!("CARGO_BIN_EXE_repo-audit")
    ));
    assert_eq!(repo.read("../status"), "2\n");
    assert_says(&repo.read("../err"), &["cannot write the report"], &[]);
}

#[test]
fn verify_refuses_options_that_rule_each_other_out() {
    let repo = Repo::plain(&[]);
    for (options, said) in [
        ("--only change", "needs --base"),
        ("--only faults --job lint", "need `test` in --job"),
        ("--only commands --min-caught 50", "needs faults"),
        ("--job lint --min-caught 50", "needs faults"),
        ("--faults 0 --min-caught 50", "needs faults"),
    ] {
        let run = repo.run(&format!("verify {options}"));
        assert_eq!(run.status, 2, "{options}");
        assert_says(&run.err, &[said], &[]);
    }
}

#[test]
fn pre_commit_says_when_a_sheet_has_no_effect_and_an_empty_variable_is_unset() {
    let repo = Repo::ready(&[]);
    for (variables, is_whole) in [
        (&[("PRE_COMMIT", "1")][..], true),
        (&[("PRE_COMMIT", "1"), ("PRE_COMMIT_FROM_REF", "")], true),
        (&[("PRE_COMMIT", "")], false),
    ] {
        let mut command = repo.command("--staged --task tasks/grace.md");
        command
            .env_remove("GIT_INDEX_FILE")
            .envs(variables.iter().copied());
        let done = command.output().unwrap();
        let said = String::from_utf8(done.stderr).unwrap();
        assert!(done.status.success(), "{variables:?}: {said}");
        assert_eq!(said.contains("--task has no effect"), is_whole, "{said}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_verify_reports_what_it_measured_and_gives_no_verdict() {
    let repo = Repo::ready(&[]);
    let pid = repo.root.with_file_name("pid");
    let lint = format!("kill -INT $(cat {}); sleep 9", pid.display());
    repo.write(
        "Makefile",
        repo.read("Makefile").replace("ruff check .", "sh lint.sh"),
    );
    repo.write("lint.sh", lint);
    repo.sh(&format!(
        "sh -c 'echo $$ > ../pid; exec \"$0\" \"$@\"' '{}' verify --lang en --no-sandbox --only commands --job test,lint > ../out || echo $? > ../status",
        env!("CARGO_BIN_EXE_repo-audit")
    ));
    assert_eq!(repo.read("../status"), "2\n");
    assert_says(
        &repo.read("../out"),
        &["passed test: make test", "No verdict: interrupted"],
        &[],
    );
}
