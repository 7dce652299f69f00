//! The lines of a commit that place it in history.

use super::packs::Id;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Header {
    /// `None` if the commit was not read that far.
    pub time: Option<i64>,
    pub tree: Id,
    pub parents: Vec<Id>,
}

impl Header {
    /// From a commit or its start. `None` if that may lack a parent.
    pub fn parse(bytes: &[u8]) -> Option<Header> {
        let (tree, mut rest) = split_line(bytes.strip_prefix(b"tree ")?)?;
        let mut parents = Vec::new();
        while let Some(line) = rest.strip_prefix(b"parent ") {
            let (parent, after) = split_line(line)?;
            parents.push(Id::from_hex(parent).ok()?);
            rest = after;
        }
        let is_cut_short = b"parent ".starts_with(rest);
        let tree = Id::from_hex(tree).ok().filter(|_| !is_cut_short)?;
        Some(Header {
            time: time_in(rest),
            tree,
            parents,
        })
    }
}

/// Like git, this takes a time that cannot be read for 0.
fn time_in(mut rest: &[u8]) -> Option<i64> {
    loop {
        let (line, after) = split_line(rest)?;
        if line.is_empty() || line.starts_with(b"committer ") {
            // The time stands before the zone.
            let time = line.rsplit(|&byte| byte == b' ').nth(1).unwrap_or_default();
            return Some(String::from_utf8_lossy(time).parse().unwrap_or(0));
        }
        rest = after;
    }
}

fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    memchr::memchr(b'\n', bytes).map(|end| (&bytes[..end], &bytes[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_start_of_a_commit_gives_fewer_parents_or_another_time() {
        let [tree, first, second] = ["1", "2", "3"].map(|digit| digit.repeat(40));
        let commit = format!(
            "tree {tree}\nparent {first}\nparent {second}\nauthor A <a> 5 +0000\ncommitter B <b> 1234 +0100\n\nFix\n"
        );
        let starts = (0..=commit.len()).flat_map(|end| Header::parse(&commit.as_bytes()[..end]));
        let mut read = Vec::from_iter(starts.map(|header| (header.parents.len(), header.time)));
        read.dedup();
        assert_eq!(read, [(2, None), (2, Some(1234))]);
    }
}
