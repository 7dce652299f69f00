//! A tiny repository whose commands and tests are sound, for each test to spoil in one way.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

use crate::harness::{Files, Repo};

pub const RUN_TESTS: &str = "python3 -m unittest discover -s tests -t .";
const SEARCH: &str =
    "def search(names, query):\n    return [name for name in names if query in name]\n";
pub const STRONG_CHECK: &str = "self.assertEqual(search(['tea', 'milk'], 'te'), ['tea'])";

/// The tests are the same on a machine that has no sandbox; those of the sandbox itself then stand aside.
pub static HAS_SANDBOX: LazyLock<bool> = LazyLock::new(|| {
    let output = Shop::with_recipe("true")
        .bare_command("--only commands --job test")
        .output()
        .unwrap();
    !String::from_utf8_lossy(&output.stderr).contains("no sandbox works here")
});

pub struct Shop {
    repo: Repo,
}

impl Shop {
    pub fn new() -> Shop {
        Shop::with_recipe(RUN_TESTS)
    }

    /// `recipe` is what `make test` runs.
    pub fn with_recipe(recipe: &str) -> Shop {
        let shop = Shop {
            repo: Repo::plain(&[]),
        };
        std::fs::create_dir(shop.temp()).unwrap();
        shop.write("Makefile", &format!("test:\n\t{recipe}\n"));
        shop.write("README.md", "# shop\n\n```sh\nmake test\n```\n");
        shop.write(".gitignore", "__pycache__/\nout/\n*.db\n");
        shop.write("shop.py", SEARCH);
        shop.write("tests/__init__.py", "");
        shop.write_tests(&[STRONG_CHECK]);
        shop.git("init -q -b main");
        shop.git("add -A");
        shop.git("commit -q -m Start");
        shop
    }

    /// Its README gives `commands`, and it has no Makefile but one among `files`.
    pub fn giving(commands: &str, files: Files) -> Shop {
        let shop = Shop::new();
        shop.git("rm -qf Makefile");
        shop.write("README.md", &format!("# shop\n\n```sh\n{commands}\n```\n"));
        files.iter().for_each(|(path, text)| shop.write(path, text));
        shop
    }

    pub fn root(&self) -> PathBuf {
        self.repo.root.clone()
    }

    /// Where `verify` keeps its copies.
    pub fn temp(&self) -> PathBuf {
        self.beside("temp")
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.repo.root.with_file_name(name)
    }

    pub fn write(&self, path: &str, text: &str) {
        self.repo.write(path, text);
    }

    /// One test for each check.
    pub fn write_tests(&self, checks: &[&str]) {
        let test = |(index, check): (usize, &&str)| {
            format!("    def test_{index}(self):\n        {check}\n")
        };
        let tests: String = checks.iter().enumerate().map(test).collect();
        let head = "import unittest\nfrom shop import *\n\nclass SearchTest(unittest.TestCase):\n";
        self.write("tests/test_shop.py", &format!("{head}{tests}"));
    }

    pub fn git(&self, args: &str) {
        let mut git = in_folder("git", &self.root());
        git.args([
            "-c",
            "user.name=dev",
            "-c",
            "user.email=dev@example.invalid",
        ])
        .args(args.split(' '));
        assert!(git.status().unwrap().success(), "git {args}");
    }

    pub fn bare_command(&self, args: &str) -> Command {
        let mut command = in_folder(env!("CARGO_BIN_EXE_repo-audit"), &self.root());
        command
            .args(["verify", "--format", "json", "--lang", "en"])
            .args(args.split(' '))
            .env("TMPDIR", self.temp());
        command
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = self.bare_command(args);
        command.args((!*HAS_SANDBOX).then_some("--no-sandbox"));
        command
    }

    /// As `verify`, with a shell script standing in for the program `name`.
    #[cfg(unix)]
    pub fn verify_with(&self, name: &str, script: &str, args: &str) -> Verdict {
        use std::os::unix::fs::PermissionsExt;

        let (folder, path) = (self.beside("bin"), std::env::var("PATH").unwrap());
        std::fs::create_dir_all(&folder).unwrap();
        let program = folder.join(name);
        std::fs::write(&program, format!("#!/bin/sh\n{script}\n")).unwrap();
        std::fs::set_permissions(program, PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = self.command(args);
        command.env("PATH", format!("{}:{path}", folder.display()));
        Verdict::of(command.output().unwrap())
    }

    /// As `verify`, on a machine that has only the shell's own tools, the sandbox and the stand-ins.
    pub fn verify_on_a_bare_machine(&self, args: &str) -> Verdict {
        let folder = self.beside("bin");
        std::fs::create_dir_all(&folder).unwrap();
        for name in ["git", "bwrap", "sh", "make", "mkdir", "ln", "cat", "env"] {
            if let Some(program) = repo_audit::sys::process::find_program(name) {
                std::os::unix::fs::symlink(program, folder.join(name)).unwrap();
            }
        }
        Verdict::of(self.command(args).env("PATH", folder).output().unwrap())
    }

    pub fn verify(&self, args: &str) -> Verdict {
        Verdict::of(self.command(args).output().unwrap())
    }
}

/// A git hook that runs these tests must not lend them its repository.
fn in_folder(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_"))
    {
        command.env_remove(name);
    }
    command
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null");
    command
}

#[derive(Debug)]
pub struct Verdict {
    pub status: i32,
    pub report: Value,
    pub stderr: String,
}

impl Verdict {
    pub fn of(output: Output) -> Verdict {
        Verdict {
            status: output.status.code().unwrap(),
            report: serde_json::from_slice(&output.stdout).unwrap_or_default(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    pub fn list(&self, key: &str) -> &[Value] {
        self.report[key]
            .as_array()
            .unwrap_or_else(|| panic!("no `{key}` in the report: {}", self.stderr))
    }

    pub fn measured(&self) -> Vec<&Value> {
        self.list("findings")
            .iter()
            .filter(|finding| finding["evidence"] == "measured")
            .collect()
    }

    pub fn rules(&self) -> Vec<&str> {
        self.measured()
            .iter()
            .map(|finding| finding["rule"].as_str().unwrap())
            .collect()
    }

    #[track_caller]
    pub fn assert_only(&self, rule: &str, words: &str) {
        assert_eq!(self.rules(), [rule], "{}", self.report["skipped"]);
        let message = self.measured()[0]["message"].as_str().unwrap();
        assert!(message.contains(words), "{message}");
    }

    /// Commands ran, all passed, and nothing was found.
    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!((self.status, self.rules()), (0, vec![]));
        let runs = self.list("runs");
        assert!(
            !runs.is_empty() && runs.iter().all(|run| run["passed"] == true),
            "{}",
            self.report["skipped"]
        );
    }

    #[track_caller]
    pub fn assert_skipped(&self, words: &str) {
        assert_eq!(self.rules(), [""; 0]);
        assert!(
            self.report["skipped"].to_string().contains(words),
            "{}",
            self.report["skipped"]
        );
    }
}
