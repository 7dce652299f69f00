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
