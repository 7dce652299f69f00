//! Gemini CLI.

mod cli;
mod settings;

use crate::agents::actions::Action;
use crate::agents::context::descriptor::{Instructions, Loader, Needs, Subagents, WhyUnread};
use crate::agents::context::file::{ContextFile, Purpose};
use crate::agents::guard::Guard;
use crate::agents::tool::Tool;
use crate::model::Access;
use crate::parse::path;
use crate::scanner::Repo;

pub static TOOL: Tool = Tool {
    id: "gemini",
    name: "Gemini CLI",
    instructions: Instructions {
        main_names: &["GEMINI.md"],
        places: &[
            (".gemini/skills/*/SKILL.md", Purpose::Skill),
            (".gemini/agents/**/*.md", Purpose::Subagent),
        ],
        named_in_settings: context_names,
        headers: &[(".gemini/agents/", Needs::All(&["name", "description"]))],
        passes_over,
        loader: Some(Loader {
            used_if: &["GEMINI.md", ".gemini/settings.json"],
            import_hops: 5,
            ..Loader::PLAIN
        }),
        subagents: Subagents::in_markdown(
            ".gemini/agents/",
            "tools: [read_file, grep_search, glob]",
        ),
        ..Instructions::NONE
    },
    settings: ".gemini/settings.json",
    configuration: &["**/.gemini/**", "**/.geminiignore"],
    read: settings::read,
    guard,
    command_line: Some(cli::COMMAND_LINE),
    adapter: Some(cli::ADAPTER),
    ..Tool::BLANK
};

fn guard(action: &Action, subject: &str, _: Access) -> Option<Guard> {
    match action {
        Action::Read(_) => Some(Guard::line(".geminiignore", subject.to_owned())),
        Action::Shell(..) => Some(Guard::item(
            TOOL.settings,
            &["tools", "confirmationRequired"],
            format!("run_shell_command({subject})"),
        )),
        _ => None,
    }
}

fn context_names(repo: &Repo) -> Vec<String> {
    let settings = repo.data(TOOL.settings).unwrap_or_default();
    let named = settings["context"]["fileName"]
        .texts()
        .chain(settings["contextFileName"].texts());
    let names: Vec<String> = named.map(str::to_owned).collect();
    if names.is_empty() {
        vec!["GEMINI.md".to_owned()]
    } else {
        names
    }
}

fn passes_over(repo: &Repo, _: &[ContextFile], file: &ContextFile) -> Option<WhyUnread> {
    let is_shared_file = file.doc.base.is_empty() && path::name(&file.doc.path) == "AGENTS.md";
    (is_shared_file && repo.is_file(TOOL.settings)).then_some(WhyUnread::NotNamed {
        settings: TOOL.settings,
        snippet: r#""context": {"fileName": ["AGENTS.md"]}"#,
    })
}
