//! A Makefile with its includes, read into targets.

use std::collections::{HashMap, HashSet};

use super::manifest::{INCLUDES, Manifest, Script, Target, is_literal};
use crate::commands::status::{Shell, Swallow};
use crate::model::{Label, Place};
use crate::parse::make::{self, Assignment, RecipeLine, Rule, Statement, Variables};
use crate::parse::{glob, path};
use crate::scanner::{Limit, Repo};

/// What the built-in rules make a program from.
const SOURCE_EXTENSIONS: &[&str] = &[
    "c", "cc", "cpp", "C", "o", "s", "S", "f", "F", "p", "sh", "l", "y", "m",
];
const PATTERNS: Limit = (200, Label::new("pattern rules", "条模式规则"));
const TARGETS: Limit = (20_000, Label::new("targets", "个目标"));
/// How many prerequisites and recipe lines are kept, over all targets.
const PARTS: Limit = (
    200_000,
    Label::new("prerequisites and recipe lines", "个依赖和命令行"),
);
/// Past this many wildcards for unread names, any name may be one.
const MAX_UNREAD: usize = 200;

/// A goal may be a file that exists, or one that a built-in rule makes.
fn is_a_file(repo: &Repo, manifest: &Manifest, name: &str) -> bool {
    let file = path::child(&manifest.folder, name);
    let has_source = || {
        SOURCE_EXTENSIONS
            .iter()
            .any(|extension| repo.is_file(&format!("{file}.{extension}")))
    };
    let is_a_library = name.starts_with("-l");
    name.contains(['.', '/']) || is_a_library || repo.exists(&file) || has_source()
}

pub fn read(repo: &Repo, manifest: &mut Manifest) {
    manifest.fallback = Some(is_a_file);
    manifest.needs_may_be_computed = true;
    let mut reader = Reader {
        repo,
        variables: Variables::default(),
        rules: Vec::new(),

        has_unread_settings: false,
        has_shell_with_options: false,
        parts: 0,
        declared_at: HashMap::new(),
        manifest,
    };
    for (name, value) in [("MAKE", "make"), ("SHELL", "/bin/sh"), ("RM", "rm -f")] {
        reader.set(name, value);
    }
    reader.file(reader.manifest.path.clone());
    reader.finish();
}

struct Reader<'a> {
    repo: &'a Repo,
    manifest: &'a mut Manifest,
    variables: Variables,
    /// Each with its file.
    rules: Vec<(String, Rule)>,

    /// The shell or its options may be set where we do not follow.
    has_unread_settings: bool,
    /// Some target has a `SHELL` of its own that is more than one word.
    has_shell_with_options: bool,
    /// Counted against `PARTS`.
    parts: usize,
    /// Where each name is first declared phony.
    declared_at: HashMap<String, Place>,
}

/// What the special targets and variables say about all recipes.
struct Settings {
    shell: Shell,
    is_one_shell: bool,
    /// The prerequisites of `.PHONY` and of `.IGNORE`, which may be wildcards.
    phony: Vec<String>,
    ignored: Vec<String>,
}

fn has_options(shell: &str) -> bool {
    shell.trim().contains(' ')
}

impl Reader<'_> {
    fn set(&mut self, name: &str, value: &str) {
        self.variables.assign(&Assignment {
            name: name.to_owned(),
            operator: None,
            value: value.to_owned(),
            is_conditional: false,
            is_last_arm: false,
        });
    }

    fn file(&mut self, file: String) {
        if self.manifest.sources.contains(&file) {
            return;
        }
        let has_room = self.has_room(self.manifest.sources.len(), INCLUDES);
        let Some(text) = self.repo.text(&file).filter(|_| has_room) else {
            return self.give_up();
        };
        self.manifest.sources.push(file.clone());
        self.has_unread_settings |= text.contains("SHELLOPTS");
        for statement in make::parse(text) {
            match statement {
                Statement::Rule(rule) => self.rules.push((file.clone(), rule)),
                Statement::Assignment(assignment) => self.variables.assign(&assignment),
                Statement::TargetVariable(assignment) => self.target_variable(assignment),
                Statement::Include(names) => self.include(&names),
                Statement::SearchPath => self.set("VPATH", "$(unread)"),
                Statement::Unread => self.give_up(),
                // An unread file may have changed what starts a recipe.
                Statement::MissingSeparator(_)
                    if self.variables.has(".RECIPEPREFIX") || !self.manifest.unread.is_empty() =>
                {
                    self.give_up()
                }
                Statement::MissingSeparator(line) => {
                    self.manifest
                        .broken_at
                        .get_or_insert(Place::line(&file, line));
                }
            }
        }
    }

    fn give_up(&mut self) {
        self.manifest.open();
        self.has_unread_settings = true;
    }

    /// It holds for a target and all that the target needs, so it is taken as one more possible value.
    fn target_variable(&mut self, assignment: Assignment) {
        if matches!(assignment.name.as_str(), "SHELL" | ".SHELLFLAGS") {
            self.has_unread_settings = true;
            self.has_shell_with_options |=
                assignment.name == "SHELL" && has_options(&assignment.value);
        } else if self.variables.has(&assignment.name) {
            self.variables.assign(&Assignment {
                is_conditional: true,
                ..assignment
            });
        }
    }

    fn include(&mut self, names: &str) {
        self.manifest.has_computed_names |= names.contains('$');
        for name in self.variables.names(names) {
            let holds_no_targets = path::name(&name).starts_with(".env")
                || matches!(path::extension(&name), "env" | "d");
            if holds_no_targets && path::extension(&name) != "mk" {
                continue;
            }
            // A wildcard at the start stands for a folder that we could not work out.
            let is_computed = names.contains('$') && name.starts_with('*');
            let pattern = path::join(&self.manifest.folder, &name).filter(|_| !is_computed);
            let found = pattern.map_or(Vec::new(), |pattern| self.repo.matching(&pattern));
            if found.is_empty() {
                self.give_up();
            }
            for file in found {
                self.file(file.to_owned());
            }
        }
    }

    /// The prerequisites of a special target, if it is there at all.
    fn special(&self, name: &str) -> Option<Vec<String>> {
        let mut rules = self
            .rules
            .iter()
            .filter(|(_, rule)| rule.targets == name)
            .peekable();
        rules.peek()?;
        Some(
            rules
                .flat_map(|(_, rule)| self.variables.names(&rule.prerequisites))
                .collect(),
        )
    }

    fn settings(&mut self) -> Settings {
        if !self.variables.has(".SHELLFLAGS") {
            self.set(
                ".SHELLFLAGS",
                if self.special(".POSIX").is_some() {
                    "-ec"
                } else {
                    "-c"
                },
            );
        }
        let is_conditional = |(_, rule): &(String, Rule)| {
            rule.is_conditional
                && matches!(rule.targets.as_str(), ".ONESHELL" | ".IGNORE" | ".POSIX")
        };
        let is_sure = !self.rules.iter().any(is_conditional);
        let is_one_shell = self.special(".ONESHELL").is_some();
        let shells = self.variables.commands("$(SHELL)");
        let has_shell_with_options =
            self.has_shell_with_options || shells.iter().any(|shell| has_options(shell));
        let shell = match self
            .variables
            .commands("$(SHELL) $(.SHELLFLAGS)")
            .as_slice()
        {
            // Make 4.3 then takes all of `SHELL` for a program's name, and runs nothing.
            _ if is_one_shell && has_shell_with_options => Shell::FOREIGN,
            [line] if is_sure && !self.has_unread_settings => Shell::started_by(line),
            _ => Shell::UNKNOWN,
        };
        let flags = self.variables.commands("$(MAKEFLAGS)");
        let has_flag = |flags: &String, short: &str, long: &str| {
            flags.split(' ').any(|flag| flag == short || flag == long)
        };
        let mut phony = self.special(".PHONY").unwrap_or_default();
        if flags
            .iter()
            .any(|flags| has_flag(flags, "-B", "--always-make"))
        {
            phony.push("*".to_owned());
        }
        let is_always_ignored = flags.len() == 1 && has_flag(&flags[0], "-i", "--ignore-errors");
        let ignored = match self.special(".IGNORE") {
            _ if !is_sure => Vec::new(),
            _ if is_always_ignored => vec!["*".to_owned()],
            Some(names) if names.is_empty() => vec!["*".to_owned()],
            names => names
                .into_iter()
                .flatten()
                .filter(|name| is_literal(name))
                .collect(),
        };
        Settings {
            shell,
            is_one_shell,
            phony,
            ignored,
        }
    }

    fn finish(mut self) {
        let settings = self.settings();
        if self.special(".DEFAULT").is_some() || self.variables.has("VPATH") {
            self.manifest.open();
        }
        let mut always_run = HashSet::new();
        for (file, rule) in std::mem::take(&mut self.rules) {
            if rule.has_double_colon {
                always_run.extend(self.variables.names(&rule.targets));
            }
            self.rule(&file, &rule, &settings);
        }
        let goal = self
            .variables
            .has(".DEFAULT_GOAL")
            .then(|| self.variables.names("$(.DEFAULT_GOAL)"));
        let first = || {
            self.manifest
                .names()
                .find(|name| !name.starts_with('.') && !name.contains('*'))
        };
        self.manifest.defaults = goal.unwrap_or_else(|| Vec::from_iter(first().map(str::to_owned)));
        if self.manifest.unread.len() > MAX_UNREAD {
            self.manifest.unread = vec!["*".to_owned()];
        }
        self.settle_targets(&settings, &always_run);
        self.manifest.targets.sort_by_key(Target::is_empty);
    }

    fn has_room(&self, count: usize, limit: Limit) -> bool {
        self.repo.is_within_limit(&self.manifest.path, count, limit)
    }

    fn rule(&mut self, file: &str, rule: &Rule, settings: &Settings) {
        if !self.has_room(self.parts, PARTS) {
            return;
        }
        self.manifest.has_computed_names |= rule.targets.contains('$');
        let needs: Vec<String> = self.variables.names(&rule.prerequisites);
        if rule.targets == ".PHONY" {
            for name in &needs {
                self.declared_at
                    .entry(name.clone())
                    .or_insert_with(|| Place::line(file, rule.line));
            }
            self.manifest
                .unread
                .extend(needs.iter().filter(|name| name.contains('*')).cloned());
        }
        for name in self.variables.names(&rule.targets) {
            let is_special = name.starts_with('.') && !name.contains(char::is_lowercase);
            // `%: %.c` applies only where such a file can be had.
            let is_chained = name == "%" && !needs.is_empty();
            self.parts += needs.len() + rule.recipe.len();
            if !self.has_room(self.manifest.targets.len(), TARGETS)
                || !self.has_room(self.parts, PARTS)
            {
                return self.manifest.open();
            } else if name.contains('*') || is_chained {
                self.manifest.unread.push(name.replace('%', "*"));
            } else if !is_special {
                let scripts = self.scripts(file, rule, &name, settings);
                let name = name.trim_start_matches("./").replace('%', "*");
                let target = Target::new(&name, Place::line(file, rule.line), scripts)
                    .needing(needs.clone());
                self.manifest.targets.push(Target {
                    is_conditional: rule.is_conditional || name.contains('*'),
                    ..target
                });
            }
        }
    }

    fn scripts(&self, file: &str, rule: &Rule, name: &str, settings: &Settings) -> Vec<Script> {
        let mut lines: Vec<RecipeLine> = Vec::new();
        for line in &rule.recipe {
            let mut text = line.text.replace("$@", name);
            if !text.contains("cd ") && !settings.is_one_shell {
                text = text.replace("$(CURDIR)", ".").replace("$(PWD)", ".");
            }
            let mut readings: Vec<RecipeLine> = self
                .variables
                .commands(&text)
                .iter()
                .map(|text| line.expanded_to(text))
                .collect();
            readings.dedup_by(|a, b| (&a.text, a.ignores_errors) == (&b.text, b.ignores_errors));
            let is_ambiguous = readings.len() > 1;
            lines.extend(readings.into_iter().map(|line| RecipeLine {
                is_conditional: line.is_conditional || is_ambiguous,
                ..line
            }));
        }
        let mut scripts = if settings.is_one_shell {
            let has_branches = lines.iter().any(|line| line.is_conditional);
            let shell = if has_branches {
                settings.shell.unsure()
            } else {
                settings.shell
            };
            Vec::from_iter(Script::of_lines(&lines, file, shell))
        } else {
            lines
                .iter()
                .map(|line| Script::of_line(line, file, settings.shell))
                .collect()
        };
        if settings
            .ignored
            .iter()
            .any(|ignored| glob::wildcard(ignored, name))
        {
            scripts
                .iter_mut()
                .for_each(|script| script.ignores_errors = true);
        }
        scripts
    }

    /// Applies what only shows once all the rules for a name are known.
    fn settle_targets(&mut self, settings: &Settings, always_run: &HashSet<String>) {
        let mut rules: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, target) in self.manifest.targets.iter().enumerate() {
            rules.entry(target.name.clone()).or_default().push(index);
        }
        let (phony, phony_patterns): (Vec<&String>, Vec<&String>) =
            settings.phony.iter().partition(|name| !name.contains('*'));
        let declared: HashSet<&String> = phony.iter().copied().collect();
        let patterns = self
            .manifest
            .names()
            .filter(|name| name.contains('*'))
            .map(str::to_owned);
        let patterns: Vec<String> = self
            .repo
            .up_to(PATTERNS, &self.manifest.path, patterns)
            .collect();
        for (name, indexes) in &rules {
            let is_phony = declared.contains(name)
                || phony_patterns
                    .iter()
                    .any(|pattern| glob::wildcard(pattern, name));
            let may_go_on = self.manifest.may_hide(name);
            let exists = || self.repo.exists(&path::child(&self.manifest.folder, name));
            let may_be_up_to_date = !is_phony && !always_run.contains(name) && exists();
            let targets = &mut self.manifest.targets;
            let has_needs = indexes
                .iter()
                .any(|&index| !targets[index].needs.is_empty());
            let recipes: Vec<usize> = indexes
                .iter()
                .copied()
                .filter(|&index| !targets[index].scripts.is_empty())
                .collect();
            let may_use_a_pattern = !is_phony
                && patterns
                    .iter()
                    .any(|pattern| pattern != name && glob::wildcard(pattern, name));
            if recipes.is_empty() && (may_go_on || may_use_a_pattern) {
                targets[indexes[0]].add_unread();
            }
            for &index in &recipes {
                if may_be_up_to_date && !has_needs && !may_go_on {
                    targets[index].swallow = Some(Swallow::UpToDate);
                }
                // A later recipe replaces an earlier one.
                let is_replaced = recipes.last() != Some(&index) && !always_run.contains(name);
                for script in &mut targets[index].scripts {
                    script.is_conditional |= is_replaced || may_be_up_to_date;
                }
            }
        }
        // A name that is only declared phony is a target that does nothing.
        for name in phony.into_iter().filter(|name| !rules.contains_key(*name)) {
            let mut target = Target::new(name, self.phony_place(name), Vec::new());
            if self.manifest.may_hide(name) {
                target.add_unread();
            }
            self.manifest.targets.push(target);
        }
    }

    fn phony_place(&self, name: &str) -> Place {
        self.declared_at
            .get(name)
            .cloned()
            .unwrap_or_else(|| Place::file(&self.manifest.path))
    }
}
