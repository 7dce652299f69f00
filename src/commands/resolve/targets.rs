//! The walk through a runner's targets.

use super::frame::Frame;
use super::walk::Walk;
use crate::commands::jobs::Jobs;
use crate::commands::missing::{Absence, Certainty, Missing};
use crate::commands::runners::{Invocation, Manifest, Target, Want};
use crate::commands::status::{Shell, Swallow};
use crate::commands::tools;
use crate::parse::names::closest;
use crate::parse::path;
use crate::parse::shell::{Simple, is_dynamic};

impl Walk<'_> {
    pub fn invoke(
        &mut self,
        invocation: Invocation,
        argv: &[String],
        simple: &Simple,
        frame: &Frame,
    ) {
        let mut inner = frame.clone();
        if invocation.ignores_errors {
            inner.swallow(Swallow::IgnorePrefix, &frame.place_of(simple));
        }
        inner.is_altered |= invocation.is_altered;
        self.found.promised = self.found.promised | invocation.promised;
        let first_step = self.found.steps.len();
        // The line stands for itself as a step when some of what it asks for cannot be followed.
        let (mut own_jobs, mut starts_a_program) = (None, false);
        for want in invocation.wants {
            match want {
                Want::Target {
                    manifest,
                    name,
                    arguments,
                } => {
                    self.promise(&name);
                    self.target(&manifest, &name, &arguments, &inner);
                }
                Want::Program { argv, folder } => {
                    starts_a_program = true;
                    self.unwrap(
                        &argv,
                        simple,
                        &Frame {
                            folder,
                            depth: frame.depth + 1,
                            ..frame.clone()
                        },
                    );
                }
                Want::Absent(missing) => {
                    let is_meant = missing.certainty > Certainty::Possible;
                    if is_meant && matches!(missing.kind, Absence::Target | Absence::Subcommand) {
                        self.promise(&missing.name);
                    }
                    own_jobs = Some(if is_meant {
                        Jobs::NONE
                    } else {
                        tools::jobs_of(argv)
                    });
                    self.miss_target(frame, simple, missing);
                }
                Want::Unknown(name) => {
                    self.promise(&name);
                    own_jobs = Some(tools::jobs_of(argv));
                    self.found.is_partial = true;
                    if frame.depth == 0 && !is_dynamic(&name) {
                        self.found.unchecked.get_or_insert(name);
                    }
                }
            }
        }
        if let Some(jobs) = own_jobs.filter(|_| !starts_a_program) {
            self.step(
                argv,
                jobs,
                simple,
                &Frame {
                    swallowed: inner.swallowed,
                    ..frame.clone()
                },
            );
        } else if inner.is_altered && self.found.steps[first_step..].iter().all(|step| step.inert) {
            self.give_up(frame);
        }
    }

    fn promise(&mut self, name: &str) {
        self.found.promised = self.found.promised | Jobs::promised_by(name);
    }

    fn miss_target(&mut self, frame: &Frame, simple: &Simple, missing: Missing) {
        // With no runner's file at all, an earlier step may have written one.
        let may_be_written = missing.manifest.is_none()
            && missing.kind == Absence::Target
            && self.may_have_written();
        self.miss(
            frame,
            simple,
            if may_be_written {
                missing.at_most(Certainty::Possible)
            } else {
                missing
            },
        );
    }

    fn target(&mut self, manifest: &Manifest, name: &str, arguments: &[String], frame: &Frame) {
        if self.is_too_deep(frame) {
            return self.give_up(frame);
        }
        let targets: Vec<&Target> = manifest.find(name).collect();
        if frame.depth == 0 {
            self.found
                .targets
                .extend(targets.first().map(|target| target.place.clone()));
        }
        if !self.is_new(
            &manifest.path,
            format!("{name} {}", arguments.join(" ")),
            frame,
        ) {
            return;
        }
        self.found.reached.push(name.to_owned());
        if targets.is_empty() {
            self.give_up(frame);
        }
        for target in targets {
            let folder = path::join(&manifest.folder, &target.folder)
                .filter(|folder| !is_dynamic(folder) && self.files.repo.is_folder(folder));
            let mut inner = frame.enter(folder, target.place.clone(), Shell::PLAIN);
            inner.guarded |= target.is_conditional;
            if let Some(how) = target.swallow {
                inner.swallow(how, &target.place);
            }
            self.needs(manifest, &target.needs, &inner);
            self.scripts(target, arguments, &inner);
            self.needs(manifest, &target.then, &inner);
        }
    }

    fn needs(&mut self, manifest: &Manifest, names: &[String], frame: &Frame) {
        let repo = self.files.repo;
        for name in names {
            if !self.has_room(frame) {
                return;
            }
            // A wildcard among a Makefile's prerequisites stands for names that were not worked out.
            let is_unread = name.contains('*') && manifest.needs_may_be_computed;
            if !is_unread && manifest.has(name) {
                self.promise(name);
                self.target(manifest, name, &[], frame);
            } else if !repo.exists(&path::child(&manifest.folder, name)) {
                self.promise(name);
                if manifest.surely_lacks(repo, name) {
                    let nearest = closest(name, manifest.names()).map(str::to_owned);
                    self.miss(
                        frame,
                        &Simple::default(),
                        Missing {
                            manifest: Some(manifest.path.clone()),
                            nearest,
                            ..Missing::new(Absence::Target, name)
                        },
                    );
                }
                self.step(
                    std::slice::from_ref(name),
                    Jobs::NONE,
                    &Simple::default(),
                    frame,
                );
            }
        }
    }

    fn scripts(&mut self, target: &Target, arguments: &[String], frame: &Frame) {
        for (index, script) in target.scripts.iter().enumerate() {
            if !self.has_room(frame) {
                return;
            }
            let mut inner = Frame {
                depth: frame.depth,
                ..frame.enter(frame.folder.clone(), script.place.clone(), script.shell)
            };
            inner.guarded |= script.is_conditional;
            if script.ignores_errors {
                inner.swallow(Swallow::IgnorePrefix, &script.place);
            }
            let mut text = script.text.clone();
            if target.appends_arguments && index + 1 == target.scripts.len() {
                // The first `--` only ends the runner's own options.
                let arguments = arguments
                    .strip_prefix(&["--".to_owned()])
                    .unwrap_or(arguments);
                let quoted = arguments
                    .iter()
                    .filter_map(|word| shlex::try_quote(word).ok());
                quoted.for_each(|word| text.extend([" ", &word]));
            }
            self.script(&text, &mut inner);
        }
    }
}
