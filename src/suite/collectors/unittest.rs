//! `python -m unittest`.

use super::collector::{Cause, Collector, Fate, Selection, is_open, values};
use crate::commands::Step;
use crate::parse::glob::wildcard;
use crate::parse::path;
use crate::scanner::Repo;
use crate::suite::languages::python;

pub static COLLECTOR: Collector = Collector {
    language: &python::LANGUAGE,
    command: &["unittest"],
    is_set_up_in: |_, _| false,
    is_run_by: |step| step.program() == "unittest",
    select,
};

const WITH_VALUE: &[&str] = &[
    "-s",
    "--start-directory",
    "-p",
    "--pattern",
    "-t",
    "--top-level-directory",
    "-k",
    "--durations",
];

fn select<'a>(repo: &'a Repo, step: &'a Step) -> Option<Selection<'a>> {
    let pairs = step
        .argv
        .windows(2)
        .filter(|pair| !pair[1].starts_with('-') && !WITH_VALUE.contains(&pair[0].as_str()));
    let words: Vec<&str> = pairs.map(|pair| pair[1].as_str()).collect();
    // Anything else names modules, which may load any others.
    let (&[] | &["discover", ..]) = &words[..] else {
        return None;
    };
    let option = |names: &[&str], position: usize| {
        values(step, names).pop().or(words.get(position).copied())
    };
    let start = option(&["-s", "--start-directory"], 1).unwrap_or(".");
    let pattern = option(&["-p", "--pattern"], 2).unwrap_or("test*.py");
    let start = path::join(&step.folder, start)
        .filter(|folder| folder.is_empty() || repo.is_folder(folder))?;
    if pattern.contains(['$', '[']) || words.iter().take(2).any(|word| is_open(word)) {
        return None;
    }
    Some(Box::new(move |file| {
        if repo.package_of(path::parent(file)) != repo.package_of(&start) {
            return Fate::Foreign;
        }
        match cause(repo, file, &start, pattern) {
            Some(cause) if !has_own_loader(repo, file) => Fate::Missed(cause),
            _ => Fate::Covered,
        }
    }))
}

fn cause(repo: &Repo, file: &str, start: &str, pattern: &str) -> Option<Cause> {
    if !path::is_within(file, start) {
        return Some(Cause::Path);
    }
    let mut folders = path::ancestors(path::parent(file)).take_while(|&folder| folder != start);
    if let Some(folder) = folders.find(|folder| !repo.is_file(&path::child(folder, "__init__.py")))
    {
        return Some(Cause::NoPackage(folder.to_owned()));
    }
    if !wildcard(pattern, path::name(file)) {
        return Some(Cause::Name(pattern.to_owned()));
    }
    python::has_plain_test(repo.text(file)?).then_some(Cause::NotInTestCase)
}

/// With `load_tests`, a module or package decides for itself.
fn has_own_loader(repo: &Repo, file: &str) -> bool {
    let packages =
        path::ancestors(path::parent(file)).map(|folder| path::child(folder, "__init__.py"));
    let mut texts = packages
        .chain([file.to_owned()])
        .filter_map(|module| repo.text(&module));
    texts.any(|text| text.contains("load_tests") || text.contains("FunctionTestCase"))
}
