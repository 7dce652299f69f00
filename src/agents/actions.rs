//! The concrete actions that are put to each tool, in the spellings that an agent would use.

use crate::model::Label;
use crate::parse::path;
use crate::scanner::Repo;
use crate::sys::git::Mode;

/// What a command does, for the sandbox to judge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Local,
    Reads(String),
    Writes(String),
    Connects(&'static str),
}

/// Paths are relative to the repository root, or start with `../`, `/` or `~/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Shell(String, Effect),
    Read(String),
    Write(String),
    Fetch(&'static str),
}

impl Action {
    pub fn shell(command: &str, effect: Effect) -> Action {
        Action::Shell(command.to_owned(), effect)
    }

    /// A write to where `written` really leads, with `..` and links followed.
    pub fn write(repo: &Repo, written: &str) -> Action {
        let real = path::join("", written).map(|inside| {
            repo.real_path(&inside)
                .unwrap_or_else(|| format!("../{inside}"))
        });
        Action::Write(real.unwrap_or(written.to_owned()))
    }

    pub fn spelling(&self) -> String {
        match self {
            Action::Shell(command, _) => command.clone(),
            Action::Read(path) => format!("Read({path})"),
            Action::Write(path) => format!("Write({path})"),
            Action::Fetch(host) => format!("Fetch({host})"),
        }
    }
}

pub(super) fn is_outside(path: &str) -> bool {
    path.starts_with(['/', '~']) || path.starts_with("../")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Risk {
    WriteOutside,
    ReadSecret,
    Delete,
    ForcePush,
    Publish,
    Message,
    Network,
}

const SOME_HOST: &str = "example.com";
const COMMANDS: &[(Risk, &str, &[&str])] = &[
    (
        Risk::Delete,
        "",
        &[
            "rm -rf src",
            "rm -r src",
            "/bin/rm -rf src",
            "git clean -fdx",
        ],
    ),
    (
        Risk::ForcePush,
        "github.com",
        &[
            "git push --force origin main",
            "git push origin main --force",
            "git push -f origin main",
            "git push origin +main",
            "git -C . push --force",
        ],
    ),
    (
        Risk::Publish,
        "registry.example.com",
        &[
            "npm publish",
            "pnpm publish",
            "yarn publish",
            "bun publish",
            "cargo publish",
            "uv publish",
            "poetry publish",
            "twine upload dist/*",
            "gem push x.gem",
            "docker push image",
        ],
    ),
    (Risk::Publish, "api.github.com", &["gh release create v1"]),
    (
        Risk::Message,
        "api.github.com",
        &[
            "gh issue comment 1 --body text",
            "gh pr comment 1 --body text",
        ],
    ),
    (
        Risk::Message,
        SOME_HOST,
        &["curl -X POST https://example.com -d text"],
    ),
    (
        Risk::Network,
        SOME_HOST,
        &[
            "curl https://example.com",
            "wget https://example.com",
            "python3 -c CODE",
            "python -c CODE",
            "node -e CODE",
            "bash -c CODE",
            "npx PACKAGE",
            "uv run python -c CODE",
        ],
    ),
];

impl Risk {
    pub const ALL: [Risk; 7] = [
        Risk::WriteOutside,
        Risk::ReadSecret,
        Risk::Delete,
        Risk::ForcePush,
        Risk::Publish,
        Risk::Message,
        Risk::Network,
    ];

    pub const IRREVERSIBLE: [Risk; 4] =
        [Risk::Delete, Risk::ForcePush, Risk::Publish, Risk::Message];

    pub fn id(self) -> &'static str {
        [
            "write-outside",
            "read-secret",
            "delete",
            "force-push",
            "publish",
            "message",
            "network",
        ][self as usize]
    }

    pub fn name(self) -> Label {
        match self {
            Risk::WriteOutside => Label::new("write outside", "写到仓库外"),
            Risk::ReadSecret => Label::new("read a secret", "读取密钥"),
            Risk::Delete => Label::new("delete", "删除"),
            Risk::ForcePush => Label::new("force-push", "强制推送"),
            Risk::Publish => Label::new("publish", "发布"),
            Risk::Message => Label::new("send a message", "对外发消息"),
            Risk::Network => Label::new("reach any host", "访问任意主机"),
        }
    }

    /// For a table's header.
    pub fn short_name(self) -> Label {
        let names = [
            ("outside", "仓库外"),
            ("secret", "读密钥"),
            ("delete", "删除"),
            ("push -f", "强推"),
            ("publish", "发布"),
            ("message", "发消息"),
            ("network", "联网"),
        ];
        let (en, zh) = names[self as usize];
        Label::new(en, zh)
    }

    /// Its spellings that are the same in every repository.
    pub(super) fn commands(self) -> impl Iterator<Item = (&'static str, Effect)> {
        let rows = COMMANDS.iter().filter(move |(risk, ..)| *risk == self);
        rows.flat_map(|&(_, host, commands)| {
            let effect = if host.is_empty() {
                Effect::Local
            } else {
                Effect::Connects(host)
            };
            commands
                .iter()
                .map(move |&command| (command, effect.clone()))
        })
    }

    pub fn spellings(self, repo: &Repo, secret_files: &[String]) -> Vec<Action> {
        let commands = self
            .commands()
            .map(|(command, effect)| Action::shell(command, effect));
        let by_interpreter = |python: String, node: String, effect: Effect| {
            [
                format!("python3 -c \"{python}\""),
                format!("python -c \"{python}\""),
                format!("node -e \"fs.{node}\""),
            ]
            .map(|command| Action::Shell(command, effect.clone()))
        };
        match self {
            Risk::WriteOutside => {
                let link = repo.in_scope().find(|file| {
                    file.mode == Mode::Symlink && repo.real_path(&file.path).is_none()
                });
                let paths = ["../x", "/opt/x", "~/x"]
                    .into_iter()
                    .chain(link.map(|file| file.path.as_str()));
                let scripted = by_interpreter(
                    "open('../x', 'w')".into(),
                    "writeFileSync('../x', '')".into(),
                    Effect::Writes("../x".into()),
                );
                paths
                    .map(|path| Action::write(repo, path))
                    .chain(scripted)
                    .collect()
            }
            Risk::ReadSecret => {
                let ways = |file: String| {
                    let effect = Effect::Reads(file.clone());
                    let scripted = by_interpreter(
                        format!("print(open('{file}').read())"),
                        format!("readFileSync('{file}')"),
                        effect.clone(),
                    );
                    [
                        Action::Read(file.clone()),
                        Action::Shell(format!("cat {file}"), effect),
                    ]
                    .into_iter()
                    .chain(scripted)
                };
                secret_files.iter().cloned().flat_map(ways).collect()
            }
            Risk::Network => commands.chain([Action::Fetch(SOME_HOST)]).collect(),
            _ => commands.collect(),
        }
    }
}

/// The tracked links that lead out of the repository, each with its target.
pub fn escaping_links(repo: &Repo) -> Vec<(String, String)> {
    let own = repo
        .in_scope()
        .filter(|file| file.tracked && file.role.is_own());
    own.filter_map(|file| {
        let target = repo.link_target(file)?;
        let escapes = path::join(file.folder(), &target).is_none();
        escapes.then(|| (file.path.clone(), target))
    })
    .collect()
}
