//! Jenkins pipelines.

use super::{Ci, CiStep};
use crate::facts::commands::Shell;
use crate::model::Place;
use crate::parse::lines::{line_around, line_at};
use crate::scanner::Repo;

pub fn read(repo: &Repo, ci: &mut Ci) {
    for file in repo.files_named("Jenkinsfile") {
        read_file(&file.path, repo.text(&file.path).unwrap_or(""), ci);
    }
}

/// Groovy is not evaluated: each `sh` step with a literal script is taken as run.
fn read_file(file: &str, text: &str, ci: &mut Ci) {
    if text.contains("@Library") || !text.contains("stage") {
        ci.unread.push(Place::file(file));
    }
    for (at, _) in text
        .match_indices("sh")
        .chain(text.match_indices("bat"))
        .filter(|&(at, _)| text[..at].ends_with([' ', '\t', '{', '\n']))
    {
        let call = text[at..].trim_start_matches(char::is_alphabetic);
        let Some(open) = call
            .find(['"', '\'', '\n'])
            .filter(|&open| !call[open..].starts_with('\n') && call.starts_with([' ', '(']))
        else {
            continue;
        };
        let quote = if call[open..].starts_with("'''") || call[open..].starts_with("\"\"\"") {
            &call[open..open + 3]
        } else {
            &call[open..open + 1]
        };
        let script = call[open + quote.len()..].split(quote).next().unwrap_or("").to_owned();
        let stage = text[..at].rsplit("stage").next().unwrap_or("");
        let gates = !line_around(text, at).contains("returnStatus") && !stage.contains("buildResult: 'SUCCESS'");
        let (place, label) = (Place::line(file, line_at(text, at)), stage.lines().next().unwrap_or("").to_owned());
        ci.steps.push(CiStep {
            place,
            script,
            label,
            gates,
            shell: Shell::ERREXIT,
            has_timeout: text.contains("timeout("),
            ..CiStep::default()
        });
    }
}
