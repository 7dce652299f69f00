//! What commands get of the user's set-up: toolchains and registry settings, in a new home, with no credentials.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::ecosystems;
use super::toolchains::Toolchains;
use super::workspace::Workspace;
use crate::parse::credentials;
use crate::parse::glob::path_glob;
use crate::parse::pattern::Pattern;
use crate::parse::words::spaced;
use crate::sys::files::write_atomically;
use crate::sys::sandbox::Policy;

const SECRET_WORDS: &[&str] = &[
    "token",
    "authtoken",
    "auth",
    "ident",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "key",
    "keyfile",
    "apikey",
    "credential",
    "credentials",
    "username",
];
/// Below the new home. It is where a bare `pip install` goes.
pub const PYTHON_ENVIRONMENT: &str = ".venv";

/// Below the new home: packages for the `pip install` that a command runs without the network.
pub const WHEELS: &str = ".wheels";

static URL_LOGIN: Pattern = Pattern::new(r"://[^/\s]+@");
static XML_PRIVATE: Pattern = Pattern::new(
    "(?s)<servers>.*?</servers>|<username>.*?</username>|<password>.*?</password>|<localRepository>.*?</localRepository>",
);

pub struct Environment {
    pub variables: Vec<(OsString, OsString)>,
    /// Without the network.
    pub policy: Policy,
    pub home: PathBuf,
    /// The names of the user's variables that commands do not get.
    pub withheld: Vec<String>,
}

impl Environment {
    /// Unless the run `installs` its own packages, those that the user has downloaded are lent, read-only.
    pub fn prepare(
        workspace: &Workspace,
        checkout: &Path,
        installs: bool,
    ) -> anyhow::Result<Environment> {
        let (home, temp) = (workspace.scratch("home")?, workspace.scratch("tmp")?);
        let user_home = std::env::home_dir().unwrap_or_else(|| "/".into());
        let user_path: Vec<PathBuf> =
            std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
                .filter(|at| at.is_absolute())
                .collect();
        let mut toolchains = Toolchains::find(&user_path, &user_home, checkout);
        let (mut variables, mut withheld) = (Vec::new(), Vec::new());
        for (name, value) in std::env::vars_os() {
            match name
                .to_str()
                .zip(value.to_str())
                .and_then(|(name, value)| passed(name, value))
            {
                Some(value) => {
                    std::env::split_paths(&value).for_each(|place| toolchains.allow(&place));
                    variables.push((name, value.into()));
                }
                None => withheld.push(name.to_string_lossy().into_owned()),
            }
        }
        copy_settings(&user_home, &home)?;
        for packages in ecosystems::all(|it| it.downloads).filter(|_| !installs) {
            let source = packages.moved().unwrap_or(user_home.join(packages.usual));
            if source.is_dir() {
                toolchains.allow(&source);
                link(&source, &home.join(packages.usual))?;
            }
        }
        let path = std::iter::once(home.join(PYTHON_ENVIRONMENT).join("bin"))
            .chain(user_path)
            .chain(ecosystems::all(|it| it.program_folders).map(|folder| home.join(folder)));
        let own: [(&str, OsString); 8] = [
            ("PATH", std::env::join_paths(path)?),
            ("HOME", home.clone().into()),
            ("TMPDIR", temp.clone().into()),
            // Java finds the home folder in the user database, not in HOME.
            (
                "MAVEN_OPTS",
                format!("-Duser.home={}", home.display()).into(),
            ),
            ("GRADLE_USER_HOME", home.join(".gradle").into()),
            ("GIT_TERMINAL_PROMPT", "0".into()),
            ("TOX_OVERRIDE", tox_overrides().into()),
            // Or a stopped program's last lines would be lost.
            ("PYTHONUNBUFFERED", "1".into()),
        ];
        variables.extend(
            toolchains
                .variables
                .iter()
                .map(|(name, folder)| (name.into(), folder.into())),
        );
        variables.extend(own.map(|(name, value)| (name.into(), value)));
        withheld.retain(|name| variables.iter().all(|(set, _)| set != name.as_str()));
        let policy = Policy {
            readable: toolchains.readable(),
            writable: vec![workspace.root().to_owned(), home.clone(), temp],
            hidden: vec![user_home, checkout.to_owned()],
            network: false,
        };
        Ok(Environment {
            variables,
            policy,
            home,
            withheld,
        })
    }
}

fn tox_overrides() -> String {
    // The section that all environments inherit, in tox.ini, tox.toml and pyproject.toml.
    let sections = ["testenv", "env_run_base", "tool.tox.env_run_base"];
    // On every run tox installs the project, from a source archive, and may build its environment anew. Both take the network.
    let settings = [
        "package=wheel",
        "recreate=false",
        "pass_env+=PYTEST_ADDOPTS",
    ];
    let overrides = sections.map(|at| settings.map(|set| format!("{at}.{set}")).join(";"));
    overrides.join(";")
}

fn copy_settings(user_home: &Path, home: &Path) -> std::io::Result<()> {
    let files = || ecosystems::all(|it| it.settings);
    let usual = files().map(|file| (user_home.join(file.usual), file.usual));
    let elsewhere = files().filter_map(|file| Some((file.moved()?, file.usual)));
    for (source, file) in usual.chain(elsewhere) {
        if let Ok(text) = std::fs::read_to_string(source) {
            write_atomically(&home.join(file), cleaned(&text).as_bytes())?;
        }
    }
    Ok(())
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn link(source: &Path, place: &Path) -> std::io::Result<()> {
    place.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    #[cfg(unix)]
    std::os::unix::fs::symlink(source, place)?;
    Ok(())
}

fn names_a_secret(name: &str) -> bool {
    spaced(name)
        .to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| SECRET_WORDS.contains(&word))
}

/// The value that commands get, if they get one.
fn passed(name: &str, value: &str) -> Option<String> {
    // npm's names may hold a URL, whose `/` would stop a `*`.
    let upper = name.to_uppercase().replace('/', " ");
    let matches = |pattern: &&str| path_glob(pattern, &upper);
    let is_wanted = ecosystems::all(|it| it.variables).any(matches);
    let redirects = ecosystems::all(|it| it.redirecting_variables).any(matches);
    if !is_wanted || redirects || names_a_secret(name) {
        return None;
    }
    let value = URL_LOGIN.replace_all(value, "://");
    credentials::find(&value).is_empty().then_some(value)
}

/// A settings file without its credentials and comments.
fn cleaned(text: &str) -> String {
    let text = URL_LOGIN.replace_all(&XML_PRIVATE.replace_all(text, ""), "://");
    let is_kept = |line: &&str| {
        let line = line.trim_start();
        // In `//host/:_authToken=...` the key itself holds colons.
        let key = line
            .split_once('=')
            .or(line.split_once([':', ' ']))
            .map_or(line, |(key, _)| key)
            .trim();
        let has_inline_secret = line.contains('{') && names_a_secret(line);
        let is_private =
            names_a_secret(key) || has_inline_secret || !credentials::find(line).is_empty();
        let redirects = ecosystems::all(|it| it.redirecting_settings).any(|&name| name == key);
        !is_private && !line.starts_with(['#', ';']) && !redirects
    };
    text.lines()
        .filter(is_kept)
        .flat_map(|line| [line, "\n"])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registry_variables_pass_without_their_logins() {
        let index = passed("PIP_INDEX_URL", "https://me:pw@mirror.example/simple");
        assert_eq!(index.as_deref(), Some("https://mirror.example/simple"));
        assert!(passed("npm_config_registry", "https://mirror.example").is_some());
        for name in [
            "UV_PUBLISH_TOKEN",
            "npm_config__authToken",
            "AWS_PROFILE",
            "SSH_AUTH_SOCK",
            "UV_CACHE_DIR",
        ] {
            assert_eq!(passed(name, "value"), None, "{name}");
        }
    }

    #[test]
    fn settings_keep_the_registry_and_lose_the_credentials() {
        let npm = "registry=https://me:pw@mirror.example/\n//mirror.example/:_authToken=abc\n# old: abc\ncache=/x\n";
        assert_eq!(cleaned(npm), "registry=https://mirror.example/\n");
        let maven = "<settings><servers>\n<server>abc</server>\n</servers><mirrors/></settings>";
        assert_eq!(cleaned(maven), "<settings><mirrors/></settings>\n");
    }
}
