//! Repository paths as text: relative to the root, with `/`, and `""` for the root itself.

/// A plain loop beats `rfind` on text this short.
fn last(text: &str, wanted: u8) -> Option<usize> {
    text.bytes().rposition(|byte| byte == wanted)
}

pub fn name(path: &str) -> &str {
    last(path, b'/').map_or(path, |at| &path[at + 1..])
}

pub fn parent(path: &str) -> &str {
    last(path, b'/').map_or("", |at| &path[..at])
}

/// Empty for a name with no dot, and for a dot file such as `.env`.
pub fn extension(path: &str) -> &str {
    match path.bytes().rposition(|byte| matches!(byte, b'.' | b'/')) {
        Some(at) if matches!(path.as_bytes()[..=at], [.., before, b'.'] if before != b'/') => {
            &path[at + 1..]
        }
        _ => "",
    }
}

/// The name up to its first dot.
pub fn stem(path: &str) -> &str {
    let name = name(path);
    &name[..name
        .bytes()
        .position(|byte| byte == b'.')
        .unwrap_or(name.len())]
}

pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        [folder, "/", name].concat()
    }
}

/// Follows `relative` from `folder`. `None` when it leaves the repository.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with(['/', '~']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// `path` as seen from `folder`, when it lies below it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        Some(path)
    } else {
        path.strip_prefix(folder)?.strip_prefix('/')
    }
}

pub fn is_within(path: &str, folder: &str) -> bool {
    path == folder || below(path, folder).is_some()
}

/// The way from `folder` to `path`, with `..` where needed.
pub fn relative(path: &str, folder: &str) -> String {
    let common = ancestors(folder)
        .find(|ancestor| is_within(path, ancestor))
        .unwrap_or("");
    let ups = ancestors(folder)
        .take_while(|&ancestor| ancestor != common)
        .map(|_| "..");
    ups.chain(below(path, common).filter(|rest| !rest.is_empty()))
        .collect::<Vec<_>>()
        .join("/")
}

/// `folder`, its parent and so on, ending with the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |&folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}

pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    // A list of characters is tried on each in turn, which beats a search on text this short.
    parent(path).split(['/'])
}

/// One of the two folders holds the other.
pub fn overlap(one: &str, other: &str) -> bool {
    is_within(one, other) || is_within(other, one)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn join_stays_inside_the_repository() {
        assert_eq!(join("a/b", "../c/./d").as_deref(), Some("a/c/d"));
        assert_eq!(join("a", "../../c"), None);
        assert_eq!(join("a", "/etc"), None);
    }

    #[test]
    fn relative_climbs_only_as_far_as_needed() {
        assert_eq!(relative("a/x/y.md", "a/b/c"), "../../x/y.md");
        assert_eq!(relative("a/y.md", ""), "a/y.md");
        assert_eq!(relative("ab/y.md", "a"), "../ab/y.md");
    }
}
