//! Whether a command's failure reaches the exit status of its script.

use crate::parse::path;
use crate::parse::shell::{Chain, Command, List, Pipeline, Simple, is_dynamic};

pub const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh", "ash"];
/// Programs that succeed whatever they are fed.
const FILTERS: &[&str] = &[
    "tee", "cat", "head", "tail", "sed", "sort", "uniq", "tr", "cut", "less", "more", "column",
    "xcpretty",
];
/// Programs that check nothing.
const INERT: &[&str] = &[
    "echo", "printf", "true", ":", "exit", "cd", "pushd", "popd", "export", "set", "unset",
    "mkdir", "rm", "rmdir", "cp", "mv", "touch", "ln", "chmod", "cat", "tee", "sleep", "date",
    "pwd", "ls", "clear", "rimraf", "trap", "local", "readonly", "shift", "return", "tput", "head",
    "tail", "sort", "which", "read", "wait",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swallow {
    OrTrue,
    Pipe,
    LaterCommand,
    Background,
    /// It is the condition of an `if` whose branches all succeed.
    Condition,
    IgnorePrefix,
    ExitZeroFlag,
    /// Make takes a file or folder of the target's name for its finished result.
    UpToDate,
    /// A type check whose project holds no file.
    NoFiles,
}

/// The options that decide which failures end a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shell {
    pub errexit: bool,
    pub pipefail: bool,
    pub known: Known,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Known {
    #[default]
    Fully,
    /// Some POSIX shell, with options that were not read.
    Syntax,
    /// Another language, or a line that is split into words with no shell at all.
    Nothing,
}

impl Shell {
    pub const PLAIN: Shell = Shell {
        errexit: false,
        pipefail: false,
        known: Known::Fully,
    };
    pub const ERREXIT: Shell = Shell {
        errexit: true,
        ..Shell::PLAIN
    };
    pub const STRICT: Shell = Shell {
        pipefail: true,
        ..Shell::ERREXIT
    };
    pub const UNKNOWN: Shell = Shell {
        known: Known::Syntax,
        ..Shell::PLAIN
    };
    pub const FOREIGN: Shell = Shell {
        known: Known::Nothing,
        ..Shell::PLAIN
    };

    /// The shell that a line such as `/usr/bin/env bash -eo pipefail -c`, or a shebang, starts.
    pub fn started_by(line: &str) -> Shell {
        let is_env = |word: &&str| path::name(word) == "env" || *word == "-S";
        let mut words = line
            .trim_start_matches("#!")
            .split_whitespace()
            .skip_while(is_env);
        match words.next() {
            Some(program) if SHELLS.contains(&path::name(program)) => Shell::PLAIN.with(words),
            Some(program) if is_dynamic(program) => Shell::UNKNOWN,
            _ => Shell::FOREIGN,
        }
    }

    /// The shell of a script that is started by its own name.
    pub fn of_script(text: &str) -> Shell {
        let shebang = text.lines().next().filter(|line| line.starts_with("#!"));
        shebang.map_or(Shell::PLAIN, Shell::started_by)
    }

    /// After `set` with these arguments.
    pub fn with<'a>(mut self, words: impl IntoIterator<Item = &'a str>) -> Shell {
        let mut turns_on = true;
        for word in words.into_iter().take_while(|&word| word != "--") {
            match word {
                "errexit" => self.errexit = turns_on,
                "pipefail" => self.pipefail = turns_on,
                "--noprofile" | "--norc" | "--login" | "{0}" => {}
                _ if is_dynamic(word) || word.starts_with("--") => self = self.unsure(),
                _ if word.starts_with(['-', '+']) => {
                    turns_on = word.starts_with('-');
                    if word.contains('e') {
                        self.errexit = turns_on;
                    }
                }
                _ => {}
            }
        }
        self
    }

    /// With options that may have been changed out of sight.
    pub fn unsure(self) -> Shell {
        match self.known {
            Known::Nothing => self,
            _ => Shell::UNKNOWN,
        }
    }
}

pub fn is_inert(argv: &[String]) -> bool {
    match argv {
        [exit, status @ ..] if exit == "exit" => status == ["0"],
        [wait, _, ..] if wait == "wait" => false,
        [program, ..] => INERT.contains(&program.as_str()),
        [] => false,
    }
}

/// What becomes of a command's failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Counts,
    /// Another command's status takes its place, and that one may fail for reasons of its own.
    Masked,
    Swallowed(Swallow),
}

/// What comes after a chain in its list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequel {
    Nothing,
    Succeeds,
    MayFail,
}

/// For each chain, what comes after it.
pub fn sequels(chains: &[Chain]) -> impl Iterator<Item = Sequel> {
    let last_to_fail = chains.iter().rposition(|chain| !chain_succeeds(chain));
    // A bare `exit` hands on the status before it.
    let hands_on = |next: &Chain| {
        first_words(next).is_some_and(|words| words == ["exit"] || words == ["return"])
    };
    (0..chains.len()).map(move |at| match chains.get(at + 1) {
        None => Sequel::Nothing,
        Some(next) if hands_on(next) => Sequel::Nothing,
        Some(_) if last_to_fail > Some(at) => Sequel::MayFail,
        Some(_) => Sequel::Succeeds,
    })
}

fn first_words(chain: &Chain) -> Option<&[String]> {
    chain.pipelines.first()?.commands.first()?.words()
}

/// The fate of one command of `chain`, found by its pipeline and its place in that.
pub fn fate(chain: &Chain, (at, index): (usize, usize), sequel: Sequel, shell: Shell) -> Fate {
    let (pipeline, later) = (&chain.pipelines[at], &chain.pipelines[at + 1..]);
    let knows_options = shell.known == Known::Fully;
    let replaces_the_shell = pipeline.commands[index].program() == "exec";
    if shell.known == Known::Nothing || replaces_the_shell {
        return Fate::Counts;
    }
    if index + 1 < pipeline.commands.len() {
        let last = pipeline.commands.last().map_or("", Command::program);
        let loses_status = knows_options && !shell.pipefail;
        match (FILTERS.contains(&last), loses_status) {
            (true, true) => return Fate::Swallowed(Swallow::Pipe),
            (true, false) => {}
            // Its output is searched or parsed, so it serves some other check.
            (false, _) => return Fate::Counts,
        }
    }
    if let Some(handler) = later.iter().position(|next| next.on_failure) {
        let is_excused = later[handler..].iter().all(pipeline_succeeds);
        return if is_excused {
            Fate::Swallowed(Swallow::OrTrue)
        } else {
            Fate::Counts
        };
    }
    // `set -e` passes over a failure before `&&`.
    let ends_the_script = shell.errexit && later.is_empty();
    match sequel {
        Sequel::Nothing | Sequel::Succeeds if chain.background => {
            Fate::Swallowed(Swallow::Background)
        }
        _ if ends_the_script || !knows_options || chain.background => Fate::Counts,
        Sequel::Nothing => Fate::Counts,
        Sequel::Succeeds => Fate::Swallowed(Swallow::LaterCommand),
        // `check && exit 0` leaves the failure to what follows.
        Sequel::MayFail if later.iter().any(leaves) => Fate::Counts,
        Sequel::MayFail => Fate::Masked,
    }
}

fn leaves(pipeline: &Pipeline) -> bool {
    pipeline
        .commands
        .iter()
        .any(|command| matches!(command.program(), "exit" | "return" | "break" | "continue"))
}

/// Whether the branches of an `if` only report what its condition found.
pub fn only_report(bodies: &[List]) -> bool {
    let mut pipelines = bodies.iter().flatten().flat_map(|chain| &chain.pipelines);
    pipelines.all(|pipeline| pipeline_succeeds(pipeline) && !leaves(pipeline))
}

fn chain_succeeds(chain: &Chain) -> bool {
    chain.pipelines.iter().all(pipeline_succeeds)
}

fn pipeline_succeeds(pipeline: &Pipeline) -> bool {
    pipeline.commands.iter().all(|command| match command {
        Command::Simple(simple) => simple_succeeds(simple),
        Command::Group { body, .. } => body.iter().all(chain_succeeds),
        _ => false,
    })
}

fn simple_succeeds(simple: &Simple) -> bool {
    // Leaving a marker for a later step to read handles the failure.
    let writes_a_file = simple
        .redirects
        .iter()
        .any(|(_, to)| !matches!(to.as_str(), "1" | "2" | "/dev/null"));
    match simple.words.first().map(String::as_str) {
        Some("return") => simple.words[1..] == ["0"],
        Some("touch" | "export" | "local") => false,
        _ => is_inert(&simple.words) && !writes_a_file,
    }
}
