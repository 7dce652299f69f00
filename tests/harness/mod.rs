//! Builds a throwaway repository and runs the binary in it.
#![allow(dead_code, reason = "each test target uses a part of it")]

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub type Files<'a> = &'a [(&'a str, &'a str)];

const GIT: [(&str, &str); 6] = [
    ("GIT_AUTHOR_NAME", "dev"),
    ("GIT_AUTHOR_EMAIL", "dev@example.invalid"),
    ("GIT_COMMITTER_NAME", "dev"),
    ("GIT_COMMITTER_EMAIL", "dev@example.invalid"),
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
];

pub struct Repo {
    _home: TempDir,
    pub root: PathBuf,
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Repo {
    /// A folder with no git.
    pub fn plain(files: Files) -> Repo {
        let home = tempfile::tempdir().unwrap();
        let repo = Repo {
            root: home.path().join("shop"),
            _home: home,
        };
        std::fs::create_dir(&repo.root).unwrap();
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo
    }

    pub fn new(files: Files) -> Repo {
        Repo::plain(files).committed()
    }

    /// The repository in fixtures/loans, which is ready for an agent, with `changes` on top.
    pub fn ready(changes: Files) -> Repo {
        Repo::loans(changes).committed()
    }

    /// The same with no git.
    pub fn loans(changes: Files) -> Repo {
        let (repo, source) = (
            Repo::plain(&[]),
            Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/loans"),
        );
        for entry in walkdir::WalkDir::new(&source)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let disguised = entry
                .path()
                .strip_prefix(&source)
                .unwrap()
                .to_str()
                .unwrap();
            repo.write(
                disguised
                    .replace('\\', "/")
                    .replace("dot-", ".")
                    .trim_end_matches(".in"),
                std::fs::read(entry.path()).unwrap(),
            );
        }
        changes
            .iter()
            .for_each(|(path, text)| repo.write(path, text));
        repo
    }

    pub fn committed(self) -> Repo {
        self.git(&["init", "-qb", "main"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Start the project"]);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, &content).unwrap();
        #[cfg(unix)]
        if content.as_ref().starts_with(b"#!") {
            std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .unwrap();
        }
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Only on Unix, so that a test which needs a shell does not compile elsewhere.
    #[cfg(unix)]
    pub fn sh(&self, script: &str) {
        self.output_of("sh", &["-ec", script]);
    }

    pub fn git(&self, args: &[&str]) -> String {
        self.output_of("git", args)
    }

    fn output_of(&self, program: &str, args: &[&str]) -> String {
        let done = Command::new(program)
            .args(args)
            .current_dir(&self.root)
            .envs(GIT)
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE")
            .output()
            .unwrap();
        let complaint = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success(), "{args:?}: {complaint}");
        String::from_utf8_lossy(&done.stdout).into_owned()
    }

    pub fn short_id(&self, revision: &str) -> String {
        let id = self.git(&["rev-parse", "--short=7", revision]);
        id.trim().to_owned()
    }

    pub fn command(&self, args: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_repo-audit"));
        command
            .args(args.split_whitespace())
            .current_dir(&self.root)
            .envs(GIT)
            .env("LC_ALL", "C.UTF-8")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run_with(&self, args: &str, stdin: &str) -> Run {
        let done = self.command(args).write_stdin(stdin).output().unwrap();
        Run {
            status: done.status.code().unwrap(),
            out: String::from_utf8(done.stdout).unwrap(),
            err: String::from_utf8(done.stderr).unwrap(),
        }
    }

    pub fn run(&self, args: &str) -> Run {
        self.run_with(args, "")
    }

    pub fn json_with(&self, args: &str, stdin: &str) -> Value {
        let run = self.run_with(&format!("{args} --format json"), stdin);
        serde_json::from_str(&run.out)
            .unwrap_or_else(|_| panic!("exit {}: {}", run.status, run.err))
    }

    pub fn json(&self, args: &str) -> Value {
        self.json_with(args, "")
    }

    /// Where a plain audit reports `rule`, as `path:line`.
    pub fn places(&self, rule: &str) -> Vec<String> {
        let report = self.json(".");
        findings(&report, rule)
            .iter()
            .map(|found| format!("{}:{}", found["path"].as_str().unwrap_or(""), found["line"]))
            .collect()
    }

    pub fn fires(&self, rule: &str) -> bool {
        !self.places(rule).is_empty()
    }
}

/// The findings whose rule starts with `prefix`.
pub fn findings<'a>(report: &'a Value, prefix: &str) -> Vec<&'a Value> {
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|found| found["rule"].as_str().unwrap().starts_with(prefix))
        .collect()
}

pub fn area_score(report: &Value, area: &str) -> u64 {
    report["areas"]
        .as_array()
        .unwrap()
        .iter()
        .find(|found| found["id"] == area)
        .unwrap()["score"]
        .as_u64()
        .unwrap()
}

/// Puts each of `texts` in turn into `file`, beside `others`, and expects `rule` to fire or to stay quiet.
#[track_caller]
pub fn expect(fires: bool, rule: &str, others: Files, file: &str, texts: &[&str]) {
    let repo = Repo::plain(others);
    let is_wrong = |text: &&&str| {
        repo.write(file, text);
        repo.fires(rule) != fires
    };
    let wrong: Vec<&&str> = texts.iter().filter(is_wrong).collect();
    assert!(
        wrong.is_empty(),
        "{rule} should {} on {wrong:#?}",
        if fires { "fire" } else { "stay quiet" }
    );
}

/// Expects each of `said` in `text` and none of `unsaid`, however the lines are wrapped and padded.
#[track_caller]
pub fn assert_says(text: &str, said: &[&str], unsaid: &[&str]) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in said {
        assert!(words.contains(part), "no {part:?} in:\n{text}");
    }
    for part in unsaid {
        assert!(!words.contains(part), "{part:?} in:\n{text}");
    }
}
