//! Runs a program under caps on time and output, and leaves no process of it behind.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::files::is_executable;

const DEFAULT_OUTPUT_BYTES: usize = 1 << 20;
const MAX_LINE_BYTES: usize = 16 << 20;
/// Between the request to stop and the kill.
const GRACE: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(5);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C, TERM and HUP only set a flag: running programs are stopped, `run` fails, and
/// the caller unwinds, which removes its temporary folders.
pub fn catch_interrupts() {
    static ONCE: Once = Once::new();
    // If no handler can be set, the signal keeps its usual meaning.
    ONCE.call_once(|| drop(ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::SeqCst))));
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// An error of kind `Interrupted` once the user has asked to stop.
pub fn check_interrupt() -> io::Result<()> {
    if interrupted() { Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted")) } else { Ok(()) }
}

/// The executable file that `name` means on our own PATH.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(|file| file.metadata().is_ok_and(|found| found.is_file() && is_executable(&found)))
}

#[derive(Clone, Debug)]
pub struct Command {
    /// The program, then its arguments.
    pub argv: Vec<OsString>,
    pub folder: PathBuf,
    /// The whole environment: nothing is inherited. A later entry overrides an earlier one.
    pub env: Vec<(OsString, OsString)>,
    pub stdin: String,
    pub timeout: Duration,
    /// For each stream. Beyond it, the start and the end are kept.
    pub max_output_bytes: usize,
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
        if let End::Exited(code) = self.end { Some(code) } else { None }
    }
}

impl Command {
    /// With an empty environment and no input.
    pub fn new<S: Into<OsString>>(argv: impl IntoIterator<Item = S>, folder: &Path, timeout: Duration) -> Command {
        Command {
            argv: argv.into_iter().map(Into::into).collect(),
            folder: folder.to_owned(),
            env: Vec::new(),
            stdin: String::new(),
            timeout,
            max_output_bytes: DEFAULT_OUTPUT_BYTES,
        }
    }

    pub fn shell(script: &str, folder: &Path, timeout: Duration) -> Command {
        Command::new(["/bin/sh", "-c", script], folder, timeout)
    }

    pub fn envs<K: Into<OsString>, V: Into<OsString>>(mut self, added: impl IntoIterator<Item = (K, V)>) -> Command {
        self.env.extend(added.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    pub fn stdin(self, text: &str) -> Command {
        Command { stdin: text.to_owned(), ..self }
    }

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
            while asked.elapsed() < GRACE && (output.take_next() || family.leader.try_wait()?.is_none()) {}
        }
        drop(family);
        // Something out of our reach may still hold the pipes, so the wait for their end is bounded.
        let killed = Instant::now();
        while killed.elapsed() < GRACE && output.take_next() {}
        check_interrupt()?;
        let [stdout, stderr] = output.finish();
        Ok(Outcome { end, stdout, stderr, elapsed })
    }
}

fn exit_code(status: std::process::ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

/// A child and all that it starts. They are killed on drop.
struct Family {
    leader: Child,
    /// The name of a variable that they inherit, which finds a daemon that left the process group.
    mark: String,
}

impl Family {
    fn start(spec: &Command) -> io::Result<Family> {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let (program, args) = spec.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mark = format!("REPO_AUDIT_RUN_{}_{}", std::process::id(), STARTED.fetch_add(1, Ordering::Relaxed));
        let mut command = std::process::Command::new(program);
        command.args(args).current_dir(&spec.folder).env_clear().envs(spec.env.iter().cloned()).env(&mark, "1");
        command.stdin(if spec.stdin.is_empty() { Stdio::null() } else { Stdio::piped() });
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut leader = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        if let Some(mut stdin) = leader.stdin.take() {
            let text = spec.stdin.clone();
            std::thread::spawn(move || stdin.write_all(text.as_bytes()));
        }
        Ok(Family { leader, mark })
    }

    fn ask_to_stop(&self) {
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
            let Some(id) = process.file_name().to_str().and_then(|id| Pid::from_raw(id.parse().ok()?)) else {
                continue;
            };
            let environment = std::fs::read(process.path().join("environ")).unwrap_or_default();
            if environment.split(|&byte| byte == 0).any(|variable| variable.starts_with(entry.as_bytes())) {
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

const STDOUT: usize = 0;
const STDERR: usize = 1;

struct Output<'a> {
    chunks: Receiver<(usize, Vec<u8>)>,
    streams: [Capped; 2],
    line: Vec<u8>,
    on_line: &'a mut dyn FnMut(&str),
}

impl<'a> Output<'a> {
    fn of(child: &mut Child, most: usize, on_line: &'a mut dyn FnMut(&str)) -> Output<'a> {
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(child.stdout.take(), STDOUT, sender.clone());
        forward(child.stderr.take(), STDERR, sender);
        Output { chunks, streams: [Capped::new(most), Capped::new(most)], line: Vec::new(), on_line }
    }

    /// Waits a moment for output. False once both pipes are closed.
    fn take_next(&mut self) -> bool {
        match self.chunks.recv_timeout(TICK) {
            Ok((stream, bytes)) => {
                self.streams[stream].push(&bytes);
                if stream == STDOUT {
                    self.show_lines(&bytes);
                }
                true
            }
            Err(RecvTimeoutError::Timeout) => true,
            Err(RecvTimeoutError::Disconnected) => {
                std::thread::sleep(TICK / 5);
                false
            }
        }
    }

    fn show_lines(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.line.len() > MAX_LINE_BYTES {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        (self.on_line)(String::from_utf8_lossy(&self.line).trim_end_matches(['\n', '\r']));
        self.line.clear();
    }

    fn finish(mut self) -> [String; 2] {
        if !self.line.is_empty() {
            self.end_line();
        }
        self.streams.map(Capped::into_text)
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, stream: usize, to: SyncSender<(usize, Vec<u8>)>) {
    let Some(mut pipe) = pipe else { return };
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Ok(count @ 1..) if to.send((stream, buffer[..count].to_vec())).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    });
}

/// The start and the end of a stream.
struct Capped {
    half: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    left_out: usize,
}

impl Capped {
    fn new(most: usize) -> Capped {
        Capped { half: most / 2, head: Vec::new(), tail: VecDeque::new(), left_out: 0 }
    }

    fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.half - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(self.half);
        self.tail.drain(..excess);
        self.left_out += excess;
    }

    fn into_text(mut self) -> String {
        if self.left_out > 0 {
            self.head.extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let path = std::env::var_os("PATH").unwrap();
        Command::shell(script, Path::new("/"), Duration::from_secs(60)).envs([("PATH", path)])
    }

    #[test]
    fn keeps_both_streams_and_shows_each_line() {
        let mut lines = Vec::new();
        let command = shell("cat; echo \"$HOME\"oops >&2; exit 3").stdin("one\ntwo");
        let outcome = command.run_watching(&mut |line| lines.push(line.to_owned())).unwrap();
        assert_eq!((outcome.end, &*outcome.stdout, &*outcome.stderr), (End::Exited(3), "one\ntwo", "oops\n"));
        assert_eq!(lines, ["one", "two"]);
    }

    #[test]
    fn a_flood_keeps_its_start_and_end() {
        let outcome = Command { max_output_bytes: 8, ..shell("printf 0123456789abcdef") }.run().unwrap();
        assert_eq!(outcome.stdout, "0123\n[8 bytes left out]\ncdef");
    }

    #[test]
    fn a_program_that_ignores_the_request_to_stop_is_killed() {
        let command = Command { timeout: Duration::from_millis(200), ..shell("trap '' TERM; sleep 600") };
        assert_eq!(command.run().unwrap().end, End::TimedOut);
    }
}
