//! A run of git that is read as it goes, and ended once the reader has enough.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::process::{Failure, complaint};

const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct Stream {
    child: Child,
    pub output: BufReader<ChildStdout>,
}

impl Stream {
    pub fn start(mut command: Command, input: String) -> Result<Stream, Failure> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(unread)?;
        let (mut stdin, stdout) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or("git has no pipes")?;
        let stream = Stream {
            child,
            output: BufReader::with_capacity(BUFFER_BYTES, stdout),
        };
        // Git may answer before it has read all of the question.
        std::thread::Builder::new()
            .spawn(move || stdin.write_all(input.as_bytes()))
            .map_err(unread)?;
        Ok(stream)
    }

    /// The text up to the next `end`. `None` once git has ended well.
    pub fn field(&mut self, end: u8) -> Result<Option<String>, Failure> {
        let mut bytes = Vec::new();
        if self.output.read_until(end, &mut bytes).map_err(unread)? == 0 {
            return self.finish().map(|()| None);
        }
        bytes.pop_if(|last| *last == end);
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn finish(&mut self) -> Result<(), Failure> {
        let mut said = Vec::new();
        if let Some(mut stderr) = self.child.stderr.take() {
            stderr.read_to_end(&mut said).map_err(unread)?;
        }
        match self.child.wait().map_err(unread)?.success() {
            true => Ok(()),
            false => Err(complaint(&said)),
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) fn unread(error: io::Error) -> Failure {
    format!("git: {error}")
}
