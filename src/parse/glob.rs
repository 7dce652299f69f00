//! Wildcards that are matched a few times each, where compiling them would cost more than matching.

/// `*` spans anything, `/` and spaces too; `?` is one character.
pub fn wildcard(pattern: &str, text: &str) -> bool {
    if !pattern.contains('?') || text.is_ascii() {
        return matches_sequence(
            pattern.as_bytes(),
            text.as_bytes(),
            |&byte| byte == b'*',
            |&wanted, &byte| wanted == b'?' || wanted == byte,
        );
    }
    let (pattern, text): (Vec<char>, Vec<char>) =
        (pattern.chars().collect(), text.chars().collect());
    matches_sequence(
        &pattern,
        &text,
        |&c| c == '*',
        |&wanted, &c| wanted == '?' || wanted == c,
    )
}

/// A glob over a whole path: `*` stays within a name, `**` spans folders and `{a,b}` is either.
pub fn path_glob(pattern: &str, path: &str) -> bool {
    // Most paths already differ from the plain start or end of the pattern.
    let mut plain = pattern
        .split(['*', '?', '{', '}'])
        .map(|piece| piece.trim_matches('/'));
    let (start, end, bare) = (
        plain.next().unwrap_or(""),
        plain.next_back().unwrap_or(""),
        path.trim_matches('/'),
    );
    if !bare.starts_with(start) || !bare.ends_with(end) {
        return false;
    }
    let names: Vec<&str> = path.split('/').collect();
    expand_braces(pattern).iter().any(|pattern| {
        let parts: Vec<&str> = pattern.split('/').collect();
        matches_sequence(
            &parts,
            &names,
            |&part| part == "**",
            |part, name| part == name || wildcard(part, name),
        )
    })
}

/// Whether one of `patterns` matches. In them a first folder `.` stands for none, as in `{docs,.}/a.md`.
pub fn any_path_glob(patterns: &[&str], path: &str) -> bool {
    let dotted = format!("./{path}");
    patterns
        .iter()
        .any(|pattern| path_glob(pattern, path) || path_glob(pattern, &dotted))
}

/// A gitignore-style pattern: with no inner `/` it matches at any depth, and a folder covers its content.
pub fn ignore_style(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    let depth = if pattern.contains('/') { "" } else { "**/" };
    path_glob(
        &format!(
            "{depth}{}/**",
            pattern.trim_start_matches("./").trim_start_matches('/')
        ),
        path,
    )
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?'])
}

/// At most 64 alternatives, so that hostile input cannot explode.
pub fn expand_braces(pattern: &str) -> Vec<String> {
    let mut done = Vec::new();
    let mut pending = vec![pattern.to_owned()];
    while let Some(next) = pending.pop() {
        let group = next
            .find('}')
            .and_then(|close| Some((next[..close].rfind('{')?, close)));
        match group {
            Some((open, close)) if done.len() + pending.len() < 64 && next.len() < 1024 => pending
                .extend(
                    next[open + 1..close]
                        .rsplit(',')
                        .map(|one| [&next[..open], one.trim(), &next[close + 1..]].concat()),
                ),
            _ => done.push(next),
        }
    }
    done
}

/// Backtracks only to the latest star, so the cost is at worst pattern × text.
fn matches_sequence<P, T>(
    pattern: &[P],
    text: &[T],
    is_star: impl Fn(&P) -> bool,
    same: impl Fn(&P, &T) -> bool,
) -> bool {
    let (mut p, mut t, mut retry) = (0, 0, None);
    while t < text.len() {
        if pattern.get(p).is_some_and(&is_star) {
            p += 1;
            retry = Some((p, t));
        } else if pattern.get(p).is_some_and(|wanted| same(wanted, &text[t])) {
            (p, t) = (p + 1, t + 1);
        } else if let Some((after_star, from)) = retry {
            (p, t) = (after_star, from + 1);
            retry = Some((p, t));
        } else {
            return false;
        }
    }
    pattern[p..].iter().all(is_star)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_star_stays_within_a_name() {
        assert!(path_glob("src/*.{rs,py}", "src/a.py"));
        assert!(!path_glob("src/*.rs", "src/a/b.rs"));
        assert!(path_glob("src/**/*.rs", "src/b.rs"));
        assert!(
            path_glob("src/**", "src")
                && path_glob("**/a.rs", "a.rs")
                && path_glob("?.md", "中.md")
        );
    }

    #[test]
    fn ignore_patterns_anchor_on_an_inner_slash() {
        assert!(ignore_style(".env", "app/.env"));
        assert!(!ignore_style(".env", ".env.local"));
        assert!(ignore_style("a/b", "a/b/c.txt"));
        assert!(!ignore_style("a/b", "x/a/b"));
    }
}
