//! Text to paste, derived from the repository. What only a person knows is a comment, which earns no points.

use std::collections::BTreeMap;

use crate::commands::{Step, Suggestion};
use crate::documents::delivery::Part;
use crate::documents::sheets;
use crate::facts::Facts;
use crate::model::{Job, Label, Text};
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::scanner::role;

const MAX_FOLDERS: usize = 12;
const MAX_COMMAND_BYTES: usize = 80;
const MANUAL_SERVERS: &[&str] = &[
    "mkdocs",
    "mdbook",
    "sphinx-autobuild",
    "vitepress",
    "docusaurus",
];
const PACKAGE_HOLDERS: &[&str] = &["packages", "crates", "apps", "services", "backend"];

/// A command as it would be typed in `folder`.
pub fn typed_in(suggestion: &Suggestion, folder: &str) -> String {
    match path::relative(&suggestion.folder, folder) {
        way if way.is_empty() || suggestion.command.starts_with("cd ") => {
            suggestion.command.clone()
        }
        way => format!(
            "cd {} && {}",
            shlex::try_quote(&way).unwrap_or_default(),
            suggestion.command
        ),
    }
}

/// "`make test`, run in `web/`", or just the command at the root.
pub fn quoted(suggestion: &Suggestion) -> Text {
    let Suggestion {
        command, folder, ..
    } = suggestion;
    if folder.is_empty() {
        Text::same(format!("`{command}`"))
    } else {
        msg!(
            "`{command}`, run in `{folder}/`",
            "`{command}`（在 `{folder}/` 中执行）"
        )
    }
}

/// The command to write down for `job`. It resolves, can fail, and is meant for that job.
pub fn command(facts: &Facts, job: Job) -> Option<Suggestion> {
    let is_sound = |found: &Suggestion| {
        let resolution = &found.resolution;
        resolution.lack().is_none()
            && !resolution.does_nothing()
            && resolution.swallowed(job).is_none()
            && !belies_its_name(found, job)
    };
    if facts.settings.commands.contains_key(job.id()) {
        return facts.command_for(job).filter(is_sound);
    }
    let offered = facts.suggestion(job).cloned().filter(is_sound);
    let own_target = offered.clone().filter(|found| found.is_target);
    // Docs also tell users how to install the product, and name tools in passing.
    let is_trusted = |found: &Suggestion| match job {
        Job::Install => found.resolution.promised.has(job) && !found.resolution.targets.is_empty(),
        Job::Lint | Job::Format => offered.is_none() || found.resolution.promised.has(job),
        _ => true,
    };
    let documented = facts
        .command_for(job)
        .filter(|found| is_sound(found) && is_meant_for(found, job) && is_trusted(found));
    from_ci(facts, job, offered.as_ref())
        .filter(is_sound)
        .or(own_target)
        .or(documented)
        .or(offered)
}

/// `dev` may start the tests or the manual, `check` may test, and `install` may copy the product into the system.
fn belies_its_name(found: &Suggestion, job: Job) -> bool {
    let steps = || found.resolution.steps.iter();
    let does = |job: Job| steps().any(|step| step.jobs.has(job));
    match job {
        Job::Run => does(Job::Test) || steps().any(|step| MANUAL_SERVERS.contains(&step.program())),
        Job::Lint => found.command.ends_with(" check") && does(Job::Test),
        Job::Install => {
            !found.resolution.targets.is_empty()
                && found.command.ends_with(" install")
                && !does(Job::Install)
        }
        _ => false,
    }
}

/// A target that is named for other work may do `job` on its way, as `dev` may check types.
fn is_meant_for(found: &Suggestion, job: Job) -> bool {
    let resolution = &found.resolution;
    resolution.promised.has(job) || resolution.targets.is_empty() && resolution.jobs().has(job)
}

/// The plainest line with which CI tests or lints. Its other jobs take options that suit CI alone.
fn from_ci(facts: &Facts, job: Job, offered: Option<&Suggestion>) -> Option<Suggestion> {
    if !matches!(job, Job::Test | Job::Lint) {
        return None;
    }
    // CI also checks side matters, and runs narrower forms of the runner's own target.
    let agrees = |found: &Suggestion| match offered {
        Some(offered) if offered.is_target => false,
        Some(offered) => {
            tools(found, job).any(|tool| tools(offered, job).any(|known| known == tool))
        }
        None => true,
    };
    let steps = facts
        .ci()
        .steps
        .iter()
        .filter(|step| step.gates && step.folder == facts.scope());
    let plain = steps.filter(|step| is_plain(step.script.trim()));
    plain
        .map(|step| {
            Suggestion::new(
                &facts.resolver,
                step.script.trim(),
                &step.folder,
                &step.place,
            )
        })
        .filter(|found| is_meant_for(found, job) && agrees(found))
        .min_by_key(|found| found.command.len())
}

fn tools(found: &Suggestion, job: Job) -> impl Iterator<Item = &str> {
    found
        .resolution
        .steps
        .iter()
        .filter(move |step| step.jobs.has(job))
        .map(Step::program)
}

/// One short command that needs nothing from CI's environment.
fn is_plain(script: &str) -> bool {
    (1..=MAX_COMMAND_BYTES).contains(&script.len())
        && !script.contains(['\n', '$', '|', '>', '`', ';', '%'])
}

/// A list item for each of `jobs` that has a command.
pub fn command_list(facts: &Facts, jobs: &[Job], folder: &str) -> Text {
    let mut list = Text::default();
    for &job in jobs {
        let Some(found) = command(facts, job) else {
            continue;
        };
        let command = typed_in(&found, folder);
        list = msg!(
            "{list}- {job}: `{command}`\n",
            "{list}- {job}：`{command}`\n",
            list = list,
            job = job.name()
        );
    }
    list
}

/// The folders and top files below `folder` that hold the most code, by name.
pub fn main_parts<'a>(facts: &'a Facts, folder: &str) -> Vec<&'a str> {
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for file in facts
        .repo
        .under(folder)
        .filter(|file| file.role.is_own() && role::is_program(&file.path))
    {
        let Some(part) = path::below(&file.path, folder).and_then(part_of) else {
            continue;
        };
        // Once a folder is known to be there, a file that was deleted but not staged changes little.
        if sizes.contains_key(part) || facts.repo.is_present(file) {
            *sizes.entry(part).or_default() += 1;
        }
    }
    let mut largest: Vec<&str> = sizes.keys().copied().collect();
    largest.sort_by_key(|part| std::cmp::Reverse(sizes[part]));
    largest.truncate(MAX_FOLDERS);
    largest.sort_unstable();
    largest
}

/// A list item for each main part that describes itself, and the names of the others.
pub fn described_parts<'a>(facts: &'a Facts, folder: &str) -> (String, Vec<&'a str>) {
    let (mut list, mut others) = (String::new(), Vec::new());
    for part in main_parts(facts, folder) {
        match description_of(facts, &path::child(folder, part.trim_end_matches('/'))) {
            Some(holds) => list += &format!("- `{part}`: {holds}\n"),
            None => others.push(part),
        }
    }
    (list, others)
}

/// A layout for a person to finish.
pub fn layout(facts: &Facts, folder: &str) -> Text {
    let (described, others) = described_parts(facts, folder);
    others.iter().fold(Text::same(described), |list, part| {
        msg!(
            "{list}- `{part}`: <what it holds>\n",
            "{list}- `{part}`：<里面是什么>\n",
            list = list
        )
    })
}

/// The entry of a layout that stands for a file: its top folder, a package below that, or itself at the top.
fn part_of(file: &str) -> Option<&str> {
    let mut slashes = file.match_indices('/').map(|(at, _)| at);
    let part = match slashes.next() {
        None => Some(file).filter(|file| role::is_code(file) && !file.contains(".config."))?,
        Some(_) if file.starts_with('.') => return None,
        Some(top) if PACKAGE_HOLDERS.contains(&&file[..top]) => {
            &file[..=slashes.next().unwrap_or(top)]
        }
        Some(top) => &file[..=top],
    };
    (!part.contains(['`', '\n', ' '])).then_some(part)
}

/// What the project's own manifest says it is.
pub fn description(facts: &Facts) -> Option<String> {
    description_of(facts, facts.scope())
}

fn description_of(facts: &Facts, folder: &str) -> Option<String> {
    [
        "Cargo.toml",
        "pyproject.toml",
        "package.json",
        "composer.json",
    ]
    .iter()
    .find_map(|name| {
        let root = facts.repo.data(&path::child(folder, name))?;
        let found = [
            &root["package"],
            &root["project"],
            &root["tool"]["poetry"],
            root,
        ]
        .into_iter()
        .find_map(|table| table["description"].text().map(str::to_owned));
        found.filter(|text| {
            word_count(text) >= 4
                && !crate::prose::document::is_blank(text)
                && !text.contains(['\n', '<', '@'])
        })
    })
}

pub fn blank_sheet(facts: &Facts) -> Text {
    sheet_sections(facts, &sheets::Part::REQUIRED)
}

/// A heading and a hint for each of `parts`.
pub fn sheet_sections(facts: &Facts, parts: &[sheets::Part]) -> Text {
    let mut sheet = Text::default();
    for &part in parts {
        let hint = match part {
            sheets::Part::Goal | sheets::Part::EdgeCases => Label::new(
                "What should be true afterwards? Say what happens on empty, absent or invalid input.",
                "完成后应当是什么样？输入为空、缺失或非法时怎么办？",
            ),
            sheets::Part::Scope => Label::new(
                "Which files or folders may change?",
                "哪些文件或目录可以改？",
            ),
            sheets::Part::NonGoals => Label::new("What must be left alone?", "哪些东西不能动？"),
            sheets::Part::Acceptance => Label::new(
                "The command that proves it is done, and the new tests that it should run.",
                "用哪条命令证明已经完成？它应当跑到哪些新测试？",
            ),
        };
        let test = if part == sheets::Part::Acceptance {
            command(facts, Job::Test)
        } else {
            None
        };
        let given = test.map_or(String::new(), |found| {
            format!("`{}`\n", typed_in(&found, ""))
        });
        sheet = msg!(
            "{sheet}## {label}\n\n<!-- {hint} -->\n\n{given}",
            "{sheet}## {label}\n\n<!-- {hint} -->\n\n{given}",
            sheet = sheet,
            label = part.label(),
            hint = hint
        );
    }
    sheet
}

pub fn description_heading(part: Part) -> Label {
    match part {
        Part::Why => Label::new("## What changed, and why", "## 改了什么，为什么"),
        Part::Verification => Label::new(
            "## Commands run, with their output",
            "## 验证：执行的命令及其输出",
        ),
        Part::Limits => Label::new(
            "## Trade-offs, and what is left undone",
            "## 取舍与遗留问题",
        ),
        Part::Rollback => Label::new("## Risk, and how to roll back", "## 风险与回滚方法"),
    }
}

/// Where the repository's host looks for the task template and the pull request template.
pub fn template_paths(facts: &Facts) -> (&'static str, &'static str) {
    let is_gitlab = (facts.repo.is_file(".gitlab-ci.yml") || facts.repo.is_folder(".gitlab"))
        && !facts.repo.is_folder(".github");
    if is_gitlab {
        (
            ".gitlab/issue_templates/task.md",
            ".gitlab/merge_request_templates/Default.md",
        )
    } else {
        (
            ".github/ISSUE_TEMPLATE/task.md",
            ".github/pull_request_template.md",
        )
    }
}
