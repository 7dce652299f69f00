//! Stored file contents, read one at a time from a git that stays running.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use super::process::Git;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// A partial clone never fetched it.
    Missing,
    TooLarge,
}

pub struct Objects {
    git: Git,
    reader: Option<Reader>,
    /// All that this clone holds. Listed once one is missing, because git ends when asked for such an object.
    local: Option<HashSet<String>>,
}

impl Objects {
    /// Starts nothing until the first read.
    pub fn of(git: Git) -> Objects {
        Objects {
            git,
            reader: None,
            local: None,
        }
    }

    /// Fills `buffer` with the object, unless it is larger than `most` bytes.
    pub fn read(&mut self, id: &str, most: usize, buffer: &mut Vec<u8>) -> Result<(), Unread> {
        if self.local.as_ref().is_some_and(|local| !local.contains(id)) {
            return Err(Unread::Missing);
        }
        match self.ask(id, most, buffer) {
            Ok(size) if size <= most => Ok(()),
            Ok(_) => Err(Unread::TooLarge),
            Err(_) => {
                self.local.get_or_insert_with(|| self.git.local_objects());
                Err(Unread::Missing)
            }
        }
    }

    /// The object's size. A reader that is left in the middle of an answer is ended.
    fn ask(&mut self, id: &str, most: usize, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let mut reader = self
            .reader
            .take()
            .map_or_else(|| Reader::start(&self.git), Ok)?;
        reader.input.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        reader.output.read_line(&mut header)?;
        let size: usize = header.trim_end().parse().map_err(io::Error::other)?;
        if size <= most {
            // A line end follows the content.
            buffer.resize(size + 1, 0);
            reader.output.read_exact(buffer)?;
            buffer.pop();
            self.reader = Some(reader);
        }
        Ok(size)
    }
}

struct Reader {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Reader {
    fn start(git: &Git) -> io::Result<Reader> {
        let mut command = git.command(&["cat-file", "--batch=%(objectsize)"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Reader {
            child,
            input,
            output: BufReader::new(output),
        })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Git {
    fn local_objects(&self) -> HashSet<String> {
        let list = [
            "cat-file",
            "--batch-all-objects",
            "--unordered",
            "--batch-check=%(objectname)",
        ];
        let ids = self.run(&list, "").unwrap_or_default();
        ids.lines().map(str::to_owned).collect()
    }
}
