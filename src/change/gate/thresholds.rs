//! Coverage and lint thresholds, and the switches that make a check strict.

use crate::change::revisions::{Edited, Revisions};
use crate::model::Place;
use crate::model::change::Loosening;
use crate::parse::path;
use crate::parse::text::{contains_any, starts_with_any};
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

/// A check is strict while one of these is there, with or without its spaces.
const STRICT_SWITCHES: &[&str] = &[
    "-D warnings",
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
    let is_anywhere = |switch: &str| files.iter().any(|file| has_switch(file.new, switch));
    let mut found = Vec::new();
    for file in files
        .iter()
        .filter(|file| !file.old.is_empty() && !file.new.is_empty())
    {
        found.extend(
            THRESHOLDS
                .iter()
                .filter_map(|threshold| lowered(file, threshold, &files)),
        );
        for switch in STRICT_SWITCHES
            .iter()
            .filter(|switch| has_switch(file.old, switch) && !is_anywhere(switch))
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

fn has_switch(text: &str, switch: &str) -> bool {
    let (first, rest) = switch.split_once(' ').unwrap_or((switch, ""));
    let switch = format!("{first}{}", rest.replace(' ', ""));
    live_lines(text)
        .any(|(_, line)| line.contains(first) && line.replace(' ', "").contains(&switch))
}

/// Each line that is no comment, with its number.
fn live_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines());
    lines.filter(|(_, line)| !starts_with_any(line.trim_start(), &["#", "//"]))
}

/// One place in which a threshold is set.
struct Setting {
    place: Place,
    value: f64,
}

fn lowered(file: &Edited, threshold: &Threshold, all: &[Edited]) -> Option<Loosening> {
    let key = threshold.key;
    let old = threshold.settings(file.path, file.old, file.old);
    let laxest = old.first()?.value;
    let mut new = threshold.settings(file.path, file.new, file.old);
    if new.is_empty() {
        let elsewhere = all
            .iter()
            .map(|other| threshold.settings(other.path, other.new, other.new));
        new = elsewhere.max_by_key(Vec::len).unwrap_or_default();
    }
    if new.is_empty() {
        let what = msg!(
            "the threshold `{key}` ({laxest}) is gone",
            "阈值 `{key}`（{laxest}）被去掉了"
        );
        return Some(Loosening::new(Place::file(file.path), key, what));
    }
    // Where settings came or went, only the laxest can be told to be the same one.
    let compared = if old.len() == new.len() { old.len() } else { 1 };
    let mut pairs = old.iter().zip(new).take(compared);
    let (old, new) =
        pairs.find(|(old, new)| threshold.strictness(new) < threshold.strictness(old))?;
    let (from, to) = (old.value, new.value);
    let what = msg!(
        "the threshold `{key}` goes from {from} to {to}",
        "阈值 `{key}` 由 {from} 改为 {to}"
    );
    Some(Loosening::new(new.place, key, what))
}

impl Threshold {
    /// The laxest first. `context` is the text that must show what an everyday key is for.
    fn settings(&self, file: &str, text: &str, context: &str) -> Vec<Setting> {
        let Threshold { key, beside, .. } = *self;
        if !beside.is_empty() && !contains_any(context, beside) && !contains_any(file, beside) {
            return Vec::new();
        }
        let setting = |(number, line): (usize, &str)| {
            let at = line
                .find(key)
                .filter(|&at| !splits_word(line.as_bytes(), at))?;
            let rest =
                line[at + key.len()..].trim_start_matches([' ', '=', ':', '"', '\'', '>', '(']);
            let is_of_a_number = |c: char| {
                c.is_ascii_digit() || c == '.' || c == '-' && self.bound == Bound::Ceiling
            };
            Some(Setting {
                place: Place::line(file, number),
                value: rest.split(|c| !is_of_a_number(c)).next()?.parse().ok()?,
            })
        };
        let mut settings: Vec<Setting> = live_lines(text).filter_map(setting).collect();
        settings.sort_by(|one, other| self.strictness(one).total_cmp(&self.strictness(other)));
        settings
    }

    fn strictness(&self, setting: &Setting) -> f64 {
        match self.bound {
            Bound::Floor => setting.value,
            // That is how a ceiling is switched off.
            Bound::Ceiling if setting.value < 0.0 => f64::NEG_INFINITY,
            Bound::Ceiling => -setting.value,
        }
    }
}
