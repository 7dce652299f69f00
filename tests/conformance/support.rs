use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use repo_audit::scanner::{Location, Repo, Revision};
use repo_audit::sys::process::find_program;
use repo_audit::verify::guards::stage::Stage;

pub const BINARY: &str = env!("CARGO_BIN_EXE_repo-audit");
pub const SECONDS: u64 = 120;

pub struct Sample {
    pub repo: Repo,
    tool: PathBuf,
    _folder: tempfile::TempDir,
}

impl Sample {
    /// A file that starts with `#!` is executable.
    pub fn new(program: &str, files: &[(&str, &str)]) -> Sample {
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
        let commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm First";
        assert!(
            Command::new("sh")
                .args(["-c", commit])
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

    pub fn stage(&self) -> Stage<'_> {
        Stage {
            repo: &self.repo,
            folder: "",
            player: Path::new(BINARY),
            tool: &self.tool,
        }
    }
}
