//! The files and skills that the audit says a tool gets, against its first request to the model.

use repo_audit::agents::context::{Context, Purpose};
use repo_audit::verify::guards::tools::Cli;

use crate::support::{SECONDS, Sample};

/// `{}` stands for a mark that tells the file from all others.
const FILES: &[(&str, &str)] = &[
    ("AGENTS.md", "{}\n\n@docs/shared.md\n"),
    (
        "CLAUDE.md",
        "{}\n\nRead @docs/stop.md.\n\n先读 @docs/wide.md。\n",
    ),
    (
        ".claude/CLAUDE.md",
        "{}\n\n@docs/root.md\n\n@../docs/beside.md\n",
    ),
    (
        "GEMINI.md",
        "{}\n\n@docs/plain.md\n\nRead @docs/comma.md, too.\n",
    ),
    ("TEAM.md", "{}\n"),
    ("LEGACY.md", "{}\n"),
    ("docs/shared.md", "{}\n"),
    ("docs/stop.md", "{}\n"),
    ("docs/wide.md", "{}\n"),
    ("docs/root.md", "{}\n"),
    ("docs/beside.md", "{}\n"),
    ("docs/plain.md", "{}\n"),
    ("docs/comma.md", "{}\n"),
    (".claude/rules/always.md", "{}\n"),
    (".claude/rules/excluded.md", "{}\n"),
    (
        ".claude/rules/scoped.md",
        "---\npaths: [\"src/**\"]\n---\n{}\n",
    ),
    (
        ".claude/settings.json",
        r#"{"claudeMdExcludes": ["**/excluded.md"]}"#,
    ),
    (
        ".gemini/settings.json",
        r#"{"context": {"fileName": ["TEAM.md"]}, "contextFileName": "LEGACY.md"}"#,
    ),
    (".github/copilot-instructions.md", "{}\n"),
    (".github/instructions/bare.instructions.md", "{}\n"),
    (
        ".github/instructions/all.instructions.md",
        "---\napplyTo: \"**/*\"\n---\n{}\n",
    ),
    (
        ".github/instructions/some.instructions.md",
        "---\napplyTo: \"src/**\"\n---\n{}\n",
    ),
];
const SKILL_FOLDERS: [&str; 5] = [".agents", ".claude", ".codex", ".gemini", ".github"];
/// A skill's folder and its text.
const SKILLS: [(&str, &str); 5] = [
    (
        "{}",
        "---\nname: {}\ndescription: Prices an order.\n---\nGo.\n",
    ),
    ("{}", "---\ndescription: Prices an order.\n---\nGo.\n"),
    (
        "{}",
        "---\nname: {}\ndescription: Use when: prices change.\n---\nGo.\n",
    ),
    ("{}", "Prices an order.\n"),
    (
        "shop/{}",
        "---\nname: {}\ndescription: Prices an order.\n---\nGo.\n",
    ),
];

fn hold(tool: &str) {
    let skills = SKILL_FOLDERS.iter().flat_map(|folder| {
        SKILLS.map(|(name, text)| (format!("{folder}/skills/{name}/SKILL.md"), text))
    });
    let all = FILES
        .iter()
        .map(|&(path, text)| (path.to_owned(), text))
        .chain(skills);
    let marked: Vec<[String; 3]> = all
        .enumerate()
        .map(|(index, (path, text))| {
            let mark = format!("mark-{index}-x");
            [path.replace("{}", &mark), text.replace("{}", &mark), mark]
        })
        .collect();
    let files: Vec<(&str, &str)> = marked
        .iter()
        .map(|[path, text, _]| (&**path, &**text))
        .collect();
    let sample = Sample::new(tool, &files);
    let script = Cli::named(tool).unwrap().script(true, SECONDS);
    let opening = sample.stage().play(&script).unwrap().opening;
    // A folder in a drawing of the tree is not a skill on offer.
    let opening = opening.replace("-x/\\n", "");

    let context = Context::read(&sample.repo, &[tool.to_owned()]);
    let is_said_to_load = |path: &String| match context.get(&sample.repo, path) {
        Some(file) if file.purpose == Purpose::Skill => context
            .unread
            .iter()
            .all(|unread| unread.place.path != *path),
        _ => context.startups[0].cost.files.contains(path),
    };
    let wrong = marked
        .iter()
        .filter(|[path, _, mark]| is_said_to_load(path) != opening.contains(mark));
    let wrong: Vec<_> = wrong
        .map(|[path, text, mark]| format!("{path} {text:?}: loaded: {}", opening.contains(mark)))
        .collect();
    println!(
        "{tool}: {} files and skills, {} disagree",
        marked.len(),
        wrong.len()
    );
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs the real CLI"]
fn claude() {
    hold("claude");
}

#[test]
#[ignore = "needs the real CLI"]
fn codex() {
    hold("codex");
}

#[test]
#[ignore = "needs the real CLI"]
fn gemini() {
    hold("gemini");
}

#[test]
#[ignore = "needs the real CLI"]
fn copilot() {
    hold("copilot");
}
