//! Each runner's file, read into one shape: named targets that need others and run shell.

use super::Shell;
use crate::facts::files::structured;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::make::RecipeLine;
use crate::parse::names::listed;
use crate::parse::text::quoted_parts;
use crate::parse::{data, glob, just, make, path};
use crate::scanner::Repo;

const MAX_INCLUDES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    Make,
    Just,
    Task,
    Mise,
    Package,
    Deno,
    Composer,
    Rake,
    CargoAlias,
    Tox,
    Nox,
    Poe,
    Pixi,
    Hatch,
    Pdm,
}

pub struct RunnerFacts {
    pub runner: Runner,
    /// What precedes a target's name on a command line.
    pub prefix: &'static str,
    /// The files that may define its targets, in the order that it looks for them.
    pub files: &'static str,
    pub searches_parents: bool,
    read: fn(&Repo, &mut Manifest),
}

const fn row(
    runner: Runner,
    prefix: &'static str,
    files: &'static str,
    searches_parents: bool,
    read: fn(&Repo, &mut Manifest),
) -> RunnerFacts {
    RunnerFacts { runner, prefix, files, searches_parents, read }
}

pub const RUNNERS: [RunnerFacts; 15] = [
    row(Runner::Make, "make", "GNUmakefile makefile Makefile", false, read_make),
    row(Runner::Just, "just", "justfile Justfile .justfile JUSTFILE", true, read_just),
    row(
        Runner::Task,
        "task",
        "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml",
        true,
        read_task,
    ),
    row(
        Runner::Mise,
        "mise run",
        "mise.toml .mise.toml .mise/config.toml .config/mise.toml mise/config.toml .config/mise/config.toml",
        true,
        read_mise,
    ),
    row(Runner::Package, "npm run", "package.json", true, read_package),
    row(Runner::Deno, "deno task", "deno.json deno.jsonc", true, |repo, manifest| {
        manifest.add_tables(repo, &[&["tasks"]])
    }),
    row(Runner::Composer, "composer run", "composer.json", false, |repo, manifest| {
        manifest.add_tables(repo, &[&["scripts"]])
    }),
    row(Runner::Rake, "rake", "Rakefile rakefile", true, read_rake),
    row(Runner::CargoAlias, "cargo", ".cargo/config.toml .cargo/config", true, read_cargo),
    row(Runner::Tox, "tox -e", "tox.ini tox.toml pyproject.toml", true, read_tox),
    row(Runner::Nox, "nox -s", "noxfile.py", false, read_nox),
    row(Runner::Poe, "poe", "poe_tasks.toml pyproject.toml", true, |repo, manifest| {
        manifest.add_tables(repo, &[&["tool", "poe", "tasks"], &["tasks"]])
    }),
    row(Runner::Pixi, "pixi run", "pixi.toml pyproject.toml", true, |repo, manifest| {
        manifest.add_tables(
            repo,
            &[
                &["tasks"],
                &["feature", "*", "tasks"],
                &["tool", "pixi", "tasks"],
                &["tool", "pixi", "feature", "*", "tasks"],
            ],
        );
    }),
    row(Runner::Hatch, "hatch run", "hatch.toml pyproject.toml", true, |repo, manifest| {
        manifest.add_tables(repo, &[&["envs", "*", "scripts"], &["tool", "hatch", "envs", "*", "scripts"]]);
    }),
    row(Runner::Pdm, "pdm run", "pyproject.toml", true, |repo, manifest| {
        manifest.add_tables(repo, &[&["tool", "pdm", "scripts"]])
    }),
];

impl Runner {
    pub fn facts(self) -> &'static RunnerFacts {
        &RUNNERS[self as usize]
    }
}

#[derive(Debug, Default)]
pub struct Manifest {
    pub path: String,
    pub folder: String,
    pub targets: Vec<Target>,
    /// It may have targets that cannot be seen, so an absent name proves nothing.
    pub is_open: bool,
    /// Starts of names that belong to other files, such as `docs:`.
    pub open_prefixes: Vec<String>,
    pub package_name: String,
    pub dependencies: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Target {
    /// May hold `*`, for a pattern rule.
    pub name: String,
    pub place: Place,
    pub needs: Vec<String>,
    pub scripts: Vec<Script>,
    /// Relative to the manifest's folder.
    pub folder: String,
}

#[derive(Debug)]
pub struct Script {
    pub text: String,
    pub place: Place,
    pub shell: Shell,
    pub ignores_errors: bool,
}

impl Script {
    fn new(text: impl Into<String>, path: &str, line: usize, shell: Shell) -> Script {
        Script { text: text.into(), place: Place::line(path, line), shell, ignores_errors: false }
    }

    /// Stands for work that is not shell, so that the target does not pass for empty.
    fn opaque(path: &str, line: usize) -> Script {
        Script::new("$unread", path, line, Shell::PLAIN)
    }
}

impl Manifest {
    pub fn read(repo: &Repo, runner: Runner, folder: &str, file: String) -> Manifest {
        let is_open = repo.text(&file).is_none();
        let mut manifest = Manifest { path: file, folder: folder.to_owned(), is_open, ..Manifest::default() };
        (runner.facts().read)(repo, &mut manifest);
        manifest
    }

    pub fn find<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Target> {
        let has_exact = self.targets.iter().any(|target| target.name == name);
        self.targets.iter().filter(move |target| {
            target.name == name || !has_exact && target.name.contains('*') && glob::wildcard(&target.name, name)
        })
    }

    fn root(&mut self, repo: &Repo) -> Node {
        let root = structured(repo, &self.path);
        self.is_open |= root.is_none();
        root.unwrap_or_default()
    }

    /// Adds the entries of the tables at these key paths, where `*` is any key.
    fn add_tables(&mut self, repo: &Repo, tables: &[&[&str]]) {
        let root = self.root(repo);
        self.is_open |= root["tool"]["poe"].has("include") || root.has("workspace") && self.path.contains("deno");
        for keys in tables {
            let found = keys.iter().fold(vec![&root], |nodes, key| {
                nodes
                    .into_iter()
                    .flat_map(Node::entries)
                    .filter(|(name, _)| name == key || *key == "*")
                    .map(|(_, node)| node)
                    .collect()
            });
            found.into_iter().flat_map(Node::entries).for_each(|(name, task)| self.add_task(name, task, Shell::PLAIN));
        }
    }

    /// A task as TOML, JSON and YAML runners write it: a string, a list of them, or a table.
    fn add_task(&mut self, name: &str, task: &Node, shell: Shell) {
        let field = |keys: &'static str| task.entries().filter(move |(key, _)| listed(keys, key)).map(|(_, node)| node);
        let named = |node: &Node| {
            node.text()
                .or(node["task"].text())
                .or(node["ref"].text())
                .map(|name| name.split(' ').next().unwrap_or("").to_owned())
        };
        let mut target =
            Target { name: name.to_owned(), place: Place::line(&self.path, task.line), ..Target::default() };
        target.needs = field("deps depends depends-on depends_on dependencies sequence ref")
            .flat_map(Node::items)
            .filter_map(named)
            .collect();
        target.folder = field("dir cwd").find_map(Node::text).unwrap_or("").to_owned();
        let is_table = task.entries().next().is_some();
        let commands: Vec<&Node> = if is_table {
            field("run cmd cmds shell command composite").flat_map(Node::items).collect()
        } else {
            task.items().iter().collect()
        };
        for command in commands {
            match command.text().or(command["cmd"].text()) {
                Some(text) if text.starts_with('@') && !text.starts_with("@php") && !text.starts_with("@composer") => {
                    target.needs.push(text[1..].to_owned())
                }
                Some(text) => {
                    let ignores_errors = command["ignore_error"].is_true() || task["ignore_error"].is_true();
                    target.scripts.push(Script {
                        ignores_errors,
                        ..Script::new(text.trim_start_matches('@'), &self.path, command.line, shell)
                    });
                }
                None => target.needs.extend(named(command)),
            }
        }
        if is_table && (target.scripts.is_empty() && target.needs.is_empty() || task.has("sequence")) {
            target.scripts.push(Script::opaque(&self.path, task.line));
        }
        for alias in field("alias aliases").flat_map(Node::texts) {
            self.targets.push(Target {
                name: alias.to_owned(),
                place: target.place.clone(),
                needs: vec![name.to_owned()],
                ..Target::default()
            });
        }
        self.targets.push(target);
    }
}

fn recipe(lines: &[RecipeLine], file: &str, shell: Shell, expand: impl Fn(&str) -> String) -> Vec<Script> {
    let script = |line: &RecipeLine| {
        // A variable may hold the prefix, as in `$(Q)pytest`.
        let expanded = RecipeLine::new(&expand(&line.text), line.line);
        Script {
            ignores_errors: line.ignores_errors || expanded.ignores_errors,
            ..Script::new(expanded.text, file, line.line, shell)
        }
    };
    lines.iter().map(script).collect()
}

fn read_make(repo: &Repo, manifest: &mut Manifest) {
    let mut variables = make::Variables::default();
    let (mut files, mut rules, mut next) = (vec![manifest.path.clone()], Vec::new(), 0);
    while let Some(file) = files.get(next).filter(|_| next < MAX_INCLUDES).cloned() {
        next += 1;
        let parsed = make::parse(repo.text(&file).unwrap_or(""));
        manifest.is_open |= parsed.generates_rules || repo.text(&file).is_none();
        for (name, value) in parsed.variables.0 {
            variables.0.entry(name).or_insert(value);
        }
        rules.extend(parsed.rules.into_iter().map(|rule| (file.clone(), rule)));
        for include in parsed.includes.iter().map(|include| variables.expand(include)) {
            for word in include.split_whitespace().filter(|word| !word.contains(".env")) {
                let pattern = path::join(&manifest.folder, word).unwrap_or_default();
                let found: Vec<String> = repo.matching(&pattern).into_iter().map(str::to_owned).collect();
                manifest.is_open |= found.is_empty();
                files.extend(found.into_iter().filter(|path| !files.contains(path)).collect::<Vec<_>>());
            }
        }
    }
    let flags = variables.expand("$(SHELL) $(.SHELLFLAGS)");
    let shell = Shell {
        pipefail: flags.contains("pipefail"),
        errexit: flags.split(' ').any(|flag| flag.starts_with('-') && flag.contains('e')),
    };
    for (file, rule) in rules {
        let names = variables.expand(&rule.targets);
        manifest.is_open |= names.contains('$') && !names.contains(['/', '.']) || names == ".DEFAULT";
        // A name that is only declared phony is a target that does nothing.
        let names = if names == ".PHONY" { variables.expand(&rule.prerequisites) } else { names };
        for name in names.split_whitespace() {
            let needs = if rule.targets == ".PHONY" { String::new() } else { variables.expand(&rule.prerequisites) };
            let target = Target {
                name: name.replace('%', "*"),
                place: Place::line(&file, rule.line),
                needs: needs.split_whitespace().map(str::to_owned).collect(),
                scripts: recipe(&rule.recipe, &file, shell, |text| variables.expand(&text.replace("$@", name))),
                folder: String::new(),
            };
            manifest.targets.push(target);
        }
    }
    manifest.targets.sort_by_key(|target| target.scripts.is_empty() && target.needs.is_empty());
}

fn read_just(repo: &Repo, manifest: &mut Manifest) {
    let (mut files, mut next) = (vec![manifest.path.clone()], 0);
    while let Some(file) = files.get(next).filter(|_| next < MAX_INCLUDES).cloned() {
        next += 1;
        let parsed = just::parse(repo.text(&file).unwrap_or(""));
        manifest.is_open |= repo.text(&file).is_none() || parsed.settings.contains("fallback");
        files.extend(parsed.imports.iter().filter_map(|import| path::join(path::parent(&file), import)));
        manifest.open_prefixes.extend(parsed.modules);
        let shell = Shell { pipefail: parsed.settings.contains("pipefail"), errexit: parsed.settings.contains("-e") };
        let expand = |text: &str| {
            let text = text.replace("{{ ", "{{").replace(" }}", "}}");
            parsed.variables.iter().fold(text, |text, (name, value)| {
                if text.len() > 1 << 14 { text } else { text.replace(&format!("{{{{{name}}}}}"), value) }
            })
        };
        for found in parsed.recipes {
            let scripts = match found.body.first().filter(|first| first.text.starts_with("#!")) {
                Some(first) if first.text.contains("sh") => {
                    let mut text = String::new();
                    for line in &found.body {
                        text.push_str(
                            &"\n".repeat((line.line - first.line).saturating_sub(text.matches('\n').count())),
                        );
                        text.push_str(&line.text);
                    }
                    vec![Script::new(expand(&text), &file, first.line, Shell::of_shebang(&first.text))]
                }
                Some(first) => vec![Script::opaque(&file, first.line)],
                None => recipe(&found.body, &file, shell, expand),
            };
            manifest.targets.push(Target {
                name: found.name,
                place: Place::line(&file, found.line),
                needs: found.needs,
                scripts,
                folder: String::new(),
            });
        }
    }
}

fn read_task(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    let shell = Shell { errexit: true, pipefail: root["set"].texts().any(|option| option == "pipefail") };
    root["tasks"].entries().for_each(|(name, task)| manifest.add_task(name, task, shell));
    for (name, include) in root["includes"].entries() {
        manifest.is_open |= include["flatten"].is_true();
        manifest.open_prefixes.extend(include["aliases"].texts().chain([name]).map(str::to_owned));
    }
}

fn read_mise(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    let configs =
        Runner::Mise.facts().files.split(' ').filter(|name| repo.is_file(&path::child(&manifest.folder, name)));
    manifest.is_open |= root["task_config"].has("includes") || configs.count() > 1;
    manifest.open_prefixes.extend(["/".to_owned(), ":".to_owned()]);
    root["tasks"].entries().for_each(|(name, task)| manifest.add_task(name, task, Shell::ERREXIT));
    for folder in ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"] {
        let folder = path::child(&manifest.folder, folder);
        for file in repo.under(&folder) {
            let name = path::below(&file.path, &folder).unwrap_or("").trim_end_matches("/_default").replace('/', ":");
            let command = format!("./{}", path::relative(&file.path, &manifest.folder));
            let header = |key: &'static str| {
                let lines = repo
                    .text(&file.path)
                    .unwrap_or("")
                    .lines()
                    .take(20)
                    .filter(move |line| line.to_uppercase().contains("MISE") && line.contains(key));
                lines.flat_map(quoted_parts)
            };
            let aliases = header("alias");
            for name in aliases
                .chain([name.as_str(), name.rsplit_once('.').map_or("", |(stem, _)| stem)])
                .filter(|name| !name.is_empty())
            {
                let scripts = vec![Script::new(&command, &file.path, 1, Shell::PLAIN)];
                manifest.targets.push(Target {
                    name: name.to_owned(),
                    place: Place::file(&file.path),
                    needs: header("depends").map(str::to_owned).collect(),
                    scripts,
                    ..Target::default()
                });
            }
        }
    }
}

fn read_package(repo: &Repo, manifest: &mut Manifest) {
    let root = manifest.root(repo);
    manifest.package_name = root["name"].str().to_owned();
    manifest.dependencies = root["dependencies"]
        .entries()
        .chain(root["devDependencies"].entries())
        .map(|(name, _)| name.to_owned())
        .collect();
    for (name, script) in root["scripts"].entries() {
        let needs = ["pre", "post"]
            .map(|when| format!("{when}{name}"))
            .into_iter()
            .filter(|hook| root["scripts"].has(hook))
            .collect();
        let scripts = vec![Script::new(script.str().replace('\n', ";"), &manifest.path, script.line, Shell::PLAIN)];
        manifest.targets.push(Target {
            name: name.to_owned(),
            place: Place::line(&manifest.path, script.line),
            needs,
            scripts,
            folder: String::new(),
        });
    }
}

/// Gems add tasks of their own, so only the names written here are known.
fn read_rake(repo: &Repo, manifest: &mut Manifest) {
    manifest.is_open = true;
    for (index, line) in repo.text(&manifest.path).unwrap_or("").lines().enumerate() {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let name = match words.next() {
            Some("task") => words.next(),
            Some("Rake" | "Minitest") if line.contains("TestTask") => Some("test"),
            Some("RSpec") if line.contains("RakeTask") => Some("spec"),
            _ => None,
        };
        let needs: Vec<String> = words
            .filter(|word| listed("test spec rubocop", word) && name == Some("default"))
            .map(str::to_owned)
            .collect();
        let scripts = vec![Script::opaque(&manifest.path, index + 1)];
        let place = Place::line(&manifest.path, index + 1);
        manifest.targets.extend(name.map(|name| Target {
            name: name.to_owned(),
            place,
            needs,
            scripts,
            folder: String::new(),
        }));
    }
}

fn read_cargo(repo: &Repo, manifest: &mut Manifest) {
    let root = data::toml(repo.text(&manifest.path).unwrap_or("")).unwrap_or_default();
    for (name, alias) in root["alias"].entries() {
        let scripts = vec![Script::new(
            format!("cargo {}", alias.texts().collect::<Vec<_>>().join(" ")),
            &manifest.path,
            alias.line,
            Shell::PLAIN,
        )];
        manifest.targets.push(Target {
            name: name.to_owned(),
            place: Place::line(&manifest.path, alias.line),
            scripts,
            ..Target::default()
        });
    }
}

/// Environment names are generated from factors, so the list is open. `*` is the base environment.
fn read_tox(repo: &Repo, manifest: &mut Manifest) {
    manifest.is_open = true;
    let file = manifest.path.clone();
    let mut add = |name: &str, line: usize, command: &str| {
        let scripts = recipe(&[RecipeLine::new(command, line)], &file, Shell::PLAIN, str::to_owned);
        manifest.targets.push(Target {
            name: name.to_owned(),
            place: Place::line(&file, line),
            scripts,
            ..Target::default()
        });
    };
    if file.ends_with(".toml") {
        let root = structured(repo, &file).unwrap_or_default();
        let tox = if root.has("tool") { &root["tool"]["tox"] } else { &root };
        for (name, environment) in tox["env"].entries().chain([("*", &tox["env_run_base"])]) {
            environment["commands"]
                .items()
                .iter()
                .for_each(|argv| add(name, argv.line, &argv.texts().collect::<Vec<_>>().join(" ")));
        }
        return;
    }
    let (mut environment, mut in_commands) = (None, false);
    for (line, text) in make::logical_lines(repo.text(&file).unwrap_or("")) {
        let mut command = text.trim();
        if let Some(section) = text.strip_prefix('[') {
            environment = section
                .trim_end()
                .strip_suffix(']')
                .and_then(|name| name.strip_prefix("testenv"))
                .map(|name| name.strip_prefix(':').unwrap_or("*").to_owned());
        }
        if !text.starts_with([' ', '\t']) && !command.is_empty() {
            let (key, value) = command.split_once('=').unwrap_or_default();
            (in_commands, command) = (key.trim() == "commands", value.trim());
        }
        if let Some(name) = environment.as_ref().filter(|_| in_commands && !command.is_empty()) {
            add(name, line, command);
        }
    }
}

fn read_nox(repo: &Repo, manifest: &mut Manifest) {
    let text = repo.text(&manifest.path).unwrap_or("");
    manifest.is_open |= text.contains("name=")
        || text.contains("nox.session(") && !text.contains("@nox.session(")
        || !text.contains("session");
    for (index, line) in text.lines().enumerate() {
        if let Some(name) = line.strip_prefix("def ").and_then(|rest| rest.split('(').next()) {
            let scripts = vec![Script::opaque(&manifest.path, index + 1)];
            manifest.targets.push(Target {
                name: format!("{name}*"),
                place: Place::line(&manifest.path, index + 1),
                scripts,
                ..Target::default()
            });
        } else if let (Some((_, arguments)), Some(target)) = (line.split_once(".run("), manifest.targets.last_mut()) {
            let command = quoted_parts(arguments).collect::<Vec<_>>().join(" ");
            target.scripts.push(Script::new(command, &manifest.path, index + 1, Shell::PLAIN));
        }
    }
}
