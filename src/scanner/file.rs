//! One listed file, and what has been read of it.

use std::sync::OnceLock;

use super::role::Role;
use crate::parse::data::{Node, SyntaxError};
use crate::parse::path;
use crate::sys::git::Mode;

pub const MAX_FILE_BYTES: usize = 2 << 20;

pub(super) enum Content {
    Disk,
    Memory(Vec<u8>),
    /// It exists, but not here: outside a sparse checkout, or too large to unpack.
    Absent,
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
    pub(super) text: OnceLock<Option<Box<str>>>,
    pub(super) data: OnceLock<Box<Result<Node, SyntaxError>>>,
}

impl File {
    pub(super) fn new(path: String, mode: Mode, tracked: bool, content: Content) -> File {
        let (is_present, text, data) = Default::default();
        File {
            path,
            mode,
            tracked,
            role: Role::Own,
            excluded: false,
            content,
            is_present,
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

    /// It is listed, but its content is not here to be read.
    pub fn is_elsewhere(&self) -> bool {
        matches!(self.content, Content::Absent)
    }

    pub fn is_regular(&self) -> bool {
        matches!(self.mode, Mode::File | Mode::Executable)
    }
}
