//! New namespaces that hold only the listed folders, and a loopback of their own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::policy::{Policy, is_system, system_paths};

const ISOLATION: &[&str] = &[
    "--unshare-all",
    "--die-with-parent",
    "--new-session",
    "--cap-drop",
    "ALL",
    "--proc",
    "/proc",
    "--dev",
    "/dev",
    "--tmpfs",
    "/tmp",
    "--tmpfs",
    "/var/tmp",
];
/// File permissions do not keep these from a command that root started.
const SYSTEM_SECRETS: &[&str] = &[
    "/etc/shadow",
    "/etc/shadow-",
    "/etc/gshadow",
    "/etc/gshadow-",
    "/etc/ssh",
    "/etc/ssl/private",
];

pub fn wrapper(program: &Path, policy: &Policy, folder: &Path) -> Vec<OsString> {
    let mut argv: Vec<OsString> = vec![program.into()];
    argv.extend(ISOLATION.iter().map(OsString::from));
    if policy.network {
        argv.push("--share-net".into());
    }
    let mut add = |option: &str, paths: &[&Path]| {
        argv.push(option.into());
        argv.extend(paths.iter().map(OsString::from));
    };
    system_paths().for_each(|place| add("--ro-bind", &[&place, &place]));
    let secrets = SYSTEM_SECRETS
        .iter()
        .map(PathBuf::from)
        .chain(policy.hidden.iter().cloned());
    // Hiding all of `/usr`, where some accounts have their home, would leave nothing to run.
    for place in secrets.filter(|place| place.parent().is_some_and(is_system)) {
        match place.symlink_metadata() {
            Ok(found) if found.is_dir() => add("--tmpfs", &[&place]),
            Ok(found) if found.is_file() => add("--ro-bind", &[Path::new("/dev/null"), &place]),
            _ => {}
        }
    }
    policy
        .readable
        .iter()
        .for_each(|place| add("--ro-bind-try", &[place, place]));
    policy
        .writable
        .iter()
        .for_each(|place| add("--bind", &[place, place]));
    add("--remount-ro", &[Path::new("/")]);
    add("--chdir", &[folder]);
    add("--", &[]);
    argv
}
