//! just.

use std::collections::HashMap;
use std::sync::Arc;

use super::call::{Call, Invocation, Request, Want};
use super::files::{Format, Search};
use super::line::{Line, Options};
use super::manifest::{INCLUDES, Manifest, Script, Target, UNREAD};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::just::{self, Justfile, Recipe, Source};
use crate::parse::make::RecipeLine;
use crate::parse::path;
use crate::parse::text::quoted_parts;
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner::new("just", &["just"], &FORMAT, request);

static FORMAT: Format = Format {
    files: &["justfile", ".justfile", "Justfile"],
    search: Search::UpwardsInAnyCase,
    read,
};

const OPTIONS: Options = Options {
    flags: &[
        "--highlight",
        "--no-highlight",
        "--no-aliases",
        "--one",
        "-n",
        "--dry-run",
        "--explain",
        "--no-deps",
        "--no-dotenv",
        "-q",
        "--quiet",
        "--timestamp",
        "-u",
        "--unsorted",
        "--unstable",
        "-v",
        "--verbose",
        "--yes",
    ],
    valued: &[
        "--command-color",
        "--tempdir",
        "--timestamp-format",
        "--color",
        "--dotenv-filename",
        "-E",
        "--dotenv-path",
        "-f",
        "--justfile",
        "-d",
        "--working-directory",
        "--shell",
        "--shell-arg",
        "--dump-format",
    ],
    pairs: &["--set"],
    queries: &[
        "-h",
        "-V",
        "--choose",
        "-c",
        "--command",
        "--completions",
        "--dump",
        "-e",
        "--edit",
        "--evaluate",
        "--fmt",
        "--groups",
        "--init",
        "-l",
        "--list",
        "-s",
        "--show",
        "--summary",
        "--usage",
        "--variables",
    ],
    ..Options::NONE
};
const ALTERING_OPTIONS: &[&str] = &["-n", "--dry-run", "--no-deps", "--shell", "--shell-arg"];
const PLATFORMS: &[&str] = &["linux", "macos", "unix", "windows", "openbsd", "freebsd"];

fn request(call: &Call) -> Request {
    let line = Line::up_to(1, call.arguments, &OPTIONS);
    if line.is_query() {
        return Request::Program;
    }
    let all: Vec<&str> = line
        .words
        .iter()
        .copied()
        .chain(line.rest.iter().map(String::as_str))
        .collect();
    let overrides = all.iter().take_while(|word| word.contains('=')).count();
    let mut words = all[overrides..].to_vec();
    let manifest = match words.first().and_then(|first| first.rsplit_once('/')) {
        // `just web/serve` is `just serve` in `web`.
        Some((folder, name)) => {
            words[0] = name;
            words.retain(|word| !word.is_empty());
            call.folder_after(&[folder])
                .and_then(|folder| call.files.nearest(&FORMAT, &folder))
        }
        None => call.manifest(&line, &["-d", "--working-directory"], &["-f", "--justfile"]),
    };
    let mut variables = line
        .all(&["--set"])
        .into_iter()
        .chain(all[..overrides].iter().copied());
    let is_tuned = variables.any(|variable| {
        manifest
            .iter()
            .any(|manifest| is_used(call.repo, manifest, variable))
    });
    let wants = match &manifest {
        Some(manifest) if !words.is_empty() => recipes(call, manifest, &words),
        _ => call.wants(manifest.as_ref(), &words[..words.len().min(1)]),
    };
    Invocation::new(&line, wants)
        .altered_if(is_tuned || line.has(ALTERING_OPTIONS))
        .into()
}

/// Whether the variable stands anywhere but in its own definition.
fn is_used(repo: &Repo, manifest: &Manifest, assignment: &str) -> bool {
    let name = assignment.split('=').next().unwrap_or("");
    let texts = manifest.sources.iter().filter_map(|file| repo.text(file));
    texts.flat_map(|text| text.matches(name)).nth(1).is_some()
}

/// Each recipe takes as many words as it has parameters, and the next word names another recipe.
fn recipes(call: &Call, manifest: &Arc<Manifest>, mut words: &[&str]) -> Vec<Want> {
    let is_module = |name: &str| {
        let prefix = format!("{name}::");
        manifest
            .names()
            .chain(manifest.unread.iter().map(String::as_str))
            .any(|known| known.starts_with(&prefix))
    };
    let mut wants = Vec::new();
    while let Some((first, mut rest)) = words.split_first() {
        let mut name = (*first).to_owned();
        while let Some((inner, after)) = rest.split_first().filter(|_| is_module(&name)) {
            (name, rest) = (format!("{name}::{inner}"), after);
        }
        if name.starts_with('-') {
            break;
        }
        let want = call.want(Some(manifest), &name, &[]);
        wants.push(if is_module(&name) {
            want.doubted()
        } else {
            want
        });
        let parameters = manifest.find(&name).map(|target| target.parameters).max();
        words = rest.get(parameters.unwrap_or(usize::MAX)..).unwrap_or(&[]);
    }
    wants
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let root = Module {
        prefix: String::new(),
        file: manifest.path.clone(),
        folder: String::new(),
    };
    let (mut pending, mut files_read) = (vec![root], 0);
    while let Some(module) = pending.pop() {
        pending.extend(module.read(repo, manifest, &mut files_read));
    }
}

/// A justfile with its imports, which share its settings and variables.
struct Module {
    /// Such as `web::`.
    prefix: String,
    file: String,
    /// Where its recipes run, from the manifest's folder.
    folder: String,
}

impl Module {
    /// Adds its recipes, and gives the modules that it declares.
    fn read(&self, repo: &Repo, manifest: &mut Manifest, files_read: &mut usize) -> Vec<Module> {
        let (mut paths, mut files) = (
            vec![Some(self.file.clone())],
            Vec::<(String, Justfile)>::new(),
        );
        let mut is_complete = true;
        while let Some(next) = paths.pop() {
            *files_read += 1;
            let Some((text, file)) = next
                .filter(|_| !repo.is_past_limit(&manifest.path, *files_read, INCLUDES))
                .and_then(|file| Some((repo.text(&file)?, file)))
            else {
                is_complete = false;
                continue;
            };
            if files.iter().all(|(known, _)| *known != file) {
                let parsed = just::parse(text);
                is_complete &= !parsed.has_unread;
                paths.extend(
                    parsed
                        .imports
                        .iter()
                        .map(|import| path::join(path::parent(&file), import.path.as_ref()?)),
                );
                manifest.sources.push(file.clone());
                files.push((file, parsed));
            }
        }
        let scope = Scope {
            files: &files,
            is_complete,
        };
        if !is_complete
            || scope
                .setting("fallback")
                .is_some_and(|value| value != "false")
        {
            manifest.unread.push(format!("{}*", self.prefix));
        }
        self.add_recipes(&scope, manifest);
        let mut modules = Vec::new();
        for (file, parsed) in &files {
            for source in &parsed.modules {
                let prefix = format!("{}{}::", self.prefix, source.name);
                match module_file(repo, path::parent(file), source) {
                    Some(file) => modules.push(Module {
                        prefix,
                        folder: path::relative(path::parent(&file), &manifest.folder),
                        file,
                    }),
                    None => manifest.unread.push(format!("{prefix}*")),
                }
            }
        }
        modules
    }

    fn add_recipes(&self, scope: &Scope, manifest: &mut Manifest) {
        let start = manifest.targets.len();
        let mut default = None;
        for (file, parsed) in scope.files {
            for recipe in &parsed.recipes {
                let target = self.target(scope, file, recipe);
                if default.is_none() || recipe.attribute("default").is_some() {
                    default = Some(target.clone());
                }
                manifest.targets.push(target);
            }
        }
        let own: HashMap<String, usize> = manifest.targets[start..]
            .iter()
            .zip(start..)
            .map(|(target, index)| (target.name.clone(), index))
            .collect();
        for (alias, name) in scope.files.iter().flat_map(|(_, parsed)| &parsed.aliases) {
            let alias = format!("{}{alias}", self.prefix);
            match own
                .get(&format!("{}{name}", self.prefix))
                .map(|&index| &manifest.targets[index])
            {
                Some(target) => {
                    let copy = Target {
                        parameters: target.parameters,
                        ..Target::new(&alias, target.place.clone(), Vec::new())
                    };
                    manifest
                        .targets
                        .push(copy.needing(vec![target.name.clone()]));
                }
                None => manifest.unread.push(alias),
            }
        }
        match (default, self.prefix.strip_suffix("::")) {
            (Some(default), Some(module)) => manifest.targets.push(default.alias(module)),
            (Some(default), None) => manifest.defaults.push(default.name),
            (None, _) => {}
        }
    }

    fn target(&self, scope: &Scope, file: &str, recipe: &Recipe) -> Target {
        let prefixed = |names: &[String]| {
            names
                .iter()
                .map(|name| format!("{}{name}", self.prefix))
                .collect()
        };
        let moves = scope.setting("working-directory").is_some()
            || scope.setting("no-cd").is_some()
            || recipe.attribute("no-cd").is_some();
        let folder = match recipe.attribute("working-directory") {
            _ if moves => UNREAD.to_owned(),
            Some(inner) if inner.starts_with(['/', '~']) => UNREAD.to_owned(),
            Some(inner) => path::child(&self.folder, &inner),
            None => self.folder.clone(),
        };
        Target {
            needs: prefixed(&recipe.needs),
            then: prefixed(&recipe.then),
            folder,
            // An option among its arguments takes words that we do not count.
            parameters: if recipe.attribute("arg").is_some() {
                usize::MAX
            } else {
                recipe.parameters
            },
            is_conditional: PLATFORMS
                .iter()
                .any(|name| recipe.attribute(name).is_some())
                || scope.setting("allow-duplicate-recipes").is_some(),
            ..Target::new(
                &format!("{}{}", self.prefix, recipe.name),
                Place::line(file, recipe.line),
                scope.scripts(file, recipe),
            )
        }
    }
}

fn module_file(repo: &Repo, folder: &str, source: &Source) -> Option<String> {
    let place = path::join(folder, source.path.as_ref().unwrap_or(&source.name))?;
    let file = if source.path.is_some() {
        place.clone()
    } else {
        format!("{place}.just")
    };
    if repo.is_file(&file) {
        return Some(file);
    }
    repo.first_of(&place, &["mod.just"])
        .or_else(|| repo.first_of(&place, FORMAT.files))
}

/// The files of one module.
struct Scope<'a> {
    files: &'a [(String, Justfile)],
    is_complete: bool,
}

impl Scope<'_> {
    fn setting(&self, name: &str) -> Option<&str> {
        self.files
            .iter()
            .find_map(|(_, file)| file.settings.get(name))
            .map(String::as_str)
    }

    fn shell(&self, setting: &str, default: Shell) -> Shell {
        let Some(value) = self.setting(setting) else {
            return if self.is_complete {
                default
            } else {
                Shell::UNKNOWN
            };
        };
        let has_expression = value
            .split(['"', '\''])
            .step_by(2)
            .any(|between| between.contains(char::is_alphabetic));
        if has_expression {
            Shell::UNKNOWN
        } else {
            Shell::started_by(&quoted_parts(value).collect::<Vec<_>>().join(" "))
        }
    }

    fn scripts(&self, file: &str, recipe: &Recipe) -> Vec<Script> {
        let value_of = |name: &str| {
            let value = self
                .files
                .iter()
                .find_map(|(_, file)| file.variables.get(name));
            value
                .filter(|_| {
                    recipe
                        .parameter_names
                        .iter()
                        .all(|parameter| parameter != name)
                })
                .map(String::as_str)
        };
        let lines: Vec<RecipeLine> = recipe
            .body
            .iter()
            .map(|line| RecipeLine {
                text: just::expand(&line.text, value_of),
                ..line.clone()
            })
            .collect();
        let shebang = lines.first().filter(|first| first.text.starts_with("#!"));
        let shell = match (recipe.attribute("script"), shebang) {
            (Some(command), _) if command.is_empty() => {
                self.shell("script-interpreter", Shell::ERREXIT)
            }
            (Some(command), _) => Shell::started_by(&command),
            (None, Some(shebang)) => Shell::started_by(&shebang.text),
            (None, None) => {
                let shell = self.shell("shell", Shell::PLAIN);
                return lines
                    .iter()
                    .map(|line| Script::of_line(line, file, shell))
                    .collect();
            }
        };
        if shell == Shell::FOREIGN {
            return vec![Script::new(UNREAD, file, recipe.line + 1, shell)];
        }
        let script = Script::of_lines(&lines, file, shell);
        Vec::from_iter(script.map(|script| Script {
            ignores_errors: false,
            ..script
        }))
    }
}
