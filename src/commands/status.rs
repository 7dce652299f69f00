//! Whether a command's failure reaches the exit status of its script.

use super::jobs::INERT;
use crate::parse::shell::{Chain, Command, Pipeline};

/// Programs that succeed whatever they are fed.
const FILTERS: &[&str] = &[
    "tee", "cat", "head", "tail", "sed", "sort", "uniq", "tr", "cut", "less", "more", "column",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swallow {
    OrTrue,
    Pipe,
    LaterCommand,
    IgnorePrefix,
    ExitZeroFlag,
}

/// The options that decide which failures end a script.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shell {
    pub errexit: bool,
    pub pipefail: bool,
}

impl Shell {
    pub const PLAIN: Shell = Shell {
        errexit: false,
        pipefail: false,
    };
    pub const ERREXIT: Shell = Shell {
        errexit: true,
        pipefail: false,
    };
    pub const STRICT: Shell = Shell {
        errexit: true,
        pipefail: true,
    };

    pub fn of_shebang(line: &str) -> Shell {
        Shell {
            errexit: line
                .split(' ')
                .any(|flag| flag.starts_with('-') && flag.contains('e')),
            pipefail: line.contains("pipefail"),
        }
    }
}

pub fn last_that_may_fail(chains: &[Chain]) -> Option<usize> {
    chains
        .iter()
        .rposition(|chain| !chain.pipelines.iter().all(always_succeeds))
}

/// What hides the failure of one command of `chain`, found by its pipeline and its place in that.
/// The chain `is_overwritten` if others follow it, and all of them succeed.
pub fn swallow(
    chain: &Chain,
    (at, index): (usize, usize),
    is_overwritten: bool,
    shell: Shell,
) -> Option<Swallow> {
    let (pipeline, later) = (&chain.pipelines[at], &chain.pipelines[at + 1..]);
    let ends_in_filter = matches!(pipeline.commands.last(), Some(Command::Simple(last)) if last.words.first().is_some_and(|word| FILTERS.contains(&word.as_str())));
    if index + 1 < pipeline.commands.len() && !shell.pipefail && ends_in_filter {
        return Some(Swallow::Pipe);
    } else if index + 1 < pipeline.commands.len() && !ends_in_filter {
        // Its output is searched or parsed, so it serves some other check.
        return None;
    } else if let Some(handler) = later.iter().position(|next| next.on_failure) {
        return later[handler..]
            .iter()
            .all(always_succeeds)
            .then_some(Swallow::OrTrue);
    }
    (!shell.errexit && !chain.background && is_overwritten).then_some(Swallow::LaterCommand)
}

fn always_succeeds(pipeline: &Pipeline) -> bool {
    pipeline.commands.iter().all(|command| match command {
        Command::Simple(simple) => match simple.words.as_slice() {
            [exit, status @ ..] if exit == "exit" || exit == "return" => status == ["0"],
            // Writing a marker for a later step to read handles the failure.
            [program, ..] => {
                INERT.contains(&program.as_str())
                    && !matches!(
                        program.as_str(),
                        "touch" | "export" | "source" | "." | "local"
                    )
                    && simple
                        .redirects
                        .iter()
                        .all(|(_, to)| matches!(to.as_str(), "1" | "2" | "/dev/null"))
            }
            [] => false,
        },
        Command::Group { body, .. } => body
            .iter()
            .flat_map(|chain| &chain.pipelines)
            .all(always_succeeds),
        _ => false,
    })
}
