//! Finds credentials by their known shapes, and redacts them.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use memchr::memmem;

struct Shape {
    prefix: &'static str,
    kind: &'static str,
    /// Length of what follows the prefix.
    length: RangeInclusive<usize>,
    /// Allowed besides letters and digits.
    marks: &'static [u8],
}

const fn shape(
    prefix: &'static str,
    kind: &'static str,
    length: RangeInclusive<usize>,
    marks: &'static [u8],
) -> Shape {
    Shape {
        prefix,
        kind,
        length,
        marks,
    }
}

const PRIVATE_KEY: &str = "PRIVATE KEY-----";
const DATABASE_PASSWORD: &str = "database password";
const SHAPES: &[Shape] = &[
    shape("ghp_", "GitHub token", 36..=36, b""),
    shape("gho_", "GitHub token", 36..=36, b""),
    shape("ghs_", "GitHub token", 36..=36, b""),
    shape("ghu_", "GitHub token", 36..=36, b""),
    shape("github_pat_", "GitHub token", 82..=82, b"_"),
    shape("glpat-", "GitLab token", 20..=80, b"_-."),
    shape("AKIA", "AWS access key", 16..=16, b""),
    shape("LTAI", "Alibaba Cloud access key", 16..=20, b""),
    shape("AKID", "Tencent Cloud secret id", 32..=32, b""),
    shape("sk-ant-", "Anthropic API key", 80..=130, b"_-"),
    shape("sk-proj-", "OpenAI API key", 48..=200, b"_-"),
    shape("sk-svcacct-", "OpenAI API key", 48..=200, b"_-"),
    shape("sk-or-v1-", "OpenRouter API key", 64..=64, b""),
    shape("sk-", "API key", 32..=48, b""),
    shape("sk_live_", "Stripe live key", 24..=110, b""),
    shape("rk_live_", "Stripe live key", 24..=110, b""),
    shape("xoxb-", "Slack token", 45..=80, b"-"),
    shape("xoxp-", "Slack token", 45..=100, b"-"),
    shape("npm_", "npm token", 36..=36, b""),
    shape("pypi-AgE", "PyPI token", 60..=400, b"_-"),
    shape("hf_", "Hugging Face token", 34..=34, b""),
    shape("gsk_", "Groq API key", 52..=52, b""),
    shape("dop_v1_", "DigitalOcean token", 64..=64, b""),
    shape("shpat_", "Shopify token", 32..=32, b""),
    shape("postgres://", DATABASE_PASSWORD, 12..=80, b"_-"),
    shape("postgresql://", DATABASE_PASSWORD, 12..=80, b"_-"),
    shape("mysql://", DATABASE_PASSWORD, 12..=80, b"_-"),
    shape("mongodb+srv://", DATABASE_PASSWORD, 12..=80, b"_-"),
    shape(PRIVATE_KEY, "private key", 60..=usize::MAX, b"+/="),
];

const DUMMY_WORDS: [&str; 12] = [
    "example",
    "test",
    "fake",
    "dummy",
    "sample",
    "your",
    "xxxx",
    "0000",
    "mock",
    "placeholder",
    "secret",
    "redacted",
];

const DUMMY_HOSTS: [&str; 7] = [
    "example", "local", "host", "test", "your", "xxx", "internal",
];

/// One prefix that is shorter than this would make the search for all of them three times as slow.
const LONG_PREFIX: usize = 4;

/// Finds where a prefix starts. One that goes on from a shorter prefix is found with that.
struct Prefixes {
    long: Option<AhoCorasick>,
    short: Vec<memmem::Finder<'static>>,
}

static PREFIXES: LazyLock<Prefixes> = LazyLock::new(|| {
    let all = SHAPES.iter().map(|shape| shape.prefix);
    let (mut long, short): (Vec<_>, Vec<_>) = all.partition(|prefix| prefix.len() >= LONG_PREFIX);
    long.retain(|prefix| !short.iter().any(|short| prefix.starts_with(short)));
    let mut builder = AhoCorasick::builder();
    builder
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(AhoCorasickKind::ContiguousNFA));
    Prefixes {
        long: builder.build(long).ok(),
        short: short.into_iter().map(memmem::Finder::new).collect(),
    }
});

/// Each place where a prefix starts, in order, with the shape of the longest.
fn prefixes_in(text: &str) -> impl Iterator<Item = (usize, &'static Shape)> {
    let Prefixes { long, short } = &*PREFIXES;
    let long = long
        .iter()
        .flat_map(|long| long.find_iter(text).map(|hit| hit.start()));
    let short = short
        .iter()
        .flat_map(|short| short.find_iter(text.as_bytes()));
    let mut starts: Vec<usize> = long.chain(short).collect();
    starts.sort_unstable();
    starts.into_iter().filter_map(|at| {
        let fitting = SHAPES
            .iter()
            .filter(|shape| text[at..].starts_with(shape.prefix));
        Some((at, fitting.max_by_key(|shape| shape.prefix.len())?))
    })
}

#[derive(Clone, Debug)]
pub struct Credential {
    pub kind: &'static str,
    /// Where its prefix starts.
    pub start: usize,
    /// The part that must never be shown.
    pub value: Range<usize>,
}

impl Credential {
    pub fn is_private_key(&self) -> bool {
        self.kind == "private key"
    }

    /// Typed by a person rather than drawn at random.
    pub fn is_dummy(&self, text: &str) -> bool {
        let value = &text.as_bytes()[self.value.start..self.value.end.min(self.value.start + 200)];
        let lower = String::from_utf8_lossy(value).to_lowercase();
        let mut distinct = value.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let counts_up = lower.as_bytes().windows(6).any(|run| {
            run.windows(2)
                .all(|pair| pair[0].wrapping_add(1) == pair[1])
        });
        let alternates =
            lower.contains("a1b2c3") || lower.contains("1a2b3c") || lower.contains("abc123");
        distinct.len() < 10
            || counts_up
            || alternates
            || DUMMY_WORDS.iter().any(|word| lower.contains(word))
    }
}

pub fn find(text: &str) -> Vec<Credential> {
    let bytes = text.as_bytes();
    prefixes_in(text)
        .filter_map(|(at, shape)| {
            let mut start = at + shape.prefix.len();
            if shape.prefix == PRIVATE_KEY {
                let rest = text[start..]
                    .trim_start()
                    .trim_start_matches("\\r")
                    .trim_start_matches("\\n");
                start = text.len() - rest.len();
            } else if shape.kind == DATABASE_PASSWORD {
                start +=
                    remote_password_offset(&text[start..text.floor_char_boundary(start + 300)])?;
            } else if is_inside_word(&bytes[..at]) {
                return None;
            }
            let length = bytes[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || shape.marks.contains(byte))
                .count();
            let goes_on = bytes
                .get(start + length)
                .is_some_and(|next| b"_-+".contains(next))
                && shape.prefix != PRIVATE_KEY;
            (shape.length.contains(&length) && !goes_on).then(|| Credential {
                kind: shape.kind,
                start: at,
                value: start..start + length,
            })
        })
        .collect()
}

/// Where the password starts in `user:password@host`, if the host is a real one elsewhere.
fn remote_password_offset(url: &str) -> Option<usize> {
    let (login, rest) = url.split(char::is_whitespace).next()?.split_once('@')?;
    let host = rest.split([':', '/']).next()?;
    let is_remote = host.contains('.')
        && host.ends_with(char::is_alphabetic)
        && !DUMMY_HOSTS.iter().any(|word| host.contains(word));
    let (user, password) = login.split_once(':')?;
    (is_remote && !password.to_lowercase().contains("pass")).then_some(user.len() + 1)
}

/// Base64 and identifiers hold every short prefix sooner or later.
fn is_inside_word(before: &[u8]) -> bool {
    let in_blob = before.len() >= 24
        && before[before.len() - 24..]
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte));
    in_blob
        || before
            .last()
            .is_some_and(|&byte| byte.is_ascii_alphanumeric() || b"_+".contains(&byte))
            && !before.ends_with(b"\\n")
}

/// Such a line is never quoted: beside a key of known shape often stands its partner, which has none.
pub fn holds_a_secret(line: &str) -> bool {
    find(line).iter().any(|found| !found.is_dummy(line))
}

/// Hides every credential, dummy or not, and the password of any URL.
pub fn redact(text: &str) -> String {
    let mut hidden: Vec<Range<usize>> = find(text)
        .into_iter()
        .map(|found| {
            if found.is_private_key() {
                found.value.start..text.len()
            } else {
                found.value
            }
        })
        .collect();
    for (at, _) in text.match_indices("://") {
        let authority = text[at + 3..]
            .split(|c: char| c == '/' || c.is_whitespace())
            .next()
            .unwrap_or("");
        if let (Some(colon), Some(end)) = (authority.find(':'), authority.rfind('@')) {
            hidden.extend((colon < end).then_some(at + 4 + colon..at + 3 + end));
        }
    }
    hidden.sort_by_key(|range| range.start);
    let (mut out, mut done) = (String::new(), 0);
    for range in hidden {
        if range.start >= done {
            out.extend([&text[done..range.start], "[redacted]"]);
        }
        done = done.max(range.end);
    }
    out + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token() -> String {
        ["gh", "p_", "Rk3vT9qLx2Wm7ZbN4cYh", "8JdF5sGa1PeU6oKi"].concat()
    }

    #[test]
    fn a_token_is_found_and_redacted() {
        let line = format!("key = '{}' db = pg://me:pw@host/x", token());
        assert!(!find(&line)[0].is_dummy(&line));
        assert_eq!(
            redact(&line),
            "key = 'ghp_[redacted]' db = pg://me:[redacted]@host/x"
        );
    }

    #[test]
    fn dummies_and_longer_words_are_not_credentials() {
        let dummy = format!("ghp_{}", "x".repeat(36));
        assert!(find(&dummy)[0].is_dummy(&dummy));
        assert!(find(&format!("a{}", token())).is_empty());
        assert!(find(&format!("{}9", token())).is_empty());
    }
}
