//! CircleCI, Azure Pipelines, and the other services whose YAML only needs its scripts listed.

use super::pipeline::{Ci, CiStep, Idle};
use crate::commands::status::Shell;
use crate::model::Place;
use crate::parse::data::Node;
use crate::parse::{glob, path};
use crate::scanner::Repo;

struct Service {
    files: &'static [&'static str],
    /// What runs a script of several lines.
    shell: Shell,
    /// Whether it runs the language's usual test command when the file gives no `script`.
    has_default_script: bool,
}

impl Service {
    const fn new(files: &'static [&'static str], shell: Shell) -> Service {
        Service {
            files,
            shell,
            has_default_script: false,
        }
    }
}

const SERVICES: &[Service] = &[
    Service::new(&[".circleci/**/*.{yml,yaml}"], Shell::STRICT),
    Service::new(
        &[
            "azure-pipelines*.{yml,yaml}",
            ".{azure-pipelines,azure}/**/*.{yml,yaml}",
        ],
        Shell::PLAIN,
    ),
    Service {
        has_default_script: true,
        ..Service::new(&[".travis.{yml,yaml}"], Shell::UNKNOWN)
    },
    Service::new(
        &[
            ".{buildkite,woodpecker,pipelines,workflow,semaphore}/**/*.{yml,yaml}",
            "{bitbucket-pipelines,appveyor,buildspec,codemagic}.{yml,yaml}",
            ".{drone,woodpecker,cirrus,appveyor,cnb}.{yml,yaml}",
        ],
        Shell::UNKNOWN,
    ),
];
const SCRIPT_KEYS: &[&str] = &[
    "run",
    "command",
    "commands",
    "script",
    "bash",
    "test_script",
    "build_script",
];
const POWERSHELL_KEYS: &[&str] = &["pwsh", "powershell", "ps"];

pub fn read(repo: &Repo, ci: &mut Ci) {
    let may_be_a_pipeline = |path: &str| {
        path.ends_with("ml")
            && (path.starts_with('.') || !path.contains('/'))
            && !path.starts_with(".github")
    };
    for file in repo.under("").filter(|file| may_be_a_pipeline(&file.path)) {
        let Some(service) = SERVICES
            .iter()
            .find(|service| glob::any_path_glob(service.files, &file.path))
        else {
            continue;
        };
        match repo.data(&file.path) {
            Some(root) if root.has("script") || !service.has_default_script => {
                let is_never_started =
                    root["trigger"].str() == "none" && root["pr"].str() == "none";
                steps(
                    &file.path,
                    root,
                    &CiStep::gating(service.shell)
                        .unless(is_never_started.then_some(Idle::NotOnChanges)),
                    ci,
                );
            }
            _ => ci.unread.push(Place::file(&file.path)),
        }
    }
}

fn idle(node: &Node) -> Option<Idle> {
    let may_fail = [
        "continueOnError",
        "soft_fail",
        "allow_failures",
        "ignore_failure",
    ]
    .iter()
    .any(|key| node[key].is_true());
    if may_fail || node["failure"].str() == "ignore" {
        return Some(Idle::MayFail);
    }
    if node["enabled"].is_false() || node["condition"].is_false() {
        return Some(Idle::Off);
    }
    (node["trigger"].str() == "manual").then_some(Idle::Manual)
}

fn steps(file: &str, node: &Node, outer: &CiStep, ci: &mut Ci) {
    let mut own = outer.clone().unless(idle(node));
    own.has_timeout |= node
        .entries()
        .any(|(key, _)| key.to_lowercase().contains("timeout"));
    own.label = format!("{} {}", node["name"].str(), node["displayName"].str());
    let folder = node["workingDirectory"]
        .text()
        .or(node["working_directory"].text());
    if let Some(folder) = folder.and_then(|folder| path::join("", folder)) {
        own.folder = folder;
    }
    if let Some(shell) = node["shell"].text() {
        own.shell = Shell::started_by(shell);
    }
    let calling = |uses: String, line: usize| CiStep {
        uses,
        inputs: node["inputs"].clone(),
        place: Place::line(file, line),
        ..own.clone()
    };
    for (key, value) in node.entries() {
        let is_powershell = POWERSHELL_KEYS.contains(&key);
        if (is_powershell || SCRIPT_KEYS.contains(&key)) && value.texts().next().is_some() {
            let step = CiStep {
                shell: if is_powershell {
                    Shell::UNKNOWN
                } else {
                    own.shell
                },
                ..own.clone()
            };
            ci.steps.extend(value.items().iter().map(|script| {
                step.clone()
                    .running(script.str(), Place::line(file, script.line))
            }));
        } else if key.contains('/') && !key.contains('*') || matches!(key, "task" | "template") {
            // An orb's job, an Azure task or a template.
            ci.steps
                .push(calling(format!("{key} {}", value.str()), value.line));
        } else if value.text().is_none() {
            let orbs = value
                .items()
                .iter()
                .filter(|item| item.str().contains('/') && matches!(key, "jobs" | "steps"));
            ci.steps
                .extend(orbs.map(|orb| calling(orb.str().to_owned(), orb.line)));
            // Bitbucket lists its pipelines by what starts them.
            let is_not_for_changes =
                matches!(key, "custom" | "tags") && file.starts_with("bitbucket");
            let own = own
                .clone()
                .unless(is_not_for_changes.then_some(Idle::NotOnChanges));
            value
                .items()
                .iter()
                .for_each(|inner| steps(file, inner, &own, ci));
        }
    }
}
