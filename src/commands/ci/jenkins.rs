//! Jenkins pipelines.

use super::pipeline::{Ci, CiStep, Idle};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::lines::{LineIndex, line_around};
use crate::parse::text::head;
use crate::scanner::Repo;

/// Between `sh` and the quote that opens its script.
const MAX_LEAD_BYTES: usize = 200;

pub fn read(repo: &Repo, ci: &mut Ci) {
    for file in repo.files_named("Jenkinsfile") {
        read_file(repo, &file.path, ci);
    }
}

/// Groovy is not evaluated: each `sh` step with a literal script is taken as run.
fn read_file(repo: &Repo, file: &str, ci: &mut Ci) {
    let text = repo.text(file).unwrap_or("");
    let (lines, has_timeout) = (LineIndex::new(text), text.contains("timeout("));
    let stages: Vec<usize> = text
        .match_indices("stage")
        .map(|(at, word)| at + word.len())
        .collect();
    if text.contains("@Library") || !text.contains("stage") {
        ci.unread.push(Place::file(file));
    }
    for (at, step) in text
        .match_indices("sh")
        .chain(text.match_indices("bat"))
        .filter(|&(at, _)| text[..at].ends_with([' ', '\t', '{', '\n']))
    {
        let call = &text[at + step.len()..];
        let Some(open) = head(call, MAX_LEAD_BYTES)
            .find(['"', '\'', '\n'])
            .filter(|&open| !call[open..].starts_with('\n') && call.starts_with([' ', '(']))
        else {
            continue;
        };
        if !ci.has_room(repo, file) {
            return;
        }
        let quote = if call[open..].starts_with("'''") || call[open..].starts_with("\"\"\"") {
            &call[open..open + 3]
        } else {
            &call[open..open + 1]
        };
        let script = call[open + quote.len()..]
            .split(quote)
            .next()
            .unwrap_or("")
            .to_owned();
        let stage = &text[stages[..stages.partition_point(|&end| end <= at)]
            .last()
            .map_or(0, |&end| end)..at];
        let may_fail = line_around(text, at).contains("returnStatus")
            || stage.contains("buildResult: 'SUCCESS'");
        // A script with a shebang is run as it says, without the `-e` that Jenkins adds.
        let shell = if script.starts_with("#!") {
            Shell::of_script(&script)
        } else {
            Shell::ERREXIT
        };
        let (place, label) = (
            Place::line(file, lines.line(at)),
            stage.lines().next().unwrap_or("").to_owned(),
        );
        ci.steps.push(
            CiStep {
                place,
                script,
                label,
                has_timeout,
                ..CiStep::gating(shell)
            }
            .unless(may_fail.then_some(Idle::MayFail)),
        );
    }
}
