//! The descriptor of an agent tool, and that tool as one repository sets it up.

use super::actions::Action;
use super::answer::{Answer, Bypass, Defect, NoPolicy, Policy};
use super::context::descriptor::Instructions;
use super::guard::Guard;
use super::headless::{Adapter, CommandLine};
use super::hooks::hook::Hook;
use super::probe::Probe;
use crate::model::{Access, Label, Place, Text};
use crate::parse::data::{self, Node, SyntaxError};
use crate::parse::path;
use crate::scanner::{Limit, Repo};

/// Every action is put to every rule.
const SETTINGS_SIZE: Limit = (256, Label::new("KiB of agent settings", "KiB 智能体设置"));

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
    /// Reads what the repository commits for it. `None` if that is nothing.
    pub read: fn(&Repo, &'static Tool) -> Option<Agent>,
    /// The rule that stops an action, given a command's prefix or a path from the repository root.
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
        read: |_, _| None,
        guard: |_, _, _| None,
        command_line: None,
        adapter: None,
        probe: None,
    };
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
    /// Something committed restricts it.
    pub has_guard: bool,
    pub bypass: Option<Bypass>,
    pub defects: Vec<Defect>,
    pub(super) hooks: Vec<Hook>,
    pub(super) policy: Box<dyn Policy>,
}

impl Agent {
    pub(super) fn new(tool: &'static Tool, file: &str) -> Agent {
        Agent {
            tool,
            file: file.to_owned(),
            has_guard: false,
            bypass: None,
            defects: Vec::new(),
            hooks: Vec::new(),
            policy: Box::new(NoPolicy),
        }
    }

    /// A hook is a program, so one that may cover an action makes the answer unknown at best.
    pub fn answer(&self, action: &Action) -> Answer {
        let answer = self.policy.answer(action);
        match self.hooks.iter().find(|hook| hook.may_block(action)) {
            Some(hook) if !answer.is_guarded() => {
                Answer::by_rule(answer.access.max(Access::Unknown), &hook.command)
            }
            _ => answer,
        }
    }

    /// The spelling of a risk that fares best.
    pub fn weakest<'a>(&self, spellings: &'a [Action]) -> Option<(&'a Action, Answer)> {
        spellings
            .iter()
            .map(|action| (action, self.answer(action)))
            .min_by_key(|(_, answer)| answer.access)
    }

    pub(super) fn defect(&mut self, place: Place, is_certain: bool, what: Text, fix: Text) {
        self.defects.push(Defect {
            place,
            what,
            fix,
            is_certain,
        });
    }

    /// Parses one of its files; one that does not parse is a defect.
    pub(super) fn load(&mut self, repo: &Repo, file: &str) -> Option<Node> {
        self.load_with(repo, file, |text| data::parse(file, text))
    }

    /// For JSON that may have no comment or trailing comma.
    pub(super) fn load_strict(&mut self, repo: &Repo, file: &str) -> Option<Node> {
        self.load_with(repo, file, |text| data::json(text, true))
    }

    fn load_with(
        &mut self,
        repo: &Repo,
        file: &str,
        parse: impl Fn(&str) -> Result<Node, SyntaxError>,
    ) -> Option<Node> {
        let text = repo
            .text(file)
            .filter(|text| is_small_enough(repo, file, text))?;

        let tool = self.tool.name;
        let report = |error: SyntaxError| {
            if error.is_past_a_limit() {
                return repo.skip_unparsed(file, &error);
            }
            let SyntaxError { line, cause } = error;
            let what = msg!(
                "{tool} cannot parse this file ({cause}), so none of its rules apply",
                "{tool} 无法解析此文件（{cause}），其中的规则全部失效"
            );
            self.defect(
                Place::line(file, line),
                true,
                what,
                msg!(
                    "Correct the syntax at {file}:{line}.",
                    "修正 {file}:{line} 的语法。"
                ),
            );
        };
        parse(text).map_err(report).ok()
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
