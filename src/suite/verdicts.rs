//! The test suite: each test that its own body does not clear is followed into its helpers.

use std::collections::HashSet;

use super::check::Strength;
use super::helpers::Helpers;
use super::languages;
use super::test_file::{RemarkKind, TestFile};
use crate::model::Place;
use crate::parse::path;
use crate::scanner::role::{self, Role};
use crate::scanner::{File, Repo};

pub struct Verdict {
    pub place: Place,
    pub name: String,
    /// At most shallow.
    pub strength: Strength,
}

#[derive(Default)]
pub struct Suite {
    pub tests: usize,
    /// Test files that were counted but not read.
    pub unjudged_files: usize,
    pub weak: Vec<Verdict>,
    pub remarks: Vec<(RemarkKind, Place, String)>,
    pub has_negative_case: bool,
    pub has_edge_case: bool,
    /// The file with the most tests.
    pub main_file: String,
}

impl Suite {
    pub fn assemble(repo: &Repo, files: &[(String, TestFile)]) -> Suite {
        let is_unread =
            |file: &&File| role::is_code(&file.path) && languages::of(&file.path).is_none();
        let test_code = repo.in_scope().filter(|file| file.role == Role::Test);
        let unjudged: Vec<&str> = test_code
            .filter(is_unread)
            .map(|file| file.path.as_str())
            .collect();
        let helpers = Helpers::index(files);
        let mut suite = Suite {
            unjudged_files: unjudged.len(),
            ..Suite::default()
        };
        for (index, (path, file)) in files.iter().enumerate() {
            suite.tests += file.tests;
            suite.has_negative_case |= file.has_negative_case;
            suite.has_edge_case |= file.has_edge_case;
            suite.remarks.extend(file.remarks.iter().map(|remark| {
                (
                    remark.kind,
                    Place::line(path, remark.line),
                    remark.test.clone(),
                )
            }));
            for test in &file.suspects {
                let strength = helpers.strength(index, test, 0, &mut HashSet::new());
                if strength < Strength::Truthy && strength != Strength::NoError {
                    suite.weak.push(Verdict {
                        place: Place::line(path, test.line),
                        name: test.name.clone(),
                        strength,
                    });
                }
            }
            if file.unreadable {
                repo.skip(
                    path,
                    msg!(
                        "its brackets or quotes do not pair up, or nest too deep, so its tests were not judged",
                        "括号或引号不配对或嵌套过深，其中的测试未作判断"
                    ),
                );
            }
            // It may be written for a framework that is not known here.
            suite.unjudged_files += usize::from(
                file.unreadable
                    || file.tests == 0
                        && role::is_test_name(path)
                        && !file.helpers.is_empty()
                        && !path.ends_with("conftest.py"),
            );
        }
        if let [first, rest @ ..] = &unjudged[..] {
            let count = rest.len() + 1;
            repo.skip(
                first,
                msg!(
                    "test files in a language that is counted but not judged: {count}",
                    "{count} 个测试文件的语言暂不支持，只计数，不判断"
                ),
            );
        }
        suite.main_file = files
            .iter()
            .rev()
            .max_by_key(|(_, file)| file.tests)
            .map(|(path, _)| path.clone())
            .unwrap_or_default();
        suite
    }

    pub fn exists(&self) -> bool {
        self.tests + self.unjudged_files > 0
    }

    pub fn cannot_fail(&self) -> impl Iterator<Item = &Verdict> {
        self.weak
            .iter()
            .filter(|test| test.strength <= Strength::Constant)
    }
}

/// Whether tests may be written in a way that is not known here.
pub fn may_have_unseen_tests(repo: &Repo) -> bool {
    let asserts = |path: &str| repo.text(path).is_some_and(|text| text.contains("assert"));
    repo.in_scope().any(|file| match file.role {
        Role::Test => role::is_code(&file.path) && asserts(&file.path),
        Role::Own => role::is_program(&file.path) && path::extension(&file.path) == "zig",
        _ => false,
    })
}
