//! The walk through shell, and into the scripts that it starts.

use std::collections::{HashMap, HashSet};

use super::manifests::Manifests;
use crate::commands::jobs::Jobs;
use crate::commands::jobs::{self, INERT};
use crate::commands::runners::{self, Request, UNREAD};

use crate::commands::resolution::{Missing, Resolution, Step, Swallowed};
use crate::commands::spelling::looks_like_command;
use crate::commands::status::{self, Shell, Swallow};
use crate::commands::wrappers;
use crate::model::{Job, Place};
use crate::parse::path;
use crate::parse::shell::{self, Chain, Command, List, Simple, is_dynamic};
use crate::parse::text::contains_any;

pub const MAX_DEPTH: usize = 12;
const MAX_STEPS: usize = 600;
const SCRIPT_EXTENSIONS: &[&str] = &[
    "sh", "bash", "py", "js", "mjs", "cjs", "ts", "rb", "php", "ps1",
];

#[derive(Clone, Default)]
pub struct Frame {
    /// `None` after a `cd` that cannot be followed.
    pub folder: Option<String>,
    /// Where the current script starts.
    pub place: Place,
    pub shell: Shell,
    pub swallowed: Option<Swallowed>,
    pub guarded: bool,
    /// The script reads exit statuses itself, so nothing can be said about what it hides.
    pub handles_status: bool,
    pub depth: usize,
}

impl Frame {
    fn place_of(&self, simple: &Simple) -> Place {
        Place {
            path: self.place.path.clone(),
            line: self.place.line.map(|line| line + simple.line),
        }
    }

    pub fn enter(&self, folder: Option<String>, place: Place, shell: Shell) -> Frame {
        Frame {
            folder,
            place,
            shell,
            handles_status: false,
            depth: self.depth + 1,
            ..self.clone()
        }
    }
}

pub struct Walk<'a> {
    pub manifests: &'a Manifests<'a>,
    pub found: Resolution,
    pub seen: HashSet<(String, String)>,
    pub functions: HashMap<String, List>,
}

impl Walk<'_> {
    pub fn script(&mut self, text: &str, frame: &mut Frame) {
        if text.len() > shell::MAX_SCRIPT_BYTES {
            return self.give_up(frame);
        }
        frame.handles_status = contains_any(text, &["$?", "PIPESTATUS", " ERR", "SHELLOPTS"]);
        self.list(&shell::parse(text), frame);
    }

    /// False once the walk has gone on for too long.
    pub fn has_room(&mut self, frame: &Frame) -> bool {
        let has_room = self.found.steps.len().max(self.seen.len()) <= MAX_STEPS;
        if !has_room
            && self
                .found
                .steps
                .last()
                .is_none_or(|last| last.argv != [UNREAD])
        {
            self.give_up(frame);
        }
        has_room
    }

    /// What is not read could be anything, so the command must not pass for one that does nothing.
    fn give_up(&mut self, frame: &Frame) {
        self.step(
            &[UNREAD.to_owned()],
            Jobs::NONE,
            &Simple::default(),
            &Frame {
                swallowed: None,
                ..frame.clone()
            },
        );
    }

    fn list(&mut self, chains: &[Chain], frame: &mut Frame) {
        let (outer, was_guarded) = (frame.swallowed.clone(), frame.guarded);
        let last_to_fail = status::last_that_may_fail(chains);
        for (c, chain) in chains.iter().enumerate() {
            let is_guarded = was_guarded
                || chain
                    .pipelines
                    .iter()
                    .any(|pipeline| pipeline.on_failure || is_condition(pipeline));
            let is_overwritten = c + 1 < chains.len() && last_to_fail <= Some(c);
            for (p, pipeline) in chain.pipelines.iter().enumerate() {
                for (index, command) in pipeline.commands.iter().enumerate() {
                    if !self.has_room(frame) {
                        return;
                    }
                    let how = status::swallow(chain, (p, index), is_overwritten, frame.shell)
                        .filter(|_| !frame.handles_status);
                    let place = || {
                        if let Command::Simple(simple) = command {
                            frame.place_of(simple)
                        } else {
                            frame.place.clone()
                        }
                    };
                    frame.swallowed = outer.clone().or_else(|| {
                        how.map(|how| Swallowed {
                            place: place(),
                            how,
                        })
                    });
                    frame.guarded = is_guarded;
                    self.command(command, frame);
                }
            }
        }
        (frame.swallowed, frame.guarded) = (outer, was_guarded);
    }

    fn command(&mut self, command: &Command, frame: &mut Frame) {
        match command {
            Command::Simple(simple) => self.simple(simple, frame),
            Command::Group {
                body,
                subshell: true,
            } => self.list(body, &mut frame.clone()),
            Command::Group {
                body,
                subshell: false,
            } => self.list(body, frame),
            Command::Function { name, body } => {
                self.functions.insert(name.clone(), body.clone());
            }
            Command::Branch { conditions, bodies } => {
                // An `exit 1` in a branch may be what a failed condition leads to.
                self.list(
                    conditions,
                    &mut Frame {
                        guarded: true,
                        handles_status: true,
                        swallowed: None,
                        ..frame.clone()
                    },
                );
                bodies.iter().for_each(|body| {
                    self.list(
                        body,
                        &mut Frame {
                            guarded: true,
                            ..frame.clone()
                        },
                    )
                });
            }
        }
    }

    fn simple(&mut self, simple: &Simple, frame: &mut Frame) {
        let exported = simple
            .words
            .iter()
            .filter_map(|word| shell::assignment(word))
            .map(|(name, _)| name);
        self.found.sets.extend(
            simple
                .assignments
                .iter()
                .map(|(name, _)| name.as_str())
                .chain(exported)
                .map(str::to_owned),
        );
        let argv = wrappers::unwrapped(&simple.words);
        let Some(program) = argv.first() else { return };
        match program.as_str() {
            "cd" | "pushd" => frame.folder = argv.get(1).and_then(|to| self.follow(frame, to)),
            "popd" => frame.folder = None,
            "set" => {
                frame.shell.pipefail |= argv.iter().any(|word| word == "pipefail");
                frame.shell.errexit |= argv
                    .iter()
                    .any(|word| word == "errexit" || word.starts_with('-') && word.contains('e'));
                frame.shell.errexit &= !argv.iter().any(|word| word == "+e");
            }
            // A sourced file may set options, or define the functions that follow.
            "source" | "." if !argv.iter().any(|word| word.contains("activate")) => {
                frame.handles_status = true
            }
            _ => {}
        }
        if let Some(body) = self.functions.remove(program) {
            return self.list(&body, &mut frame.clone());
        }
        self.program(argv, simple, frame);
    }

    pub fn follow(&self, frame: &Frame, to: &str) -> Option<String> {
        let to = to.replace('\\', "/");
        let beside_script = [
            "$(dirname \"$0\")",
            "$(dirname $0)",
            "$(dirname \"${BASH_SOURCE[0]}\")",
        ]
        .iter()
        .find_map(|start| to.strip_prefix(start));
        let folder = match beside_script {
            Some(rest) => path::join(
                path::parent(&frame.place.path),
                rest.trim_start_matches('/'),
            ),
            None if to.contains("--show-toplevel") => Some(String::new()),
            None => path::join(frame.folder.as_ref()?, &to),
        };
        folder.filter(|folder| self.manifests.repo.is_folder(folder))
    }

    pub fn program(&mut self, argv: &[String], simple: &Simple, frame: &Frame) {
        let program = path::name(&argv[0]);
        let request = runners::started_by(program)
            .map(|runner| (runner, (runner.request)(program, &argv[1..])));
        let followed = frame.depth < MAX_DEPTH
            && match request {
                Some((_, Request::Install)) => {
                    return self.step(argv, Jobs::of(Job::Install), simple, frame);
                }
                Some((runner, Request::Targets(invocation))) => {
                    self.invoke(runner, &invocation, simple, frame)
                }
                _ => {
                    self.inline_script(argv, simple, frame) || self.script_file(argv, simple, frame)
                }
            };
        if !followed {
            self.step(argv, jobs::of_program(argv), simple, frame);
        }
    }

    pub fn step(&mut self, argv: &[String], jobs: Jobs, simple: &Simple, frame: &Frame) {
        let place = frame.place_of(simple);
        let by_flag = argv
            .iter()
            .any(|word| matches!(word.as_str(), "--exit-zero" | "--issues-exit-code=0"))
            .then(|| Swallowed {
                place: place.clone(),
                how: Swallow::ExitZeroFlag,
            });
        let fails_on_purpose = argv[0] == "exit" && argv.get(1).is_none_or(|status| status != "0");
        self.found.steps.push(Step {
            argv: argv.to_vec(),
            redirects: simple.redirects.clone(),
            folder: frame.folder.clone().unwrap_or_default(),
            place,
            jobs,
            swallowed: frame.swallowed.clone().or(by_flag),
            guarded: frame.guarded,
            inert: INERT.contains(&argv[0].as_str())
                && !fails_on_purpose
                && !matches!(argv[0].as_str(), "source" | "."),
        });
    }

    /// `sh -c '...'` and `concurrently "a" "b"`.
    fn inline_script(&mut self, argv: &[String], simple: &Simple, frame: &Frame) -> bool {
        let scripts = match argv {
            [shell, flag, script, ..]
                if matches!(path::name(shell), "sh" | "bash" | "zsh")
                    && flag.starts_with('-')
                    && flag.ends_with('c') =>
            {
                vec![script.clone()]
            }
            [program, rest @ ..] if program == "concurrently" => rest
                .iter()
                .filter(|word| word.contains([' ', ':']))
                .map(|word| word.replace("npm:", "npm run "))
                .collect(),
            _ => return false,
        };
        let shell = Shell::of_shebang(&argv[..argv.len().min(2)].join(" "));
        scripts.iter().for_each(|script| {
            self.script(
                script,
                &mut frame.enter(frame.folder.clone(), frame.place_of(simple), shell),
            )
        });
        !scripts.is_empty()
    }

    fn script_file(&mut self, argv: &[String], simple: &Simple, frame: &Frame) -> bool {
        let repo = self.manifests.repo;
        let is_interpreter = matches!(
            argv[0].as_str(),
            "sh" | "bash"
                | "zsh"
                | "node"
                | "tsx"
                | "ts-node"
                | "ruby"
                | "php"
                | "bun"
                | "deno"
                | "pwsh"
        ) || wrappers::is_python(&argv[0]);
        let named = if is_interpreter {
            argv[1..].iter().find(|word| {
                !matches!(
                    word.as_str(),
                    "run" | "-e" | "-x" | "-u" | "-eu" | "-ex" | "-A"
                )
            })
        } else {
            argv.first()
        };
        let Some(name) = named.map(|name| name.replace('\\', "/")).filter(|name| {
            !is_dynamic(name) && !name.starts_with('-') && !name.contains([' ', '*'])
        }) else {
            return false;
        };
        let has_extension = SCRIPT_EXTENSIONS.contains(&path::extension(&name));
        let Some(file) = frame
            .folder
            .as_ref()
            .and_then(|folder| path::join(folder, &name))
            .filter(|_| name.contains('/') || has_extension)
        else {
            return false;
        };
        if !repo.is_file(&file) {
            let is_wrapper = matches!(path::name(&name), "gradlew" | "mvnw");
            let is_script = has_extension && name.contains('/')
                || is_wrapper
                || matches!(path::parent(&file), "bin" | "script" | "scripts")
                    && repo.is_folder(path::parent(&file));
            // Node tries the extension by itself.
            if is_script
                && !repo.is_file(&format!("{file}.js"))
                && !repo.is_ignored(&file)
                && !repo.is_out_of_sight(&file)
                && !repo.exists(&file)
            {
                self.miss(
                    frame,
                    Missing {
                        runner: None,
                        name,
                        manifest: None,
                        nearest: None,
                    },
                );
            }
            return false;
        } else if looks_like_command(path::name(&name)) {
            return false;
        }
        if frame.depth == 0 {
            self.found.targets.push(Place::file(&file));
        }
        let text = repo.text(&file).unwrap_or("");
        let shebang = text
            .lines()
            .next()
            .filter(|line| line.starts_with("#!"))
            .unwrap_or("");
        let is_shell = matches!(path::extension(&file), "sh" | "bash")
            || shebang
                .split(['/', ' '])
                .any(|word| matches!(word, "sh" | "bash" | "zsh"));
        let mut promised = Jobs::promised_by(path::stem(&file));
        if is_shell && !text.is_empty() {
            self.found.promised = self.found.promised | promised;
            if self.seen.insert((file.clone(), String::new())) {
                let shell = Shell::of_shebang(&format!(
                    "{shebang} {}",
                    argv[..argv.len().min(2)].join(" ")
                ));
                self.script(
                    text,
                    &mut frame.enter(frame.folder.clone(), Place::line(&file, 1), shell),
                );
            }
            return true;
        } else if promised.is_empty()
            && matches!(
                path::stem(&file),
                "main" | "app" | "server" | "index" | "cli" | "__main__"
            )
        {
            promised = Jobs::of(Job::Run);
        }
        self.step(argv, promised | jobs::of_program(argv), simple, frame);
        true
    }

    pub fn miss(&mut self, frame: &Frame, missing: Missing) {
        if frame.depth == 0 && self.found.missing.is_none() {
            self.found.missing = Some(missing);
        }
    }
}

fn is_condition(pipeline: &shell::Pipeline) -> bool {
    matches!(pipeline.commands.first(), Some(Command::Simple(simple)) if simple.words.first().is_some_and(|word| matches!(word.as_str(), "[" | "[[" | "test" | "grep" | "command")))
}
