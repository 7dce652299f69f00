//! just.

use super::invocation::{Line, Otherwise, Request};
use super::manifest::{MAX_INCLUDES, Manifest, Script, Target, recipe};
use super::runner::Runner;
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::{just, path};
use crate::scanner::Repo;

pub static RUNNER: Runner = Runner {
    prefix: "just",
    programs: &["just"],
    files: &["justfile", "Justfile", ".justfile", "JUSTFILE"],
    read,
    request,
    default_target: Manifest::first_plain_target,
    ..Runner::USUAL
};

fn request(_: &str, arguments: &[String]) -> Request {
    let line = Line::new(
        arguments,
        &[
            "-f",
            "--justfile",
            "-d",
            "--working-directory",
            "--set",
            "--shell",
            "--dotenv-path",
        ],
    );
    if line.has_only_options() {
        return Request::Program;
    }
    line.ask(&[line.word(0)], Otherwise::Fails)
}

fn read(repo: &Repo, manifest: &mut Manifest) {
    let (mut files, mut next) = (vec![manifest.path.clone()], 0);
    while let Some(file) = files.get(next).filter(|_| next < MAX_INCLUDES).cloned() {
        next += 1;
        let parsed = just::parse(repo.text(&file).unwrap_or(""));
        manifest.is_open |= repo.text(&file).is_none() || parsed.settings.contains("fallback");
        files.extend(
            parsed
                .imports
                .iter()
                .filter_map(|import| path::join(path::parent(&file), import)),
        );
        manifest.open_prefixes.extend(parsed.modules);
        let shell = Shell {
            pipefail: parsed.settings.contains("pipefail"),
            errexit: parsed.settings.contains("-e"),
        };
        let expand = |text: &str| just::expand(text, &parsed.variables);
        for found in parsed.recipes {
            let scripts = match found
                .body
                .first()
                .filter(|first| first.text.starts_with("#!"))
            {
                Some(first) if first.text.contains("sh") => {
                    // Blank lines are put back, so that positions hold.
                    let (mut text, mut at) = (String::new(), first.line);
                    for line in &found.body {
                        text.extend([
                            "\n".repeat(line.line.saturating_sub(at)).as_str(),
                            &line.text,
                        ]);
                        at = line.line + line.text.matches('\n').count();
                    }
                    vec![Script::new(
                        expand(&text),
                        &file,
                        first.line,
                        Shell::of_shebang(&first.text),
                    )]
                }
                Some(first) => vec![Script::opaque(&file, first.line)],
                None => recipe(&found.body, &file, shell, expand),
            };
            manifest.targets.push(
                Target::new(&found.name, Place::line(&file, found.line), scripts)
                    .needing(found.needs),
            );
        }
    }
}
