//! Which files the working tree, the index or a commit holds, and their content.

use std::io::{self, Read};

use super::process::{Failure, Git};
use super::stream::{Stream, unread};

const INTENT_TO_ADD: u32 = 1 << 29;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    File,
    Executable,
    Symlink,
    Submodule,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: String,
    /// `None` for a file that git does not track.
    pub mode: Option<Mode>,
    /// The id of its content, if a sparse checkout may leave it out.
    pub sparse: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Blob {
    pub path: String,
    pub mode: Mode,
    pub id: String,
    /// Modification time and size of the working file when it was staged.
    pub staged_as: Option<(u64, u32, u64)>,
    /// Only announced, by `git add -N`: the next commit will not hold it.
    pub is_intended: bool,
}

fn mode(details: &str) -> Mode {
    match details.get(..6) {
        Some("100755") => Mode::Executable,
        Some("120000") => Mode::Symlink,
        Some("160000") => Mode::Submodule,
        _ => Mode::File,
    }
}

fn blob(record: &str, id_field: usize) -> Option<Blob> {
    let (details, path) = record.split_once('\t')?;
    Some(Blob {
        path: path.to_owned(),
        mode: mode(details),
        id: details.split(' ').nth(id_field)?.to_owned(),
        staged_as: None,
        is_intended: false,
    })
}

impl Git {
    /// Tracked files, and the untracked ones that no rule ignores.
    pub fn working_files(&self) -> Result<Vec<Entry>, Failure> {
        let out = self.run(
            &[
                "ls-files",
                "-z",
                "-t",
                "--stage",
                "--others",
                "--exclude-standard",
            ],
            "",
        )?;
        let entry = |record: &str| {
            let (tag, rest) = record.split_once(' ')?;
            if tag == "?" {
                return Some(Entry {
                    path: rest.to_owned(),
                    mode: None,
                    sparse: None,
                });
            }
            let (details, path) = rest.split_once('\t')?;
            Some(Entry {
                path: path.to_owned(),
                mode: Some(mode(details)),
                sparse: details
                    .split(' ')
                    .nth(1)
                    .filter(|_| tag == "S")
                    .map(str::to_owned),
            })
        };
        Ok(out.split('\0').filter_map(entry).collect())
    }

    pub fn index(&self) -> Result<Vec<Blob>, Failure> {
        let out = self.run(&["ls-files", "-z", "--stage", "--debug"], "")?;
        let mut blobs = Vec::new();
        let mut rest = out.as_str();
        while let Some((head, tail)) = rest.split_once('\0') {
            // Five indented lines of stat data follow each name.
            let lines: Vec<&str> = tail
                .split_inclusive('\n')
                .take(5)
                .take_while(|line| line.starts_with("  "))
                .collect();
            rest = &tail[lines.iter().map(|line| line.len()).sum()..];
            let field = |name: &str| {
                lines
                    .iter()
                    .find_map(|line| line.trim().strip_prefix(name)?.split_whitespace().next())
            };
            let stat = || {
                let (seconds, nanoseconds) = field("mtime:")?.split_once(':')?;
                Some((
                    seconds.parse().ok()?,
                    nanoseconds.parse().ok()?,
                    field("size:")?.parse().ok()?,
                ))
            };
            let flags = lines
                .last()
                .and_then(|line| u32::from_str_radix(line.split_once("flags:")?.1.trim(), 16).ok());
            blobs.extend(blob(head, 1).map(|blob| Blob {
                staged_as: stat(),
                is_intended: flags.is_some_and(|flags| flags & INTENT_TO_ADD != 0),
                ..blob
            }));
        }
        Ok(blobs)
    }

    pub fn tree(&self, commit: &str) -> Result<Vec<Blob>, Failure> {
        Ok(self
            .run(&["ls-tree", "-r", "-z", commit], "")?
            .split('\0')
            .filter_map(|record| blob(record, 2))
            .collect())
    }

    /// Those of `paths` that a filter rewrites on their way in. Git LFS keeps the content whole, so it does not count.
    pub fn filtered<'a>(&self, paths: &[&'a str]) -> Result<Vec<&'a str>, Failure> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let input: String = paths.iter().flat_map(|path| [path, "\0"]).collect();
        let out = self.run(&["check-attr", "-z", "--stdin", "filter"], &input)?;
        // Each answer is a path, the attribute and its value.
        let filters = out.split('\0').skip(2).step_by(3);
        let rewritten = paths
            .iter()
            .zip(filters)
            .filter(|(_, filter)| !matches!(*filter, "unspecified" | "unset" | "lfs"));
        Ok(rewritten
            .map(|(path, _)| *path)
            .filter(|path| !path.contains('\n'))
            .collect())
    }

    /// The content of each object, as git unpacks it; `None` where it is absent or larger than `most` bytes.
    pub fn contents(&self, ids: &[&str], most: usize) -> Result<Contents, Failure> {
        let command = self.command(&["cat-file", "--buffer", "--batch=%(objectsize)"]);
        let start = || Stream::start(command, ids.join("\n") + "\n");
        Ok(Contents {
            stream: (!ids.is_empty()).then(start).transpose()?,
            most,
        })
    }

    pub fn has_object(&self, name: &str) -> bool {
        self.run(&["cat-file", "-e", name], "").is_ok()
    }
}

pub struct Contents {
    /// `None` once there is no more to read.
    stream: Option<Stream>,
    most: usize,
}

impl Iterator for Contents {
    type Item = Result<Option<Vec<u8>>, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut stream = self.stream.take()?;
        let header = stream.field(b'\n').transpose()?;
        let content = header.and_then(|header| match header.parse() {
            Ok(size) => read_object(&mut stream, size, self.most).map_err(unread),
            Err(_) => Ok(None),
        });
        self.stream = content.is_ok().then_some(stream);
        Some(content)
    }
}

fn read_object(stream: &mut Stream, size: usize, most: usize) -> io::Result<Option<Vec<u8>>> {
    // A line end follows the content.
    let mut object = stream.output.by_ref().take(size as u64 + 1);
    if size > most {
        return io::copy(&mut object, &mut io::sink()).map(|_| None);
    }
    let mut content = vec![0; size + 1];
    object.read_exact(&mut content)?;
    content.pop();
    Ok(Some(content))
}
