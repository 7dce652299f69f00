//! One listed file, and what has been read of it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::role::Role;
use crate::parse::data::{Node, SyntaxError};
use crate::parse::path;
use crate::sys::git::{Id, Mode};

pub const MAX_FILE_BYTES: usize = 2 << 20;

pub(super) enum Content {
    Disk,
    Memory(Vec<u8>),
    /// In git's store, under this id.
    Stored(Id),
}

pub struct File {
    pub path: String,
    pub mode: Mode,
    pub tracked: bool,
    pub role: Role,
    /// Named by the `exclude` setting: it exists, but feeds no rule.
    pub(super) excluded: bool,
    pub(super) content: Content,
    pub(super) is_present: OnceLock<bool>,
    pub(super) is_missing: AtomicBool,
    pub(super) text: OnceLock<Option<Box<str>>>,
    pub(super) data: OnceLock<Box<Result<Node, SyntaxError>>>,
}

impl File {
    pub(super) fn new(path: String, mode: Mode, tracked: bool, content: Content) -> File {
        let (is_present, is_missing, text, data) = Default::default();
        File {
            path,
            mode,
            tracked,
            role: Role::Own,
            excluded: false,
            content,
            is_present,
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
