//! A child process and all that it starts, which end together.

use std::io::{self, Write};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::command::Command;

/// A child and all that it starts. They are killed on drop.
pub struct Family {
    pub leader: Child,
    /// The name of a variable that they inherit, which finds a daemon that left the process group.
    #[cfg_attr(not(unix), allow(dead_code))]
    mark: String,
}

impl Family {
    pub fn start(spec: &Command) -> io::Result<Family> {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let (program, args) = spec.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mark = format!(
            "REPO_AUDIT_RUN_{}_{}",
            std::process::id(),
            STARTED.fetch_add(1, Ordering::Relaxed)
        );
        let mut command = std::process::Command::new(program);
        command
            .args(args)
            .current_dir(&spec.folder)
            .env_clear()
            .envs(spec.env.iter().cloned())
            .env(&mark, "1");
        command.stdin(if spec.stdin.is_empty() {
            Stdio::null()
        } else {
            Stdio::piped()
        });
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut leader = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        if let Some(mut stdin) = leader.stdin.take() {
            let text = spec.stdin.clone();
            std::thread::spawn(move || stdin.write_all(text.as_bytes()));
        }
        Ok(Family { leader, mark })
    }

    pub fn ask_to_stop(&self) {
        #[cfg(unix)]
        self.signal(rustix::process::Signal::TERM);
    }

    /// Errors mean that the process is already gone.
    #[cfg(unix)]
    fn signal(&self, signal: rustix::process::Signal) {
        use rustix::process::{Pid, kill_process, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&self.leader), signal);
        let entry = format!("{}=", self.mark);
        for process in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Some(id) = process
                .file_name()
                .to_str()
                .and_then(|id| Pid::from_raw(id.parse().ok()?))
            else {
                continue;
            };
            let environment = std::fs::read(process.path().join("environ")).unwrap_or_default();
            if environment
                .split(|&byte| byte == 0)
                .any(|variable| variable.starts_with(entry.as_bytes()))
            {
                let _ = kill_process(id, signal);
            }
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        #[cfg(unix)]
        self.signal(rustix::process::Signal::KILL);
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
