//! What a confined command may reach.

use std::path::{Path, PathBuf};

/// What every program may read: the operating system and the software installed for all users.
const SYSTEM_FOLDERS: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/etc",
    "/opt",
    "/sys",
    "/nix",
    "/gnu",
    "/snap",
    "/run/current-system",
    "/home/linuxbrew",
    "/var/lib/dpkg",
    "/var/cache/fontconfig",
    "/System",
    "/Library",
    "/Applications",
    "/private/etc",
    "/private/var/db",
    "/private/var/select",
];

#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Besides the system's folders.
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// Kept out of sight even where a system folder holds them. Landlock cannot do that.
    pub hidden: Vec<PathBuf>,
    pub network: bool,
}

pub fn is_system(place: &Path) -> bool {
    SYSTEM_FOLDERS
        .iter()
        .any(|folder| place.starts_with(folder))
}

/// With the resolver's settings, which are often a link into `/run`.
pub fn system_paths() -> impl Iterator<Item = PathBuf> {
    let resolver = Path::new("/etc/resolv.conf")
        .canonicalize()
        .ok()
        .filter(|file| !is_system(file));
    SYSTEM_FOLDERS
        .iter()
        .map(PathBuf::from)
        .filter(|folder| folder.exists())
        .chain(resolver)
}
