//! tox and nox left to themselves try every Python that a project supports, and its docs and linters too.

use super::planned::Planned;
use crate::model::Place;
use crate::parse::pattern::Pattern;
use crate::parse::shell;
use crate::scanner::Repo;

/// tox's name for the tests on whichever Python is at hand.
pub const TOX: &str = "tox -e py";
/// Its spellings of what it does when told nothing.
const TOX_RUN_VERBS: &[&str] = &["run", "r", "run-parallel", "p", "-p"];
/// The usual names of the nox session that runs the tests.
const NOX: &[&str] = &["nox -s tests", "nox -s test"];
const NOX_ON_ONE_PYTHON: &str = "--force-python 3";

static TOX_PYTHON: Pattern = Pattern::new(r"^(?:py|pypy)?\d[\d.]*t?$");
static SESSION_WITH_PYTHON: Pattern = Pattern::new(r"^(.+)-(?:pypy-?)?3[\d.]*t?$");

/// A call that runs the tests on this machine's Python alone.
pub struct OnePython {
    /// The plain call of its environment or session.
    pub target: String,
    pub command: String,
}

/// `None` if `test` needs no narrowing. `runs_tests` says whether a call's target exists and runs tests.
pub fn on_one_python(
    repo: &Repo,
    test: &Planned,
    runs_tests: impl Fn(&str) -> bool,
) -> Option<OnePython> {
    let [words] = shell::argvs(&test.command).try_into().ok()?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let at = words
        .iter()
        .rposition(|word| matches!(*word, "tox" | "nox"))?;
    let mut call = words[at..].to_vec();
    if matches!(call[..], ["tox", verb, ..] if TOX_RUN_VERBS.contains(&verb)) {
        call.remove(1);
    }
    let (target, option) = match call[..] {
        ["tox"] => (TOX.to_owned(), ""),
        ["tox", "-e", names] if names.split(',').all(|name| TOX_PYTHON.is_in(name)) => {
            (TOX.to_owned(), "")
        }
        ["nox"] => {
            let session = NOX.iter().find(|call| runs_tests(call))?;
            ((*session).to_owned(), NOX_ON_ONE_PYTHON)
        }
        ["nox", "-s" | "-e" | "--session", name] if chooses_pythons(repo, test) => {
            let session = SESSION_WITH_PYTHON.groups(name).next().unwrap_or(name);
            (format!("nox -s {session}"), NOX_ON_ONE_PYTHON)
        }
        _ => return None,
    };
    let (launcher, _) = test.command.rsplit_once(words[at])?;
    // pipx would fetch the tool again, without the network.
    let launcher = launcher.trim_start_matches("pipx run ");
    let command = format!("{launcher}{target} {option}").trim().to_owned();
    runs_tests(&target).then_some(OnePython { target, command })
}

/// Whether the decorators of the nox session that `test` names say which Pythons it runs on.
fn chooses_pythons(repo: &Repo, test: &Planned) -> bool {
    let Some(Place { path, line }) = test.resolution.targets.first() else {
        return false;
    };
    let lines = repo.text(path).unwrap_or("").lines();
    let above: Vec<&str> = lines.take(line.unwrap_or(1).saturating_sub(1)).collect();
    let mut decorators = above
        .iter()
        .rev()
        .take_while(|line| !line.trim().is_empty());
    decorators.any(|line| line.contains("python"))
}
