//! Plants small faults one at a time, and sees whether the tests notice.

mod edits;
mod installed;
mod kinds;
mod nearest;
mod platform;
mod runners;
mod sample;
mod trial;

pub use self::sample::named_files;

use std::collections::BTreeSet;
use std::time::Instant;

use self::installed::Installed;
use self::sample::Candidate;
use self::trial::Trial;
use super::bench::Bench;
use super::branch::ChangedFile;
use super::commands::Green;
use crate::facts::Facts;
use crate::model::{Fault, Measurements, Observation, Place, Seen, Text};
use crate::parse::credentials::redact;
use crate::parse::text::clipped;

/// Faults in reserve for each one asked for, to replace those that do not build.
const RESERVE: usize = 2;
const DIFF_WIDTH: usize = 200;

/// False if there were faults to plant, and no verdict on them could be trusted.
pub fn run(
    facts: &Facts,
    bench: &Bench,
    green: &Green,
    branch: Option<&[ChangedFile]>,
    measured: &mut Measurements,
) -> anyhow::Result<bool> {
    let options = bench.options;
    let files = match options.fault_in.is_empty() {
        true => sample::tested_files(facts, green.test),
        false => named_files(facts, &options.fault_in),
    };
    let chosen = sample::choose(facts, files, branch, options.faults * (1 + RESERVE));
    let wanted = options
        .shard
        .of(0..options.faults.min(chosen.len()))
        .count();
    if wanted == 0 {
        let reason = msg!(
            "no fault was planted: no Python, JavaScript, TypeScript, Go, Rust or Java function in the chosen code takes one",
            "未植入故障：所选代码中没有可植入故障的 Python、JavaScript、TypeScript、Go、Rust 或 Java 函数"
        );
        facts.repo.skip(green.test.path(), reason);
        return Ok(true);
    }
    let mut verdicts = Vec::new();
    let candidates: Vec<_> = options.shard.of(&chosen).collect();
    let files = candidates.iter().map(|candidate| candidate.path);
    let installed = Installed::find(bench, &green.test.folder, files);
    let mut trial = Trial::new(bench, green, installed)?;
    let is_trusted = measure(bench, green, &mut trial, &candidates, wanted, &mut verdicts);
    if matches!(is_trusted, Ok(false)) {
        return Ok(false);
    }
    // After Ctrl-C too, the verdicts so far are reported.
    verdicts.sort_by_key(|(candidate, _)| (candidate.path, candidate.edit.line));
    for &(candidate, caught) in &verdicts {
        record(candidate, caught, &trial.shown(), measured);
        measured.look_for(Seen::FaultSurvived);
    }
    is_trusted.map(|_| !verdicts.is_empty())
}

/// Fills `verdicts`. False if they cannot be trusted.
fn measure<'a>(
    bench: &Bench,
    green: &Green,
    trial: &mut Trial,
    candidates: &[&'a Candidate<'a>],
    wanted: usize,
    verdicts: &mut Vec<(&'a Candidate<'a>, bool)>,
) -> anyhow::Result<bool> {
    plant(bench, trial, candidates, wanted, verdicts)?;
    // If the tests have come to fail by themselves, they caught nothing.
    while verdicts.last().is_some_and(|&(_, caught)| caught) {
        (bench.progress)(&msg!(
            "faults: the tests once more, with none planted",
            "故障：不植入故障，再运行一次测试"
        ));
        if trial.passes_without_fault()? {
            break;
        }
        verdicts.clear();
        if !trial.passes_unhurried()? {
            let reason = msg!(
                "the planted faults were not counted: afterwards the tests failed without one",
                "植入的故障未计入：之后即使没有故障，测试也会失败"
            );
            bench.repo.skip(green.test.path(), reason);
            return Ok(false);
        }
        (bench.progress)(&msg!(
            "faults: the tests fail when told to stop early, so each fault is planted again",
            "故障：要求测试提前停止会使其失败，因此重新植入每个故障"
        ));
        plant(bench, trial, candidates, wanted, verdicts)?;
    }
    if verdicts.iter().all(|&(_, caught)| !caught) {
        let files = verdicts.iter().map(|(candidate, _)| candidate.path);
        note_if_never_loaded(bench, green, trial, files.collect())?;
    }
    Ok(true)
}

/// Adds up to `wanted` verdicts, saying each as it comes.
fn plant<'a>(
    bench: &Bench,
    trial: &mut Trial,
    candidates: &[&'a Candidate<'a>],
    wanted: usize,
    verdicts: &mut Vec<(&'a Candidate<'a>, bool)>,
) -> anyhow::Result<()> {
    let started = Instant::now();
    for &candidate in candidates {
        let number = verdicts.len() + 1;
        if number > wanted {
            break;
        }
        let place = Place::line(candidate.path, candidate.edit.line);
        (bench.progress)(&msg!(
            "fault {number}/{wanted}: {place}",
            "故障 {number}/{wanted}：{place}"
        ));
        let Some(caught) = trial.is_caught(candidate)? else {
            (bench.progress)(&msg!("  not counted", "  未计入"));
            continue;
        };
        verdicts.push((candidate, caught));
        let left =
            started.elapsed().as_millis() * (wanted - number) as u128 / number as u128 / 1000;
        (bench.progress)(&match caught {
            true => msg!(
                "  caught; about {left} s left",
                "  已捕获；还需约 {left} 秒"
            ),
            false => msg!(
                "  survived; about {left} s left",
                "  未被捕获；还需约 {left} 秒"
            ),
        });
    }
    Ok(())
}

/// When everything survives, the tests may be running an installed or built copy of the code.
fn note_if_never_loaded(
    bench: &Bench,
    green: &Green,
    trial: &Trial,
    files: BTreeSet<&str>,
) -> anyhow::Result<()> {
    let Some(first) = files.first() else {
        return Ok(());
    };
    (bench.progress)(&msg!(
        "faults: do the tests load these files at all?",
        "故障：测试是否加载了这些文件？"
    ));
    files
        .iter()
        .try_for_each(|file| trial.write(file, b") not code (\n"))?;
    let ran = bench.run(&trial.command(), bench.options.timeout())?;
    files.iter().try_for_each(|file| trial.restore(file))?;
    if ran.passed() {
        let reason = msg!(
            "the tests never load the files that held faults: either none covers them, or they use an installed or built copy",
            "测试从未加载植入故障的文件：要么没有测试覆盖它们，要么测试用的是已安装或已构建的副本"
        );
        bench.repo.skip(first, reason);
    }
    bench.tidy(&green.kept)
}

fn record(
    Candidate { path, source, edit }: &Candidate,
    caught: bool,
    test_command: &Text,
    measured: &mut Measurements,
) {
    let change = redact(&edit.diff(source))
        .lines()
        .map(|line| clipped(line, DIFF_WIDTH))
        .collect::<Vec<_>>()
        .join("\n");
    if !caught {
        let ((does, test), function) = (edit.kind.words(), &edit.function);
        measured.observations.push(Observation {
            seen: Seen::FaultSurvived,
            place: Some(Place::line(path, edit.line)),
            key: format!("{function} {change}"),
            message: msg!(
                "in `{function}`, {shown} still passes when {does}\n{change}",
                "在 `{function}` 中，即使{does}，{shown} 仍然通过\n{change}",
                shown = test_command,
                does = does
            ),
            fix: msg!(
                "Add a test of `{function}` {test}.",
                "为 `{function}` 添加测试：{test}。",
                test = test
            ),
        });
    }
    measured.faults.push(Fault {
        path: (*path).to_owned(),
        line: edit.line,
        change,
        caught,
    });
}
