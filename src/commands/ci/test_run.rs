//! Whether CI runs the tests so that a failure counts.

use super::pipeline::{Ci, CiStep, Idle};
use crate::commands::resolution::{Resolution, Step};
use crate::commands::resolve::Resolver;
use crate::commands::tools::testing;
use crate::model::{Job, Place};
use crate::parse::data::Node;
use crate::parse::path;
use crate::parse::text::contains_any;
use crate::parse::words::{Words, spaced};
use crate::scanner::{Repo, role};

static SAYS_TESTS: Words = Words::new(&[
    "test*", "spec", "specs", "pytest", "ci", "verify", "coverage", "测试",
]);
/// None of these owners' actions runs a project's tests.
const PLATFORM_OWNERS: &[&str] = &["actions", "docker"];
/// In the name of an action that prepares a run, or reports on one.
static SETS_UP: Words = Words::new(&[
    "release",
    "install*",
    "setup",
    "cache*",
    "upload*",
    "codecov",
    "report*",
    "toolchain*",
]);
/// With one of these, an action that sets a build tool up also runs it.
const TASK_INPUTS: &[&str] = &["arguments", "goals", "tasks"];
/// An action that builds the project may test it on the way.
static BUILDS: Words = Words::new(&[
    "build",
    "make",
    "cmake",
    "gradle",
    "maven",
    "cargo",
    "xcodebuild",
    "run",
]);
/// Subcommands that run a project's own build program.
static BUILD_PROGRAMS: Words = Words::new(&["make", "cake", "nuke", "fake", "xtask"]);
static SAYS_FAILURE: Words = Words::new(&["fail*", "error*", "pass*"]);
static OTHER_JOBS: Words = Words::new(&[
    "lint*",
    "format*",
    "spell*",
    "label*",
    "stale",
    "publish*",
    "deploy*",
    "docs",
    "pages",
    "image",
    "scan*",
    "codeql",
    "security",
    "semantic",
    "title",
    "changelog",
    "dependabot",
    "license",
    "notify",
]);
/// With no task, these run the one that their build file names.
const BUILDS_BY_DEFAULT: &[&str] = &["mvn", "mvnw", "gradle", "gradlew"];
/// Programs that run no tests, whatever their step is called.
const CHORES: &[&str] = &[
    "git",
    "gh",
    "go",
    "npm",
    "pip",
    "pip3",
    "apt-get",
    "sudo",
    "curl",
    "pipx",
    "python",
    "python3",
    "repo-audit",
    "test",
    "[",
    "[[",
    "grep",
    "find",
];

pub enum TestRun {
    Counts(Place),
    Ignored(Ignored),
    Unknown(Place),
    Never,
}

/// Tests run here, but their failure stops no change.
pub struct Ignored {
    pub place: Place,
    pub why: Idle,
}

/// The best that any step does for the audited folder's tests.
pub fn test_run(ci: &Ci, resolver: &Resolver) -> TestRun {
    let (mut ignored, mut unfollowed) = (None, Vec::new());
    let mut steps: Vec<&CiStep> = ci.steps.iter().collect();
    steps.sort_by_key(|step| (step.lacks_checkout, !step.script.contains("test")));
    for step in steps {
        let found = resolver.resolve(&step.script, &step.folder, &step.place, step.shell);
        let in_reach = found
            .steps
            .iter()
            .filter(|run| path::overlap(&run.folder, &resolver.repo.scope));
        let tests: Vec<&Step> = in_reach.filter(|run| may_test(run, &found)).collect();
        if tests.is_empty() {
            if step.gates && !found.is_unknown() && may_hide_tests(resolver.repo, step, &found) {
                unfollowed.push(step);
            }
            continue;
        }
        if step.gates && is_lost(&tests) && searches_the_output(&found) {
            unfollowed.push(step);
            continue;
        }
        match step
            .idle
            .or_else(|| is_lost(&tests).then_some(Idle::StatusLost))
        {
            None => return TestRun::Counts(step.place.clone()),
            Some(why) => ignored.get_or_insert(Ignored {
                place: step.place.clone(),
                why,
            }),
        };
    }
    let is_off_topic = |step: &&&CiStep| !SAYS_TESTS.is_in(&spaced(path::stem(&step.place.path)));
    let likeliest = unfollowed.iter().min_by_key(is_off_topic);
    let unknown = likeliest.map(|step| &step.place).or(ci.unread.first());
    unknown
        .cloned()
        .map(TestRun::Unknown)
        .or(ignored.map(TestRun::Ignored))
        .unwrap_or(TestRun::Never)
}

fn is_known_to_test(run: &Step) -> bool {
    run.jobs.has(Job::Test) || run.jobs.has(Job::TestingBuild)
}

/// A program that we do not know counts where a target's or a script's name promises tests.
fn may_test(run: &Step, found: &Resolution) -> bool {
    is_known_to_test(run) || run.is_opaque() && found.promised.has(Job::Test) && !found.is_unknown()
}

/// Where a known test tool's failure is lost, an unknown program beside it is not taken to make up for that.
fn is_lost(tests: &[&Step]) -> bool {
    let has_known_tool = tests.iter().any(|run| is_known_to_test(run));
    let mut deciding = tests
        .iter()
        .filter(|run| is_known_to_test(run) || !has_known_tool);
    deciding.all(|run| run.swallowed.is_some() || run.masked)
}

/// A script may drop the tests' status and look for failures in what they printed.
fn searches_the_output(found: &Resolution) -> bool {
    let mut later = found.steps.iter().skip_while(|run| !is_known_to_test(run));
    later.any(|run| run.program() == "grep" && SAYS_FAILURE.is_in(&run.argv.join(" ")))
}

/// A step that cannot be followed is unknown, unless all that can be seen of it says that it does another job.
fn may_hide_tests(repo: &Repo, step: &CiStep, found: &Resolution) -> bool {
    let is_unread = |run: &Step| {
        let is_chore =
            CHORES.contains(&run.program()) && !run.argv.iter().any(|word| word.ends_with(".py"));
        let says_tests =
            || SAYS_TESTS.is_in(&spaced(&format!("{} {}", run.argv.join(" "), step.label)));
        !is_chore && (step.script.trim_start().starts_with("${{") || says_tests())
    };
    let mut opaque = found.steps.iter().filter(|run| run.is_opaque());
    may_call_tests(step)
        || found
            .steps
            .iter()
            .any(|run| starts_a_tool_that_speaks_of_tests(repo, run))
        || opaque.any(|run| has_open_task(run) || starts_a_build_program(run) || is_unread(run))
}

/// The program or its task comes from a variable, or a tool that can test is left to its default task.
fn has_open_task(run: &Step) -> bool {
    let is_variable = |word: &str| word.starts_with('$');
    let is_operand = |pair: &&[String]| !pair.iter().any(|word| word.starts_with('-'));
    let mut operands = run.argv.windows(2).filter(is_operand).map(|pair| &pair[1]);
    let has_only_options = run.argv.iter().skip(1).all(|word| word.starts_with('-'));
    if !testing::can_test(run.program()) {
        return is_variable(run.program());
    }
    has_only_options && BUILDS_BY_DEFAULT.contains(&run.program())
        || operands.any(|word| is_variable(word))
}

/// `dart run tool/tasks.dart all`: the project's own program, which cannot be followed.
fn starts_a_tool_that_speaks_of_tests(repo: &Repo, run: &Step) -> bool {
    let operand = run
        .argv
        .iter()
        .skip(1)
        .find(|word| *word != "run" && !word.starts_with('-'));
    let file = operand.and_then(|word| path::join(&run.folder, word));
    let text = file
        .filter(|file| role::is_program(file))
        .and_then(|file| repo.text(&file));
    let names_a_test_command = |text: &str| contains_any(text, &["\"test\"", "'test'"]);
    (run.is_opaque() || run.jobs.has(Job::Run)) && text.is_some_and(names_a_test_command)
}

fn starts_a_build_program(run: &Step) -> bool {
    let subcommand = run.argv.get(1).map_or("", String::as_str);
    testing::can_test(run.program()) && BUILD_PROGRAMS.is_in(subcommand)
        || path::stem(run.program()) == "build"
}

/// For an action, orb or workflow that is defined elsewhere.
fn may_call_tests(step: &CiStep) -> bool {
    let is_handed_tasks = TASK_INPUTS.iter().any(|input| step.inputs[*input].exists());
    let (owner, name) = step.uses.split_once('/').unwrap_or(("", &step.uses));
    let name = spaced(name);
    let is_whole_workflow = step.uses.contains("/.github/workflows/");
    let only_sets_up = PLATFORM_OWNERS.contains(&owner) || SETS_UP.is_in(&name);
    if step.uses.is_empty() || only_sets_up && !is_handed_tasks {
        return false;
    }
    let switched_on = step.inputs.entries().filter(|(_, value)| !value.is_false());
    let mut inputs: Vec<&str> = switched_on.map(|(name, _)| name).collect();
    // In the name of an input, a spec is a specification of some value, such as a version.
    inputs.retain(|name| !spaced(name).ends_with(" spec"));
    inputs.extend(step.inputs.descendants().into_iter().map(Node::str));
    if SAYS_TESTS.is_in(&spaced(&format!("{} {}", step.uses, inputs.join(" ")))) {
        return true;
    }
    let may_be_any_job = is_whole_workflow || BUILDS.is_in(&name);
    !OTHER_JOBS.is_in(&name) && (may_be_any_job || SAYS_TESTS.is_in(&spaced(&step.label)))
}
