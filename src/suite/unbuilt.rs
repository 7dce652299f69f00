//! Files of C and C++ tests that no build file takes in. Such a test runs only if it is compiled.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use super::outline::are_listed_one_by_one;
use super::test_file::TestFile;
use crate::parse::glob::wildcard;
use crate::parse::path;
use crate::scanner::role::{is_c_source, subject_words};
use crate::scanner::{File, Repo};

/// Each also with any extension, as in `Makefile.am` and `BUILD.gn`.
const BUILD_STEMS: &[&str] = &[
    "CMakeLists",
    "meson",
    "Makefile",
    "GNUmakefile",
    "BUILD",
    "BUCK",
    "Jamfile",
    "SConscript",
    "wscript",
    "xmake",
    "premake5",
    "SConstruct",
    "build",
    "configure",
];
const BUILD_EXTENSIONS: &[&str] = &[
    "cmake", "mk", "am", "bzl", "gn", "gni", "gyp", "gypi", "pro", "pri", "vcxproj", "bp", "sh",
    "ninja", "bat",
];
/// CMake compiles a whole folder with this, and names no file.
const TAKES_A_FOLDER: &str = "aux_source_directory";

/// Each such file, with its number of tests.
pub fn unbuilt<'a>(repo: &Repo, files: &'a [(String, TestFile)]) -> Vec<(&'a str, usize)> {
    let mut folders: BTreeMap<&str, Vec<(&str, usize)>> = BTreeMap::new();
    for (path, file) in files {
        if is_c_source(path) && file.has_a_live_test() {
            let tests = folders.entry(path::parent(path)).or_default();
            tests.push((path, file.tests));
        }
    }
    folders.retain(|_, tests| are_listed_one_by_one(tests.len() - 1, 1));
    let anywhere = LazyCell::new(|| Lists::of(repo, repo.all_files().iter()));
    let is_included = |tests: &[(&str, usize)], file: &str| {
        let mut texts = tests.iter().filter_map(|(other, _)| repo.text(other));
        texts.any(|text| text.contains(&format!("{}\"", path::name(file))))
    };
    let mut found = Vec::new();
    for (folder, tests) in folders {
        let above = path::ancestors(folder).flat_map(|folder| repo.children(folder));
        let near = Lists::of(repo, above);
        let (listed, unlisted): (Vec<_>, Vec<_>) = tests
            .iter()
            .partition(|(file, _)| near.names(file) || near.matches(file));
        if are_listed_one_by_one(listed.len(), unlisted.len()) {
            let is_left_out = |(file, _): &(&str, usize)| {
                !near.may_compose(file) && !anywhere.names(file) && !is_included(&tests, file)
            };
            found.extend(unlisted.into_iter().filter(is_left_out));
        }
    }
    found
}

/// What some build files say. A name in a comment counts, since it was taken out on purpose.
#[derive(Default)]
struct Lists<'a> {
    /// The last part of each word.
    names: HashSet<&'a str>,
    /// The words that end as a source file does and hold a wildcard or a variable.
    patterns: HashSet<&'a str>,
}

impl<'a> Lists<'a> {
    fn of(repo: &'a Repo, files: impl Iterator<Item = &'a File>) -> Lists<'a> {
        let is_a_build_file = |file: &&File| {
            BUILD_STEMS.contains(&path::stem(&file.path))
                || BUILD_EXTENSIONS.contains(&path::extension(&file.path))
        };
        let texts = files
            .filter(is_a_build_file)
            .filter_map(|file| repo.text(&file.path));
        let is_a_break = |c: char| c.is_whitespace() || "\"'()[],;=:#\\".contains(c);
        let mut lists = Lists::default();
        for word in texts.flat_map(|text| text.split(is_a_break)) {
            let name = path::name(word);
            if name.contains(['*', '$']) && path::extension(name).starts_with('c') {
                lists.patterns.insert(word);
            } else if name.eq_ignore_ascii_case(TAKES_A_FOLDER) {
                lists.patterns.insert("*");
            }
            lists.names.insert(name);
        }
        lists
    }

    fn names(&self, file: &str) -> bool {
        self.names.contains(path::name(file)) || self.names.contains(path::stem(file))
    }

    /// A pattern is for the file's folder unless it names another.
    fn matches(&self, file: &str) -> bool {
        self.patterns.iter().any(|pattern| {
            let folder = path::name(path::parent(pattern));
            let may_be_its_folder = !folder.starts_with(char::is_alphanumeric)
                || path::folders(file).any(|own| own == folder);
            may_be_its_folder && wildcard(&with_wildcards(path::name(pattern)), path::name(file))
        })
    }

    /// A list may give `fee`, from which the build makes `test_fee.c`.
    fn may_compose(&self, file: &str) -> bool {
        let subject = subject_words(path::stem(file));
        ["_", "-"]
            .iter()
            .any(|joint| self.names.contains(subject.join(joint).as_str()))
    }
}

/// `test_${name}.c` as `test_*.c`.
fn with_wildcards(name: &str) -> String {
    let Some((before, variable)) = name.split_once('$') else {
        return name.to_owned();
    };
    let after = match variable.rsplit_once('}') {
        Some((_, after)) => after,
        None => "",
    };
    format!("{before}*{after}")
}
