//! No parser panics, and positions stay right, on any mix of syntax and Unicode.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use repo_audit::parse::{credentials, data, glob, just, make, shell};
use repo_audit::prose::document::Document;
use repo_audit::suite::{Code, Pace, TestFile, languages};

use crate::harness::Repo;

const PIECES: &str = "\n|\n\n|\n\t|\n  | |`|```|~~|#|## |- |- [x] |*|__|[|]|(|)|{|}|<|>|<!--|-->|---|\\|/|.|,|:|;|=|$|$(|${|&&|'|\"|@|%|a.py|src/|make |cd |npm run |test|\
    def test_a():|it('a', () => |expect(|assert |func Test|fn |#[test]|do|end|<<A|if |never edit |Goal:|e.g. |├── |://|ghp_|中文|。|：|（|é|İ|😀|\u{301}|\u{a0}|\u{200b}|\u{3000}|＃|｀";

/// `PROPTEST_CASES` raises the count for a longer search.
pub fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES")
        .ok()
        .and_then(|cases| cases.parse().ok())
        .unwrap_or(cases);
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

fn text() -> impl Strategy<Value = String> {
    let pieces: Vec<&str> = PIECES.split('|').chain(["|", "||"]).collect();
    prop::collection::vec(
        prop_oneof![9 => prop::sample::select(pieces).prop_map(str::to_owned), 1 => "\\PC{0,3}"],
        0..40,
    )
    .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn parsers_keep_their_lines_within_the_text(text in text()) {
        let lines = text.matches('\n').count() + 1;
        prop_assert!(shell::simple_commands(&shell::parse(&text)).iter().all(|command| command.line < lines));
        let mut variables = make::Variables::default();
        for statement in make::parse(&text) {
            match statement {
                make::Statement::Rule(rule) => prop_assert!(rule.line <= lines),
                make::Statement::Assignment(assignment) => variables.assign(&assignment),
                _ => {}
            }
        }
        prop_assert!(variables.commands(&text).iter().chain(&variables.names(&text)).all(|expanded| expanded.len() < 1 << 16));
        prop_assert!(just::parse(&text).recipes.iter().all(|recipe| recipe.line <= lines));
        for parsed in [data::json(&text, false), data::json(&text, true), data::yaml(&text), data::toml(&text)] {
            prop_assert!(parsed.map_or_else(|error| error.line, |root| root.line) <= lines + 1);
        }
        for language in languages::ALL {
            prop_assert!(TestFile::read(&Code::new(&text, language, 0), true, Pace::Quick).suspects.iter().all(|test| test.line <= lines));
        }
        prop_assert!(glob::path_glob("**", &credentials::redact(&text)));
    }

    #[test]
    fn commands_keys_and_tests_keep_their_line_after_any_comment(comments in prop::collection::vec("[^\\p{C}\\p{Z}\\\\]{0,12}", 0..6)) {
        let above: String = comments.iter().map(|comment| format!("# {comment}\n")).collect();
        let (line, below) = (comments.len() + 1, |text: &str| format!("{above}{text}"));
        prop_assert_eq!(shell::simple_commands(&shell::parse(&below("ls")))[0].line + 1, line);
        prop_assert!(matches!(&make::parse(&below("test:\n"))[0], make::Statement::Rule(rule) if rule.line == line));
        prop_assert_eq!(just::parse(&below("test:\n")).recipes[0].line, line);
        prop_assert_eq!(data::yaml(&below("key: 1")).unwrap()["key"].line, line);
        prop_assert_eq!(data::toml(&below("key = 1")).unwrap()["key"].line, line);
        prop_assert_eq!(data::json(&below("{\"key\": 1}").replace("# ", "// "), false).unwrap()["key"].line, line);
        prop_assert_eq!(TestFile::read(&Code::new(&below("def test_a():\n    go()\n"), &languages::python::LANGUAGE, 0), true, Pace::Quick).suspects[0].line, line);
    }

    #[test]
    fn a_code_span_is_reported_on_its_own_line(before in text(), after in text()) {
        let source = format!("{before}\nsee `needle.py` here\n{after}");
        let doc = Document::new("a.md", "", &source);
        for block in &doc.markdown.blocks {
            for span in block.code.iter().filter(|span| &block.text[(*span).clone()] == "needle.py") {
                prop_assert_eq!(block.line_at(span.start), before.matches('\n').count() + 2);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn an_audit_of_any_text_ends_with_a_report(text in text(), more in text()) {
        let files = ["AGENTS.md", "README.md", "TASKS.md", "Makefile", "justfile", "tox.ini", "Jenkinsfile", "run.sh", "src/a.py", "a.test.ts", ".gitignore", ".github/pull_request_template.md", ".codex/rules/a.rules"];
        let framed = format!("Run `{more}`, never edit {text}\n\n```\n{more}\n```\n");
        let repo = Repo::plain(&[&files.map(|file| (file, text.as_str()))[..], &[("CLAUDE.md", &framed)]].concat());
        for args in ["--all", "task -", "pr -", "fix"] {
            let run = repo.run_with(args, &framed);
            prop_assert!(run.status < 2 && run.err.is_empty(), "{}: {}", args, run.err);
        }
    }
}
