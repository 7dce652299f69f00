//! Measures what an audit can only read.

mod bench;
mod branch;
mod change;
mod commands;
mod data_files;
mod diagnosis;
mod ecosystems;
mod environment;
mod faults;
pub mod guards;
mod options;
mod output;
mod plan;
pub mod refusal;
mod toolchains;
pub mod workspace;

pub use self::options::{Options, Progress, Shard, Stage};

use anyhow::{Context, ensure};

use self::bench::Bench;
use self::environment::Environment;
use self::plan::Plan;
use self::workspace::Workspace;
use crate::facts::Facts;
use crate::model::{Job, Measurements, Text};
use crate::scanner::history::branch_base;
use crate::sys::process;
use crate::sys::sandbox::Sandbox;

const NO_SANDBOX: &str = "no sandbox works here, and `verify` runs the repository's code. \
    Install bubblewrap, or pass --no-sandbox if you trust the repository or this machine is disposable";

/// Runs every stage but the guards. False if faults were asked for and the share caught is unknown.
pub fn run(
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
            "--fault-in: `{pattern}` names no Python, JavaScript, TypeScript, Go, Rust or Java source file"
        );
    }
    let plan = Plan::make(facts, &jobs);
    let folder = if repo.scope.is_empty() {
        "."
    } else {
        &repo.scope
    };
    if jobs.contains(&Job::Test) && facts.command_for(Job::Test).is_none() {
        repo.skip(
            folder,
            msg!(
                "no test command is documented or defined",
                "没有文档写明或定义的测试命令"
            ),
        );
    }
    if plan.commands.is_empty() {
        return Ok(!options.has(Stage::Faults));
    }
    let sandbox = if options.no_sandbox {
        Some(Sandbox::None)
    } else {
        Sandbox::detect()
    };
    process::check_interrupt()?;
    let sandbox = sandbox.context(NO_SANDBOX)?;
    announce(&plan, &sandbox, options, progress);
    let workspace = Workspace::create(repo)?;
    let branch = base
        .map(|(_, base)| branch::changed_files(repo, &workspace, &base))
        .transpose()?;
    let environment = Environment::prepare(&workspace, &repo.root, jobs.contains(&Job::Install))?;
    let readmes = repo
        .scope_and_parents()
        .filter_map(|folder| repo.first_of(folder, &["README.rst", "README.txt", "README"]));
    let docs = facts
        .docs()
        .map(|doc| doc.path.clone())
        .chain(readmes)
        .filter_map(|file| repo.text(&file))
        .collect();
    let bench = Bench {
        repo,
        docs,
        options,
        progress,
        workspace,
        sandbox,
        environment,
    };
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

fn announce(plan: &Plan, sandbox: &Sandbox, options: &Options, progress: Progress) {
    progress(&msg!(
        "Will run in a throwaway copy (sandbox: {sandbox}):",
        "将在一次性副本中运行（沙箱：{sandbox}）：",
        sandbox = sandbox.describe()
    ));
    let always = plan
        .fetches
        .iter()
        .chain(&plan.commands)
        .map(|planned| (planned, Text::default()));
    let spare = plan.spare.iter().map(|planned| {
        (
            planned,
            msg!(", only if a command fails", "，仅在有命令失败时"),
        )
    });
    for (planned, when) in always.chain(spare) {
        let has_network = planned.job == Job::Install || options.allow_network;
        let network = if has_network {
            msg!(", with the network", "，可联网")
        } else {
            Text::default()
        };
        let (job, shown) = (planned.job.name(), planned.shown());
        progress(&msg!(
            "  {job}: {shown}{network}{when}",
            "  {job}：{shown}{network}{when}",
            job = job,
            shown = shown,
            network = network,
            when = when
        ));
    }
    if options.has(Stage::Faults) && plan.of(Job::Test).is_some() {
        let most = options.faults;
        progress(&msg!(
            "  the tests again for each of up to {most} planted faults",
            "  最多植入 {most} 个故障，每个再运行一次测试"
        ));
    }
}
