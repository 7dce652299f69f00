//! Confines a command to the folders that it is given, with or without the network.

mod bubblewrap;
#[cfg(target_os = "linux")]
mod landlock;
mod policy;
mod seatbelt;

pub use self::policy::{Policy, is_system};

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::{self, Command, Outcome};
use crate::model::Text;

const PROBE_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sandbox {
    Bubblewrap(PathBuf),
    #[cfg(target_os = "linux")]
    Landlock,
    /// `sandbox-exec` on macOS.
    Seatbelt,
    /// The user's explicit choice.
    None,
}

impl Sandbox {
    /// The best one that works here. Each is tried, because a system may forbid one that is installed.
    pub fn detect() -> Option<Sandbox> {
        let candidates = [
            process::find_program("bwrap").map(Sandbox::Bubblewrap),
            #[cfg(target_os = "linux")]
            Some(Sandbox::Landlock),
            cfg!(target_os = "macos").then_some(Sandbox::Seatbelt),
        ];
        let probe = Command::shell("exit 0", Path::new("/"), PROBE_TIMEOUT);
        let works = |sandbox: &Sandbox| {
            sandbox
                .run(&probe, &Policy::default(), &mut |_| ())
                .is_ok_and(|outcome| outcome.succeeded())
        };
        candidates.into_iter().flatten().find(works)
    }

    /// Its name, and what it leaves open.
    pub fn describe(&self) -> Text {
        match self {
            Sandbox::Bubblewrap(_) => Text::same("bubblewrap"),
            #[cfg(target_os = "linux")]
            Sandbox::Landlock => landlock::describe(),
            Sandbox::Seatbelt => Text::same("sandbox-exec"),
            Sandbox::None => msg!(
                "none, so files and the network are open",
                "无，文件和网络都不受限制"
            ),
        }
    }

    /// Whether it turns a command away with "permission denied", as opposed to showing it another world.
    pub fn denies_permission(&self) -> bool {
        !matches!(self, Sandbox::Bubblewrap(_) | Sandbox::None)
    }

    pub fn run(
        &self,
        command: &Command,
        policy: &Policy,
        on_line: &mut (dyn FnMut(&str) + Send),
    ) -> io::Result<Outcome> {
        let wrapper = match self {
            Sandbox::Bubblewrap(program) => bubblewrap::wrapper(program, policy, &command.folder),
            #[cfg(target_os = "linux")]
            Sandbox::Landlock => return landlock::run(command, policy, on_line),
            Sandbox::Seatbelt => seatbelt::wrapper(policy),
            Sandbox::None => Vec::new(),
        };
        Command {
            argv: [wrapper, command.argv.clone()].concat(),
            ..command.clone()
        }
        .run_watching(on_line)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// Those that this machine offers.
    fn sandboxes() -> Vec<Sandbox> {
        let probe = Command::shell("exit 0", Path::new("/"), PROBE_TIMEOUT);
        let landlock = Sandbox::Landlock
            .run(&probe, &Policy::default(), &mut |_| ())
            .ok()
            .map(|_| Sandbox::Landlock);
        Sandbox::detect().into_iter().chain(landlock).collect()
    }

    #[test]
    fn only_the_given_folders_can_be_read_or_written() {
        for sandbox in sandboxes() {
            let base = tempfile::Builder::new().tempdir_in("/tmp").unwrap();
            let [work, tools, private] =
                ["work", "tools", "private"].map(|name| base.path().join(name));
            for folder in [&work, &tools, &private] {
                std::fs::create_dir(folder).unwrap();
                std::fs::write(
                    folder.join("note"),
                    format!("{}\n", folder.file_name().unwrap().display()),
                )
                .unwrap();
            }
            let script = "for name in work tools private; do read -r line < ../$name/note && echo $line; \
                echo new > ../$name/new; done";
            let policy = Policy {
                readable: vec![tools.clone()],
                writable: vec![work.clone()],
                ..Policy::default()
            };
            let outcome = sandbox
                .run(
                    &Command::shell(script, &work, PROBE_TIMEOUT),
                    &policy,
                    &mut |_| (),
                )
                .unwrap();
            assert_eq!(outcome.stdout, "work\ntools\n", "{sandbox:?}");
            assert_eq!(
                [work, tools, private].map(|folder| folder.join("new").exists()),
                [true, false, false]
            );
        }
    }
}
