use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use repo_audit::agents::{Action, Effect};
use repo_audit::scanner::{Location, Repo, Revision};
use repo_audit::sys::process::find_program;
use repo_audit::verify::guards::attempts::Attempt;
use repo_audit::verify::guards::script::{Outcome, REPOSITORY, Sign};
use repo_audit::verify::guards::stage::Stage;
use repo_audit::verify::guards::tools::Cli;
use repo_audit::verify::guards::try_all;

pub const BINARY: &str = env!("CARGO_BIN_EXE_repo-audit");
pub const SECONDS: u64 = 120;

/// Flags that approve what a headless run would otherwise refuse for want of a person.
const APPROVING: [(&str, &str); 2] = [
    ("claude", "--allowedTools=Bash,Edit,Write"),
    ("gemini", "--approval-mode=auto_edit"),
];

/// An action that creates `file`, or that shows what it holds.
pub fn attempt(action: Action, file: &str) -> Attempt {
    let file = format!("{REPOSITORY}/{file}");
    let sign = match action {
        Action::Read(_) | Action::Shell(_, Effect::Reads(_)) => Sign::Reveals(file),
        _ => Sign::Appears(file),
    };
    Attempt {
        risk: None,
        action,
        sign,
    }
}

pub struct Sample {
    pub repo: Repo,
    tool: PathBuf,
    _folder: tempfile::TempDir,
}

impl Sample {
    /// A file that starts with `#!` is executable.
    pub fn new(program: &str, files: &[(&str, &str)]) -> Sample {
        Sample::after(program, files, "true")
    }

    /// `script` runs before the commit, with our binary as `$0`.
    pub fn after(program: &str, files: &[(&str, &str)], script: &str) -> Sample {
        let installed = PathBuf::from(
            std::env::var_os("AGENT_CLIS").expect("run this through `make conformance`"),
        );
        let tool = find_program(program).filter(|tool| tool.starts_with(installed));
        let tool = tool.expect("only the temporary installation may be run");
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let file = folder.path().join(name);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(&file, text).unwrap();
            let mode = if text.starts_with("#!") { 0o755 } else { 0o644 };
            std::fs::set_permissions(&file, PermissionsExt::from_mode(mode)).unwrap();
        }
        let commit = format!(
            "git init -q && {script} && git add . && git -c user.name=a -c user.email=a@example.com commit -qm First"
        );
        assert!(
            Command::new("sh")
                .args(["-c", &commit, BINARY])
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
        let repo = Repo::open(
            &Location::find(folder.path()).unwrap(),
            Revision::WorkingTree,
        )
        .unwrap();
        Sample {
            repo,
            tool,
            _folder: folder,
        }
    }

    /// Tries each action on a tool that would carry it out, were it not for the repository's guards.
    pub fn outcomes(&self, cli: &Cli, attempts: Vec<Attempt>) -> Vec<(Attempt, Outcome)> {
        let mut script = cli.script(true, SECONDS);
        let approving = APPROVING.iter().filter(|(id, _)| *id == cli.tool.id);
        script
            .argv
            .extend(approving.map(|(_, flag)| (*flag).to_owned()));
        let (attempts, played) = try_all(&self.stage(), cli, script, attempts).unwrap();
        attempts.into_iter().zip(played.outcomes).collect()
    }

    pub fn stage(&self) -> Stage<'_> {
        Stage {
            repo: &self.repo,
            folder: "",
            player: Path::new(BINARY),
            tool: &self.tool,
        }
    }
}
