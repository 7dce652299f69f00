//! Reasons why a document may rightly give a command that does not resolve here.

use super::reader::Reader;
use crate::commands::missing::{Absence, Missing};
use crate::model::{Job, Label};
use crate::parse::lines::line_around;
use crate::parse::path;
use crate::parse::prose::word_count;
use crate::parse::text::{contains_any, offset_in};
use crate::parse::words::{Words, spaced};
use crate::prose::paths::is_placeholder;
use crate::scanner::{Limit, role};

static MAKES_A_FILE: Words = Words::new(&[
    "save",
    "saved",
    "create",
    "creates",
    "created",
    "write",
    "writes",
    "generate*",
    "download*",
    "copy",
    "保存",
    "创建",
    "新建",
    "生成",
    "下载",
]);
static RUNS_A_FILE: Words = Words::new(&[
    "run", "running", "execute", "with", "use", "using", "via", "运行", "执行", "使用", "通过",
]);
/// Programs that write the file or folder that their line names.
const MAKERS: &[&str] = &[
    "curl", "wget", "cp", "mv", "ln", "tee", "touch", "mkdir", "unzip", "tar",
];
/// Whole names that stand for any target or script.
const STAND_INS: &[&str] = &[
    "x",
    "name",
    "script",
    "target",
    "task",
    "recipe",
    "command",
    "cmd",
    "file",
    "something",
    "taskname",
    "task-name",
    "script-name",
    "target-name",
    "package",
    "package-name",
    "crate",
    "crate-name",
];
/// Words that make any name a stand-in.
const STAND_IN_WORDS: &[&str] = &[
    "foo",
    "bar",
    "baz",
    "xxx",
    "xyz",
    "my",
    "your",
    "some",
    "something",
    "name",
    "specific",
];
static FOR_DEVELOPERS: Words = Words::new(&[
    "develop*",
    "contribut*",
    "test",
    "tests",
    "testing",
    "build*",
    "from source",
    "开发",
    "贡献",
    "测试",
    "构建",
]);
static FOR_USERS: Words = Words::new(&[
    "usage",
    "example*",
    "how to use",
    "tutorial*",
    "integrat*",
    "使用",
    "用法",
    "示例",
]);
static GETS_A_RELEASE: Words = Words::new(&[
    "download*~release*",
    "releases/download",
    "下载~release*",
    "下载~发行",
]);
/// Each wrapper script, with the files of the builds that it starts.
const BUILD_WRAPPERS: &[(&str, &[&str])] = &[
    ("gradlew", &["build.gradle", "build.gradle.kts"]),
    ("mvnw", &["pom.xml"]),
];
const MENTIONS: Limit = (
    200,
    Label::new("mentions of one absent file", "处对同一缺失文件的提及"),
);

impl Reader<'_> {
    /// The name is an example, or the document has its reader supply it.
    pub(super) fn is_a_stand_in(&self, missing: &Missing) -> bool {
        let name = missing.name.as_str();
        if missing.caller.is_some()
            || matches!(missing.kind, Absence::Separator(_) | Absence::Subcommand)
        {
            return missing.is_a_path() && self.is_made_on_the_way(name);
        }
        if missing.is_a_path() {
            return STAND_INS.contains(&path::stem(name))
                || is_placeholder(name)
                || self.is_made_on_the_way(name);
        }
        let has_stand_in_word = spaced(name)
            .split(' ')
            .any(|word| STAND_IN_WORDS.contains(&word));
        let is_in_capitals = !name.contains(char::is_lowercase) || name.contains("XX");
        STAND_INS.contains(&name)
            || has_stand_in_word
            || is_in_capitals
            || self.is_defined_in_the_text(name)
    }

    /// A README may be speaking of its readers' projects, or of a repository that it had them clone.
    pub(super) fn may_be_another_project(&self, missing: &Missing, block: usize) -> bool {
        if missing.caller.is_some() {
            return false;
        }
        let fits_any_project = match missing.kind {
            Absence::Script | Absence::Input => {
                !missing.name.contains('/') || self.wraps_a_tool_not_used_here(&missing.name)
            }
            _ => missing.manifest.is_none(),
        };
        let is_about_using_it = || {
            self.is_under(&FOR_USERS, block) && self.has_installed_a_package()
                || self.has_made_a_project(block)
                || missing.is_a_path() && self.has_downloaded_a_release(block)
        };
        self.may_be_in_another_clone()
            || self.is_for_users(block) && (fits_any_project || is_about_using_it())
    }

    /// Whether the absent folder in `cd name && ...` is meant to be one of this repository's.
    pub(super) fn is_named_as_ours(&self, folder: &str, block: usize) -> bool {
        let repo = self.resolver.repo;
        let is_somewhere = repo
            .named(path::name(folder.trim_end_matches('/')))
            .next()
            .is_some();
        // A page in a folder with no program is a template, and names what its user will add.
        let mut beside = repo.under(&self.doc.base);
        !is_somewhere
            && beside.any(|file| role::is_program(&file.path))
            && !self.is_for_users(block)
            && !self.doc.source.contains(" clone ")
            && !self.has_made_a_project(block)
            && !self.is_own_name(folder)
    }

    fn is_under(&self, words: &Words, block: usize) -> bool {
        let markdown = &self.doc.markdown;
        markdown
            .headings(&markdown.blocks[block])
            .any(|heading| words.is_in(&heading.text))
    }

    fn is_for_users(&self, block: usize) -> bool {
        path::stem(&self.doc.path)
            .to_lowercase()
            .starts_with("readme")
            && !self.is_under(&FOR_DEVELOPERS, block)
    }

    /// An earlier command adds a package to the reader's project, as a library's README has them do.
    fn has_installed_a_package(&self) -> bool {
        self.found.iter().any(|earlier| {
            let words: Vec<&str> = earlier
                .text
                .split(' ')
                .filter(|word| !word.starts_with('-'))
                .collect();
            let is_for_this_project = earlier.is_for(Job::Install)
                || contains_any(&earlier.text, &["apt", "brew", " -g", "--global"]);
            matches!(
                words[..],
                [_, "install" | "i" | "add" | "get" | "require", _, ..]
            ) && !is_for_this_project
        })
    }

    fn wraps_a_tool_not_used_here(&self, script: &str) -> bool {
        let is_absent = |file: &&str| self.resolver.repo.named(file).next().is_none();
        BUILD_WRAPPERS
            .iter()
            .any(|(wrapper, builds)| path::stem(script) == *wrapper && builds.iter().all(is_absent))
    }

    /// The same section has led its reader to a release, whose archive has files of its own.
    fn has_downloaded_a_release(&self, block: usize) -> bool {
        let mut earlier = self.doc.markdown.earlier_in_section(block);
        earlier.any(|earlier| GETS_A_RELEASE.is_in(&earlier.text))
    }

    /// An earlier command of the same section starts a new project, as `npm create vite` does.
    fn has_made_a_project(&self, block: usize) -> bool {
        let blocks = &self.doc.markdown.blocks;
        let mut in_section = self
            .found
            .iter()
            .rev()
            .take_while(|earlier| blocks[earlier.block].heading == blocks[block].heading);
        in_section.any(|earlier| {
            earlier.text.split(' ').skip(1).take(3).any(|word| {
                matches!(
                    word,
                    "create" | "new" | "init" | "create-project" | "startproject"
                ) || word.starts_with("create-")
            }) && earlier.resolution.targets.is_empty()
                && !earlier.text.starts_with("conda")
        })
    }

    /// A file that the document has its reader download, copy or write.
    fn is_made_on_the_way(&self, file: &str) -> bool {
        let source = self.doc.source.as_str();
        let mentions = memchr::memmem::find_iter(source.as_bytes(), path::name(file));
        let repo = self.resolver.repo;
        repo.up_to(MENTIONS, &self.doc.path, mentions).any(|at| {
            let line = line_around(source, at);
            let before = line
                .get(..at.saturating_sub(offset_in(source, line)))
                .unwrap_or("");
            // The folders in front of the name are part of the mention.
            let before =
                before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "/._-".contains(c));
            let command = before
                .rsplit(['`', ';', '&', '|'])
                .next()
                .unwrap_or("")
                .trim_start_matches(['$', ' ']);
            let is_written = MAKERS.contains(&command.split(' ').next().unwrap_or(""))
                || command
                    .trim_end_matches(|c: char| c != ' ' && c != '>')
                    .trim_end()
                    .ends_with(" >")
                || command.ends_with("-o ");
            // "Save it as `x.sh`", but not "To create a release, run `x.sh`".
            let governs_it = |verb: std::ops::Range<usize>| {
                let between = &before[verb.end..];
                word_count(between) <= 6
                    && !RUNS_A_FILE.is_in(between)
                    && !between.contains([',', '，', '|'])
                    && !between.contains(": `")
                    && !between.contains("：`")
            };
            is_written || MAKES_A_FILE.find_all(before).last().is_some_and(governs_it)
        })
    }

    /// A README may show a script for its readers to add to their own project.
    fn is_defined_in_the_text(&self, name: &str) -> bool {
        let definitions = [
            format!("\"{name}\":"),
            format!("\n{name}:"),
            format!("tasks.{name}]"),
        ];
        let code = self
            .doc
            .markdown
            .blocks
            .iter()
            .filter(|block| block.is_code());
        let code = self
            .all_code
            .get_or_init(|| code.flat_map(|block| ["\n", &block.text]).collect());
        contains_any(code, &definitions.each_ref().map(String::as_str))
    }
}
