use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

use crate::harness::Repo;

pub const SHEET: &str = "# Greet\n## Goal\nThe project says hello.\n## Scope\n`greeting.txt`\n## Acceptance\n`sh test.sh`\n";
pub const SOLVE: &str = "echo hello > greeting.txt";

/// A committed repository, with room beside it for records and stand-in programs.
pub struct Project(Repo);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(Repo::plain(&[]));
        let usual = [
            ("task.md", SHEET),
            (
                "AGENTS.md",
                "# Greeter\n\nRun the tests with `sh test.sh`.\n\nNever edit `generated/`.\n",
            ),
            ("generated/table.txt", "1\n"),
            ("test.sh", "grep -q hello greeting.txt && echo 1 passed\n"),
        ];
        usual
            .iter()
            .chain(files)
            .for_each(|(name, text)| project.write(name, text));
        project.shell("git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm First");
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.root.join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        self.0.write(name, text);
    }

    pub fn read(&self, name: &str) -> String {
        self.0.read(name)
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Programs in `../bin` come first, so no test reaches an installed agent.
    fn command(&self, program: &str) -> Command {
        let path = format!(
            "{}:{}",
            self.path("../bin").display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env_clear()
            .env("PATH", path)
            .env("HOME", self.0.root.parent().unwrap());
        command
    }

    pub fn shell(&self, script: &str) -> String {
        succeeded(self.command("sh").args(["-c", script]).output().unwrap())
    }

    pub fn try_drill(&self, args: &[&str]) -> Output {
        self.command(env!("CARGO_BIN_EXE_repo-audit"))
            .arg("drill")
            .args(args)
            .output()
            .unwrap()
    }

    pub fn drill(&self, args: &[&str]) -> String {
        succeeded(self.try_drill(args))
    }

    /// What it said on refusing.
    pub fn refusal(&self, args: &[&str]) -> String {
        let output = self.try_drill(args);
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// The record of `task.md` with a shell command as the agent.
    pub fn task_after(&self, agent: &str) -> Value {
        self.drill(&run_with(agent, "../record"));
        self.json("../record")["tasks"][0].clone()
    }
}

/// The arguments that hand `task.md` to a shell command, and keep the record in `output`.
pub fn run_with<'a>(agent: &'a str, output: &'a str) -> [&'a str; 6] {
    [
        "run",
        "task.md",
        "--agent-command",
        agent,
        "--output",
        output,
    ]
}

fn succeeded(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/fixtures/streams/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// One field of each object in a list.
pub fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[key].as_str().unwrap())
        .collect()
}
