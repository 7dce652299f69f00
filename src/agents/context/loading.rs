//! What each tool loads when it starts in the audited folder.

use super::{Context, Purpose};
use crate::model::{ContextCost, Place};
use crate::parse::lines::line_at;
use crate::parse::markdown::Kind;
use crate::parse::path;
use crate::parse::text::estimated_tokens;
use crate::scanner::Repo;

type LoadsAtStart = fn(&super::Document) -> bool;

struct Loader {
    tool: &'static str,
    /// One of these must exist for the tool to count as used here; empty for a tool that most people have.
    used_if: &'static str,
    /// Looked for in the audited folder and each parent.
    names: &'static str,
    /// Only the first name found in a folder is read.
    first_only: bool,
    /// Read when no folder has any of `names`.
    fallback: &'static str,
    /// Its folder of rules, and whether a rule's header makes it load at start.
    rules: Option<(&'static str, LoadsAtStart)>,
    import_hops: usize,
    max_bytes: usize,
}

const PLAIN: Loader = Loader {
    tool: "",
    used_if: "",
    names: "",
    first_only: false,
    fallback: "",
    rules: None,
    import_hops: 0,
    max_bytes: usize::MAX,
};
const LOADERS: [Loader; 5] = [
    Loader {
        tool: "Claude Code",
        names: "CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md",
        fallback: "AGENTS.md .claude/AGENTS.md",
        rules: Some((".claude/rules", |rule| rule.header("paths").is_none())),
        import_hops: 4,
        ..PLAIN
    },
    Loader {
        tool: "Codex",
        names: "AGENTS.override.md AGENTS.md",
        first_only: true,
        max_bytes: 32 << 10,
        ..PLAIN
    },
    Loader {
        tool: "Gemini CLI",
        used_if: "GEMINI.md .gemini/settings.json",
        import_hops: 5,
        ..PLAIN
    },
    Loader {
        tool: "Cursor",
        used_if: ".cursor .cursorrules",
        names: "AGENTS.md .cursorrules",
        rules: Some((".cursor/rules", |rule| {
            rule.header("alwaysApply").as_deref() == Some("true")
        })),
        ..PLAIN
    },
    Loader {
        tool: "Copilot",
        used_if: ".github/copilot-instructions.md .github/instructions",
        names: ".github/copilot-instructions.md AGENTS.md",
        rules: Some((".github/instructions", |rule| {
            rule.header("applyTo").as_deref() == Some("**")
        })),
        ..PLAIN
    },
];

pub struct Startup {
    pub cost: ContextCost,
    /// Where the tool stops reading, and its limit in bytes.
    pub cut: Option<(Place, usize)>,
    /// Imports past the depth that the tool follows.
    pub too_deep: Vec<Place>,
}

pub fn gemini_names(repo: &Repo) -> Vec<String> {
    let settings = repo.data(".gemini/settings.json").unwrap_or_default();
    let names: Vec<String> = settings["context"]["fileName"]
        .texts()
        .chain(settings["contextFileName"].texts())
        .map(str::to_owned)
        .collect();
    if names.is_empty() {
        vec!["GEMINI.md".to_owned()]
    } else {
        names
    }
}

pub fn startups(repo: &Repo, context: &Context) -> Vec<Startup> {
    let is_used = |loader: &&Loader| {
        loader.used_if.is_empty() || loader.used_if.split(' ').any(|mark| repo.exists(mark))
    };
    LOADERS
        .iter()
        .filter(is_used)
        .map(|loader| load(repo, context, loader))
        .filter(|startup| startup.cost.lines > 0)
        .collect()
}

fn load(repo: &Repo, context: &Context, loader: &Loader) -> Startup {
    let mut folders: Vec<&str> = repo.scope_and_parents().collect();
    folders.reverse();
    let present = |names: &str| -> Vec<String> {
        let in_folder = |folder: &&str| {
            let found = names
                .split_whitespace()
                .map(|name| path::child(folder, name))
                .filter(|path| repo.text(path).is_some_and(|text| !text.is_empty()));
            found
                .take(if loader.first_only { 1 } else { usize::MAX })
                .collect::<Vec<_>>()
        };
        folders.iter().flat_map(in_folder).collect()
    };
    let mut first = present(&if loader.names.is_empty() {
        gemini_names(repo).join(" ")
    } else {
        loader.names.to_owned()
    });
    if first.is_empty() {
        first = present(loader.fallback);
    }
    if let Some((folder, at_start)) = loader.rules {
        let is_its_rule = |file: &&super::ContextFile| {
            file.purpose == Purpose::Rule
                && folders
                    .iter()
                    .any(|base| path::is_within(&file.doc.path, &path::child(base, folder)))
        };
        first.extend(
            context
                .files
                .iter()
                .filter(is_its_rule)
                .filter(|file| at_start(&file.doc))
                .map(|file| file.doc.path.clone()),
        );
    }
    let configured = || {
        repo.data(".codex/config.toml")?["project_doc_max_bytes"]
            .str()
            .parse()
            .ok()
    };
    let limit = if loader.max_bytes == usize::MAX {
        usize::MAX
    } else {
        configured().unwrap_or(loader.max_bytes)
    };
    let mut startup = Startup {
        cost: ContextCost {
            tool: loader.tool,
            files: Vec::new(),
            lines: 0,
            tokens: 0,
        },
        cut: None,
        too_deep: Vec::new(),
    };
    let mut pending: std::collections::VecDeque<(String, usize)> = first
        .iter()
        .filter_map(|path| Some((repo.real_path(path)?, 0)))
        .collect();
    let mut bytes = 0;
    while let Some((path, hops)) = pending.pop_front() {
        let Some(text) = repo
            .text(&path)
            .filter(|_| !startup.cost.files.contains(&path))
        else {
            continue;
        };
        if startup.cut.is_none() && bytes + text.len() > limit {
            startup.cut = Some((Place::line(&path, line_at(text, limit - bytes)), limit));
        }
        bytes += text.len();
        startup.cost.lines += text.lines().count();
        startup.cost.tokens += estimated_tokens(text);
        if let Some(file) = context.get(repo, &path).filter(|_| loader.import_hops > 0) {
            // The tools that follow imports also drop block comments.
            for comment in file
                .doc
                .markdown
                .blocks
                .iter()
                .filter(|block| block.kind == Kind::Comment)
            {
                startup.cost.lines = startup
                    .cost
                    .lines
                    .saturating_sub(comment.text.lines().count());
                startup.cost.tokens = startup
                    .cost
                    .tokens
                    .saturating_sub(estimated_tokens(&comment.text));
            }
            for (line, target) in file
                .imports
                .iter()
                .filter_map(|import| Some((import.line, import.target.clone()?)))
            {
                if hops < loader.import_hops {
                    pending.push_back((target, hops + 1));
                } else if !startup.cost.files.contains(&target) {
                    startup.too_deep.push(Place::line(&path, line));
                }
            }
        }
        startup.cost.files.push(path);
    }
    startup
}
