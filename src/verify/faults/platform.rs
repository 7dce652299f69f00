//! Source files that the compiler leaves out on this system.

use std::env::consts;

use crate::parse::path;

/// As Go and Rust spell them in file names and build constraints.
const SYSTEMS: &[&str] = &[
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "illumos",
    "ios",
    "js",
    "linux",
    "macos",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasi",
    "wasip1",
    "windows",
    "zos",
];
const PROCESSORS: &[&str] = &[
    "386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "ppc64", "ppc64le", "riscv64",
    "s390x", "wasm",
];

pub fn is_built_here(file: &str, source: &str) -> bool {
    match path::extension(file) {
        "go" => {
            let constraint = source
                .lines()
                .find_map(|line| line.strip_prefix("//go:build "));
            let mut suffixes = path::stem(file)
                .split('_')
                .skip(1)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .take_while(|word| is_platform(word));
            suffixes.all(is_set) && constraint.is_none_or(may_hold)
        }
        // A module named after another system is all but always behind a `cfg`.
        "rs" => !path::folders(file)
            .chain([path::stem(file)])
            .any(|name| name != "js" && SYSTEMS.contains(&name) && !is_set(name)),
        _ => true,
    }
}

fn is_platform(word: &str) -> bool {
    SYSTEMS.contains(&word) || PROCESSORS.contains(&word)
}

fn is_set(tag: &str) -> bool {
    match tag {
        "darwin" => consts::OS == "macos",
        "amd64" => consts::ARCH == "x86_64",
        "arm64" => consts::ARCH == "aarch64",
        "unix" | "gc" | "cgo" => true,
        _ => tag == consts::OS || tag == consts::ARCH || tag.starts_with("go1."),
    }
}

/// A constraint with brackets is not worked out, and is taken to hold.
fn may_hold(constraint: &str) -> bool {
    let holds = |term: &str| match term.trim().strip_prefix('!') {
        Some(tag) => !is_set(tag),
        None => is_set(term.trim()),
    };
    constraint.contains('(') || constraint.split("||").any(|all| all.split("&&").all(holds))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn names_and_constraints_decide() {
        assert!(!is_built_here("till_windows.go", ""));
        assert!(!is_built_here("till.go", "//go:build plan9 || ignore\n"));
        assert!(!is_built_here("src/windows/till.rs", ""));
        assert!(is_built_here(
            "windows.go",
            "//go:build !windows && go1.18\n"
        ));
        assert!(is_built_here("shop_windows_list.go", ""));
    }
}
