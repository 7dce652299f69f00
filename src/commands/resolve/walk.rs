//! The walk through shell.

use std::collections::{HashMap, HashSet};

use super::frame::Frame;
use crate::commands::jobs::Jobs;
use crate::commands::missing::{Certainty, Missing};
use crate::commands::resolution::{Resolution, Step};
use crate::commands::runners::{self, Call, Files, Request, UNREAD};
use crate::commands::status::{self, Fate, Known, Swallow};
use crate::commands::{tools, wrappers};
use crate::model::Label;
use crate::model::Place;
use crate::parse::path;
use crate::parse::shell::{self, Chain, Command, List, Pipeline, Simple};
use crate::parse::text::contains_any;
use crate::scanner::Limit;

const DEPTH: Limit = (
    12,
    Label::new("nested scripts and targets", "层嵌套脚本和目标"),
);
const STEPS: Limit = (
    600,
    Label::new("steps behind one command", "个命令内部步骤"),
);
const SCRIPT_SIZE: Limit = (
    shell::MAX_SCRIPT_BYTES >> 10,
    Label::new("KiB in a script", "KiB 脚本内容"),
);
const READS_STATUS: &[&str] = &["$?", "$!", "PIPESTATUS", " ERR", "SHELLOPTS"];

pub struct Walk<'a> {
    pub files: &'a Files<'a>,
    pub found: Resolution,
    /// Each file and target that was entered, and whether its failure was lost there.
    pub seen: HashSet<(String, String, bool)>,
    pub functions: HashMap<String, List>,
}

impl Walk<'_> {
    pub fn script(&mut self, text: &str, frame: &mut Frame) {
        if self.is_past(text.len().div_ceil(1024), SCRIPT_SIZE, frame) {
            return self.give_up(frame);
        }
        frame.handles_status = contains_any(text, READS_STATUS);
        self.list(&shell::parse(text), frame);
    }

    fn is_past(&self, count: usize, limit: Limit, frame: &Frame) -> bool {
        self.files
            .repo
            .is_past_limit(&frame.place.path, count, limit)
    }

    pub fn is_too_deep(&self, frame: &Frame) -> bool {
        self.is_past(frame.depth + 1, DEPTH, frame)
    }

    /// False once the walk has gone on for too long.
    pub fn has_room(&mut self, frame: &Frame) -> bool {
        let has_room = !self.is_past(self.found.steps.len().max(self.seen.len()), STEPS, frame);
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

    /// False if the walk has been here before. A failure that was lost the first time may count the second.
    pub fn is_new(&mut self, file: &str, name: String, frame: &Frame) -> bool {
        self.seen.insert((
            file.to_owned(),
            name,
            frame.swallowed.is_some() || frame.masked,
        ))
    }

    /// What is not read could be anything, so the command must not pass for one that does nothing.
    pub fn give_up(&mut self, frame: &Frame) {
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
        let outer = (frame.swallowed.clone(), frame.masked, frame.guarded);
        for (chain, sequel) in chains.iter().zip(status::sequels(chains)) {
            let is_guarded = chain
                .pipelines
                .iter()
                .any(|pipeline| pipeline.on_failure || is_condition(pipeline));
            for (at, pipeline) in chain.pipelines.iter().enumerate() {
                for (index, command) in pipeline.commands.iter().enumerate() {
                    if !self.has_room(frame) {
                        return;
                    }
                    frame.guarded |= is_guarded;
                    match status::fate(chain, (at, index), sequel, frame.shell) {
                        _ if frame.handles_status
                            || frame.is_altered
                            || self.may_end_the_script(command) => {}
                        Fate::Counts => {}
                        Fate::Masked => frame.masked = true,
                        Fate::Swallowed(how) => frame.swallow(how, &place_of(command, frame)),
                    }
                    self.command(command, frame);
                    (frame.swallowed, frame.masked, frame.guarded) = outer.clone();
                }
            }
        }
    }

    /// A loop, a group or a function shares its shell with the script, so an `exit` or `set -e` in it reaches past it.
    fn may_end_the_script(&self, command: &Command) -> bool {
        let bodies: Vec<&List> = match command {
            Command::Simple(_) => Vec::from_iter(self.functions.get(command.program())),
            Command::Group {
                body,
                subshell: false,
            } => vec![body],
            Command::Branch {
                conditions, bodies, ..
            } => bodies.iter().chain([conditions]).collect(),
            _ => Vec::new(),
        };
        let mut programs = bodies
            .into_iter()
            .flat_map(shell::simple_commands)
            .filter_map(|simple| simple.words.first());
        programs.any(|program| {
            matches!(program.as_str(), "exit" | "return" | "exec" | "set")
                || self.functions.contains_key(program)
        })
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
            Command::Branch {
                conditions,
                bodies,
                repeats,
            } => self.branch(conditions, bodies, *repeats, frame),
        }
    }

    fn branch(&mut self, conditions: &List, bodies: &[List], repeats: bool, frame: &mut Frame) {
        // An `exit 1` in a branch may be what a failed condition leads to.
        let mut deciding = Frame {
            guarded: true,
            handles_status: true,
            ..frame.clone()
        };
        let is_readable = !frame.handles_status && frame.shell.known != Known::Nothing;
        if let (Some(first), true) = (
            shell::simple_commands(conditions).first(),
            is_readable && !repeats && status::only_report(bodies),
        ) {
            deciding.swallow(Swallow::Condition, &frame.place_of(first));
        }
        self.list(conditions, &mut deciding);
        let before = Frame {
            guarded: true,
            ..frame.clone()
        };
        for body in bodies {
            let mut inner = before.clone();
            self.list(body, &mut inner);
            frame.merge(&inner);
        }
    }

    fn simple(&mut self, simple: &Simple, frame: &mut Frame) {
        let exported = simple
            .words
            .iter()
            .filter_map(|word| shell::assignment(word))
            .map(|(name, _)| name);
        let assigned = simple.assignments.iter().map(|(name, _)| name.as_str());
        self.found
            .sets
            .extend(assigned.chain(exported).map(str::to_owned));
        let Some((program, arguments)) = simple.words.split_first() else {
            // `OUT=$(pytest)` has the status of a command that is not followed.
            let mut values = simple.assignments.iter().map(|(_, value)| value);
            self.found.has_substitution |=
                values.any(|value| value.contains("$(") || value.contains('`'));
            return;
        };
        match program.as_str() {
            "cd" | "pushd" => {
                frame.folder = arguments
                    .first()
                    .and_then(|to| self.change_folder(frame, to))
            }
            "popd" => frame.folder = None,
            "set" => frame.shell = frame.shell.with(arguments.iter().map(String::as_str)),
            "shopt" | "setopt" => frame.shell = frame.shell.unsure(),
            // What is sourced may set options, or define the functions that follow.
            "source" | "." | "eval" if !arguments.iter().any(|word| word.contains("activate")) => {
                frame.handles_status = true
            }
            _ => {}
        }
        let Some(body) = self.functions.remove(program) else {
            return self.unwrap(&simple.words, simple, frame);
        };
        let mut inner = frame.clone();
        self.list(&body, &mut inner);
        frame.merge(&inner);
    }

    /// Takes the wrappers off a command, and follows what is left.
    pub fn unwrap(&mut self, argv: &[String], simple: &Simple, frame: &Frame) {
        let unwrapped = wrappers::unwrapped(argv);
        let mut frame = frame.clone();
        if let Some(to) = unwrapped.folder {
            frame.folder = self.follow(&frame, to);
        }
        for container in unwrapped.containers {
            self.step(container, Jobs::NONE, simple, &frame);
            if let Some(step) = self.found.steps.last_mut() {
                step.inert = true;
            }
            frame.is_altered = true;
        }
        self.program(unwrapped.argv, simple, &frame);
    }

    fn program(&mut self, argv: &[String], simple: &Simple, frame: &Frame) {
        if self.is_too_deep(frame) {
            return self.step(argv, tools::jobs_of(argv), simple, frame);
        }
        match self.request(argv, frame) {
            Request::Does(jobs) => self.step(argv, jobs, simple, frame),
            Request::Targets(invocation) => self.invoke(invocation, argv, simple, frame),
            Request::Program => {
                let is_followed = self.inline_script(argv, simple, frame)
                    || self.script_file(argv, simple, frame)
                    || self.hook_run(argv, simple, frame);
                if !is_followed {
                    self.tool(argv, simple, frame);
                }
            }
        }
    }

    fn request(&self, argv: &[String], frame: &Frame) -> Request {
        let program = path::name(&argv[0]);
        let Some(runner) = runners::started_by(program) else {
            return Request::Program;
        };
        (runner.request)(&Call {
            files: self.files,
            repo: self.files.repo,
            format: runner.format,
            program,
            arguments: &argv[1..],
            folder: frame.folder.as_deref(),
        })
    }

    pub fn step(&mut self, argv: &[String], jobs: Jobs, simple: &Simple, frame: &Frame) {
        let inert = status::is_inert(argv);
        let is_in_a_build = !inert && self.is_in_a_build(frame);
        let may_differ = frame.is_altered || frame.folder.is_none() || is_in_a_build;
        self.found.is_partial |= argv[0] == UNREAD || may_differ && !inert;
        self.found.needs_a_build |= is_in_a_build;
        self.found.steps.push(Step {
            argv: argv.to_vec(),
            redirects: simple.redirects.clone(),
            folder: frame.folder.clone().unwrap_or_default(),
            place: frame.place_of(simple),
            jobs,
            swallowed: frame.swallowed.clone(),
            masked: frame.masked,
            guarded: frame.guarded,
            inert,
        });
    }

    /// Records an absence, unless the command may well get by without.
    pub fn miss(&mut self, frame: &Frame, simple: &Simple, mut missing: Missing) {
        let is_nested = frame.depth > 0;
        let is_out_of_sight = frame.is_altered || self.is_in_a_build(frame);
        let may_get_by = frame.guarded || is_nested && frame.swallowed.is_some();
        if is_out_of_sight || may_get_by {
            return;
        }
        if is_nested {
            let may_end_before =
                |step: &Step| matches!(step.program(), "exit" | "return" | "source" | "." | "eval");
            if frame.masked || self.found.steps.iter().any(may_end_before) {
                missing = missing.at_most(Certainty::Likely);
            }
            (missing.caller, missing.format) = (Some(frame.place_of(simple)), None);
        }
        let slot = if missing.certainty == Certainty::Certain {
            &mut self.found.missing
        } else {
            &mut self.found.suspect
        };
        if slot
            .as_ref()
            .is_none_or(|known| known.certainty < missing.certainty)
        {
            *slot = Some(missing);
        }
    }
}

fn place_of(command: &Command, frame: &Frame) -> Place {
    match command {
        Command::Simple(simple) => frame.place_of(simple),
        _ => frame.place.clone(),
    }
}

fn is_condition(pipeline: &Pipeline) -> bool {
    matches!(
        pipeline.commands.first().map_or("", Command::program),
        "[" | "[[" | "test" | "grep" | "command"
    )
}
