//! pytest.

use super::collector::{Cause, Collector, Fate, Selection, has_option, is_open, values};
use crate::commands::Step;
use crate::parse::glob::wildcard;
use crate::parse::path;
use crate::scanner::Repo;
use crate::suite::languages::python;

pub static COLLECTOR: Collector = Collector {
    language: &python::LANGUAGE,
    command: &["pytest"],
    is_set_up_in: |repo, package| !Settings::above(repo, package).section.is_empty(),
    is_run_by: |step| matches!(step.program(), "pytest" | "py.test"),
    select,
};

/// In the order in which pytest looks for them, each with the header of its section.
const SETTINGS: &[(&str, &str)] = &[
    ("pytest.toml", "[pytest]"),
    (".pytest.toml", "[pytest]"),
    ("pytest.ini", "[pytest]"),
    (".pytest.ini", "[pytest]"),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
];
const USUAL_NAMES: &[&str] = &["test_*.py", "*_test.py"];
/// They point it at other settings, or at installed packages.
const REDIRECTS: &[&str] = &[
    "-c",
    "--config-file",
    "-o",
    "--override-ini",
    "--rootdir",
    "--pyargs",
];
/// Common options with no value, so that a path after one is a path to search.
const SWITCHES: &[&str] = &[
    "--verbose",
    "--quiet",
    "--exitfirst",
    "--strict-markers",
    "--no-cov",
    "--doctest-modules",
];

fn select<'a>(repo: &'a Repo, step: &'a Step) -> Option<Selection<'a>> {
    if has_option(step, REDIRECTS) {
        return None;
    }
    let ignored = values(step, &["--ignore", "--deselect"]);
    let ignored: Vec<String> = ignored
        .into_iter()
        .filter_map(|word| path::join(&step.folder, word))
        .collect();
    let given = given_paths(repo, step);
    let is_open = step.argv.iter().any(|word| is_open(word));
    Some(Box::new(move |file| {
        if given.iter().any(|given| given == file)
            || ignored
                .iter()
                .any(|folder| file == folder || path::is_within(file, folder))
        {
            return Fate::Covered;
        }
        let own = Settings::above(repo, path::parent(file));
        let roots = match &given[..] {
            _ if is_open => vec![String::new()],
            [] => Settings::above(repo, &step.folder).searched_from(repo, &step.folder),
            given => given.to_vec(),
        };
        if !roots.iter().any(|root| path::is_within(file, root)) {
            let is_same_project =
                repo.package_of(path::parent(file)) == repo.package_of(&step.folder);
            return if is_same_project {
                Fate::Missed(Cause::Path)
            } else {
                Fate::Foreign
            };
        }
        let mut names = own.list("python_files");
        if names.is_empty() {
            names.extend(USUAL_NAMES);
        }
        let matches = |name: &&str| name.contains('/') || wildcard(name, path::name(file));
        if names.iter().any(matches) || has_own_collector(repo, file) {
            Fate::Covered
        } else {
            Fate::Missed(Cause::Name(names.join(" ")))
        }
    }))
}

/// The arguments that name a file or folder and are not the value of an option.
fn given_paths(repo: &Repo, step: &Step) -> Vec<String> {
    let takes_no_value =
        |word: &str| !word.starts_with("--") || word.contains('=') || SWITCHES.contains(&word);
    let existing = |word: &str| {
        let file = path::join(&step.folder, word.split("::").next()?)?;
        (file.is_empty() || repo.exists(&file)).then_some(file)
    };
    let paths = |keep: &dyn Fn(&str) -> bool| -> Vec<String> {
        let pairs = step
            .argv
            .windows(2)
            .filter(|pair| keep(&pair[0]) && !pair[1].starts_with('-'));
        pairs.filter_map(|pair| existing(&pair[1])).collect()
    };
    // A path after an unknown option may be its value, so it only ever widens the search.
    let (certain, doubtful) = (paths(&takes_no_value), paths(&|word| !takes_no_value(word)));
    match (certain.is_empty(), doubtful.is_empty()) {
        (true, false) => vec![step.folder.clone()],
        _ => [certain, doubtful].concat(),
    }
}

fn has_own_collector(repo: &Repo, file: &str) -> bool {
    let mut hooks = path::ancestors(path::parent(file))
        .filter_map(|folder| repo.text(&path::child(folder, "conftest.py")));
    hooks.any(|text| text.contains("pytest_collect_file") || text.contains("collect_ignore"))
}

#[derive(Default)]
struct Settings<'a> {
    folder: &'a str,
    /// From its header to the end of the file.
    section: &'a str,
}

impl<'a> Settings<'a> {
    fn above(repo: &'a Repo, folder: &'a str) -> Settings<'a> {
        let in_folder = |folder: &'a str| {
            SETTINGS.iter().find_map(|(name, header)| {
                let text = repo.text(&path::child(folder, name))?;
                Some(Settings {
                    folder,
                    section: &text[text.find(header)?..],
                })
            })
        };
        path::ancestors(folder)
            .find_map(in_folder)
            .unwrap_or_default()
    }

    /// A key's words. INI and TOML both go on in indented lines, so one reading serves both.
    fn list(&self, key: &str) -> Vec<&'a str> {
        let mut lines = self.section.lines();
        let first = lines.find_map(|line| {
            line.trim_start()
                .strip_prefix(key)?
                .trim_start()
                .strip_prefix(['=', ':'])
        });
        let rest =
            lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '"', '#']));
        let lines = first
            .into_iter()
            .chain(rest)
            .filter_map(|line| line.split('#').next());
        let words = lines.flat_map(|line| line.split([' ', '\t', ',', '[', ']', '"', '\'']));
        words.filter(|word| !word.is_empty()).collect()
    }

    /// Where a run with no path looks. `testpaths` counts only in the folder of the settings.
    fn searched_from(&self, repo: &Repo, folder: &str) -> Vec<String> {
        let listed = self.list("testpaths");
        let paths = listed.iter().filter_map(|word| path::join(folder, word));
        let existing: Vec<String> = paths.filter(|file| repo.exists(file)).collect();
        let is_plain = !listed.is_empty() && existing.len() == listed.len();
        if is_plain && folder == self.folder {
            existing
        } else {
            vec![folder.to_owned()]
        }
    }
}
