//! Makefiles and justfiles, whose targets hold lines of shell.

use super::{Manifest, Script, Target};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::make::RecipeLine;
use crate::parse::{just, make, path};
use crate::scanner::Repo;

const MAX_INCLUDES: usize = 64;

pub fn recipe(
    lines: &[RecipeLine],
    file: &str,
    shell: Shell,
    expand: impl Fn(&str) -> String,
) -> Vec<Script> {
    let script = |line: &RecipeLine| {
        // A variable may hold the prefix, as in `$(Q)pytest`.
        let expanded = RecipeLine::new(&expand(&line.text), line.line);
        Script {
            ignores_errors: line.ignores_errors || expanded.ignores_errors,
            ..Script::new(expanded.text, file, line.line, shell)
        }
    };
    lines.iter().map(script).collect()
}

pub fn read_make(repo: &Repo, manifest: &mut Manifest) {
    let mut variables = make::Variables::default();
    let (mut files, mut rules, mut next) = (vec![manifest.path.clone()], Vec::new(), 0);
    while let Some(file) = files.get(next).filter(|_| next < MAX_INCLUDES).cloned() {
        next += 1;
        let parsed = make::parse(repo.text(&file).unwrap_or(""));
        manifest.is_open |= parsed.generates_rules || repo.text(&file).is_none();
        for (name, value) in parsed.variables.0 {
            variables.0.entry(name).or_insert(value);
        }
        rules.extend(parsed.rules.into_iter().map(|rule| (file.clone(), rule)));
        for include in parsed
            .includes
            .iter()
            .map(|include| variables.expand(include))
        {
            for word in include
                .split_whitespace()
                .filter(|word| !word.contains(".env"))
            {
                let pattern = path::join(&manifest.folder, word).unwrap_or_default();
                let found: Vec<String> = repo
                    .matching(&pattern)
                    .into_iter()
                    .map(str::to_owned)
                    .collect();
                manifest.is_open |= found.is_empty();
                files.extend(
                    found
                        .into_iter()
                        .filter(|path| !files.contains(path))
                        .collect::<Vec<_>>(),
                );
            }
        }
    }
    let flags = variables.expand("$(SHELL) $(.SHELLFLAGS)");
    let shell = Shell {
        pipefail: flags.contains("pipefail"),
        errexit: flags
            .split(' ')
            .any(|flag| flag.starts_with('-') && flag.contains('e')),
    };
    for (file, rule) in rules {
        let names = variables.expand(&rule.targets);
        manifest.is_open |=
            names.contains('$') && !names.contains(['/', '.']) || names == ".DEFAULT";
        // A name that is only declared phony is a target that does nothing.
        let names = if names == ".PHONY" {
            variables.expand(&rule.prerequisites)
        } else {
            names
        };
        for name in names.split_whitespace() {
            let needs = if rule.targets == ".PHONY" {
                String::new()
            } else {
                variables.expand(&rule.prerequisites)
            };
            let scripts = recipe(&rule.recipe, &file, shell, |text| {
                variables.expand(&text.replace("$@", name))
            });
            let target = Target::new(
                &name.replace('%', "*"),
                Place::line(&file, rule.line),
                scripts,
            );
            manifest
                .targets
                .push(target.needing(needs.split_whitespace().map(str::to_owned).collect()));
        }
    }
    manifest
        .targets
        .sort_by_key(|target| target.scripts.is_empty() && target.needs.is_empty());
}

pub fn read_just(repo: &Repo, manifest: &mut Manifest) {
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
