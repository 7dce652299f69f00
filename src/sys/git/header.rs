//! The lines of a commit that place it in history.

use super::packs::Id;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Header {
    pub time: i64,
    pub tree: Id,
    pub parents: Vec<Id>,
}

impl Header {
    /// Also says whether all of it was there. Like git, this takes a commit whose time cannot be read.
    pub fn parse(bytes: &[u8]) -> Option<(Header, bool)> {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', bytes);
        let mut lines = ends.map(|end| &bytes[std::mem::replace(&mut start, end + 1)..end]);
        let tree = Id::from_hex(lines.next()?.strip_prefix(b"tree ")?).ok()?;
        let mut header = Header {
            time: 0,
            tree,
            parents: Vec::new(),
        };
        for line in lines.take_while(|line| !line.is_empty()) {
            if let Some(parent) = line.strip_prefix(b"parent ") {
                header.parents.push(Id::from_hex(parent).ok()?);
            } else if line.starts_with(b"committer ") {
                // The time stands before the zone.
                let time = line.rsplit(|&byte| byte == b' ').nth(1).unwrap_or_default();
                header.time = String::from_utf8_lossy(time).parse().unwrap_or(0);
                return Some((header, true));
            }
        }
        Some((header, false))
    }
}
