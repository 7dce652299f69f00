//! The shape of the source: imports go one way, no files import each other in a circle, and each
//! kind of side effect stays in the modules that are meant to have it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};

/// A module may import only from earlier rows.
const LAYERS: &[&[&str]] = &[
    &["model"],
    &["parse"],
    &["sys", "config", "reporter"],
    &["scanner"],
    &["prose"],
    &["commands"],
    &["suite"],
    &["agents"],
    &["claims", "clues", "documents"],
    &["sweep"],
    &["facts"],
    &["change", "drafts"],
    &["checkers", "verify"],
    &["engine"],
    &["fix", "drill", "hook", "describe"],
    &["cli"],
];

/// What no module may use, unless it is one of those listed.
const RESERVED: &[(&str, &[&str])] = &[
    ("std::process::Command", &["sys"]),
    (
        "std::fs",
        &["sys", "scanner", "verify", "fix", "drill", "hook", "cli"],
    ),
    ("std::env", &["sys", "verify", "drill", "cli"]),
];

/// The ways to a file or to git, which a checker leaves to the facts.
const NOT_FOR_CHECKERS: &[&str] = &[".repo", ".resolver", "crate::sys", "crate::scanner::Repo"];

const ONE_LANGUAGE: &str = "a failure in one language; give it a msg!";

/// Each source file by its module path, such as `agents::tools`, with all that it names.
fn sources() -> BTreeMap<String, Names> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries = walkdir::WalkDir::new(&source).into_iter().flatten();
    let read = |entry: walkdir::DirEntry| {
        let file = entry.path().strip_prefix(&source).ok()?.to_str()?;
        let file = file.replace('\\', "/");
        let module = file.strip_suffix(".rs")?.trim_end_matches("/mod");
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let mut names = Names::default();
        names.visit_file(&syn::parse_file(&text).unwrap());
        (!matches!(module, "lib" | "main")).then(|| (module.replace('/', "::"), names))
    };
    entries.filter_map(read).collect()
}

/// Paths as written, fields as `.name` and macros as `name!`. Unit tests are left out.
#[derive(Default)]
struct Names(BTreeSet<String>);

impl Names {
    fn add_use(&mut self, prefix: &str, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(path) => {
                self.add_use(&format!("{prefix}{}::", path.ident), &path.tree);
            }
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.add_use(prefix, item);
                }
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.0.insert(format!("{prefix}{ident}"));
            }
            syn::UseTree::Glob(_) => drop(self.0.insert(format!("{prefix}*"))),
        }
    }

    fn has(&self, start: &str) -> bool {
        let goes_on = format!("{start}::");
        let mut names = self.0.iter();
        names.any(|name| name == start || name.starts_with(&goes_on))
    }
}

impl Visit<'_> for Names {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use("", &item.tree);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|part| part.ident.to_string());
        self.0.insert(segments.collect::<Vec<_>>().join("::"));
        visit::visit_path(self, path);
    }

    fn visit_member(&mut self, member: &syn::Member) {
        if let syn::Member::Named(name) = member {
            self.0.insert(format!(".{name}"));
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call
            .path
            .segments
            .last()
            .map(|last| format!("{}!", last.ident));
        let is_a_failure = matches!(name.as_deref(), Some("bail!" | "ensure!" | "anyhow!"));
        let arguments =
            call.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        let is_a_literal = |argument: &syn::Expr| matches!(argument, syn::Expr::Lit(_));
        if is_a_failure && arguments.is_ok_and(|arguments| arguments.iter().any(is_a_literal)) {
            self.0.insert(ONE_LANGUAGE.to_owned());
        }
        self.0.extend(name);
    }
}

/// The other files that each file names.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let sources = sources();
    let imported = |module: &str, name: &str| {
        let mut at: Vec<&str> = module.split("::").collect();
        for part in name.contains("::").then(|| name.split("::"))? {
            match part {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ => at.push(part),
            }
        }
        let mut prefixes = (1..=at.len()).rev().map(|length| at[..length].join("::"));
        let file = prefixes.find(|prefix| sources.contains_key(prefix))?;
        (file != module).then_some(file)
    };
    let of_file = |(module, names): (&String, &Names)| {
        let files = names.0.iter().filter_map(|name| imported(module, name));
        (module.clone(), files.collect())
    };
    sources.iter().map(of_file).collect()
}

fn top(module: &str) -> &str {
    module.split("::").next().unwrap()
}

fn layer(module: &str) -> usize {
    let row = LAYERS.iter().position(|row| row.contains(&top(module)));
    row.unwrap_or_else(|| panic!("{module} has no layer"))
}

#[test]
fn imports_go_down_the_layers() {
    let mut wrong = Vec::new();
    for (module, imported) in imports() {
        let outside = imported.iter().filter(|other| top(other) != top(&module));
        let upward = outside.filter(|other| layer(other) >= layer(&module));
        wrong.extend(upward.map(|other| format!("{module} imports {other}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A `mod.rs` that names its children counts too, so they import from one another, not from it.
#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    let leads_to = |from: &String, to: &String| {
        let (mut pending, mut seen) = (vec![from], BTreeSet::new());
        while let Some(next) = pending.pop() {
            pending.extend(imports[next].iter().filter(|&file| seen.insert(file)));
        }
        seen.contains(to)
    };
    let mut wrong = Vec::new();
    for (module, imported) in &imports {
        let circular = imported.iter().filter(|other| leads_to(other, module));
        wrong.extend(circular.map(|other| format!("{module} -> {other}")));
    }
    assert!(wrong.is_empty(), "on a circle: {wrong:#?}");
}

#[test]
fn failures_are_worded_in_both_languages() {
    for (module, names) in sources() {
        assert!(!names.has(ONE_LANGUAGE), "{module} has {ONE_LANGUAGE}");
        assert!(
            !names.has("anyhow::Context"),
            "{module}: use model::failure::Context"
        );
    }
}

#[test]
fn side_effects_stay_in_their_modules() {
    let mut wrong = Vec::new();
    for (module, names) in sources() {
        let reserved = RESERVED
            .iter()
            .filter(|(_, owners)| !owners.contains(&top(&module)));
        let mut barred: Vec<&str> = reserved.map(|(name, _)| *name).collect();
        barred.extend(["println!", "eprintln!"]);
        if top(&module) == "checkers" {
            barred.extend(NOT_FOR_CHECKERS);
        }
        // A rayon job that started an audit would wait for the pool that it occupies.
        if layer(&module) >= layer("facts") {
            barred.push("rayon");
        }
        let used = barred.into_iter().filter(|name| names.has(name));
        wrong.extend(used.map(|name| format!("{module} uses {name}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
