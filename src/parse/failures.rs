//! How test runners and other programs say that something failed.

use super::pattern::Pattern;

static FAILED_TEST: Pattern = Pattern::new(concat!(
    r"^\s*(?:FAILED|FAIL:?|--- FAIL:|not ok \d+|✘ \[fail\]:) ",
    r"|^test \S+ \.\.\. FAILED",
    r"|\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?)\b",
    r"|^(?:#|ℹ) fail +[1-9]",
    r"|\b(?:Failures|Errors): [1-9]",
));
static COMPLAINT: Pattern =
    Pattern::new(r"(?i)error|\bfail|panic|fatal|exception|cannot|not found|no such|denied");
/// A task runner saying that its child failed tells nothing new.
static RELAYED: Pattern = Pattern::new(
    r"^make(?:\[\d+\])?: \*\*\* \[|^npm (?:ERR!|error) |^\s*evaluation failed :\(|^\s*\S+: FAIL code ",
);
/// What Maven prints after any failure.
pub static MAVEN_TRAILER: Pattern = Pattern::new(
    r"^\[ERROR\] *(?:$|-> \[Help|\[Help|To see the full|Re-run Maven|For more information)",
);

/// Whether a test runner reports a failed test.
pub fn tests_failed(output: &str) -> bool {
    output.lines().any(|line| FAILED_TEST.is_in(line))
}

/// The line that best says why a command failed: the first failed test, else the last complaint, else the last line.
pub fn failure_line(output: &str) -> Option<&str> {
    let lines = || output.lines().filter(|line| !line.trim().is_empty());
    let own = || lines().filter(|line| !RELAYED.is_in(line) && !MAVEN_TRAILER.is_in(line));
    own()
        .find(|line| FAILED_TEST.is_in(line))
        .or_else(|| own().rfind(|line| COMPLAINT.is_in(line)))
        .or_else(|| own().next_back())
        .or_else(|| lines().next_back())
        .map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_failed_test_is_preferred_to_what_follows_it() {
        let output = "FAILED tests/a.py::test_sum\n1 failed\nResolved 4 packages\n";
        assert_eq!(failure_line(output), Some("FAILED tests/a.py::test_sum"));
        let output = "KeyError: 'rate'\ndone\nmake: *** [Makefile:2: test] Error 1";
        assert_eq!(failure_line(output), Some("KeyError: 'rate'"));
        let output =
            "[ERROR] Failed to execute goal\n[ERROR] \n[ERROR] [Help 1] http://example.org";
        assert_eq!(failure_line(output), Some("[ERROR] Failed to execute goal"));
        assert_eq!(failure_line("one\ntwo\n\n"), Some("two"));
    }

    #[test]
    fn a_linter_or_a_count_of_zero_is_no_failed_test() {
        assert!(tests_failed("# pass 3\n# fail 1"));
        assert!(!tests_failed(
            "4 passed; 0 failed\n# fail 0\n✖ 1 problem (1 error)"
        ));
    }
}
