//! One listed file, and what has been read of it.

use std::fs::Metadata;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::UNIX_EPOCH;

use super::role::Role;
use crate::parse::data::{Node, SyntaxError};
use crate::parse::path;
use crate::sys::git::{Id, Mode, Staged};

pub const MAX_FILE_BYTES: usize = 2 << 20;

pub(super) enum Content {
    Disk,
    Memory(Vec<u8>),
    /// In git's store, under this id.
    Stored(Id),
}

/// What the disk shows of a file without reading it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnDisk {
    Gone,
    /// A regular file: its time of change in seconds and nanoseconds, and its size.
    Stamped(u64, u32, u64),
    Other,
}

impl OnDisk {
    pub fn at(place: &Path) -> OnDisk {
        match place.symlink_metadata() {
            Ok(found) => OnDisk::of(&found),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => OnDisk::Gone,
            Err(_) => OnDisk::Other,
        }
    }

    pub fn of(found: &Metadata) -> OnDisk {
        let time = found.modified().ok().filter(|_| found.is_file());
        match time.and_then(|time| time.duration_since(UNIX_EPOCH).ok()) {
            Some(time) => OnDisk::Stamped(time.as_secs(), time.subsec_nanos(), found.len()),
            None => OnDisk::Other,
        }
    }

    /// Git's own quick test. A clock with whole seconds only cannot tell two quick edits apart, so it proves nothing.
    pub fn is_as(self, staged: &Staged) -> bool {
        let (seconds, nanoseconds, size) = staged.staged_as;
        nanoseconds != 0 && self == OnDisk::Stamped(seconds, nanoseconds, size)
    }
}

pub struct File {
    pub path: String,
    pub mode: Mode,
    pub tracked: bool,
    pub role: Role,
    /// As the index has it; 0 if it does not.
    pub staged_size: u64,
    /// Named by the `exclude` setting: it exists, but feeds no rule.
    pub(super) excluded: bool,
    pub(super) content: Content,
    pub(super) on_disk: OnceLock<OnDisk>,
    pub(super) is_missing: AtomicBool,
    pub(super) text: OnceLock<Option<Box<str>>>,
    pub(super) data: OnceLock<Box<Result<Node, SyntaxError>>>,
}

impl File {
    pub(super) fn new(path: String, mode: Mode, tracked: bool, content: Content) -> File {
        let (on_disk, is_missing, text, data) = Default::default();
        File {
            path,
            mode,
            tracked,
            role: Role::Own,
            staged_size: 0,
            excluded: false,
            content,
            on_disk,
            is_missing,
            text,
            data,
        }
    }

    pub fn name(&self) -> &str {
        path::name(&self.path)
    }

    pub fn folder(&self) -> &str {
        path::parent(&self.path)
    }

    /// Its content was asked for, and this partial clone does not hold it.
    pub fn is_elsewhere(&self) -> bool {
        self.is_missing.load(Ordering::Relaxed)
    }

    pub fn is_regular(&self) -> bool {
        matches!(self.mode, Mode::File | Mode::Executable)
    }
}
