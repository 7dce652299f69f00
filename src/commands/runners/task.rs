//! Task, whose file is a Taskfile.

use super::call::{Call, Invocation, Request};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{INCLUDES, Manifest, Script, Target, UNREAD};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::parse::data::Node;
use crate::parse::shell::is_dynamic;
use crate::parse::{just, path};
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("task", &["task", "go-task"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &[
        "Taskfile.yml",
        "taskfile.yml",
        "Taskfile.yaml",
        "taskfile.yaml",
        "Taskfile.dist.yml",
        "taskfile.dist.yml",
        "Taskfile.dist.yaml",
        "taskfile.dist.yaml",
    ],
    search: Search::Upwards,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "--disable-fuzzy",
        "--insecure",
        "--interactive",
        "--output-group-error-only",
        "-c",
        "--color",
        "-n",
        "--dry",
        "-x",
        "--exit-code",
        "-F",
        "--failfast",
        "-f",
        "--force",
        "-p",
        "--parallel",
        "-s",
        "--silent",
        "-v",
        "--verbose",
        "-w",
        "--watch",
        "-y",
        "--yes",
    ],
    valued: &[
        "-C",
        "--concurrency",
        "-d",
        "--dir",
        "-I",
        "--interval",
        "-o",
        "--output",
        "--output-group-begin",
        "--output-group-end",
        "--sort",
        "-t",
        "--taskfile",
    ],
    queries: &[
        "-h",
        "--completion",
        "--experiments",
        "-i",
        "--init",
        "-l",
        "--list",
        "-a",
        "--list-all",
        "--status",
        "--summary",
    ],
    ..Options::NONE
};
const MAX_PREFIXES: usize = 8;

fn request(call: &Call) -> Request {
    let line = Line::whole(call.arguments, &OPTIONS);
    if line.is_query() {
        return Request::Program;
    }
    let (variables, names): (Vec<&str>, Vec<&str>) =
        line.words.iter().partition(|word| word.contains('='));
    let manifest = call.manifest(&line, &["-d", "--dir"], &["-t", "--taskfile"]);
    let is_heeded = |variable: &&str| {
        manifest
            .iter()
            .any(|manifest| manifest.heeds(call.repo, variable))
    };
    let is_altered = variables.iter().any(is_heeded) || line.has(&["-n", "--dry"]);
    Invocation::new(&line, call.wants(manifest.as_ref(), &names))
        .altered_if(is_altered)
        .into()
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let shell = Shell::ERREXIT.with(manifest.root(repo)["set"].texts().flat_map(set_option));
    let root = Taskfile {
        file: manifest.path.clone(),
        prefixes: vec![String::new()],
        folder: String::new(),
        is_internal: false,
        shell,
    };
    let (mut pending, mut count) = (vec![root], 0);
    while let Some(taskfile) = pending.pop() {
        count += 1;
        let is_past_limit = repo.is_past_limit(&manifest.path, count, INCLUDES);
        let Some(root) = repo.data(&taskfile.file).filter(|_| !is_past_limit) else {
            taskfile.give_up(manifest);
            continue;
        };
        manifest.sources.push(taskfile.file.clone());
        for (name, task) in root["tasks"].entries() {
            taskfile.add(manifest, name, task);
        }
        for (name, include) in root["includes"].entries() {
            pending.push(taskfile.include(repo, manifest, name, include));
        }
    }
    if manifest.has("default") {
        manifest.defaults.push("default".to_owned());
    }
}

/// An entry of `set:` as the arguments of the shell's `set`.
fn set_option(name: &str) -> [&str; 2] {
    ["-o", if name == "e" { "errexit" } else { name }]
}

struct Taskfile {
    file: String,
    /// What stands before its tasks' names, such as `docs:`, once for each alias.
    prefixes: Vec<String>,
    /// Where its tasks run, from the manifest's folder.
    folder: String,
    is_internal: bool,
    shell: Shell,
}

impl Taskfile {
    fn give_up(&self, manifest: &mut Manifest) {
        for prefix in &self.prefixes {
            manifest.unread.extend([
                format!("{prefix}*"),
                prefix.trim_end_matches(':').to_owned(),
            ]);
        }
    }

    fn include(
        &self,
        repo: &Repo,
        manifest: &mut Manifest,
        name: &str,
        include: &Node,
    ) -> Taskfile {
        let beside =
            |to: &str| path::join(path::parent(&self.file), to).filter(|_| !is_dynamic(to));
        let place = beside(include.text().unwrap_or(include["taskfile"].str()))
            .unwrap_or(UNREAD.to_owned());
        let namespaces = || std::iter::once(name).chain(include["aliases"].texts());
        let mut prefixes: Vec<String> = if include["flatten"].is_true() {
            self.prefixes.clone()
        } else {
            self.prefixes
                .iter()
                .flat_map(|outer| namespaces().map(move |inner| format!("{outer}{inner}:")))
                .collect()
        };
        if prefixes.len() > MAX_PREFIXES {
            prefixes.truncate(MAX_PREFIXES);
            manifest.open();
        }
        let folder = match include["dir"].text() {
            Some(to) => beside(to).map_or(UNREAD.to_owned(), |folder| {
                path::relative(&folder, &manifest.folder)
            }),
            // Which folder a nested include inherits differs between its two spellings.
            None if self.file == manifest.path => String::new(),
            None => UNREAD.to_owned(),
        };
        let file = repo.first_of(&place, FORMAT.files).unwrap_or(place);
        let has_own_options = repo.data(&file).is_some_and(|root| root.has("set"));
        Taskfile {
            file,
            prefixes,
            folder,
            is_internal: self.is_internal || include["internal"].is_true(),
            shell: if has_own_options {
                Shell::UNKNOWN
            } else {
                self.shell
            },
        }
    }

    fn add(&self, manifest: &mut Manifest, name: &str, task: &Node) {
        let target = self.target(name, task);
        let names = || std::iter::once(name).chain(task["aliases"].texts());
        let mut aliases: Vec<String> = self
            .prefixes
            .iter()
            .flat_map(|prefix| names().map(move |name| format!("{prefix}{name}")))
            .skip(1)
            .collect();
        if name == "default" {
            aliases.extend(
                self.prefixes
                    .iter()
                    .filter_map(|prefix| prefix.strip_suffix(':'))
                    .map(str::to_owned),
            );
        }
        manifest.add(target, aliases.iter().map(String::as_str));
    }

    /// The full name of a task that one of this file's calls. A leading `:` means the root.
    fn called(&self, name: &str) -> String {
        name.strip_prefix(':')
            .map_or_else(|| format!("{}{name}", self.prefixes[0]), str::to_owned)
    }

    fn target(&self, name: &str, task: &Node) -> Target {
        let mut target = Target::at(&format!("{}{name}", self.prefixes[0]), &self.file, task);
        let has_any = |node: &Node, keys: &[&str]| keys.iter().any(|key| node.has(key));
        target.is_internal = self.is_internal || task["internal"].is_true();
        target.is_conditional = has_any(task, &["status", "platforms", "if", "preconditions"]);
        target.folder = match task["dir"].str() {
            outside if outside.starts_with(['/', '~']) => UNREAD.to_owned(),
            inner => path::child(&self.folder, inner),
        };
        let needs = task["deps"]
            .items()
            .iter()
            .filter_map(|need| need.text().or(need["task"].text()));
        target.needs = needs.map(|name| self.called(name)).collect();
        let shell = self.shell.with(task["set"].texts().flat_map(set_option));
        for check in task["preconditions"].items() {
            target.add_scripts(if check.has("sh") { &check["sh"] } else { check }, shell);
        }
        for (_, variable) in task["vars"].entries().chain(task["env"].entries()) {
            target.add_scripts(&variable["sh"], Shell::UNKNOWN);
        }
        let is_table = task.entries().next().is_some();
        let commands = if is_table {
            [task["cmds"].items(), task["cmd"].items()]
        } else {
            [task.items(), &[]]
        };
        for command in commands.into_iter().flatten() {
            let is_conditional = has_any(command, &["platforms", "if", "for"]);
            if let Some(name) = command["task"].text() {
                target.is_conditional |=
                    is_conditional || command.has("ignore_error") || task.has("ignore_error");
                target.call(self.called(name));
            } else if let Some(text) = command
                .text()
                .or(command["cmd"].text())
                .or(command["defer"].text())
            {
                let has_branches =
                    text.contains("end}}") || text.contains("end }}") || text.contains("end -}}");
                let shell = if has_branches {
                    Shell::FOREIGN
                } else {
                    shell.with(command["set"].texts().flat_map(set_option))
                };
                target.scripts.push(Script {
                    ignores_errors: command["ignore_error"].is_true()
                        || task["ignore_error"].is_true()
                        || command.has("defer"),
                    is_conditional: is_conditional || has_branches,
                    ..Script::new(
                        just::expand(text, |_| None),
                        &self.file,
                        command.line,
                        shell,
                    )
                });
            } else {
                target.add_unread();
            }
        }
        if target.is_empty() {
            target.add_unread();
        }
        target
    }
}
