//! Measures what an audit can only read.

pub mod acceptance;
mod bench;
mod branch;
mod change;
mod choice;
mod commands;
mod data_files;
mod diagnosis;
mod ecosystems;
mod environment;
pub mod evidence;
mod faults;
pub mod guards;
mod launchers;
mod matrix;
mod options;
mod output;
mod plan;
mod planned;
mod python;
pub mod refusal;
mod toolchains;
pub mod workspace;

pub use self::options::{Options, Progress, Shard, Stage};

use anyhow::ensure;

use self::bench::Bench;

use self::plan::{Plan, announce};

use crate::facts::Facts;
use crate::model::failure::Context;
use crate::model::{Job, Label, Measurements, Text};
use crate::scanner::history::branch_base;
use crate::scanner::role::{self, Role};

const NO_SANDBOX: Label = Label::new(
    "no sandbox works here, and `verify` runs the repository's code. \
    Install bubblewrap, or pass --no-sandbox if you trust the repository or this machine is disposable",
    "这里没有可用的沙箱，而 `verify` 要运行仓库的代码。请安装 bubblewrap；如果你信任这个仓库，或这台机器用完即弃，可以加 --no-sandbox",
);

/// Runs every stage but the guards. False if faults were asked for and the share caught is unknown.
pub fn run(
    facts: &Facts,
    options: &Options,
    progress: Progress,
    measured: &mut Measurements,
) -> anyhow::Result<bool> {
    let knows_share = run_stages(facts, options, progress, measured);
    let has_code = facts
        .repo
        .in_scope()
        .any(|file| file.role == Role::Own && role::is_program(&file.path));
    let tests = || measured.runs.iter().filter(|run| run.job == Job::Test.id());
    let (was_tried, was_judged) = (tests().next().is_some(), tests().any(|run| !run.excused));
    let why = measured
        .shortfall
        .take()
        .filter(|_| has_code && !was_judged);
    measured.shortfall = why.map(|why| {
        let next = next_step(&why, options, was_tried);
        msg!(
            "no test was run: {why}. {next}",
            "没有运行任何测试：{why}。{next}",
            why = why,
            next = next
        )
    });
    knows_share
}

/// The one thing to try when no test could run.
fn next_step(why: &Text, options: &Options, was_tried: bool) -> Text {
    if why.en.starts_with(diagnosis::NEEDS_NETWORK.en) {
        msg!(
            "Try again with --allow-network",
            "请加上 --allow-network 重试"
        )
    } else if was_tried && !options.jobs.contains(&Job::Install) {
        msg!(
            "Try again with `install` in --job",
            "请在 --job 中加上 `install` 重试"
        )
    } else {
        msg!(
            "Mend that, or set `test` under `[commands]` in repo-audit.toml to a command that works here",
            "请解决这个问题，或在 repo-audit.toml 的 `[commands]` 下把 `test` 设为在这里能运行的命令"
        )
    }
}

fn run_stages(
    facts: &Facts,
    options: &Options,
    progress: Progress,
    measured: &mut Measurements,
) -> anyhow::Result<bool> {
    let (repo, jobs) = (facts.repo, options.jobs_to_run());
    let base = options
        .base
        .as_ref()
        .map(|revision| branch_base(repo.git.as_ref(), revision))
        .transpose()?;
    for pattern in &options.fault_in {
        let is_met = !faults::named_files(facts, std::slice::from_ref(pattern)).is_empty();
        ensure!(
            is_met,
            msg!(
                "--fault-in: `{pattern}` names no Python, JavaScript, TypeScript, Go, Rust or Java source file; tests and fixtures, known by their paths, take no fault",
                "--fault-in：`{pattern}` 没有匹配到任何 Python、JavaScript、TypeScript、Go、Rust 或 Java 源文件；按路径识别为测试或夹具的文件不植入故障"
            )
        );
    }
    let plan = Plan::make(facts, &jobs);
    let folder = if repo.scope.is_empty() {
        "."
    } else {
        &repo.scope
    };
    if jobs.contains(&Job::Test) && plan.of(Job::Test).is_none() {
        let why = match facts.command_for(Job::Test) {
            Some(_) => msg!(
                "the test command deploys, publishes or uses sudo",
                "测试命令会部署、发布或使用 sudo"
            ),
            None => msg!(
                "no test command is documented or defined",
                "没有文档写明或定义的测试命令"
            ),
        };
        repo.skip(folder, why.clone());
        measured.shortfall = Some(why);
    }
    if plan.commands.is_empty() {
        return Ok(!options.has(Stage::Faults));
    }
    let sandbox = options.sandbox()?.context(NO_SANDBOX.owned())?;
    announce(&plan, &sandbox, options, progress);
    let bench = Bench::open(facts, options, progress, sandbox)?;
    let branch = base
        .map(|(_, base)| branch::changed_files(repo, &bench.workspace, &base))
        .transpose()?;
    let Some(green) = commands::run(&bench, &plan, measured)? else {
        if jobs.contains(&Job::Test) && options.puts_tests_on_trial() {
            let reason = msg!(
                "no fault was planted and no change taken out: that needs tests that run and pass twice",
                "未植入故障，也未撤掉改动：这需要测试能够运行并连续通过两次"
            );
            repo.skip(folder, reason);
        }
        return Ok(!options.has(Stage::Faults));
    };
    let knows_share = !options.has(Stage::Faults)
        || faults::run(facts, &bench, &green, branch.as_deref(), measured)?;
    if let Some(files) = branch.filter(|_| options.has(Stage::Change)) {
        change::run(&bench, &green, &files, measured)?;
    }
    Ok(knows_share)
}
