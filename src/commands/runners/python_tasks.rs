//! Tasks that are decorated functions in a Python file.

use super::manifest::{Script, Target};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::path;
use crate::parse::text::quoted_parts;
use crate::scanner::Repo;

pub struct Function {
    pub name: String,
    /// The decorators above it, on one line.
    pub decorators: String,
    line: usize,
    /// The strings passed to each `.run(...)` in it, with their line.
    commands: Vec<(usize, String)>,
}

impl Function {
    /// The text of a keyword argument of its decorators, from its value on.
    pub fn keyword(&self, name: &str) -> Option<&str> {
        let mut after = self
            .decorators
            .match_indices(name)
            .filter(|&(at, _)| self.decorators[..at].ends_with(['(', ' ', ',']));
        after
            .find_map(|(at, _)| {
                self.decorators[at + name.len()..]
                    .trim_start()
                    .strip_prefix('=')
            })
            .map(str::trim_start)
    }

    /// The name that its decorator gives it, else its own. `None` if that is computed.
    pub fn task_name(&self) -> Option<&str> {
        match self.keyword("name") {
            Some(value) => quoted_parts(value)
                .next()
                .filter(|_| value.starts_with(['"', '\''])),
            None => Some(&self.name),
        }
    }

    /// Python decides what runs, so the commands are only those that may.
    pub fn target(&self, name: &str, file: &str) -> Target {
        let mut target = Target::new(name, Place::line(file, self.line), Vec::new());
        target.is_conditional = true;
        target.add_unread();
        target.scripts.extend(
            self.commands
                .iter()
                .map(|(line, command)| Script::new(command, file, *line, Shell::FOREIGN)),
        );
        target
    }
}

pub fn decorated_functions(text: &str) -> Vec<Function> {
    let (mut functions, mut decorators) = (Vec::<Function>::new(), String::new());
    // The indentation of the decorated function that the current line is in.
    let mut within = None;
    let lines: Vec<&str> = text.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        if let Some(signature) = code
            .strip_prefix("def ")
            .or(code.strip_prefix("async def "))
        {
            within.take_if(|outer| indent <= *outer);
            if !decorators.is_empty() {
                let name = signature.split('(').next().unwrap_or("").trim().to_owned();
                functions.push(Function {
                    name,
                    decorators: std::mem::take(&mut decorators),
                    line: index + 1,
                    commands: Vec::new(),
                });
                within = Some(indent);
            }
        } else if code.starts_with('@') || !decorators.is_empty() {
            decorators.extend([" ", code]);
        } else if let (Some((_, arguments)), Some(function), Some(_)) =
            (code.split_once(".run("), functions.last_mut(), within)
        {
            let arguments = if arguments.trim().is_empty() {
                lines.get(index + 1).unwrap_or(&"")
            } else {
                arguments
            };
            function.commands.push((
                index + 1,
                quoted_parts(arguments).collect::<Vec<_>>().join(" "),
            ));
        }
    }
    functions
}

/// Whether the file imports a module that may define tasks: one of the repository's, or one for which `is_plugin` holds.
pub fn imports_tasks(repo: &Repo, text: &str, is_plugin: impl Fn(&str) -> bool) -> bool {
    let imports = text
        .lines()
        .map(str::trim_start)
        .filter_map(|line| line.strip_prefix("import ").or(line.strip_prefix("from ")));
    imports.into_iter().any(|import| {
        let module = import.split(['.', ' ', ',']).next().unwrap_or("");
        let is_own = || {
            repo.named(&format!("{module}.py")).next().is_some()
                || repo.named(module).any(|found| {
                    repo.under(found)
                        .any(|file| path::extension(&file.path) == "py")
                })
        };
        module.is_empty()
            || module == "importlib"
            || import.ends_with('*')
            || is_plugin(module)
            || is_own()
    })
}
