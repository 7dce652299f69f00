//! The command for each job: what the settings or the docs say, then what CI runs, then the ecosystem's way.

use super::ecosystems::is_standard_runner;
use super::matrix::{self, TOX};
use super::planned::Planned;
use super::refusal::refused_part;
use super::{launchers, python};
use crate::commands::{Documented, Shell, Standing, Suggestion};
use crate::facts::Facts;
use crate::model::{Job, Place};
use crate::parse::{path, shell};
use crate::scanner::Repo;

/// Folders and extras that belong to a project's documentation.
const DOCUMENTATION: &[&str] = &["doc", "docs", "website"];
/// Scripts that stand in for a build tool. Docs written on Windows call them without `./`.
const BUILD_WRAPPERS: &[&str] = &["gradlew", "mvnw"];

/// It may be one that is `refused`.
pub fn candidate(facts: &Facts, job: Job) -> Option<Planned> {
    let usual = facts
        .command_for(job)
        .map(|found| planned(facts, job, found));
    match job {
        _ if facts.settings.commands.contains_key(job.id()) => usual,
        Job::Install => install(facts, usual),
        Job::Test if facts.documented(job).next().is_none() => {
            undocumented_test(facts, usual).map(|test| on_one_python(facts, test))
        }
        Job::Test => usual.map(|test| on_one_python(facts, test)),
        _ => usual,
    }
}

/// `None` if there is no command, or it may not run.
pub fn choose(facts: &Facts, job: Job) -> Option<Planned> {
    let chosen = candidate(facts, job)?;
    let Some(part) = refused(facts, &chosen) else {
        return Some(chosen);
    };
    let reason = msg!(
        "{shown} was not run: it leads to `{part}`, and deploy, publish and sudo commands never run",
        "未执行 {shown}：它会运行 `{part}`，而部署、发布和 sudo 命令一律不执行",
        shown = chosen.shown()
    );
    facts.repo.skip(chosen.path(), reason);
    None
}

pub fn refused(facts: &Facts, planned: &Planned) -> Option<String> {
    let command = Suggestion {
        command: planned.command.clone(),
        folder: planned.folder.clone(),
        is_target: false,
        resolution: planned.resolution.clone(),
    };
    refused_part(facts.repo, &command)
}

fn planned(facts: &Facts, job: Job, mut found: Suggestion) -> Planned {
    let is_set = facts.settings.commands.contains_key(job.id());
    let documented = facts
        .documented(job)
        .find(|given| given.text == found.command && given.folder == found.folder)
        .filter(|_| !is_set);
    // That the text does not name the folder is a finding of its own.
    if let Some(Documented {
        standing: Standing::OnlyIn(folder),
        place,
        ..
    }) = documented
    {
        found.resolution = facts
            .resolver
            .resolve(&found.command, folder, place, Shell::PLAIN);
        found.folder = folder.clone();
    }
    let place = documented
        .map(|given| given.place.clone())
        .or_else(|| is_set.then(|| Place::file(&facts.settings.path)))
        .or_else(|| found.resolution.targets.first().cloned());
    let mut steps = found.resolution.steps.iter();
    let is_standard = job == Job::Test && steps.all(|step| is_standard_runner(step.program()));
    let is_given = documented.is_some() || is_set || found.is_target;
    Planned {
        job,
        command: with_wrapper_path(facts.repo, found.command, &found.folder),
        folder: found.folder,
        resolution: found.resolution,
        place,
        is_guess: !is_given && !is_standard,
    }
}

fn with_wrapper_path(repo: &Repo, command: String, folder: &str) -> String {
    let (first, rest) = command.split_once(' ').unwrap_or((&command, ""));
    let name = first.trim_start_matches(".\\");
    let name = name.trim_end_matches(".bat").trim_end_matches(".cmd");
    if BUILD_WRAPPERS.contains(&name) && repo.is_file(&path::child(folder, name)) {
        return format!("./{name} {rest}").trim_end().to_owned();
    }
    command
}

fn on_one_python(facts: &Facts, test: Planned) -> Planned {
    let runs_tests = |command: &str| target_running_tests(facts, command).is_some();
    let narrowed = matrix::on_one_python(facts.repo, &test, runs_tests)
        .filter(|_| test.folder == facts.repo.scope)
        .and_then(|one| {
            Some(Planned {
                command: one.command,
                place: test.place.clone(),
                ..target_running_tests(facts, &one.target)?
            })
        });
    let Some(narrowed) = narrowed else {
        return test;
    };
    let reason = msg!(
        "{whole} was run only as {part}: the tests, on this machine's Python",
        "{whole} 只以 {part} 的形式运行：即在本机的 Python 上运行测试",
        whole = test.shown(),
        part = narrowed.shown()
    );
    facts.repo.skip(test.path(), reason);
    narrowed
}

/// The install that goes with the test command: the one in the same document, if it has one.
fn install(facts: &Facts, usual: Option<Planned>) -> Option<Planned> {
    let test = facts.command_for(Job::Test);
    let test = test.map(|found| planned(facts, Job::Test, found));
    let test_file = test.as_ref().map(Planned::path);
    let is_usual = |given: &Documented| {
        usual.as_ref().is_some_and(|usual| {
            usual.place.as_ref() == Some(&given.place) && usual.command == given.text
        })
    };
    let fits = |given: &&Documented| {
        let is_runnable = is_usual(given) || installs_checkout(given);
        is_runnable && !serves_another_purpose(facts.repo, given)
    };
    let rank = |given: &&Documented| {
        let is_elsewhere = given.folder != facts.repo.scope;
        (
            is_elsewhere,
            Some(given.place.path.as_str()) != test_file,
            !is_usual(given),
        )
    };
    let found = match facts.documented(Job::Install).filter(fits).min_by_key(rank) {
        Some(given) => Suggestion::new(&facts.resolver, &given.text, &given.folder, &given.place),
        None => facts.suggestion(Job::Install)?.clone(),
    };
    Some(planned(facts, Job::Install, found))
}

/// Complete as it stands, where the brackets of `.[test]` are no placeholder.
fn installs_checkout(given: &Documented) -> bool {
    let words = shell::argvs(&given.text).concat();
    let is_literal = |word: &String| word.starts_with(".[") || !shell::is_dynamic(word);
    let has_arguments = words.len() > 1;
    has_arguments && words.iter().all(is_literal) && !given.text.contains("path/to")
}

/// It sets up the documentation site, or is a usage example that reads a file which the example itself writes.
pub fn serves_another_purpose(repo: &Repo, given: &Documented) -> bool {
    let words = shell::argvs(&given.text).concat();
    let is_documentation = |place: &str| {
        let below = path::below(place, &repo.scope).unwrap_or(place);
        below.split('/').any(|name| DOCUMENTATION.contains(&name))
    };
    let is_for_documentation = |word: &String| {
        let extra = word
            .strip_prefix(".[")
            .and_then(|rest| rest.strip_suffix(']'));
        is_documentation(extra.unwrap_or(path::parent(word)))
    };
    let text = repo.text(&given.place.path).unwrap_or("");
    let is_example_output = |word: &String| {
        let is_absent = !repo.is_file(&path::child(&given.folder, word));
        is_absent && word.contains('.') && text.contains(&format!(" > {word}"))
    };
    is_documentation(&given.folder)
        || words
            .iter()
            .any(|word| is_for_documentation(word) || is_example_output(word))
}

fn undocumented_test(facts: &Facts, usual: Option<Planned>) -> Option<Planned> {
    let mut in_ci = tests_in_ci(facts);
    in_ci.retain(|found| !lacks_wrapper(found));
    in_ci.sort_by_key(|found| (found.is_guess, found.command.len()));
    match usual {
        Some(usual) if !usual.is_guess && !lacks_wrapper(&usual) => {
            // CI may call the same target with options that it needs.
            let target = usual.resolution.targets.first();
            let is_same =
                |found: &Planned| target.is_some() && found.resolution.targets.first() == target;
            Some(in_ci.into_iter().find(is_same).unwrap_or(usual))
        }
        usual => {
            // A lock file's own runner needs no tox, which such a project often runs with plugins of its own.
            let is_locked = usual.as_ref().is_some_and(|usual| {
                launchers::makes_environment(facts.repo, usual)
                    && python::declaration_for(facts.repo, usual).is_some()
            });
            // Settings that CI passes over are often out of date.
            let ci_calls_tox = facts
                .ci()
                .steps
                .iter()
                .any(|step| step.script.contains("tox"));
            let tox = with_tox(facts).filter(|_| ci_calls_tox || in_ci.is_empty());
            // CI's own call of tox is one cell of a matrix, whose Python this machine may lack.
            let is_a_cell = |found: &Planned, tox: &Planned| {
                tox.path() == found.path() || found.command.split(' ').any(|word| word == "tox")
            };
            in_ci.retain(|found| tox.as_ref().is_none_or(|tox| !is_a_cell(found, tox)));
            // A target knows what it needs, while a bare runner in CI leans on the steps before it.
            in_ci
                .into_iter()
                .chain(tox.filter(|_| !is_locked))
                .min_by_key(|found| found.is_guess)
                .or(usual)
        }
    }
}

/// The tests are wrapped in a program that this machine lacks, such as a task runner, or one that only CI installs.
fn lacks_wrapper(test: &Planned) -> bool {
    let calls = shell::argvs(&test.command);
    let mut programs = calls.iter().filter_map(|call| call.first());
    programs.any(|program| {
        let mut steps = test.resolution.steps.iter();
        let is_wrapper = !program.contains('/') && steps.all(|step| step.program() != program);
        is_wrapper && !launchers::is_at_hand(program)
    })
}

/// The lines of CI that run the audited folder's tests and need nothing filled in.
fn tests_in_ci(facts: &Facts) -> Vec<Planned> {
    // Benchmarks use the test runner too, but check nothing.
    let is_plain_test = |line: &&str| !line.contains(['$', '{', '%']) && !line.contains("bench");
    let mut found = Vec::new();
    let steps = facts.ci().steps.iter();
    for step in steps.filter(|step| step.gates && step.folder == facts.repo.scope) {
        // After a `cd`, or in a line that goes on, one line is not the whole command.
        if step.script.contains("cd ") || step.script.contains("\\\n") {
            continue;
        }
        for line in step.script.lines().map(str::trim).filter(is_plain_test) {
            found.extend(test_at(facts, line, &step.place));
        }
    }
    found
}

fn with_tox(facts: &Facts) -> Option<Planned> {
    // tox 4 ignores this setting, and then refuses the programs that it lists.
    let is_for_tox_3 = |tox: &Planned| {
        let text = facts.repo.text(tox.path()).unwrap_or("");
        text.contains("whitelist_externals") && !text.contains("allowlist_externals")
    };
    target_running_tests(facts, TOX).filter(|tox| !is_for_tox_3(tox))
}

fn target_running_tests(facts: &Facts, command: &str) -> Option<Planned> {
    test_at(facts, command, &Place::default()).filter(|found| !found.resolution.targets.is_empty())
}

/// `command`, if it runs tests and may run here.
fn test_at(facts: &Facts, command: &str, place: &Place) -> Option<Planned> {
    let mut found = Suggestion::new(&facts.resolver, command, &facts.repo.scope, place);
    found.is_target = !found.resolution.targets.is_empty();
    let is_whole = found.resolution.lack().is_none();
    let found = planned(facts, Job::Test, found);
    let runs_tests = found.test_steps().next().is_some();
    (is_whole && runs_tests && refused(facts, &found).is_none()).then_some(found)
}
