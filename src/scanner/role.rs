//! What a file is, judged by its path and at most its first lines.

use crate::parse::lines::line_count;
use crate::parse::names::Names;
use crate::parse::path;
use crate::parse::text::{contains_any, head, starts_with_any};
use crate::parse::words::spaced;

const VENDORED: Names = Names::new(&[
    "node_modules",
    "vendor",
    "vendored",
    "third_party",
    "third-party",
    "thirdparty",
    "3rdparty",
    "bower_components",
    "Pods",
    "site-packages",
    ".venv",
    "venv",
    ".yarn",
    "dist",
    "generated",
    "__generated__",
    ".next",
]);
const SAMPLE_INPUT: Names = Names::new(&[
    "fixtures",
    "fixture",
    "__fixtures__",
    "testdata",
    "test-data",
    "test_data",
    "test-fixtures",
    "test_fixtures",
    "__snapshots__",
    "snapshots",
    "cassettes",
    "vcr_cassettes",
    "test-cases",
    "testcases",
    "evals",
]);
const SAMPLE_PROJECTS: Names = Names::new(&[
    "examples",
    "example",
    "samples",
    "sample",
    "demo",
    "demos",
    "templates",
    "template",
    "playground",
    "playgrounds",
    "starters",
    "boilerplate",
    "scaffold",
    "scaffolds",
    "skeleton",
    "docs_src",
]);
const TEST_FOLDERS: Names = Names::new(&[
    "test",
    "tests",
    "Tests",
    "__tests__",
    "spec",
    "e2e",
    "testing",
    "testutil",
    "testutils",
    "__mocks__",
    "androidTest",
    "integrationTest",
    "testFixtures",
    "cypress",
    "unittest",
    "unittests",
    "integration_test",
    "step_definitions",
]);
const CODE: Names = Names::new(&[
    "py", "ts", "js", "tsx", "jsx", "mjs", "cjs", "mts", "cts", "go", "rs", "java", "kt", "rb",
    "php", "c", "h", "cc", "cpp", "cxx", "hpp", "hh", "hxx", "t", "cs", "swift", "scala", "dart",
    "ex", "exs", "erl", "hs", "ml", "clj", "lua", "pl", "r", "R", "jl", "zig", "nim", "m", "mm",
    "fs", "groovy", "vue", "svelte", "astro", "sol", "sh", "bash", "bats", "ps1", "el",
]);
const PROSE: &[&str] = &["md", "mdx", "mdc", "markdown", "rst", "txt", "adoc", "MD"];
const BINARY: Names = Names::new(&[
    "png", "jpg", "jpeg", "gif", "webp", "ico", "icns", "bmp", "tiff", "avif", "pdf", "zip", "gz",
    "tgz", "bz2", "xz", "zst", "7z", "jar", "war", "woff", "woff2", "ttf", "otf", "eot", "mp3",
    "mp4", "mov", "webm", "wav", "ogg", "wasm", "so", "dylib", "dll", "exe", "bin", "class", "pyc",
    "o", "a", "onnx", "pt", "parquet", "psd", "xlsx", "docx", "pptx", "lockb", "svg",
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Own,
    /// Tests and their support code.
    Test,
    /// An example or template project.
    Sample,
    /// Input for tests.
    Fixture,
    /// Copied or generated.
    Vendored,
}

impl Role {
    pub fn of(path: &str) -> Role {
        let mut role = if is_test_name(path) {
            Role::Test
        } else {
            Role::Own
        };
        let (mut in_package_name, mut in_test_folder, mut parent) = (false, false, "");
        for folder in path::folders(path) {
            let is_language_root = matches!(folder, "java" | "kotlin" | "scala");
            let is_in_a_test_source_set = is_language_root
                && parent.ends_with("test")
                && path.contains(&format!("src/{parent}/"));
            let holds_tests = is_test_folder(parent, folder) || is_in_a_test_source_set;
            let holds_test_resources = !in_package_name && folder.ends_with("resources");
            if in_test_folder && mirrors_a_module(path, folder, in_package_name) {
                // The runner takes it like any other test.
            } else if VENDORED.has(folder) || !parent.is_empty() && is_test_framework(folder) {
                return Role::Vendored;
            } else if SAMPLE_INPUT.has(folder) || in_test_folder && holds_test_resources {
                return Role::Fixture;
            } else if SAMPLE_PROJECTS.has(folder) && !in_package_name {
                role = Role::Sample;
            } else if role == Role::Own && holds_tests && !in_package_name {
                role = Role::Test;
            }
            in_test_folder |= holds_tests;
            // Package names, such as `com/example`, come below these and never above `src`.
            in_package_name = is_language_root || in_package_name && folder != "src";
            parent = folder;
        }
        if path.ends_with(".min.js") {
            Role::Vendored
        } else {
            role
        }
    }

    /// As `of`, but a sample project's own tests are tests: they may well run with the rest.
    pub fn with_sample_tests(path: &str) -> Role {
        match Role::of(path) {
            Role::Sample if is_test_name(path) => Role::Test,
            role => role,
        }
    }

    /// Written for this repository, as opposed to kept in it.
    pub fn is_own(self) -> bool {
        matches!(self, Role::Own | Role::Test)
    }
}

fn is_test_folder(parent: &str, folder: &str) -> bool {
    // A test project is named after the one that it tests: `Shop.UnitTests`, `ShopTests`.
    let endings = ["-tests", "_tests", "Tests", ".Test", ".Specs"];
    TEST_FOLDERS.has(folder)
        || starts_with_any(folder, &["test-", "test_", "tests-", "tests_"])
        || endings.iter().any(|ending| folder.ends_with(ending))
        || parent == "src" && is_test_source_set(folder)
}

/// Whether a folder among the tests is only named after the package or module that `file` tests.
fn mirrors_a_module(file: &str, folder: &str, in_package_name: bool) -> bool {
    if in_package_name {
        return path::stem(file).ends_with("Test");
    }
    matches!(folder, "resources" | "templates" | "third_party")
        && path::name(path::parent(file)) == folder
        && is_test_name(file)
        && !file.contains("src/")
}

/// C and C++ projects keep a copy of theirs, often among their own tests.
fn is_test_framework(folder: &str) -> bool {
    folder.starts_with("googletest")
        || matches!(folder, "gtest" | "gmock" | "googlemock" | "Catch2")
}

/// Gradle's `commonTest`, `jvmTest` and `testDebug`.
fn is_test_source_set(folder: &str) -> bool {
    let is_variant = folder
        .strip_prefix("test")
        .is_some_and(|rest| rest.starts_with(char::is_uppercase));
    is_variant || folder.ends_with("Test") && folder.starts_with(char::is_lowercase)
}

/// Named as test runners expect.
pub fn is_test_name(path: &str) -> bool {
    let (name, extension) = (path::name(path), path::extension(path));
    let stem = name.strip_suffix(extension).unwrap_or(name);
    let named = [
        "_test.",
        ".test.",
        ".spec.",
        "_spec.",
        "-test.",
        "_tests.",
        "_unittest.",
        ".test-d.",
        "_SUITE.",
        ".Tests.",
        ".cy.",
        ".e2e-spec.",
    ]
    .iter()
    .any(|end| stem.ends_with(end))
        || stem.starts_with("test_")
        || stem.starts_with("test-") && is_c_source(path)
        || matches!(stem, "tests." | "test." | "conftest.")
        || ["Test.", "Tests."].iter().any(|end| stem.ends_with(end))
            && matches!(extension, "php" | "cs" | "swift" | "scala" | "groovy")
        || matches!(extension, "bats" | "t");
    named && is_code(path)
}

pub fn is_code(path: &str) -> bool {
    CODE.has(path::extension(path))
}

/// C or C++ that is compiled, as opposed to a header.
pub fn is_c_source(path: &str) -> bool {
    matches!(path::extension(path), "c" | "cc" | "cpp" | "cxx")
}

pub fn is_binary(path: &str) -> bool {
    BINARY.has(path::extension(path))
}

pub fn is_prose(path: &str) -> bool {
    PROSE.contains(&path::extension(path))
}

/// Code other than shell scripts, and outside hidden and documentation folders.
pub fn is_program(path: &str) -> bool {
    let is_aside = |folder: &str| folder.starts_with('.') || matches!(folder, "docs" | "doc");
    let is_script = || matches!(path::extension(path), "sh" | "bash" | "ps1" | "bats");
    let is_kept_aside = || path::folders(path).any(is_aside) || path::name(path).starts_with('.');
    is_code(path) && !is_script() && !is_kept_aside()
}

/// Its first lines carry a generator's mark.
pub fn says_generated(text: &str) -> bool {
    text.lines()
        .take(5)
        .any(|line| contains_any(line, &["@generated", "DO NOT EDIT", "auto-generated"]))
}

/// Any hint counts, for a rule that must not blame a person for a tool's output.
pub fn may_be_generated(file: &str, text: &str) -> bool {
    let header = head(text, 1500).to_lowercase();
    let is_minified = text.len() / line_count(text).max(1) > 200;
    is_minified
        || contains_any(
            file,
            &[
                ".d.ts",
                ".gen.",
                "_gen.",
                ".pb.",
                "_pb2",
                "generated",
                "bundle",
            ],
        )
        || contains_any(&header, &["generated", "do not edit", "@license"])
}

/// The words of a name, without those that only mark it as a test's.
pub fn subject_words(name: &str) -> Vec<String> {
    let words = spaced(name);
    let marks_a_test = |word: &&str| matches!(*word, "test" | "tests" | "spec" | "unittest");
    let own = words.split_whitespace().filter(|word| !marks_a_test(word));
    own.map(str::to_owned).collect()
}
