//! Plants small faults one at a time, and sees whether the tests notice.

mod edits;
mod kinds;
mod sample;

pub use self::sample::named_files;

use std::collections::BTreeSet;
use std::time::Duration;

use self::sample::Candidate;
use super::bench::Bench;
use super::branch::ChangedFile;
use super::commands::Green;
use super::output::failed_to_build;
use crate::facts::Facts;
use crate::model::{Fault, Measurements, Observation, Place, Seen};
use crate::parse::credentials::redact;
use crate::parse::text::clipped;
use crate::sys::process::End;

/// Faults in reserve for each one asked for, to replace those that do not build.
const RESERVE: usize = 2;
/// A run with a fault has hung once it takes this many times as long as without, plus the margin.
const SLOWDOWN: u32 = 3;
const MARGIN: Duration = Duration::from_secs(10);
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
    for candidate in options.shard.of(&chosen) {
        let (number, place) = (
            verdicts.len() + 1,
            Place::line(candidate.path, candidate.edit.line),
        );
        if number > wanted {
            break;
        }
        (bench.progress)(&msg!(
            "fault {number}/{wanted}: {place}",
            "故障 {number}/{wanted}：{place}"
        ));
        verdicts.extend(is_caught(bench, green, candidate)?.map(|caught| (candidate, caught)));
    }
    // If the tests have come to fail by themselves, they caught nothing.
    if verdicts.last().is_some_and(|&(_, caught)| caught) {
        (bench.progress)(&msg!(
            "faults: the tests once more, with none planted",
            "故障：不植入故障，再运行一次测试"
        ));
        if !bench.run(green.test, options.timeout())?.passed() {
            let reason = msg!(
                "the planted faults were not counted: afterwards the tests failed without one",
                "植入的故障未计入：之后即使没有故障，测试也会失败"
            );
            facts.repo.skip(green.test.path(), reason);
            return Ok(false);
        }
        bench.tidy(&green.kept)?;
    }
    if verdicts.iter().all(|&(_, caught)| !caught) {
        note_if_never_loaded(
            bench,
            green,
            verdicts
                .iter()
                .map(|(candidate, _)| candidate.path)
                .collect(),
        )?;
    }
    verdicts.sort_by_key(|(candidate, _)| (candidate.path, candidate.edit.line));
    verdicts
        .iter()
        .for_each(|&(candidate, caught)| record(candidate, caught, green, measured));
    if !verdicts.is_empty() {
        measured.look_for(Seen::FaultSurvived);
    }
    Ok(!verdicts.is_empty())
}

/// When everything survives, the tests may be running an installed or built copy of the code.
fn note_if_never_loaded(bench: &Bench, green: &Green, files: BTreeSet<&str>) -> anyhow::Result<()> {
    let Some(first) = files.first() else {
        return Ok(());
    };
    (bench.progress)(&msg!(
        "faults: do the tests load these files at all?",
        "故障：测试是否加载了这些文件？"
    ));
    files
        .iter()
        .try_for_each(|file| bench.workspace.write(file, b") not code (\n"))?;
    let ran = bench.run(green.test, bench.options.timeout())?;
    files
        .iter()
        .try_for_each(|file| bench.workspace.restore(file))?;
    if ran.passed() {
        let reason = msg!(
            "the tests never load the files that held faults: either none covers them, or they use an installed or built copy",
            "测试从未加载植入故障的文件：要么没有测试覆盖它们，要么测试用的是已安装或已构建的副本"
        );
        bench.repo.skip(first, reason);
    }
    bench.tidy(&green.kept)
}

/// `None`, with a note, when the run says nothing about the tests.
fn is_caught(
    bench: &Bench,
    green: &Green,
    Candidate { path, source, edit }: &Candidate,
) -> anyhow::Result<Option<bool>> {
    // Set-up may have rewritten it, and a file in another encoding would change in more than the fault.
    let first = bench
        .workspace
        .first_text(path)
        .filter(|_| !green.kept.iter().any(|kept| kept == path));
    let Some(lead) = first.as_ref().and_then(|text| text.strip_suffix(source)) else {
        return Ok(None);
    };
    let patience = green.elapsed * SLOWDOWN + MARGIN;
    let timeout = patience.min(bench.options.timeout());
    bench
        .workspace
        .write(path, [lead, &edit.apply(source)].concat().as_bytes())?;
    let ran = bench.run(green.test, timeout)?;
    bench.workspace.restore(path)?;
    bench.tidy(&green.kept)?;
    let why = match ran.end {
        End::Exited(0) => return Ok(Some(false)),
        End::Exited(_) if failed_to_build(&ran.output, &green.output) => {
            msg!("it does not build", "它无法编译")
        }
        End::TimedOut if timeout < green.elapsed * SLOWDOWN => {
            msg!("time ran out; raise --timeout", "超时，请调大 --timeout")
        }
        _ => return Ok(Some(true)),
    };
    let line = edit.line;
    bench.repo.skip(
        path,
        msg!(
            "a fault on line {line} was not counted: {why}",
            "第 {line} 行的故障未计入：{why}",
            why = why
        ),
    );
    Ok(None)
}

fn record(
    Candidate { path, source, edit }: &Candidate,
    caught: bool,
    green: &Green,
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
                shown = green.test.shown(),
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
