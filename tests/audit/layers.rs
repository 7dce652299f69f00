//! Imports go one way, and only `sys` starts a process.

use std::path::Path;

/// A module may import only from earlier rows.
const LAYERS: [&[&str]; 9] = [
    &["model"],
    &["parse"],
    &["sys", "config", "reporter"],
    &["scanner"],
    &["facts"],
    &["checkers", "verify"],
    &["engine", "fix"],
    &["drill"],
    &["cli"],
];
/// What a module must not use, unless it is one of those listed.
const RESERVED: [(&str, &[&str]); 4] = [
    ("std::process::Command", &["sys"]),
    ("println!", &[]),
    ("std::fs", &["sys", "scanner", "verify", "drill", "cli"]),
    ("std::env", &["sys", "verify", "drill", "cli"]),
];

#[test]
fn each_module_keeps_to_its_layer() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layer = |module: &str| LAYERS.iter().position(|row| row.contains(&module));
    let mut wrong = Vec::new();
    for entry in walkdir::WalkDir::new(&source)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs"))
    {
        let file = entry.path().strip_prefix(&source).unwrap().to_str().unwrap();
        let module = file.split(['/', '.']).next().unwrap();
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let text = text.split("#[cfg(test)]\nmod").next().unwrap();
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("{module} has no layer"));
        let imported = text.split("crate::").skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
        wrong.extend(
            imported
                .filter(|&other| other != module && layer(other).is_none_or(|theirs| theirs >= own))
                .map(|other| format!("{file} imports {other}")),
        );
        wrong.extend(
            RESERVED
                .iter()
                .filter(|(name, allowed)| text.contains(name) && !allowed.contains(&module))
                .map(|(name, _)| format!("{file} uses {name}")),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
