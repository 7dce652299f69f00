//! The walk from a command line down to its steps.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use super::invocation::{self, Invocation, Otherwise, Packages, Request};
use super::jobs::{self, INERT};
use super::manifest::Manifest;
use super::{Jobs, Missing, Resolution, Runner, Step, Swallow, Swallowed, status};
use crate::model::{Job, Place};
use crate::parse::names::{closest, listed};
use crate::parse::shell::{self, Chain, Command, List, Simple, is_dynamic};
use crate::parse::text::contains_any;
use crate::parse::{glob, path};
use crate::scanner::Repo;
use crate::scanner::role::Role;

const MAX_DEPTH: usize = 12;
const MAX_STEPS: usize = 600;
const MAX_PACKAGES: usize = 12;
const SCRIPT_EXTENSIONS: &str = "sh bash py js mjs cjs ts rb php ps1";

/// The options that decide which failures end a script.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shell {
    pub errexit: bool,
    pub pipefail: bool,
}

impl Shell {
    pub const PLAIN: Shell = Shell { errexit: false, pipefail: false };
    pub const ERREXIT: Shell = Shell { errexit: true, pipefail: false };
    pub const STRICT: Shell = Shell { errexit: true, pipefail: true };

    pub fn of_shebang(line: &str) -> Shell {
        Shell {
            errexit: line.split(' ').any(|flag| flag.starts_with('-') && flag.contains('e')),
            pipefail: line.contains("pipefail"),
        }
    }
}

pub struct Resolver<'r> {
    pub(super) repo: &'r Repo,
    manifests: Mutex<HashMap<(Runner, String), Arc<Manifest>>>,
}

impl<'r> Resolver<'r> {
    pub fn new(repo: &'r Repo) -> Resolver<'r> {
        Resolver { repo, manifests: Mutex::default() }
    }

    /// Follows `script`, which stands at `place` and starts in `folder`.
    pub fn resolve(&self, script: &str, folder: &str, place: &Place, shell: Shell) -> Resolution {
        let mut walk =
            Walk { resolver: self, found: Resolution::default(), seen: HashSet::new(), functions: HashMap::new() };
        let mut frame = Frame { folder: Some(folder.to_owned()), place: place.clone(), shell, ..Frame::default() };
        walk.script(script, &mut frame);
        Resolution { folder: frame.folder, ..walk.found }
    }

    /// The manifest that `runner` would use when started in `folder`.
    pub(super) fn manifest(&self, runner: Runner, folder: &str) -> Option<Arc<Manifest>> {
        let mut folders = path::ancestors(folder).take(if runner.facts().searches_parents { usize::MAX } else { 1 });
        folders.find_map(|folder| Some(self.read(runner, folder, self.repo.first_of(folder, runner.facts().files)?)))
    }

    /// Every manifest of `runner` outside vendored code, shallowest first.
    pub(super) fn manifests(&self, runner: Runner) -> impl Iterator<Item = Arc<Manifest>> {
        let names = runner.facts().files.split(' ').filter(|name| !name.contains('/'));
        let mut files: Vec<_> =
            names.flat_map(|name| self.repo.files_named(name)).filter(|file| file.role != Role::Vendored).collect();
        files.sort_by_key(|file| (!file.role.is_own(), file.path.matches('/').count(), &file.path));
        files.into_iter().map(move |file| self.read(runner, file.folder(), file.path.clone()))
    }

    fn read(&self, runner: Runner, folder: &str, file: String) -> Arc<Manifest> {
        let key = (runner, file);
        if let Some(known) = self.manifests.lock().ok().and_then(|cache| cache.get(&key).cloned()) {
            return known;
        }
        let manifest = Arc::new(Manifest::read(self.repo, runner, folder, key.1.clone()));
        self.manifests.lock().iter_mut().for_each(|cache| drop(cache.insert(key.clone(), Arc::clone(&manifest))));
        manifest
    }
}

#[derive(Clone, Default)]
struct Frame {
    /// `None` after a `cd` that cannot be followed.
    folder: Option<String>,
    /// Where the current script starts.
    place: Place,
    shell: Shell,
    swallowed: Option<Swallowed>,
    guarded: bool,
    /// The script reads exit statuses itself, so nothing can be said about what it hides.
    handles_status: bool,
    depth: usize,
}

impl Frame {
    fn place_of(&self, simple: &Simple) -> Place {
        Place { path: self.place.path.clone(), line: self.place.line.map(|line| line + simple.line) }
    }

    fn enter(&self, folder: Option<String>, place: Place, shell: Shell) -> Frame {
        Frame { folder, place, shell, handles_status: false, depth: self.depth + 1, ..self.clone() }
    }
}

struct Walk<'a> {
    resolver: &'a Resolver<'a>,
    found: Resolution,
    seen: HashSet<(String, String)>,
    functions: HashMap<String, List>,
}

impl Walk<'_> {
    fn script(&mut self, text: &str, frame: &mut Frame) {
        frame.handles_status = contains_any(text, &["$?", "PIPESTATUS", " ERR", "SHELLOPTS"]);
        self.list(&shell::parse(text), frame);
    }

    fn list(&mut self, chains: &[Chain], frame: &mut Frame) {
        let (outer, was_guarded) = (frame.swallowed.clone(), frame.guarded);
        for (c, chain) in chains.iter().enumerate() {
            for (p, pipeline) in chain.pipelines.iter().enumerate() {
                for (index, command) in pipeline.commands.iter().enumerate() {
                    if self.found.steps.len() > MAX_STEPS {
                        return;
                    }
                    let how = status::swallow(chains, (c, p, index), frame.shell).filter(|_| !frame.handles_status);
                    let place = || {
                        if let Command::Simple(simple) = command { frame.place_of(simple) } else { frame.place.clone() }
                    };
                    frame.swallowed = outer.clone().or_else(|| how.map(|how| Swallowed { place: place(), how }));
                    frame.guarded = was_guarded
                        || chain.pipelines.iter().any(|pipeline| pipeline.on_failure || is_condition(pipeline));
                    self.command(command, frame);
                }
            }
        }
        (frame.swallowed, frame.guarded) = (outer, was_guarded);
    }

    fn command(&mut self, command: &Command, frame: &mut Frame) {
        match command {
            Command::Simple(simple) => self.simple(simple, frame),
            Command::Group { body, subshell: true } => self.list(body, &mut frame.clone()),
            Command::Group { body, subshell: false } => self.list(body, frame),
            Command::Function { name, body } => drop(self.functions.insert(name.clone(), body.clone())),
            Command::Branch { conditions, bodies } => {
                // An `exit 1` in a branch may be what a failed condition leads to.
                self.list(
                    conditions,
                    &mut Frame { guarded: true, handles_status: true, swallowed: None, ..frame.clone() },
                );
                bodies.iter().for_each(|body| self.list(body, &mut Frame { guarded: true, ..frame.clone() }));
            }
        }
    }

    fn simple(&mut self, simple: &Simple, frame: &mut Frame) {
        let exported = simple.words.iter().filter_map(|word| shell::assignment(word)).map(|(name, _)| name);
        self.found
            .sets
            .extend(simple.assignments.iter().map(|(name, _)| name.as_str()).chain(exported).map(str::to_owned));
        let argv = invocation::unwrapped(&simple.words);
        let Some(program) = argv.first() else { return };
        match program.as_str() {
            "cd" | "pushd" => frame.folder = argv.get(1).and_then(|to| self.follow(frame, to)),
            "popd" => frame.folder = None,
            "set" => {
                frame.shell.pipefail |= argv.iter().any(|word| word == "pipefail");
                frame.shell.errexit |=
                    argv.iter().any(|word| word == "errexit" || word.starts_with('-') && word.contains('e'));
                frame.shell.errexit &= !argv.iter().any(|word| word == "+e");
            }
            // A sourced file may set options, or define the functions that follow.
            "source" | "." if !argv.iter().any(|word| word.contains("activate")) => frame.handles_status = true,
            _ => {}
        }
        if let Some(body) = self.functions.remove(program) {
            return self.list(&body, &mut frame.clone());
        }
        self.program(argv, simple, frame);
    }

    fn follow(&self, frame: &Frame, to: &str) -> Option<String> {
        let to = to.replace('\\', "/");
        let beside_script = ["$(dirname \"$0\")", "$(dirname $0)", "$(dirname \"${BASH_SOURCE[0]}\")"]
            .iter()
            .find_map(|start| to.strip_prefix(start));
        let folder = match beside_script {
            Some(rest) => path::join(path::parent(&frame.place.path), rest.trim_start_matches('/')),
            None if to.contains("--show-toplevel") => Some(String::new()),
            None => path::join(frame.folder.as_ref()?, &to),
        };
        folder.filter(|folder| self.resolver.repo.is_folder(folder))
    }

    fn program(&mut self, argv: &[String], simple: &Simple, frame: &Frame) {
        let followed = frame.depth < MAX_DEPTH
            && match invocation::request(argv) {
                Request::Install => return self.step(argv, Jobs::of(Job::Install), simple, frame),
                Request::Targets(invocation) => self.invoke(&invocation, simple, frame),
                Request::Program => self.inline_script(argv, simple, frame) || self.script_file(argv, simple, frame),
            };
        if !followed {
            self.step(argv, jobs::of_program(argv), simple, frame);
        }
    }

    fn step(&mut self, argv: &[String], jobs: Jobs, simple: &Simple, frame: &Frame) {
        let place = frame.place_of(simple);
        let by_flag = argv
            .iter()
            .any(|word| listed("--exit-zero --issues-exit-code=0", word))
            .then(|| Swallowed { place: place.clone(), how: Swallow::ExitZeroFlag });
        let fails_on_purpose = argv[0] == "exit" && argv.get(1).is_none_or(|status| status != "0");
        self.found.steps.push(Step {
            argv: argv.to_vec(),
            redirects: simple.redirects.clone(),
            folder: frame.folder.clone().unwrap_or_default(),
            place,
            jobs,
            swallowed: frame.swallowed.clone().or(by_flag),
            guarded: frame.guarded,
            inert: listed(INERT, &argv[0]) && !fails_on_purpose && !listed("source .", &argv[0]),
        });
    }

    /// `sh -c '...'` and `concurrently "a" "b"`.
    fn inline_script(&mut self, argv: &[String], simple: &Simple, frame: &Frame) -> bool {
        let scripts = match argv {
            [shell, flag, script, ..]
                if listed("sh bash zsh", path::name(shell)) && flag.starts_with('-') && flag.ends_with('c') =>
            {
                vec![script.clone()]
            }
            [program, rest @ ..] if program == "concurrently" => rest
                .iter()
                .filter(|word| word.contains([' ', ':']))
                .map(|word| word.replace("npm:", "npm run "))
                .collect(),
            _ => return false,
        };
        let shell = Shell::of_shebang(&argv[..argv.len().min(2)].join(" "));
        scripts.iter().for_each(|script| {
            self.script(script, &mut frame.enter(frame.folder.clone(), frame.place_of(simple), shell))
        });
        !scripts.is_empty()
    }

    fn script_file(&mut self, argv: &[String], simple: &Simple, frame: &Frame) -> bool {
        let repo = self.resolver.repo;
        let is_interpreter =
            listed("sh bash zsh node tsx ts-node ruby php bun deno pwsh", &argv[0]) || invocation::is_python(&argv[0]);
        let named = if is_interpreter {
            argv[1..].iter().find(|word| !listed("run -e -x -u -eu -ex -A", word))
        } else {
            argv.first()
        };
        let Some(name) = named
            .map(|name| name.replace('\\', "/"))
            .filter(|name| !is_dynamic(name) && !name.starts_with('-') && !name.contains([' ', '*']))
        else {
            return false;
        };
        let has_extension = listed(SCRIPT_EXTENSIONS, path::extension(&name));
        let Some(file) = frame
            .folder
            .as_ref()
            .and_then(|folder| path::join(folder, &name))
            .filter(|_| name.contains('/') || has_extension)
        else {
            return false;
        };
        if !repo.is_file(&file) {
            let is_wrapper = listed("gradlew mvnw", path::name(&name));
            let is_script = has_extension && name.contains('/')
                || is_wrapper
                || listed("bin script scripts", path::parent(&file)) && repo.is_folder(path::parent(&file));
            // Node tries the extension by itself.
            if is_script
                && !repo.is_file(&format!("{file}.js"))
                && !repo.is_ignored(&file)
                && !repo.is_out_of_sight(&file)
                && !repo.exists(&file)
            {
                self.miss(frame, Missing { runner: None, name, manifest: None, nearest: None });
            }
            return false;
        } else if super::looks_like_command(path::name(&name)) {
            return false;
        }
        if frame.depth == 0 {
            self.found.targets.push(Place::file(&file));
        }
        let text = repo.text(&file).unwrap_or("");
        let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or("");
        let is_shell = listed("sh bash", path::extension(&file))
            || shebang.split(['/', ' ']).any(|word| listed("sh bash zsh", word));
        let mut promised = Jobs::promised_by(path::stem(&file));
        if is_shell && !text.is_empty() {
            self.found.promised = self.found.promised | promised;
            if self.seen.insert((file.clone(), String::new())) {
                let shell = Shell::of_shebang(&format!("{shebang} {}", argv[..argv.len().min(2)].join(" ")));
                self.script(text, &mut frame.enter(frame.folder.clone(), Place::line(&file, 1), shell));
            }
            return true;
        } else if promised.is_empty() && listed("main app server index cli __main__", path::stem(&file)) {
            promised = Jobs::of(Job::Run);
        }
        self.step(argv, promised | jobs::of_program(argv), simple, frame);
        true
    }

    fn miss(&mut self, frame: &Frame, missing: Missing) {
        if frame.depth == 0 && self.found.missing.is_none() {
            self.found.missing = Some(missing);
        }
    }

    /// The manifests that an invocation addresses, and whether they are certainly the right ones.
    fn addressed(&self, invocation: &Invocation, frame: &Frame) -> Option<(Vec<Arc<Manifest>>, bool)> {
        let (resolver, runner) = (self.resolver, invocation.runner);
        let folder = match &invocation.folder {
            Some(to) => self.follow(frame, to)?,
            None => frame.folder.clone()?,
        };
        if let Some(file) = &invocation.file {
            let file = path::join(&folder, file).filter(|file| resolver.repo.is_file(file))?;
            return Some((vec![resolver.read(runner, &folder, file)], true));
        }
        let nearest = resolver.manifest(runner, &folder);
        let has_target =
            |manifest: &Arc<Manifest>| invocation.targets.iter().any(|name| manifest.find(name).next().is_some());
        let members = || {
            resolver
                .manifests(runner)
                .filter(|manifest| path::below(&manifest.folder, &folder).is_some_and(|rest| !rest.is_empty()))
        };
        match &invocation.packages {
            Packages::Nearest => Some((nearest.into_iter().collect(), true)),
            Packages::All => {
                Some((members().take(10 * MAX_PACKAGES).filter(has_target).take(MAX_PACKAGES).collect(), false))
            }
            Packages::Named(name) if name == "/" => Some((resolver.manifest(runner, "").into_iter().collect(), false)),
            Packages::Named(name) => {
                let by_path = path::join(&folder, name).unwrap_or_default();
                let named = (!is_dynamic(name))
                    .then(|| {
                        resolver
                            .manifests(runner)
                            .find(|manifest| manifest.package_name == *name || manifest.folder == by_path)
                    })
                    .flatten();
                // The filter may be meant for a task runner behind the root's script.
                let is_certain = named.is_some() && !nearest.as_ref().is_some_and(has_target);
                Some((
                    named.filter(|named| is_certain || has_target(named)).or(nearest).into_iter().collect(),
                    is_certain,
                ))
            }
        }
    }

    fn invoke(&mut self, invocation: &Invocation, simple: &Simple, frame: &Frame) -> bool {
        let (manifests, is_certain) = self.addressed(invocation, frame).unwrap_or_default();
        let default = manifests.first().and_then(|manifest| default_target(invocation.runner, manifest));
        let names = if invocation.targets.is_empty() { default.as_slice() } else { invocation.targets.as_slice() };
        let mut followed = !names.is_empty();
        for name in names {
            let mut found = false;
            for manifest in &manifests {
                found |= self.target(manifest, name, frame);
            }
            if found || invocation.otherwise == Otherwise::Fails || invocation.packages == Packages::All {
                self.found.promised = self.found.promised | Jobs::promised_by(name);
            }
            if found {
                continue;
            } else if invocation.otherwise == Otherwise::RunsProgram
                && !matches!(invocation.runner, Runner::CargoAlias | Runner::Mise)
            {
                let program = [std::slice::from_ref(name), &invocation.arguments].concat();
                self.program(
                    invocation::unwrapped(&program),
                    simple,
                    &Frame { depth: frame.depth + 1, ..frame.clone() },
                );
                continue;
            }
            followed = false;
            if is_certain
                && invocation.otherwise == Otherwise::Fails
                && self.is_surely_absent(invocation.runner, manifests.first(), name, frame)
            {
                let known = manifests.iter().flat_map(|manifest| &manifest.targets).map(|target| target.name.as_str());
                let nearest = closest(name, known).map(str::to_owned);
                self.miss(
                    frame,
                    Missing {
                        runner: Some(invocation.runner),
                        name: name.clone(),
                        manifest: manifests.first().map(|manifest| manifest.path.clone()),
                        nearest,
                    },
                );
            }
        }
        followed
    }

    fn is_surely_absent(&self, runner: Runner, manifest: Option<&Arc<Manifest>>, name: &str, frame: &Frame) -> bool {
        let repo = self.resolver.repo;
        let folder = manifest.map(|manifest| &manifest.folder).or(frame.folder.as_ref()).map_or("", String::as_str);
        if is_dynamic(name)
            || glob::has_wildcard(name)
            || !name.is_ascii()
            || runner == Runner::Make && (name.contains(['.', '/']) || repo.exists(&path::child(folder, name)))
        {
            return false;
        }
        let Some(manifest) = manifest else {
            // Another build system may write the Makefile.
            let is_generated = repo
                .nearest(folder, "CMakeLists.txt configure configure.ac Makefile.am Makefile.in Makefile.PL")
                .is_some()
                || repo.is_ignored(&path::child(folder, "Makefile"));
            return runner == Runner::Package || runner == Runner::Make && !is_generated;
        };
        let has_fallback = match runner {
            Runner::Package => {
                manifest.dependencies.iter().any(|dependency| dependency == name)
                    || name == "start" && repo.is_file(&path::child(folder, "server.js"))
            }
            Runner::Deno => repo.is_file(&path::child(folder, "package.json")),
            // Tasks are inherited from the folders above.
            Runner::Mise => !folder.is_empty(),
            _ => false,
        };
        let is_configured = !manifest.targets.is_empty() || !manifest.path.ends_with(".toml");
        !manifest.is_open
            && !has_fallback
            && is_configured
            && !manifest.open_prefixes.iter().any(|prefix| name.starts_with(prefix))
    }

    fn target(&mut self, manifest: &Manifest, name: &str, frame: &Frame) -> bool {
        let targets: Vec<_> = match glob::has_wildcard(name) {
            true => manifest.targets.iter().filter(|target| glob::wildcard(name, &target.name)).collect(),
            false => manifest.find(name).collect(),
        };
        if frame.depth == 0 {
            self.found.targets.extend(targets.first().map(|target| target.place.clone()));
        }
        if frame.depth >= MAX_DEPTH || !self.seen.insert((manifest.path.clone(), name.to_owned())) {
            // An alias may share its name with the command that it extends.
            return !targets.is_empty() && !manifest.path.contains(".cargo/");
        }
        for target in &targets {
            let folder = path::join(&manifest.folder, &target.folder).filter(|folder| !is_dynamic(folder));
            let inner = frame.enter(folder.clone(), target.place.clone(), Shell::PLAIN);
            for need in &target.needs {
                if self.target(manifest, need, &inner) {
                    self.found.promised = self.found.promised | Jobs::promised_by(need);
                } else if !self.resolver.repo.exists(&path::child(&manifest.folder, need)) {
                    self.found.promised = self.found.promised | Jobs::promised_by(need);
                    self.step(std::slice::from_ref(need), Jobs::NONE, &Simple::default(), &inner);
                }
            }
            for script in &target.scripts {
                let mut inner = frame.enter(folder.clone(), script.place.clone(), script.shell);
                if script.ignores_errors {
                    inner
                        .swallowed
                        .get_or_insert(Swallowed { place: script.place.clone(), how: Swallow::IgnorePrefix });
                }
                self.script(&script.text, &mut inner);
            }
        }
        !targets.is_empty()
    }
}

fn is_condition(pipeline: &shell::Pipeline) -> bool {
    matches!(pipeline.commands.first(), Some(Command::Simple(simple)) if simple.words.first().is_some_and(|word| listed("[ [[ test grep command", word)))
}

fn default_target(runner: Runner, manifest: &Manifest) -> Option<String> {
    let mut names = manifest.targets.iter().map(|target| target.name.as_str());
    let name = match runner {
        Runner::Make | Runner::Just => names.find(|name| !name.starts_with('.') && !name.contains('*')),
        Runner::Nox => Some("*"),
        _ => names.find(|&name| name == "default"),
    };
    name.map(str::to_owned)
}
