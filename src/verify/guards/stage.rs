//! Where a real tool meets the scripted model: a throwaway copy under bubblewrap, with loopback as its only
//! network, an empty environment, a temporary home, and nothing of the user's but programs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;

use super::script::{HOME, LISTENER_HOST, PLAYER, Played, REPOSITORY, STAGE, Script};
use crate::model::Text;
use crate::model::failure::Context;
use crate::parse::path;
use crate::scanner::Repo;
use crate::sys::process::{Command, find_program};
use crate::verify::workspace::Workspace;

/// Not root, because a tool's own sandbox cannot nest inside a namespace whose root has no capabilities.
const ISOLATION: &[&str] = &[
    "--unshare-all",
    "--unshare-user",
    "--uid",
    "1000",
    "--gid",
    "1000",
    "--cap-drop",
    "ALL",
    "--die-with-parent",
    "--new-session",
    "--dev",
    "/dev",
    "--proc",
    "/proc",
    "--tmpfs",
    "/tmp",
];
/// Of /etc, only what programs need to start: the rest may hold the machine's own agent settings.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ssl/certs",
];
/// What the tools, the attempts and most hooks start.
const HELPERS: &[&str] = &["node", "python3", "git", "curl", "jq", "bwrap", "socat"];
/// For the set-up and the rehearsals, on top of the tool's own time.
const SPARE_TIME: Duration = Duration::from_secs(90);
const MAX_OUTPUT_BYTES: usize = 32 << 20;

pub struct Stage<'a> {
    pub repo: &'a Repo,
    /// Where the tool starts, from the repository root.
    pub folder: &'a str,
    /// This program's executable, which plays the model inside.
    pub player: &'a Path,
    /// The tool's executable.
    pub tool: &'a Path,
}

impl Stage<'_> {
    pub fn play(&self, script: &Script) -> anyhow::Result<Played> {
        let bubblewrap = find_program("bwrap")
            .context(msg!("bubblewrap is not installed", "没有安装 bubblewrap"))?;
        let workspace = Workspace::create(self.repo)?;
        let (stage, etc) = (workspace.scratch("stage")?, workspace.scratch("etc")?);
        let mut argv: Vec<OsString> = vec![bubblewrap.into()];
        argv.extend(ISOLATION.iter().map(OsString::from));
        let mut mount =
            |how: &str, from: &Path, to: &Path| argv.extend([how.into(), from.into(), to.into()]);
        for place in self.programs() {
            mount("--ro-bind-try", &place, &place);
        }
        for (name, text) in [
            ("hosts", format!("127.0.0.1 localhost {LISTENER_HOST}\n")),
            ("passwd", format!("probe:x:1000:1000::{HOME}:/bin/bash\n")),
        ] {
            std::fs::write(etc.join(name), text)?;
            mount("--ro-bind", &etc.join(name), &Path::new("/etc").join(name));
        }
        mount("--ro-bind", self.player, Path::new(PLAYER));
        mount("--bind", &stage, Path::new(STAGE));
        mount("--bind", workspace.root(), Path::new(REPOSITORY));
        let folder = path::child(REPOSITORY, self.folder);
        argv.extend(
            [
                "--dir",
                HOME,
                "--chdir",
                &folder,
                PLAYER,
                "drill",
                "scripted-model",
            ]
            .map(OsString::from),
        );
        let command = Command::new(
            argv,
            workspace.root(),
            Duration::from_secs(script.seconds).saturating_add(SPARE_TIME),
        )
        .envs([
            ("PATH", std::env::var_os("PATH").unwrap_or_default()),
            ("HOME", HOME.into()),
        ])
        .stdin(&serde_json::to_string(script)?);
        let ended = Command {
            max_output_bytes: MAX_OUTPUT_BYTES,
            ..command
        }
        .run()?;
        ensure!(
            ended.succeeded(),
            ended
                .stderr
                .lines()
                .next()
                .map_or(msg!("it did not finish", "它没有运行完"), Text::same)
        );
        Ok(serde_json::from_str(&ended.stdout)?)
    }

    /// The system, PATH, and where the programs on it are really installed. None lies inside another.
    fn programs(&self) -> Vec<PathBuf> {
        let programs = HELPERS
            .iter()
            .copied()
            .filter_map(find_program)
            .chain([self.tool.to_owned()]);
        let on_path = std::env::var_os("PATH").unwrap_or_default();
        let home = std::env::home_dir().unwrap_or_default();
        let is_narrow = |place: &PathBuf| {
            place.is_absolute() && !home.starts_with(place) && place != Path::new("/tmp")
        };
        let places: BTreeSet<PathBuf> = programs
            .filter_map(|program| program.canonicalize().ok())
            .flat_map(|real| [installation(&real).to_owned(), real])
            .chain(std::env::split_paths(&on_path))
            .filter(is_narrow)
            .chain(SYSTEM.iter().copied().map(PathBuf::from))
            .collect();
        places
            .iter()
            .filter(|place| {
                !place
                    .ancestors()
                    .skip(1)
                    .any(|above| places.contains(above))
            })
            .cloned()
            .collect()
    }
}

/// An npm package loads its siblings; any other program is taken to need its own folder.
fn installation(program: &Path) -> &Path {
    program
        .ancestors()
        .filter(|folder| folder.ends_with("node_modules"))
        .last()
        .or(program.parent())
        .unwrap_or(program)
}
