//! Adds the end-of-turn hook and the skill, so that each tool gets one of each.

use std::path::Path;

use anyhow::{bail, ensure};

use super::edit::{Edit, Plan, prepare};
use super::guards::apply;
use crate::agents::{EndOfTurn, Guard, TOOLS, Tool};
use crate::config;
use crate::engine::{Options, Session};
use crate::model::failure::{Context, cannot_write};
use crate::model::{Installation, Label, Lang, Text};
use crate::scanner::{Location, Repo};
use crate::sys::files::write_atomically;

const SKILL: Label = Label::new(include_str!("skill.en.txt"), include_str!("skill.zh.txt"));
const SKILL_FILE: &str = "repo-audit/SKILL.md";

/// A tool that can run the hook.
#[derive(Clone, Copy)]
struct Host {
    tool: &'static Tool,
    hook: &'static EndOfTurn,
}

/// A tool whose hooks others run too comes before them.
fn hosts() -> impl Iterator<Item = Host> {
    TOOLS.iter().filter_map(|&tool| {
        Some(Host {
            tool,
            hook: tool.end_of_turn.as_ref()?,
        })
    })
}

/// Works out the edits at the root of the repository that holds `folder`, and makes all or none of them if `write` is set.
pub fn install_hook(
    folder: &Path,
    options: &Options,
    named: &[String],
    write: bool,
    lang: Lang,
) -> anyhow::Result<Installation> {
    let location = Location::find(folder)?;
    ensure!(
        location.git.is_some(),
        msg!(
            "the hook compares commits, so it needs a git repository",
            "钩子要比较提交，因此需要 git 仓库"
        )
    );
    let mut session = Session::open(&location.root, options)?;
    let chosen = choose(&session, named)?;
    let mut installer = Installer {
        repo: &mut session.repo,
        edits: Vec::new(),
        lang,
    };
    for &host in &chosen {
        installer.add_hook(host)?;
        installer.add_skill(host)?;
    }
    for host in hosts() {
        installer.keep_single(host)?;
    }
    let Installer { repo, edits, .. } = installer;
    let files = edits.iter().map(|edit| prepare(&repo.root, edit));
    let files = files.collect::<anyhow::Result<Vec<_>>>()?;
    if write {
        for (edit, (target, bytes)) in edits.iter().zip(files) {
            write_atomically(&target, &bytes).with_context(|| cannot_write(&edit.path))?;
        }
    }
    Ok(Installation {
        diffs: edits.iter().map(Edit::diff).collect(),
        notes: chosen.iter().flat_map(|&host| notes(repo, host)).collect(),
        written: write,
    })
}

/// Those that `--agent` names, or else our settings, or else those that the repository shows signs of.
fn choose(session: &Session, named: &[String]) -> anyhow::Result<Vec<Host>> {
    let ids: Vec<&str> = hosts().map(|host| host.tool.id).collect();
    if let Some(unknown) = named.iter().find(|name| !ids.contains(&name.as_str())) {
        let kind = Label::new("agent for the hook", "钩子适用的智能体");
        bail!(config::unknown(kind, unknown, &ids));
    }
    let named = if named.is_empty() {
        &session.settings.agents
    } else {
        named
    };
    let is_chosen = |host: &Host| match named {
        [] => host
            .hook
            .used_if
            .iter()
            .any(|mark| session.repo.exists(mark)),
        _ => named.iter().any(|id| id == host.tool.id),
    };
    let chosen: Vec<Host> = hosts().filter(is_chosen).collect();
    let ids = ids.join(", ");
    let advice = msg!(
        "nothing here shows which agent to install for; give --agent with one or more of {ids}",
        "看不出该为哪个智能体安装；请用 --agent 指定一个或多个：{ids}"
    );
    ensure!(!chosen.is_empty(), advice);
    Ok(chosen)
}

/// Lays each edit over the repository, so that the next step sees it.
struct Installer<'a> {
    repo: &'a mut Repo,
    edits: Vec<Edit>,
    lang: Lang,
}

impl Installer<'_> {
    fn edit(&mut self, make: impl FnOnce(&mut Plan)) {
        let mut plan = Plan::new(self.repo);
        plan.edits = std::mem::take(&mut self.edits);
        make(&mut plan);
        self.edits = plan.edits;
        for edit in &self.edits {
            self.repo
                .overlay(&edit.path, edit.after.clone().into_bytes());
        }
    }

    fn change_settings(&mut self, guard: &Guard) {
        self.edit(|plan| {
            guard
                .needs
                .iter()
                .chain([guard])
                .for_each(|part| apply(plan, part))
        });
    }

    fn refuse(&self, why: Text) -> anyhow::Result<()> {
        let refusal = msg!(
            "{why}. Nothing was written",
            "{why}。没有写入任何内容",
            why = why
        );
        bail!(refusal)
    }

    fn add_hook(&mut self, Host { tool, hook }: Host) -> anyhow::Result<()> {
        let (name, file) = (tool.name, hook.file);
        let agent = (tool.read)(self.repo, tool);
        if agent.refused_files.iter().any(|refused| refused == file) {
            return self.refuse(msg!(
                "{name} rejects {file} as it is, so a hook there would never run; `repo-audit --area boundary` shows why",
                "{name} 不接受现在的 {file}，写在里面的钩子不会运行；`repo-audit --area boundary` 会给出原因"
            ));
        }
        if hook.declarations(self.repo).is_empty() {
            self.change_settings(&hook.addition());
        }
        if hook.declarations(self.repo).is_empty() {
            return self.refuse(self.why_unwritable(file));
        }
        Ok(())
    }

    /// A skill that is there stays as it is, for the team may have edited it.
    fn add_skill(&mut self, Host { tool, hook }: Host) -> anyhow::Result<()> {
        let folders = tool
            .instructions
            .skills
            .as_ref()
            .map_or(&[][..], |skills| skills.folders);
        let has_skill = |repo: &Repo| {
            folders
                .iter()
                .any(|folder| repo.text(&format!("{folder}/{SKILL_FILE}")).is_some())
        };
        let (file, skill) = (
            format!("{}/{SKILL_FILE}", hook.skill_folder),
            SKILL.get(self.lang),
        );
        if !has_skill(self.repo) {
            self.edit(|plan| plan.append(&file, skill));
        }
        if !has_skill(self.repo) {
            return self.refuse(self.why_unwritable(&file));
        }
        Ok(())
    }

    /// A tool that now gets the hook from another's file gives up its own.
    fn keep_single(&mut self, Host { tool, hook }: Host) -> anyhow::Result<()> {
        let is_doubled = |files: &[String]| files.iter().any(|file| *file != files[0]);
        let is_our_doing = |file: &String| {
            self.edits
                .iter()
                .any(|edit| Some(&edit.path) == self.repo.real_path(file).as_ref())
        };
        let files = hook.declarations(self.repo);
        if !is_doubled(&files) || !files.iter().any(is_our_doing) {
            return Ok(());
        }
        if files.iter().any(|file| file == hook.file) {
            self.change_settings(&hook.removal());
        }
        let files = hook.declarations(self.repo);
        if !is_doubled(&files) {
            return Ok(());
        }
        let name = tool.name;
        self.refuse(msg!(
            "{name} would run the hook twice, as it reads each of {files}; take it out of the file that has it now, and run this again",
            "{name} 会读取 {files}，钩子将运行两次；请先从现有的文件里删掉它，再重新执行",
            files = Text::list(files.iter().map(Text::same))
        ))
    }

    fn why_unwritable(&self, file: &str) -> Text {
        if self.repo.is_out_of_sight(file) {
            msg!("{file} leads out of the repository", "{file} 指向仓库之外")
        } else if self.repo.text(file).is_some() {
            msg!(
                "{file} does not have the shape that its tool expects",
                "{file} 的结构不符合对应工具的要求"
            )
        } else if self.repo.is_ignored(file) {
            msg!(
                "git ignores {file}, so nobody else would get it",
                "git 忽略了 {file}，其他人拿不到它"
            )
        } else {
            msg!("{file} cannot be read", "无法读取 {file}")
        }
    }
}

fn notes(repo: &Repo, Host { tool, hook }: Host) -> Vec<Text> {
    let (name, files) = (tool.name, hook.declarations(repo));
    let listed = Text::list(files.iter().map(Text::same));
    let mut notes = vec![msg!(
        "{name} takes the hook from {listed}.",
        "{name} 从 {listed} 读取钩子。",
        listed = listed
    )];
    if files.len() > 1 {
        notes.push(msg!(
            "It is declared more than once. Keep one.",
            "它被声明了不止一次，请只保留一处。"
        ));
    }
    if (hook.is_switched_off)(repo) {
        notes.push(msg!(
            "This repository's settings switch {name}'s hooks off, so it does not run yet.",
            "本仓库的设置关闭了 {name} 的钩子，因此它暂时不会运行。"
        ));
    }
    notes.extend(hook.caution.map(|caution| caution.owned()));
    notes
}
