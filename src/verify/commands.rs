//! Runs each command as written, twice, and says what it saw.

use std::collections::HashMap;
use std::time::Duration;

use super::bench::{Bench, Ran};
use super::data_files::DataFiles;
use super::diagnosis::{SetUp, excuse, forgotten_tool, known_cause};
use super::launchers::{installs_apart, preparations};
use super::output::{skipped_everything, telling_lines, tests_run};
use super::plan::Plan;
use super::planned::Planned;
use crate::model::{Job, Measurements, Observation, Run, Seen, Text};
use crate::parse::credentials::redact;
use crate::parse::failures::failure_line;
use crate::parse::text::clipped;
use crate::sys::process::End;

/// A program that is still running after this long has started.
const STAYS_UP: Duration = Duration::from_secs(5);
const LINE_WIDTH: usize = 200;
const PATHS_SHOWN: usize = 5;

/// A test command that passed twice, against which faults and changes are held.
pub struct Green<'a> {
    pub test: &'a Planned,
    pub output: String,
    /// The longer of its runs, which includes a build.
    pub elapsed: Duration,
    /// Its second run.
    pub warm: Duration,
    /// What set-up changed, and every later run needs.
    pub kept: Vec<String>,
}

/// A command that holds up.
struct Held {
    first: Ran,
    /// How long a second run took, if there was one.
    again: Duration,
}

impl Held {
    fn once(first: Ran) -> Held {
        Held {
            first,
            again: Duration::ZERO,
        }
    }
}

struct Runner<'a, 'm> {
    bench: &'a Bench<'a>,
    plan: &'a Plan,
    measured: &'m mut Measurements,
    set_up: SetUp,
    has_tried_spare: bool,
    /// Our own set-up steps that failed for a cause outside the repository, by their commands.
    unprepared: HashMap<String, Text>,
    kept: Vec<String>,
}

pub fn run<'a>(
    bench: &'a Bench,
    plan: &'a Plan,
    measured: &mut Measurements,
) -> anyhow::Result<Option<Green<'a>>> {
    let mut runner = Runner::new(bench, plan, measured);
    runner.prepare(&plan.tools)?;
    if let Some(install) = plan.of(Job::Install) {
        bench.provide_python_for(install)?;
        if runner.judge(install)?.is_none() {
            runner.set_up = SetUp::Failed;
        } else if !install.is_guess {
            runner.set_up = match installs_apart(bench.repo, install) {
                true => SetUp::Apart,
                false => SetUp::AsGiven,
            };
        }
        runner.kept = bench.changed_paths()?;
    }
    runner.prepare(&plan.fetches)?;
    let mut green = None;
    let mut judged: Vec<&Planned> = Vec::new();
    for planned in plan
        .commands
        .iter()
        .filter(|planned| planned.job != Job::Install)
    {
        if let Some(earlier) = judged.iter().find(|earlier| answers_for(earlier, planned)) {
            runner.list_again(earlier, planned.job);
            continue;
        }
        let passed = runner.judge(planned)?;
        judged.push(planned);
        if planned.job == Job::Test {
            green = passed.map(|Held { first, again }| Green {
                test: planned,
                output: first.output,
                elapsed: first.elapsed.max(again),
                warm: again,
                kept: Vec::new(),
            });
        }
        bench.tidy(&runner.kept)?;
    }
    Ok(green.map(|green| Green {
        kept: runner.kept,
        ..green
    }))
}

/// One run of a command, with why its failure may not be the repository's.
pub struct Attempt<'a> {
    pub planned: &'a Planned,
    pub ran: Ran,
    pub excuse: Option<Text>,
}

/// Sets the copy up and runs each other command once. It judges nothing.
pub fn run_once<'a>(bench: &'a Bench, plan: &'a Plan) -> anyhow::Result<Vec<Attempt<'a>>> {
    let mut unused = Measurements::default();
    let mut runner = Runner::new(bench, plan, &mut unused);
    runner.prepare(&plan.tools)?;
    if let Some(install) = plan.of(Job::Install) {
        bench.provide_python_for(install)?;
        if !runner.attempt(install, &Text::default())?.passed() {
            runner.set_up = SetUp::Failed;
        }
        runner.kept = bench.changed_paths()?;
    }
    runner.prepare(&plan.fetches)?;
    let mut attempts = Vec::new();
    for planned in plan
        .commands
        .iter()
        .filter(|planned| planned.job != Job::Install)
    {
        let mut ran = runner.attempt(planned, &Text::default())?;
        if runner.prepare_more_after(planned, &ran)? {
            ran = runner.attempt(planned, &Text::default())?;
        }
        let excuse = if ran.passed() {
            None
        } else {
            runner.excuse(planned, &ran)
        };
        attempts.push(Attempt {
            planned,
            ran,
            excuse,
        });
    }
    Ok(attempts)
}

impl<'a, 'm> Runner<'a, 'm> {
    fn new(bench: &'a Bench<'a>, plan: &'a Plan, measured: &'m mut Measurements) -> Self {
        let set_up = if plan.omits_install {
            SetUp::Omitted
        } else {
            SetUp::Done
        };
        Runner {
            bench,
            plan,
            measured,
            set_up,
            has_tried_spare: false,
            unprepared: HashMap::new(),
            kept: Vec::new(),
        }
    }

    /// True if the command may have failed for want of the spare set-up, which has now been run.
    fn prepare_more_after(&mut self, planned: &Planned, ran: &Ran) -> anyhow::Result<bool> {
        if !may_lack_set_up(planned.job, ran) || !self.can_prepare_more() {
            return Ok(false);
        }
        self.has_tried_spare = true;
        (self.bench.progress)(&msg!(
            "  failed; it is tried again after more of the documented set-up",
            "  失败；补做文档里的其他准备步骤后再试一次"
        ));
        self.bench.tidy(&self.kept)?;
        self.prepare(&self.plan.spare)?;
        Ok(true)
    }

    /// Runs set-up that is not itself on trial.
    fn prepare(&mut self, commands: &[Planned]) -> anyhow::Result<()> {
        for planned in commands {
            (self.bench.progress)(&msg!(
                "set-up: {shown}",
                "准备：{shown}",
                shown = planned.shown()
            ));
            self.bench.provide_python_for(planned)?;
            let ran = self.bench.run(planned, self.bench.options.timeout())?;
            if !ran.passed() {
                let line = redact(failure_line(&ran.output).unwrap_or_default());
                let line = clipped(&line, LINE_WIDTH);
                let reason = msg!(
                    "the set-up step {shown} failed: {line}",
                    "准备步骤 {shown} 失败：{line}",
                    shown = planned.shown()
                );
                self.bench.repo.skip(planned.path(), reason);
                let cause = known_cause(self.bench, planned.job, &ran.output, self.set_up);
                self.unprepared
                    .extend(cause.map(|cause| (planned.command.clone(), cause)));
            }
            self.kept = self.bench.changed_paths()?;
        }
        Ok(())
    }

    /// A command whose environment could not be built may fail without saying why again.
    fn excuse(&self, planned: &Planned, ran: &Ran) -> Option<Text> {
        let needed = preparations(self.bench.repo, planned);
        let mut causes = needed.iter().map(|step| self.unprepared.get(&step.command));
        let cause = causes.find_map(|cause| cause.cloned());
        cause.or_else(|| excuse(self.bench, planned, ran, self.set_up))
    }

    fn attempt(&self, planned: &Planned, note: &Text) -> anyhow::Result<Ran> {
        let (job, shown) = (planned.job.name(), planned.shown());
        (self.bench.progress)(&msg!(
            "{job}: {shown}{note}",
            "{job}：{shown}{note}",
            job = job,
            shown = shown,
            note = note
        ));
        let timeout = self.bench.options.timeout();
        self.bench.run(
            planned,
            if planned.job == Job::Run {
                timeout.min(STAYS_UP)
            } else {
                timeout
            },
        )
    }

    fn can_prepare_more(&self) -> bool {
        let is_set_up = matches!(self.set_up, SetUp::Done | SetUp::AsGiven | SetUp::Apart);
        is_set_up && !self.has_tried_spare && !self.plan.spare.is_empty()
    }

    fn judge(&mut self, planned: &Planned) -> anyhow::Result<Option<Held>> {
        let (job, root) = (planned.job, self.bench.workspace.root());
        let data = || {
            if job == Job::Test {
                DataFiles::in_folder(root)
            } else {
                DataFiles::default()
            }
        };
        let data_before = data();
        let first = self.attempt(planned, &Text::default())?;
        if self.prepare_more_after(planned, &first)? {
            return self.judge(planned);
        }
        self.record(planned, &first);
        self.note_shared_data(planned, &data().touched_since(&data_before));
        if !holds(job, &first) {
            self.blame(planned, &first, Seen::CommandFails);
            return Ok(None);
        }
        if skipped_everything(&first.output) {
            let why = msg!(
                "it skipped every session, as it does for a Python that this machine lacks",
                "它跳过了所有会话，通常是因为本机没有所需的 Python"
            );
            self.set_aside(planned, &why);
            return Ok(None);
        }
        self.measured.look_for(Seen::CommandFails);
        if job == Job::Test && planned.is_guess && tests_run(&first.output) == Some(0) {
            self.set_aside(
                planned,
                &msg!(
                    "it is only the usual command, and it found no test",
                    "它只是惯例命令，且没有找到任何测试"
                ),
            );
            return Ok(None);
        }
        // A mere convention is never blamed, so only the tests, which faults are held against, need its second run.
        let is_only_usual = planned.is_guess && job != Job::Test;
        if job == Job::Run || is_only_usual {
            return Ok(Some(Held::once(first)));
        } else if job != Job::Format && !planned.is_guess {
            self.note_dirt(planned)?;
        }
        let second = self.attempt(planned, &msg!(", again", "，第二次"))?;
        self.record(planned, &second);
        if !second.passed() {
            self.blame(planned, &second, Seen::NotRepeatable);
            // What the first install did is still there.
            return Ok((job == Job::Install).then(|| Held::once(first)));
        }
        self.measured.look_for(Seen::NotRepeatable);
        if job == Job::Test && !self.ran_tests(planned, &first) {
            return Ok(None);
        }
        Ok(Some(Held {
            first,
            again: second.elapsed,
        }))
    }

    fn record(&mut self, planned: &Planned, ran: &Ran) {
        let seconds = ran.elapsed.as_secs_f64();
        (self.bench.progress)(&match holds(planned.job, ran) {
            true => msg!("  passed in {seconds:.1} s", "  通过，用时 {seconds:.1} 秒"),
            false => msg!(
                "  did not pass, after {seconds:.1} s",
                "  未通过，用时 {seconds:.1} 秒"
            ),
        });
        self.measured.runs.push(Run {
            job: planned.job.id(),
            command: redact(&planned.command),
            directory: planned.directory().to_owned(),
            exit_code: if let End::Exited(code) = ran.end {
                Some(code)
            } else {
                None
            },
            passed: holds(planned.job, ran),
            excused: false,
            seconds: (ran.elapsed.as_secs_f64() * 100.0).round() / 100.0,
        });
    }

    /// Lists the runs of `earlier` under a further job that the same command does.
    fn list_again(&mut self, earlier: &Planned, job: Job) {
        let runs = self.measured.runs.iter();
        let runs = runs.filter(|run| run.job == earlier.job.id());
        let again: Vec<Run> = runs
            .map(|run| Run {
                job: job.id(),
                ..run.clone()
            })
            .collect();
        self.measured.runs.extend(again);
    }

    fn observe(&mut self, seen: Seen, planned: &Planned, key: &str, message: Text, fix: Text) {
        self.measured.look_for(seen);
        let (place, key) = (planned.place.clone(), key.to_owned());
        self.measured.observations.push(Observation {
            seen,
            place,
            key,
            message,
            fix,
        });
    }

    /// Lists the latest run as one that says nothing about the repository.
    fn set_aside(&mut self, planned: &Planned, why: &Text) {
        let reason = msg!(
            "{shown} could not be judged: {why}",
            "无法判断 {shown}：{why}",
            shown = planned.shown(),
            why = why
        );
        if let Some(run) = self.measured.runs.last_mut() {
            (run.passed, run.excused) = (false, true);
        }
        // After a failed install, the cause of that failure is the one to give.
        let is_explained = self.set_up == SetUp::Failed && self.measured.shortfall.is_some();
        let bears_on_tests =
            matches!(planned.job, Job::Install | Job::Test) && self.plan.of(Job::Test).is_some();
        if bears_on_tests && !is_explained {
            self.measured.shortfall = Some(why.clone());
        }
        self.bench.repo.skip(planned.path(), reason);
    }

    /// Makes the latest run a finding, unless the cause may lie outside the repository.
    fn blame(&mut self, planned: &Planned, ran: &Ran, seen: Seen) {
        let (shown, lines) = (planned.shown(), telling_lines(&ran.output));
        if let Some(why) = self.excuse(planned, ran) {
            return self.set_aside(planned, &why);
        }
        let seconds = self.bench.options.timeout().as_secs();
        let how = match ran.end {
            End::Exited(code) => msg!("exits with {code}", "以状态 {code} 退出"),
            End::TimedOut => msg!(
                "does not finish within {seconds} s",
                "在 {seconds} 秒内没有结束"
            ),
        };
        let (message, fix) = match (seen, ran.end) {
            (Seen::NotRepeatable, _) => (
                msg!(
                    "{shown} passes once, then {how}{lines}",
                    "{shown} 第一次通过，第二次{how}{lines}",
                    shown = shown,
                    how = how
                ),
                msg!(
                    "Have it clear or reuse what its last run left behind, as `mkdir -p` does.",
                    "让它清理或复用上一次运行留下的东西，就像 `mkdir -p` 那样。"
                ),
            ),
            (_, end) => (
                msg!(
                    "{shown} {how} in a clean copy{lines}",
                    "{shown} 在干净的副本中{how}{lines}",
                    shown = shown,
                    how = how
                ),
                match end {
                    End::TimedOut => msg!(
                        "Make it finish by itself, with no watch mode or prompt. If it is only slow, raise --timeout.",
                        "让它自行结束，不进入监视模式、不等待输入。如果只是慢，请调大 --timeout。"
                    ),
                    End::Exited(_) => msg!(
                        "Fix what the output names. If it needs a file that git ignores, have the install command create it.",
                        "修复输出指出的问题。如果它依赖被 git 忽略的文件，请让安装命令生成该文件。"
                    ),
                },
            ),
        };
        let fix = forgotten_tool(self.bench, planned, &ran.output, self.set_up).unwrap_or(fix);
        self.observe(seen, planned, planned.job.id(), message, fix);
    }

    fn note_dirt(&mut self, planned: &Planned) -> anyhow::Result<()> {
        self.measured.look_for(Seen::DirtiesTree);
        let mut changes = self.bench.workspace.changes()?;
        changes.retain(|change| self.kept.binary_search(&change.path).is_err());
        if changes.is_empty() {
            return Ok(());
        }
        let count = changes.len();
        let lines: String = changes
            .iter()
            .take(PATHS_SHOWN)
            .map(|change| format!("\n{} {}", change.status, change.path))
            .collect();
        let message = msg!(
            "{shown} leaves {count} change(s) that git would show{lines}",
            "{shown} 留下了 {count} 处 git 可见的改动{lines}",
            shown = planned.shown()
        );
        let fix = match changes.iter().all(|change| change.status == 'A') {
            true => msg!(
                "Add these files to .gitignore, or commit them.",
                "把这些文件加入 .gitignore，或提交它们。"
            ),
            false => msg!(
                "Have it write to a temporary or ignored folder, or commit what it generates.",
                "让它写入临时目录或被忽略的目录，或提交它生成的内容。"
            ),
        };
        self.observe(Seen::DirtiesTree, planned, planned.job.id(), message, fix);
        Ok(())
    }

    fn note_shared_data(&mut self, planned: &Planned, touched: &[(&str, bool)]) {
        for &(file, is_new) in touched.iter().take(PATHS_SHOWN) {
            let does = if is_new {
                msg!("creates", "创建")
            } else {
                msg!("changes", "改动")
            };
            let message = msg!(
                "{shown} {does} `{file}`, which is development data",
                "{shown} 会{does}开发数据 `{file}`",
                shown = planned.shown(),
                does = does
            );
            let fix = msg!(
                "Point the tests at a temporary file before the application is imported or started.",
                "在导入或启动应用之前，让测试改用临时文件。"
            );
            self.observe(Seen::SharedTestData, planned, file, message, fix);
        }
    }

    /// False only when the runner itself says that none ran.
    fn ran_tests(&mut self, planned: &Planned, ran: &Ran) -> bool {
        let runners = planned
            .resolution
            .steps
            .iter()
            .filter(|step| step.jobs.has(Job::Test) || step.is_opaque());
        match tests_run(&ran.output) {
            Some(1..) => self.measured.look_for(Seen::NoTests),
            // A second runner may have run tests in words that are not known here.
            Some(0) if runners.count() <= 1 && !planned.is_guess => {
                let lines = telling_lines(&ran.output);
                let message = msg!(
                    "{shown} passes having run no test{lines}",
                    "{shown} 没有运行任何测试就通过了{lines}",
                    shown = planned.shown()
                );
                let fix = msg!(
                    "Make the command's folder and name pattern match the test files, or write the first test.",
                    "让命令里的目录和文件名模式与测试文件一致，或写下第一个测试。"
                );
                self.observe(Seen::NoTests, planned, "", message, fix);
                return false;
            }
            _ => {}
        }
        self.measured.look_for(Seen::SharedTestData);
        true
    }
}

/// One command may do several jobs, and running it again for each would show nothing new.
fn answers_for(earlier: &Planned, later: &Planned) -> bool {
    let is_same = earlier.command == later.command && earlier.folder == later.folder;
    is_same && earlier.is_guess == later.is_guess && later.job != Job::Run
}

fn may_lack_set_up(job: Job, ran: &Ran) -> bool {
    let failed = !ran.passed() && ran.end != End::TimedOut;
    failed && job != Job::Install
}

fn holds(job: Job, ran: &Ran) -> bool {
    ran.passed() || job == Job::Run && ran.end == End::TimedOut
}
