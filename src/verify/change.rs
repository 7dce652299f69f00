//! A branch's new tests must fail once its source change is taken out.

use super::bench::Bench;
use super::branch::{ChangedFile, Old};
use super::commands::Green;
use super::output::tests_run;
use crate::model::{Measurements, Observation, Place, Seen, Text};
use crate::parse::path;
use crate::scanner::role::{self, Role};
use crate::suite::{Code, languages, tests_in};

/// They stay as on the branch, whose tests may need a new target or package just to start.
const TOOLING: &[&str] = &[
    "Makefile",
    "GNUmakefile",
    "justfile",
    "Justfile",
    "Taskfile.yml",
    "package.json",
    "package-lock.json",
    "pnpm-lock.yaml",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "pytest.ini",
    "Cargo.toml",
    "go.mod",
    "go.sum",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Gemfile",
    "composer.json",
    "tsconfig.json",
];
const NAMES_SHOWN: usize = 5;

pub fn run(
    bench: &Bench,
    green: &Green,
    files: &[ChangedFile],
    measured: &mut Measurements,
) -> anyhow::Result<()> {
    let skip = |why: Text| {
        let reason = msg!(
            "the change was not taken out: {why}",
            "未做撤掉改动的检查：{why}",
            why = why
        );
        bench.repo.skip(green.test.path(), reason);
        Ok(())
    };
    let is_tested = |file: &&ChangedFile| path::is_within(&file.path, &bench.repo.scope);
    let tests: Vec<(Place, String)> = files.iter().filter(is_tested).flat_map(new_tests).collect();
    let sources: Vec<(&ChangedFile, Option<Vec<u8>>)> = files
        .iter()
        .filter(|file| is_source(&file.path))
        .map(|file| (file, without_change(file)))
        .filter(|(file, old)| {
            old.is_none() || old.as_deref() != file.new_text.as_ref().map(String::as_bytes)
        })
        .collect();
    let Some((place, _)) = tests.first() else {
        return skip(msg!(
            "the branch adds or changes no test",
            "分支没有新增或修改测试"
        ));
    };
    if !sources.iter().any(|(file, _)| role::is_code(&file.path)) {
        return skip(msg!(
            "the branch changes no source code",
            "分支没有改动源代码"
        ));
    } else if let Some((ChangedFile { path, .. }, _)) = sources
        .iter()
        .find(|(file, _)| matches!(file.old, Old::Unreadable))
    {
        return skip(msg!("`{path}` cannot be put back", "无法还原 `{path}`"));
    }
    (bench.progress)(&msg!(
        "change: {shown} without the source change",
        "改动：撤掉源码改动后运行 {shown}",
        shown = green.test.shown()
    ));
    for (file, old) in &sources {
        match old {
            Some(bytes) => bench.workspace.write(&file.path, bytes)?,
            None => bench.workspace.delete(&file.path)?,
        }
    }
    let ran = bench.run(green.test, bench.options.timeout())?;
    sources
        .iter()
        .try_for_each(|(file, _)| bench.workspace.restore(&file.path))?;
    bench.tidy(&green.kept)?;
    measured.look_for(Seen::PassesWithoutChange);
    if !ran.passed() {
        measured.needs_change = Some(true);
        (bench.progress)(&msg!(
            "change: the tests fail without it, as they should",
            "改动：撤掉后测试失败，符合预期"
        ));
        return Ok(());
    } else if tests_run(&ran.output) < tests_run(&green.output) {
        return skip(msg!(
            "some tests go away with it",
            "有些测试会随改动一起消失"
        ));
    }
    measured.needs_change = Some(false);
    let count = tests.len();
    let names: String = tests
        .iter()
        .take(NAMES_SHOWN)
        .map(|(place, name)| format!("\n{place} {name}"))
        .collect();
    measured.observations.push(Observation {
        seen: Seen::PassesWithoutChange,
        place: Some(place.clone()),
        key: String::new(),
        message: msg!(
            "{shown} still passes with the branch's source change taken out, despite {count} new or changed test(s){names}",
            "撤掉分支的源码改动后，{shown} 仍然通过，尽管有 {count} 个新增或修改的测试{names}",
            shown = green.test.shown()
        ),
        fix: msg!(
            "Give a test an input that the old code gets wrong. For a pure refactor, say so in the description.",
            "给测试一个旧代码会算错的输入。如果只是重构，请在说明里写明。"
        ),
    });
    Ok(())
}

fn is_source(file: &str) -> bool {
    let is_tooling =
        TOOLING.contains(&path::name(file)) || file.ends_with(".lock") || file.starts_with('.');
    let is_document =
        role::is_prose(file) && matches!(path::stem(path::parent(file)), "docs" | "doc");
    !matches!(Role::of(file), Role::Test | Role::Fixture) && !is_tooling && !is_document
}

/// The tests whose tokens no test at the base has.
fn new_tests(file: &ChangedFile) -> Vec<(Place, String)> {
    let old = tests_in(&file.path, &file.old_text);
    let mut new = tests_in(&file.path, file.new_text.as_deref().unwrap_or(""));
    new.retain(|test| old.iter().all(|known| known.words != test.words));
    new.iter()
        .map(|test| (Place::line(&file.path, test.line), test.name.to_owned()))
        .collect()
}

/// The file as at the base; `None` if it was not there.
fn without_change(file: &ChangedFile) -> Option<Vec<u8>> {
    let Old::File(bytes) = &file.old else {
        return None;
    };
    Some(old_code_with_new_tests(file).map_or_else(|| bytes.clone(), String::into_bytes))
}

/// For a file that keeps tests beside its code.
fn old_code_with_new_tests(file: &ChangedFile) -> Option<String> {
    let language = languages::of(&file.path)?;
    let block = |text: &str| (language.inline_tests.as_ref()?.block)(&Code::new(text, language, 0));
    let new_text = file.new_text.as_deref()?;
    let tests = new_text.get(block(new_text)?)?;
    let mut text = file.old_text.clone();
    match block(&text) {
        Some(old_tests) => text.replace_range(old_tests, tests),
        None => text += &format!("\n{tests}\n"),
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inline_tests_stay_when_the_source_goes_back() {
        let old_text = "fn a() {}\n#[cfg(test)]\nmod tests {}\n".to_owned();
        let new_text =
            Some("fn b() {}\n#[cfg(test)]\nmod tests { #[test] fn t() { b() } }\n".to_owned());
        let file = ChangedFile {
            path: "src/lib.rs".into(),
            old: Old::File(old_text.clone().into()),
            old_text,
            new_text,
        };
        assert_eq!(
            without_change(&file).unwrap(),
            b"fn a() {}\n#[cfg(test)]\nmod tests { #[test] fn t() { b() } }\n"
        );
        assert_eq!(
            new_tests(&file),
            [(Place::line("src/lib.rs", 3), "t".to_owned())]
        );
    }
}
