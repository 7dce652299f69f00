//! Coverage and lint thresholds, and the switches that make a check strict.

use crate::change::revisions::{Edited, Revisions};
use crate::model::Place;
use crate::model::change::Loosening;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::splits_word;
use crate::scanner::role::{self, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Floor,
    Ceiling,
}

struct Threshold {
    key: &'static str,
    bound: Bound,
    /// A key that is an everyday word counts only in a file that holds, or is named with, one of these.
    beside: &'static [&'static str],
}

const fn floor(key: &'static str, beside: &'static [&'static str]) -> Threshold {
    Threshold {
        key,
        bound: Bound::Floor,
        beside,
    }
}

const fn ceiling(key: &'static str) -> Threshold {
    Threshold {
        key,
        bound: Bound::Ceiling,
        beside: &[],
    }
}

const JS_COVERAGE: &[&str] = &["hreshold", "check-coverage"];
const THRESHOLDS: &[Threshold] = &[
    floor("fail_under", &[]),
    floor("fail-under", &[]),
    floor("fail-under-lines", &[]),
    floor("minimum_coverage", &[]),
    floor("min-score", &[]),
    floor("min-caught", &[]),
    floor("lines", JS_COVERAGE),
    floor("branches", JS_COVERAGE),
    floor("functions", JS_COVERAGE),
    floor("statements", JS_COVERAGE),
    floor("target", &["codecov"]),
    floor("minimum", &["jacoco", "kover"]),
    floor("level", &["phpstan"]),
    ceiling("max-warnings"),
    ceiling("max-complexity"),
];

/// A check is strict while one of these is there.
const STRICT_SWITCHES: &[&str] = &[
    "-D warnings",
    "-Dwarnings",
    "--deny warnings",
    "-Werror",
    "\"strict\": true",
    "strict = true",
    "strict = True",
    "--fail-on warning",
    "--policy base",
    "policy: base",
    "TreatWarningsAsErrors>true",
];
const NEVER_FAILS: &[&str] = &["--fail-on never", "fail-on: never"];

pub fn loosened(revisions: &Revisions) -> Vec<Loosening> {
    let is_settings = |file: &str| {
        let is_content = role::is_program(file)
            || role::is_prose(file)
            || role::is_binary(file)
            || path::name(file).contains("lock");
        Role::of(file).is_own()
            && (!is_content
                || contains_any(
                    path::name(file),
                    &[".config.", ".gradle", "_helper.rb", "noxfile.py"],
                ))
    };
    let files = revisions.edited(is_settings);
    // What has only moved to another file is not lost.
    let is_anywhere = |text: &str| files.iter().any(|file| file.new.contains(text));
    let mut found = Vec::new();
    for file in files
        .iter()
        .filter(|file| !file.old.is_empty() && !file.new.is_empty())
    {
        found.extend(
            THRESHOLDS
                .iter()
                .filter_map(|threshold| lowered(file, threshold, is_anywhere(threshold.key))),
        );
        for switch in STRICT_SWITCHES
            .iter()
            .filter(|switch| file.old.contains(**switch) && !is_anywhere(switch))
        {
            found.push(Loosening::new(
                Place::file(file.path),
                switch,
                msg!("`{switch}` is gone", "`{switch}` 被去掉了"),
            ));
        }
        for switch in NEVER_FAILS
            .iter()
            .filter(|switch| file.new.contains(**switch) && !file.old.contains(**switch))
        {
            found.push(Loosening::new(
                Place::file(file.path),
                switch,
                msg!(
                    "`{switch}` lets every finding through",
                    "`{switch}` 放过了所有问题"
                ),
            ));
        }
    }
    found
}

fn lowered(file: &Edited, threshold: &Threshold, is_still_set: bool) -> Option<Loosening> {
    let Threshold { key, bound, beside } = *threshold;
    if !beside.is_empty() && !contains_any(file.old, beside) && !contains_any(file.path, beside) {
        return None;
    }
    let (_, old) = loosest(file.old, key, bound)?;
    let Some((line, new)) = loosest(file.new, key, bound) else {
        let what = msg!(
            "the threshold `{key}` ({old}) is gone",
            "阈值 `{key}`（{old}）被去掉了"
        );
        return (!is_still_set).then(|| Loosening::new(Place::file(file.path), key, what));
    };
    let is_looser = if bound == Bound::Floor {
        new < old
    } else {
        new > old
    };
    let what = msg!(
        "the threshold `{key}` goes from {old} to {new}",
        "阈值 `{key}` 由 {old} 改为 {new}"
    );
    is_looser.then(|| Loosening::new(Place::line(file.path, line), key, what))
}

/// The line and value of the laxest setting of `key`.
fn loosest(text: &str, key: &str, bound: Bound) -> Option<(usize, f64)> {
    let value_on = |line: &str| {
        let at = line.find(key).filter(|&at| {
            !splits_word(line.as_bytes(), at) && !line.trim_start().starts_with('#')
        })?;
        let rest = line[at + key.len()..].trim_start_matches([' ', '=', ':', '"', '\'', '>', '(']);
        rest.split(|c: char| !c.is_ascii_digit() && c != '.')
            .next()?
            .parse::<f64>()
            .ok()
    };
    let values = (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, value_on(line)?)));
    values.min_by(|(_, a), (_, b)| {
        if bound == Bound::Floor {
            a.total_cmp(b)
        } else {
            b.total_cmp(a)
        }
    })
}
