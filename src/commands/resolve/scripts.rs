//! The walk into the scripts that a command starts, and whether the files that it names are there.

use super::frame::Frame;
use super::walk::Walk;
use crate::commands::jobs::Jobs;
use crate::commands::missing::{Absence, Certainty, Missing};
use crate::commands::resolution::Step;
use crate::commands::runners::{Line, Options};
use crate::commands::status::{SHELLS, Shell, Swallow};
use crate::commands::{interpreters, tools, wrappers};
use crate::model::{Job, Place};
use crate::parse::shell::{Simple, is_dynamic};
use crate::parse::{glob, path};

const SCRIPT_EXTENSIONS: &[&str] = &[
    "sh", "bash", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "php", "pl", "ps1",
];
const SCRIPT_FOLDERS: &[&str] = &["bin", "script", "scripts"];
/// Folders that builds and installers fill, whether or not git ignores them.
const OUTPUT_FOLDERS: &[&str] = &[
    "dist",
    "build",
    "out",
    "target",
    "_build",
    ".build",
    ".output",
    ".next",
    "node_modules",
    "vendor",
    "venv",
    ".venv",
    "env",
    "tmp",
];
/// Inert programs that still make files.
const WRITERS: &[&str] = &["cp", "mv", "ln", "tee"];
/// The names of a program's main file.
const ENTRY_POINTS: &[&str] = &["main", "app", "server", "index", "cli", "__main__"];

impl Walk<'_> {
    /// `sh -c '...'`, `nix-shell --run '...'` and `concurrently "a" "b"`.
    pub fn inline_script(&mut self, argv: &[String], simple: &Simple, frame: &Frame) -> bool {
        let after = |is_marker: fn(&str) -> bool| {
            argv.iter()
                .position(|word| is_marker(word))
                .filter(|at| at + 1 < argv.len())
        };
        let (scripts, shell) = match path::name(&argv[0]) {
            shell if SHELLS.contains(&shell) => {
                let options_end = argv
                    .iter()
                    .position(|word| word.contains([' ', '.']))
                    .unwrap_or(argv.len());
                let Some(at) = after(|word| {
                    word.starts_with('-') && !word.starts_with("--") && word.contains('c')
                })
                .filter(|&at| at < options_end) else {
                    return false;
                };
                (
                    vec![argv[at + 1].clone()],
                    Shell::started_by(&argv[..=at].join(" ")),
                )
            }
            "nix-shell" => (
                Vec::from_iter(
                    after(|word| word == "--run" || word == "--command")
                        .map(|at| argv[at + 1].clone()),
                ),
                Shell::UNKNOWN,
            ),
            "concurrently" => {
                let commands = argv[1..].iter().filter(|word| word.contains([' ', ':']));
                (
                    commands
                        .map(|word| word.replace("npm:", "npm run "))
                        .collect(),
                    Shell::PLAIN,
                )
            }
            _ => return false,
        };
        for script in &scripts {
            self.script(
                script,
                &mut frame.enter(frame.folder.clone(), frame.place_of(simple), shell),
            );
        }
        !scripts.is_empty()
    }

    pub fn script_file(&mut self, argv: &[String], simple: &Simple, frame: &Frame) -> bool {
        let repo = self.files.repo;
        let is_shell = SHELLS.contains(&argv[0].as_str());
        let at = interpreters::script_position(argv);
        let is_interpreter = at > 0;
        let Some(name) = argv
            .get(at)
            .map(|name| name.replace('\\', "/"))
            .filter(|name| is_plain_path(name))
        else {
            return false;
        };
        let has_extension = SCRIPT_EXTENSIONS.contains(&path::extension(&name));
        // Any other bare name is looked for on the PATH.
        let is_a_path = name.contains('/')
            || has_extension && is_interpreter
            || wrappers::PROJECT_SCRIPTS.contains(&name.as_str());
        let Some(file) = frame
            .folder
            .as_ref()
            .and_then(|folder| path::join(folder, &name))
            .filter(|_| is_a_path || has_extension)
        else {
            return false;
        };
        if !repo.is_file(&file) {
            let is_among_scripts = SCRIPT_FOLDERS.contains(&path::parent(&file))
                && repo.is_folder(path::parent(&file));
            let is_launcher = matches!(path::name(&name), "gradlew" | "mvnw" | "artisan");
            if is_a_path && (has_extension || is_launcher || is_among_scripts) {
                self.miss_path(frame, simple, &file, Missing::new(Absence::Script, &name));
            }
            return false;
        }
        self.found.reached.push(name.clone());
        if wrappers::is_known_program(path::name(&name)) {
            return false;
        }
        if frame.depth == 0 {
            self.found.targets.push(Place::file(&file));
        }
        let given_shell = is_shell.then(|| Shell::started_by(&argv[..at].join(" ")));
        self.enter_script(&file, given_shell, argv, simple, frame);
        true
    }

    fn enter_script(
        &mut self,
        file: &str,
        given_shell: Option<Shell>,
        argv: &[String],
        simple: &Simple,
        frame: &Frame,
    ) {
        let text = self.files.repo.text(file).unwrap_or("");
        let promised = Jobs::promised_by(path::stem(file));
        let by_shebang = Shell::of_script(text);
        let is_for_windows = matches!(path::extension(file), "ps1" | "cmd" | "bat");
        let is_shell = matches!(path::extension(file), "sh" | "bash")
            || text.starts_with("#!") && by_shebang != Shell::FOREIGN;
        if text.is_empty() || !is_shell && !is_for_windows {
            let is_entry_point = promised.is_empty() && ENTRY_POINTS.contains(&path::stem(file));
            let jobs = if is_entry_point {
                Jobs::of(Job::Run)
            } else {
                promised
            };
            return self.step(argv, jobs | tools::jobs_of(argv), simple, frame);
        }
        self.found.promised = self.found.promised | promised;
        if !self.is_new(file, String::new(), frame) {
            return;
        }
        let mut inner = frame.enter(
            frame.folder.clone(),
            Place::line(file, 1),
            given_shell.unwrap_or(by_shebang),
        );
        if is_for_windows {
            self.step(argv, Jobs::NONE, simple, frame);
            self.windows_script(
                text,
                &Frame {
                    shell: Shell::FOREIGN,
                    guarded: true,
                    is_altered: true,
                    ..inner
                },
            );
        } else {
            self.script(text, &mut inner);
        }
    }

    /// PowerShell and batch files are not parsed. Each statement that starts with a known program is taken as run.
    fn windows_script(&mut self, text: &str, frame: &Frame) {
        let statements = text.lines().enumerate().flat_map(|(line, text)| {
            text.split(['{', '}', ';'])
                .map(move |statement| (line, statement))
        });
        let commands = statements.filter_map(|(line, statement)| {
            let statement = statement
                .trim()
                .trim_start_matches(['&', '@', ' '])
                .trim_start_matches("call ");
            let program = statement.split(' ').next()?.trim_end_matches(".exe");
            (wrappers::is_known_program(program) || program.ends_with(".ps1"))
                .then(|| (line, statement.replacen(".exe ", " ", 1)))
        });
        for (line, command) in commands {
            if !self.has_room(frame) {
                return;
            }
            self.script(
                &command,
                &mut Frame {
                    place: Place::line(&frame.place.path, line + 1),
                    ..frame.clone()
                },
            );
        }
    }

    /// A program that is neither a runner nor one of the repository's scripts.
    pub fn tool(&mut self, argv: &[String], simple: &Simple, frame: &Frame) {
        let mut frame = frame.clone();
        let place = frame.place_of(simple);
        if tools::is_told_to_succeed(argv) {
            frame.swallow(Swallow::ExitZeroFlag, &place);
        }
        match path::name(&argv[0]) {
            "tsc" | "vue-tsc" if self.checks_no_files(&argv[1..], &frame) => {
                frame.swallow(Swallow::NoFiles, &place)
            }
            "pip" | "pip3" if argv.get(1).is_some_and(|verb| verb == "install") => {
                self.requirements(&argv[2..], simple, &frame)
            }
            _ => {}
        }
        let service = wrappers::service_run_by(argv).map_or(Jobs::NONE, Jobs::promised_by);
        self.step(argv, tools::jobs_of(argv) | service, simple, &frame);
    }

    /// Without `--build`, tsc does not follow a project's references.
    fn checks_no_files(&self, arguments: &[String], frame: &Frame) -> bool {
        const OPTIONS: Options = Options {
            flags: &[
                "--noEmit",
                "--pretty",
                "--skipLibCheck",
                "--strict",
                "--incremental",
            ],
            valued: &["-p", "--project"],
            ..Options::NONE
        };
        let (repo, line) = (self.files.repo, Line::whole(arguments, &OPTIONS));
        let project = frame
            .folder
            .as_ref()
            .and_then(|folder| match line.value(OPTIONS.valued) {
                Some(project) => path::join(folder, project)
                    .map(|place| repo.first_of(&place, &["tsconfig.json"]).unwrap_or(place)),
                None => repo.nearest(folder, &["tsconfig.json"]),
            });
        let Some(settings) = project.and_then(|file| repo.data(&file)) else {
            return false;
        };
        let is_empty = |key: &str| settings[key].is_list() && settings[key].items().is_empty();
        let includes_nothing =
            is_empty("include") || !settings.has("include") && !settings.has("extends");
        let is_plain = line.is_understood() && line.words.is_empty() && !line.is_query();
        is_plain && is_empty("files") && includes_nothing && settings["references"].exists()
    }

    fn requirements(&mut self, arguments: &[String], simple: &Simple, frame: &Frame) {
        const OPTIONS: Options = Options {
            flags: &["-U", "-q"],
            valued: &["-r", "--requirement"],
            ..Options::NONE
        };
        let names = Line::whole(arguments, &OPTIONS).all(OPTIONS.valued);
        for name in names
            .into_iter()
            .map(|name| name.replace('\\', "/"))
            .filter(|name| is_plain_path(name))
        {
            match frame
                .folder
                .as_ref()
                .and_then(|folder| path::join(folder, &name))
            {
                Some(file) if self.files.repo.exists(&file) => self.found.reached.push(name),
                Some(file) => {
                    self.miss_path(frame, simple, &file, Missing::new(Absence::Input, &name))
                }
                None => {}
            }
        }
    }

    /// Records that `file` is absent, unless a build, an installer or an earlier step supplies it.
    pub fn miss_path(&mut self, frame: &Frame, simple: &Simple, file: &str, missing: Missing) {
        let repo = self.files.repo;
        let mut parts = file.split('/');
        let is_output = parts.any(|part| OUTPUT_FOLDERS.contains(&part))
            && !repo.is_folder(path::parent(file))
            || OUTPUT_FOLDERS.contains(&path::name(file));
        let names_it = |step: &Step| {
            step.argv
                .iter()
                .chain(step.redirects.iter().map(|(_, to)| to))
                .any(|word| word.contains(path::name(file)))
        };
        let is_supplied = is_output
            || self.found.steps.iter().any(names_it)
            || self
                .found
                .reached
                .iter()
                .any(|target| path::ends_with(file, target));
        if is_supplied
            || repo.exists(file)
            || self.has_source(file)
            || repo.is_ignored(file)
            || repo.is_out_of_sight(file)
        {
            return;
        }
        let is_among_scripts = SCRIPT_FOLDERS.contains(&path::name(path::parent(file)))
            && repo.is_folder(path::parent(file));
        let certainty = match (self.may_have_written(), is_among_scripts) {
            (true, false) => Certainty::Possible,
            // A recipe may start what another target builds.
            (false, false)
                if frame.depth > 0
                    && !repo.is_folder(path::parent(file))
                    && !SCRIPT_FOLDERS.contains(&path::parent(file)) =>
            {
                Certainty::Likely
            }
            _ => Certainty::Certain,
        };
        self.miss(frame, simple, missing.at_most(certainty));
    }

    /// Node tries an extension by itself, and a compiler or `configure` writes the file from another beside it.
    fn has_source(&self, file: &str) -> bool {
        let compiled_from = file.strip_suffix("js").map(|stem| {
            format!(
                "{}.ts",
                stem.trim_end_matches(['m', 'c']).trim_end_matches('.')
            )
        });
        let longer = ["js", "ts", "in"].map(|extension| format!("{file}.{extension}"));
        longer
            .iter()
            .chain(&compiled_from)
            .any(|source| self.files.repo.is_file(source))
    }

    /// Whether a step so far may have made files.
    pub fn may_have_written(&self) -> bool {
        let only_checks = |step: &Step| {
            [Job::Test, Job::Lint, Job::Format]
                .iter()
                .any(|&job| step.jobs.has(job))
        };
        self.found.steps.iter().any(|step| {
            if step.inert {
                WRITERS.contains(&step.program())
            } else {
                !only_checks(step)
            }
        })
    }
}

fn is_plain_path(word: &str) -> bool {
    !is_dynamic(word)
        && !glob::has_wildcard(word)
        && !word.starts_with(['-', '@'])
        && !word.contains([' ', ':', '='])
}
