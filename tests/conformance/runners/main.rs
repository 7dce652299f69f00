//! Holds repo-audit against the real task runners. `tests/conformance/runners.sh` installs them and runs this.
//!
//! Each probe is a generated repository and one command line. The real program runs it, once with a test tool that
//! passes and once with one that fails, and repo-audit reads it from an AGENTS.md.
//! `PROBES` says how many, `SEED` gives the first one's number, `ONLY` names one runner and `REPO_AUDIT` another build.
#![cfg(target_os = "linux")]

mod judge;
mod node;
mod probe;
mod python;
mod recipes;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::judge::{Verdict, judge};
use self::probe::{Dice, Probe};

type Generator = fn(&mut Dice, &mut Probe);

/// Each runner with its share of the probes.
const GENERATORS: &[(&str, usize, Generator)] = &[
    ("make", 12, recipes::make),
    ("just", 8, recipes::just),
    ("task", 6, recipes::task),
    ("mise", 3, recipes::mise),
    ("cargo", 1, recipes::cargo),
    ("npm", 3, node::npm),
    ("pnpm", 3, node::pnpm),
    ("yarn 1", 2, node::yarn_1),
    ("yarn 4", 1, node::yarn_4),
    ("bun", 3, node::bun),
    ("deno", 3, node::deno),
    ("poe", 2, python::poe),
    ("nox", 2, python::nox),
    ("tox", 1, python::tox),
    ("invoke", 1, python::invoke),
];
const LEAST_REPORTED_PERCENT: usize = 90;

#[derive(Default)]
struct Tally {
    probes: usize,
    failures: usize,
    reported: usize,
    as_errors: usize,
    false_errors: usize,
    false_warnings: usize,
}

impl Tally {
    fn add(&mut self, verdict: Verdict) {
        self.probes += 1;
        self.failures += usize::from(matches!(
            verdict,
            Verdict::Error | Verdict::Warning | Verdict::Missed
        ));
        self.reported += usize::from(matches!(verdict, Verdict::Error | Verdict::Warning));
        self.as_errors += usize::from(verdict == Verdict::Error);
        self.false_errors += usize::from(verdict == Verdict::FalseError);
        self.false_warnings += usize::from(verdict == Verdict::FalseWarning);
    }

    fn print(&self, name: &str) {
        let Tally {
            probes,
            failures,
            reported,
            as_errors,
            false_errors,
            false_warnings,
        } = self;
        println!(
            "{name:8}{probes:8}{failures:10}{reported:10}{as_errors:11}{false_errors:14}{false_warnings:16}"
        );
    }
}

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("a whole number"))
}

#[test]
#[ignore = "needs the real runners"]
fn agrees_with_the_real_runners() {
    let only = std::env::var("ONLY").ok();
    let chosen = GENERATORS
        .iter()
        .filter(|(name, ..)| only.as_ref().is_none_or(|only| only == name));
    let turns: Vec<_> = chosen
        .flat_map(|&(name, share, generate)| std::iter::repeat_n((name, generate), share))
        .collect();
    let first = number("SEED", 0);
    let try_one = |seed: u64| {
        let (name, generate) = turns[seed as usize % turns.len()];
        let mut dice = Dice(seed);
        let mut probe = Probe::new(&mut dice);
        generate(&mut dice, &mut probe);
        let (verdict, story) = judge(&probe);
        if matches!(
            verdict,
            Verdict::FalseError | Verdict::FalseWarning | Verdict::Missed
        ) {
            println!(
                "--- {verdict:?}: {name}, seed {seed}: {}\n{story}\n{probe}",
                probe.command
            );
        }
        (name, verdict)
    };
    let verdicts: Vec<_> = (first..first + number("PROBES", 2_000))
        .into_par_iter()
        .map(try_one)
        .collect();
    let (mut tallies, mut total) = (BTreeMap::<&str, Tally>::new(), Tally::default());
    for (name, verdict) in verdicts {
        tallies.entry(name).or_default().add(verdict);
        total.add(verdict);
    }
    println!("runner    probes  failures  reported  as errors  false errors  false warnings");
    tallies.iter().for_each(|(name, tally)| tally.print(name));
    total.print("all");
    assert_eq!(total.false_errors, 0);
    assert!(total.reported * 100 >= total.failures * LEAST_REPORTED_PERCENT);
    // A program that cannot start would fail every probe, and so make every error true.
    let never_succeeds = tallies
        .iter()
        .find(|(_, tally)| tally.probes >= 20 && tally.failures == tally.probes);
    assert_eq!(never_succeeds.map(|(name, _)| name), None);
}
