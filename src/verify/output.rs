//! Reads what test runners and compilers print.

use std::time::Duration;

use crate::parse::credentials::redact;
use crate::parse::failures::MAVEN_TRAILER;
use crate::parse::pattern::Pattern;
use crate::parse::text::clipped;

const TELLING_LINES: usize = 8;
const SHORT_OUTPUT: usize = 14;
const LINE_WIDTH: usize = 200;

/// Summaries that give a number of tests.
static COUNTS: Pattern = Pattern::new(concat!(
    r"^Ran (\d+) tests?\b",
    r"|\b(\d+) (?:tests? )?(?:passed|passing|pass)\b",
    r"|^(?:#|ℹ) pass +(\d+)",
    r"|Tests run: (\d+)",
    r"|^(\d+) (?:examples?|runs?|tests?|scenarios?|specs?)\b",
    r"|^OK \((\d+) tests?",
    r"|^DONE (\d+) tests?",
));
static TIME_IN_TESTS: Pattern = Pattern::new(
    r"(?:\d passed(?:, [^;]*)?|^Ran \d+ tests?) in ([\d.]+)s|Time elapsed: ([\d.]+) s",
);
static SESSION_SKIPPED: Pattern = Pattern::new(r"^nox > Session \S+ skipped|^\s*\S+: SKIP \(");
static SESSION_PASSED: Pattern = Pattern::new(r"^nox > Session \S+ was successful|^\s*\S+: OK \(");
static NONE_RAN: Pattern = Pattern::new(
    r"\[no test files\]|\[no tests to run\]|(?i:\bno tests? (?:ran|found|files found|to run|executed)\b)",
);
/// Shows that tests ran, without saying how many.
static SOME_RAN: Pattern = Pattern::new(r"^ok\s|--- PASS|\bPASS(?:ED)?\b|✓|✔");
const BUILD_FAILURES: &[&str] = &[
    "error: could not compile",
    "[build failed]",
    "[setup failed]",
    "IndentationError:",
    "SyntaxError: invalid syntax",
    "SyntaxError: expected",
    "SyntaxError: 'return'",
    "SyntaxError: Illegal return",
    "SyntaxError: Unexpected token '",
    "error TS",
    "TSError",
    "Transform failed",
    "Jest encountered an unexpected token",
    "COMPILATION ERROR",
    "Compilation failed",
    ": error: ",
];
static TELLING: Pattern = Pattern::new(
    r"(?i)error|\bfail|panic|fatal|exception|assert|cannot|not found|no such|denied|expected|^E  |✕|✗|✖",
);
/// A runner saying that its child failed tells nothing new.
static NOISE: Pattern = Pattern::new(
    r"^make(?:\[\d+\])?: (?:\*\*\* \[|Entering|Leaving)|^npm (?:ERR!|error) (?:A complete|code|path)|^[\s=^~_-]*$|\.\.\. ok$",
);

/// At least how many tests passed. `None` when no known runner's summary is there.
pub fn tests_run(output: &str) -> Option<usize> {
    let count = |line: &str| COUNTS.groups(line).next()?.parse::<usize>().ok();
    let of_line = |line: &str| {
        count(line)
            .or_else(|| NONE_RAN.is_in(line).then_some(0))
            .or_else(|| SOME_RAN.is_in(line).then_some(1))
    };
    output
        .lines()
        .filter_map(of_line)
        .reduce(usize::saturating_add)
}

/// Whether nox or tox passed by skipping all that it was asked for.
pub fn skipped_everything(output: &str) -> bool {
    let has = |sign: &Pattern| output.lines().any(|line| sign.is_in(line));
    has(&SESSION_SKIPPED) && !has(&SESSION_PASSED)
}

/// The time that the runner says it took, which leaves out its launcher and any build.
pub fn time_in_tests(output: &str) -> Option<Duration> {
    let seconds = |line: &str| TIME_IN_TESTS.groups(line).next()?.parse::<f64>().ok();
    let total = output.lines().filter_map(seconds).reduce(|a, b| a + b)?;
    Duration::try_from_secs_f64(total).ok()
}

/// Whether a compiler turned the code down. What a `green` run prints too is no sign of that.
pub fn failed_to_build(output: &str, green: &str) -> bool {
    BUILD_FAILURES
        .iter()
        .any(|sign| output.contains(sign) && !green.contains(sign))
}

/// The few lines that say what went wrong, or else the last ones. Credentials are redacted.
pub fn telling_lines(output: &str) -> String {
    let output = redact(output);
    let lines: Vec<&str> = output
        .lines()
        .map(str::trim_end)
        .filter(|line| !NOISE.is_in(line) && !MAVEN_TRAILER.is_in(line))
        .collect();
    let telling: Vec<usize> = (0..lines.len())
        .filter(|&at| TELLING.is_in(lines[at]))
        .collect();
    // The first complaint is often the cause, and the last lines sum up.
    let mut chosen: Vec<usize> = telling
        .iter()
        .take(3)
        .chain(telling.iter().rev().take(3))
        .copied()
        .collect();
    let room = if telling.is_empty() { TELLING_LINES } else { 2 };
    chosen.extend(lines.len().saturating_sub(room)..lines.len());
    chosen.sort_unstable();
    chosen.dedup();
    chosen
        .into_iter()
        .map(|at| format!("\n{}", clipped(lines[at], LINE_WIDTH)))
        .collect()
}

/// What to show of a run: all of it if it is short, or else its end or what went wrong. Credentials are redacted.
pub fn excerpt(output: &str, has_passed: bool) -> String {
    let redacted = redact(output);
    let all: Vec<&str> = redacted
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect();
    let telling;
    let kept: Vec<&str> = if all.len() <= SHORT_OUTPUT {
        all.clone()
    } else if has_passed {
        all[all.len() - TELLING_LINES..].to_vec()
    } else {
        telling = telling_lines(output);
        telling.lines().filter(|line| !line.is_empty()).collect()
    };
    let cut = (kept.len() < all.len()).then(|| format!("[… {}/{}]", kept.len(), all.len()));
    let lines = kept.iter().map(|line| clipped(line, LINE_WIDTH));
    cut.into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_tests_across_runners() {
        let summaries = [
            ("Ran 0 tests in 0.000s\n\nOK", Some(0)),
            ("===== 3 passed, 1 skipped in 0.1s =====", Some(3)),
            (
                "test result: ok. 0 passed; 0 failed\ntest result: ok. 4 passed; 0 failed",
                Some(4),
            ),
            (
                "?   \tshop/cmd\t[no test files]\nok  \tshop\t0.1s [no tests to run]",
                Some(0),
            ),
            ("?   \tshop/cmd\t[no test files]\nok  \tshop\t0.1s", Some(1)),
            ("No tests found, exiting with code 0", Some(0)),
            ("  0 passing (1ms)", Some(0)),
            ("all good", None),
        ];
        for (output, expected) in summaries {
            assert_eq!(tests_run(output), expected, "{output}");
        }
    }

    #[test]
    fn a_launcher_that_skips_every_session_has_checked_nothing() {
        let skipped = "nox > Session lint skipped: Python interpreter 3.9 not found.\n";
        assert!(skipped_everything(skipped));
        assert!(!skipped_everything(&format!(
            "{skipped}nox > Session test was successful."
        )));
    }

    #[test]
    fn the_runners_own_time_is_read() {
        let time = time_in_tests("=== 3 passed, 1 skipped in 1.50s ===");
        assert_eq!(time, Some(Duration::from_millis(1500)));
        assert_eq!(
            time_in_tests("ok. 4 passed; 0 failed; finished in 0.01s"),
            None
        );
    }

    #[test]
    fn the_cause_is_picked_out_of_long_output() {
        let output = format!(
            "{0}KeyError: 'rate'\n{0}make: *** [Makefile:2: test] Error 1\n",
            "working\n".repeat(50)
        );
        assert_eq!(
            telling_lines(&output),
            "\nKeyError: 'rate'\nworking\nworking"
        );
    }
}
