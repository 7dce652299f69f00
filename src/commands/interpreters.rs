//! Programs that run a script, and where its name stands on their line.

use super::status::SHELLS;
use crate::parse::text::starts_with_any;

struct Interpreter {
    is_named: fn(&str) -> bool,
    /// The words that may stand before the script: those that take no value, and those that take one.
    flags: &'static [&'static str],
    valued: &'static [&'static str],
    /// How its options start that carry their value with them.
    attached: &'static [&'static str],
}

const INTERPRETERS: &[Interpreter] = &[
    Interpreter {
        is_named: |name| SHELLS.contains(&name),
        flags: &["-e", "-x", "-u", "-eu", "-ex", "-eux"],
        valued: &[],
        attached: &[],
    },
    Interpreter {
        is_named: is_python,
        flags: &["-u", "-B", "-O", "-3"],
        valued: &["-W", "-X"],
        attached: &["-W", "-X"],
    },
    Interpreter {
        is_named: |name| matches!(name, "node" | "tsx" | "ts-node" | "bun" | "deno"),
        flags: &["run", "-A", "--watch", "--inspect", "--no-warnings"],
        valued: &["-r", "--require", "--import", "--loader"],
        attached: &[
            "--allow-",
            "--env-file=",
            "--experimental-",
            "--max-old-space-size=",
        ],
    },
    Interpreter {
        is_named: |name| matches!(name, "pwsh" | "powershell"),
        flags: &["-File", "-NoProfile", "-NoLogo", "-c", "-Command"],
        valued: &["-ExecutionPolicy"],
        attached: &[],
    },
    Interpreter {
        is_named: |name| name == "php",
        flags: &["-n"],
        valued: &["-d", "-c"],
        attached: &["-d"],
    },
    Interpreter {
        is_named: |name| matches!(name, "ruby" | "perl"),
        flags: &[],
        valued: &[],
        attached: &[],
    },
];

pub fn is_python(program: &str) -> bool {
    let is_a_version = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || c == '.');
    program == "py" || program.strip_prefix("python").is_some_and(is_a_version)
}

/// The index of the first word after the interpreter and its known options, or 0 if there is no interpreter.
pub fn script_position(argv: &[String]) -> usize {
    let program = argv.first().map_or("", String::as_str);
    let Some(interpreter) = INTERPRETERS.iter().find(|known| (known.is_named)(program)) else {
        return 0;
    };
    let mut at = 1;
    while let Some(word) = argv.get(at).map(String::as_str) {
        if interpreter.valued.contains(&word) {
            at += 2;
        } else if interpreter.flags.contains(&word) || starts_with_any(word, interpreter.attached) {
            at += 1;
        } else {
            break;
        }
    }
    at
}
