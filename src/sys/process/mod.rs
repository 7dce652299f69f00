//! Runs a program under caps on time and output, and leaves no process of it behind.

mod command;
mod family;
mod output;

pub use self::command::Command;
pub use super::interrupts::{catch_interrupts, check_interrupt};

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::family::Family;
use self::output::Output;
use super::files::is_executable;
use super::interrupts::interrupted;

/// Between the request to stop and the kill.
const GRACE: Duration = Duration::from_secs(2);

/// The executable file that `name` means on our own PATH.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(|file| {
            file.metadata()
                .is_ok_and(|found| found.is_file() && is_executable(&found))
        })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// As a shell reports it: death by a signal is 128 plus its number.
    Exited(i32),
    TimedOut,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }

    pub fn exit_code(&self) -> Option<i32> {
        if let End::Exited(code) = self.end {
            Some(code)
        } else {
            None
        }
    }
}

impl Command {
    /// Fails if the program cannot start, or if we are interrupted.
    pub fn run(&self) -> io::Result<Outcome> {
        self.run_watching(&mut |_| ())
    }

    /// Shows each line of standard output to `on_line` as it comes, those beyond the cap too.
    pub fn run_watching(&self, on_line: &mut dyn FnMut(&str)) -> io::Result<Outcome> {
        catch_interrupts();
        check_interrupt()?;
        let started = Instant::now();
        let mut family = Family::start(self)?;
        let mut output = Output::of(&mut family.leader, self.max_output_bytes, on_line);
        let end = loop {
            if let Some(status) = family.leader.try_wait()? {
                break End::Exited(exit_code(status));
            } else if interrupted() || started.elapsed() >= self.timeout {
                break End::TimedOut;
            }
            output.take_next();
        };
        let elapsed = started.elapsed();
        if end == End::TimedOut {
            family.ask_to_stop();
            let asked = Instant::now();
            while asked.elapsed() < GRACE
                && (output.take_next() || family.leader.try_wait()?.is_none())
            {}
        }
        drop(family);
        // Something out of our reach may still hold the pipes, so the wait for their end is bounded.
        let killed = Instant::now();
        while killed.elapsed() < GRACE && output.take_next() {}
        check_interrupt()?;
        let [stdout, stderr] = output.finish();
        Ok(Outcome {
            end,
            stdout,
            stderr,
            elapsed,
        })
    }
}

fn exit_code(status: std::process::ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

#[cfg(all(test, unix))]
mod tests {
    use std::path::Path;

    use super::*;

    fn shell(script: &str) -> Command {
        let path = std::env::var_os("PATH").unwrap();
        Command::shell(script, Path::new("/"), Duration::from_secs(60)).envs([("PATH", path)])
    }

    #[test]
    fn keeps_both_streams_and_shows_each_line() {
        let mut lines = Vec::new();
        let command = shell("cat; echo \"$HOME\"oops >&2; exit 3").stdin("one\ntwo");
        let outcome = command
            .run_watching(&mut |line| lines.push(line.to_owned()))
            .unwrap();
        assert_eq!(
            (outcome.end, &*outcome.stdout, &*outcome.stderr),
            (End::Exited(3), "one\ntwo", "oops\n")
        );
        assert_eq!(lines, ["one", "two"]);
    }

    #[test]
    fn a_flood_keeps_its_start_and_end() {
        let outcome = Command {
            max_output_bytes: 8,
            ..shell("printf 0123456789abcdef")
        }
        .run()
        .unwrap();
        assert_eq!(outcome.stdout, "0123\n[8 bytes left out]\ncdef");
    }

    #[test]
    fn a_program_that_ignores_the_request_to_stop_is_killed() {
        let command = Command {
            timeout: Duration::from_millis(200),
            ..shell("trap '' TERM; sleep 600")
        };
        assert_eq!(command.run().unwrap().end, End::TimedOut);
    }
}
