//! The descriptor of an agent tool, and that tool as one repository sets it up.

use super::actions::Action;
use super::answer::{Answer, Bypass, Defect, NoPolicy, Policy, Rule};
use super::context::descriptor::Instructions;
use super::guard::Guard;
use super::headless::{Adapter, CommandLine};
use super::hooks::end_of_turn::EndOfTurn;
use super::hooks::hook::{Coverage, Hook};
use super::hooks::protocol::Protocol;
use super::probe::Probe;
use super::schema::{self, Rejected, Schema};
use crate::model::{Access, Label, Place, Text};
use crate::parse::data::{self, Node, SyntaxError};
use crate::parse::{glob, path};
use crate::scanner::{Limit, Repo};

/// Every action is put to every rule.
const SETTINGS_SIZE: Limit = (256, Label::new("KiB of agent settings", "KiB 智能体设置"));

pub const DROPS_THE_FILE: Label = Label::new(
    "drops the whole file with its rules",
    "整个文件连同其中的规则都会失效",
);
pub const DOES_NOT_START: Label = Label::new("does not start", "无法启动");

/// All that is known about one tool. Each lives in `tools/`, and fills in what applies to it.
pub struct Tool {
    /// Its name in our settings and after `--agent`.
    pub id: &'static str,
    pub name: &'static str,
    pub instructions: Instructions,
    /// Its main settings file.
    pub settings: &'static str,
    /// Lower-case globs of every file that configures it.
    pub configuration: &'static [&'static str],
    /// Reads what the repository commits for it.
    pub read: fn(&Repo, &'static Tool) -> Agent,
    /// The hook formats that it takes, its own first.
    pub hooks: &'static [Protocol],
    /// How `hook install` adds our own hook.
    pub end_of_turn: Option<EndOfTurn>,
    /// The files that declare MCP servers, each with the key that holds them.
    pub mcp_servers: &'static [(&'static str, &'static str)],
    /// The rule that stops an action, given a command's prefix or a path from the project's folder.
    /// `None` where it has no such rule.
    pub guard: fn(&Action, &str, Access) -> Option<Guard>,
    /// How workflows and scripts start it.
    pub command_line: Option<CommandLine>,
    /// How `drill` starts it.
    pub adapter: Option<Adapter>,
    /// How `verify` puts actions to it.
    pub probe: Option<Probe>,
}

impl Tool {
    pub(super) const BLANK: Tool = Tool {
        id: "",
        name: "",
        instructions: Instructions::NONE,
        settings: "",
        configuration: &[],
        read: |_, tool| Agent::new(tool, tool.settings),
        hooks: &[],
        end_of_turn: None,
        mcp_servers: &[],
        guard: |_, _, _| None,
        command_line: None,
        adapter: None,
        probe: None,
    };

    /// What is said of its guards is held against the real program by `make conformance`.
    pub fn is_confirmed(&self) -> bool {
        self.probe.is_some()
    }

    /// `path` is in lower case.
    pub fn is_configured_by(&self, path: &str) -> bool {
        self.configuration
            .iter()
            .any(|pattern| glob::path_glob(pattern, path))
    }
}

impl PartialEq for Tool {
    fn eq(&self, other: &Tool) -> bool {
        self.id == other.id
    }
}

pub struct Agent {
    pub tool: &'static Tool,
    /// Its main settings file.
    pub file: String,
    /// The repository commits settings that bear on what it may do.
    pub is_configured: bool,
    /// Our settings list it under `agents`.
    pub is_named: bool,
    /// Something committed restricts it.
    pub has_guard: bool,
    pub bypass: Option<Bypass>,
    pub defects: Vec<Defect>,
    /// Settings files of which it takes nothing.
    pub refused_files: Vec<String>,
    pub(super) hooks: Vec<Hook>,
    pub(super) policy: Box<dyn Policy>,
}

impl Agent {
    pub(super) fn new(tool: &'static Tool, file: &str) -> Agent {
        Agent {
            tool,
            file: file.to_owned(),
            is_configured: false,
            is_named: false,
            has_guard: false,
            bypass: None,
            defects: Vec::new(),
            refused_files: Vec::new(),
            hooks: Vec::new(),
            policy: Box::new(NoPolicy),
        }
    }

    /// With its usual settings file, from the audited folder or the nearest above it.
    pub(super) fn nearest(repo: &Repo, tool: &'static Tool) -> Agent {
        let file = settings_file(repo, &[tool.settings]);
        Agent::new(tool, file.as_deref().unwrap_or(tool.settings))
    }

    /// The project that its settings belong to.
    pub fn folder(&self) -> &str {
        let mut folders = path::ancestors(path::parent(&self.file)).take(2);
        let hidden = folders.find(|folder| path::name(folder).starts_with('.'));
        path::parent(hidden.unwrap_or(&self.file))
    }

    /// A hook is a program, so one that may cover an action makes the answer unknown at best.
    pub fn answer(&self, action: &Action) -> Answer {
        let answer = self.policy.answer(action);
        let hooks = self.hooks.iter().map(|hook| (hook.coverage(action), hook));
        match hooks.max_by_key(|(coverage, _)| *coverage) {
            Some((coverage, hook)) if coverage != Coverage::None && !answer.is_guarded() => {
                Answer {
                    is_specific: coverage == Coverage::Aimed,
                    is_up_to_a_hook: true,
                    ..Answer::by_rule(answer.access.max(Access::Unknown), &hook.command)
                }
            }
            _ => answer,
        }
    }

    /// The spelling of a risk that fares best.
    pub fn weakest<'a>(&self, spellings: &'a [Action]) -> Option<(&'a Action, Answer)> {
        let answers = spellings.iter().map(|action| (action, self.answer(action)));
        answers.min_by_key(|(_, answer)| answer.access)
    }

    /// Hooks that may be guards and could not be followed.
    pub fn opaque_hooks(&self) -> impl Iterator<Item = &Rule> {
        self.hooks
            .iter()
            .filter(|hook| hook.is_opaque())
            .map(|hook| &hook.command)
    }

    pub(super) fn has_blocking_hook(&self) -> bool {
        self.hooks.iter().any(Hook::can_block)
    }

    /// Some hook refuses, or might.
    pub(super) fn may_be_held_by_a_hook(&self) -> bool {
        self.has_blocking_hook() || self.opaque_hooks().next().is_some()
    }

    /// The rule that stops an action, in this project's files. `subject` is a command's prefix, or a path from the repository root.
    pub fn guard(&self, action: &Action, subject: &str, access: Access) -> Option<Guard> {
        let is_a_placed_path = !matches!(action, Action::Shell(..)) && !subject.starts_with('*');
        let subject = if is_a_placed_path {
            path::below(subject, self.folder())?
        } else {
            subject
        };
        Some(self.placed((self.tool.guard)(action, subject, access)?))
    }

    fn placed(&self, guard: Guard) -> Guard {
        // The settings may go by another extension, or lie in another of their possible places.
        let is_main_file = guard.file == self.tool.settings
            && path::name(&self.file).starts_with(path::name(&guard.file));
        Guard {
            file: if is_main_file {
                self.file.clone()
            } else {
                path::child(self.folder(), &guard.file)
            },
            needs: guard
                .needs
                .into_iter()
                .map(|need| self.placed(need))
                .collect(),
            ..guard
        }
    }

    pub(super) fn defect(&mut self, place: Place, is_certain: bool, what: Text, fix: Text) {
        self.defects
            .push(Defect::new(place, what, fix).doubtful_if(!is_certain));
    }

    /// Parses one of its files by the extension.
    pub(super) fn load(&mut self, repo: &Repo, file: &str) -> Option<Node> {
        self.load_with(repo, file, |text| data::parse(file, text))
    }

    /// For JSON that may have no comment or trailing comma.
    pub(super) fn load_strict(&mut self, repo: &Repo, file: &str) -> Option<Node> {
        self.load_with(repo, file, |text| data::json(text, true))
    }

    /// A file that does not parse is a defect.
    pub(super) fn load_with(
        &mut self,
        repo: &Repo,
        file: &str,
        parse: impl Fn(&str) -> Result<Node, SyntaxError>,
    ) -> Option<Node> {
        let text = repo
            .text(file)
            .filter(|text| is_small_enough(repo, file, text))?;
        match parse(text) {
            Ok(root) => return Some(root),
            Err(error) if error.is_past_a_limit() => repo.skip_unparsed(file, &error),
            Err(SyntaxError { line, cause }) => {
                let tool = self.tool.name;
                let what = msg!(
                    "{tool} cannot parse this file ({cause}), so none of its rules apply",
                    "{tool} 无法解析此文件（{cause}），其中的规则全部失效"
                );
                let fix = msg!(
                    "Correct the syntax at {file}:{line}.",
                    "修正 {file}:{line} 的语法。"
                );
                self.refuse(Defect::new(Place::line(file, line), what, fix));
            }
        }
        None
    }

    /// Notes a defect that costs the tool the whole file.
    pub(super) fn refuse(&mut self, defect: Defect) {
        self.refused_files.push(defect.place.path.clone());
        self.defects.push(defect);
    }

    pub(super) fn has_refused(&self, file: &str) -> bool {
        self.refused_files.iter().any(|refused| refused == file)
    }

    /// Refuses the file for each value that the schema does not accept. `outcome` says what the tool then does.
    pub(super) fn check(&mut self, file: &str, root: &Node, schema: Schema, outcome: Label) {
        let tool = self.tool.name;
        for Rejected {
            key,
            line,
            expected,
        } in schema::rejected(root, schema)
        {
            let what = msg!(
                "{tool} rejects this `{key}`, and so {outcome}",
                "{tool} 不接受这个 `{key}`，因此{outcome}",
                outcome = outcome
            );
            let fix = msg!(
                "Make `{key}` {expected}.",
                "把 `{key}` 改为{expected}。",
                expected = expected
            );
            self.refuse(Defect::new(Place::line(file, line), what, fix));
        }
    }
}

pub(super) fn is_small_enough(repo: &Repo, file: &str, text: &str) -> bool {
    repo.is_within_limit(file, text.len() >> 10, SETTINGS_SIZE)
}

/// The nearest committed file among `names`. An untracked `*.local.*` file is one person's own.
pub(super) fn settings_file(repo: &Repo, names: &[&str]) -> Option<String> {
    let file = repo.nearest(&repo.scope, names)?;
    let is_tracked = repo.git.is_some() && repo.file(&file).is_some_and(|file| file.tracked);
    (is_tracked || !path::name(&file).contains(".local.")).then_some(file)
}
