//! tox builds and installs the project before every run. Putting a fault into the installed copy too spares it that.

use std::collections::HashMap;
use std::path::Path;

use crate::parse::path;
use crate::verify::bench::Bench;
use crate::verify::planned::Planned;

const SKIP_INSTALL: &str = "export TOX_SKIP_PKG_INSTALL=true";
/// One of these may have been compiled from the source beside it, and is loaded in its place.
const EXTENSIONS: &[&str] = &["so", "pyd", "dylib"];

/// The installed copies of each file that may take a fault.
#[derive(Default)]
pub struct Installed(HashMap<String, Vec<String>>);

impl Installed {
    /// Empty unless every file has one: a build may rename or rewrite a file, and a fault must then go through it.
    pub fn find<'a>(
        bench: &Bench,
        folder: &str,
        files: impl Iterator<Item = &'a str>,
    ) -> Installed {
        let with_copies = |file: &str| {
            let copies = copies(bench, folder, file);
            (!copies.is_empty()).then(|| (file.to_owned(), copies))
        };
        Installed(
            files
                .map(with_copies)
                .collect::<Option<_>>()
                .unwrap_or_default(),
        )
    }

    pub fn copies_of(&self, file: &str) -> &[String] {
        self.0.get(file).map_or(&[], Vec::as_slice)
    }

    /// `test`, running these copies as they are.
    pub fn reused_by(&self, mut test: Planned) -> Planned {
        if !self.0.is_empty() {
            test.command = format!("{SKIP_INSTALL}\n{}", test.command);
        }
        test
    }
}

/// Where tox's environments in `folder` hold `file` exactly as it is in the repository.
fn copies(bench: &Bench, folder: &str, file: &str) -> Vec<String> {
    let (workspace, root) = (&bench.workspace, bench.workspace.root());
    let Some(source) = workspace.first_bytes(file) else {
        return Vec::new();
    };
    let is_compiled = |copy: &String| {
        let beside = children(root, path::parent(copy));
        beside
            .iter()
            .any(|file| EXTENSIONS.contains(&path::extension(file)))
    };
    // A build drops leading folders, such as `src/`.
    let starts = file.match_indices('/').map(|(at, _)| at + 1);
    let tails: Vec<&str> = [0]
        .into_iter()
        .chain(starts)
        .map(|at| &file[at..])
        .collect();
    let mut found = Vec::new();
    for environment in children(root, &path::child(folder, ".tox")) {
        // The one that builds the project runs no test.
        if path::name(&environment).starts_with('.') {
            continue;
        }
        for python in children(root, &path::child(&environment, "lib")) {
            let mut places = tails
                .iter()
                .map(|tail| format!("{python}/site-packages/{tail}"));
            found.extend(places.find(|copy| workspace.bytes(copy).as_ref() == Some(&source)));
        }
    }
    if found.iter().any(is_compiled) {
        found.clear();
    }
    found
}

fn children(root: &Path, folder: &str) -> Vec<String> {
    let entries = root.join(folder).read_dir().into_iter().flatten().flatten();
    entries
        .filter_map(|entry| Some(path::child(folder, entry.file_name().to_str()?)))
        .collect()
}
