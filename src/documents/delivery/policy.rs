//! What the repository asks of a change description, and who or what checks one.

use super::part::{Part, Parts};
use crate::agents::context::Context;
use crate::commands::ci::{Ci, CiStep};
use crate::model::Place;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;
use crate::parse::text::contains_any;
use crate::parse::words::Words;
use crate::parse::{glob, path};
use crate::prose::document::{Document, is_blank};
use crate::prose::intent::{Genre, Reading};
use crate::prose::prompts::{ASKS_TO_WRITE, prompts, requests};
use crate::scanner::{Repo, role};

/// Globs on the lower-case path.
const TEMPLATES: [&str; 3] = [
    "{.github,.gitea,.gitee,.forgejo,docs,.}/pull_request_template{,.*}",
    "{.github,.gitea,.gitee,docs,.}/pull_request_template/*",
    ".gitlab/merge_request_templates/*.md",
];
const OWNER_FILES: &[&str] = &[
    ".github/CODEOWNERS",
    "CODEOWNERS",
    "docs/CODEOWNERS",
    ".gitlab/CODEOWNERS",
    ".gitea/CODEOWNERS",
    "OWNERS",
];

const OWNER_BLANKS: &[&str] = &[
    "your{-,_}*",
    "your{-,_}*/*",
    "{todo,tbd,team,owner,username}",
    "org/team{,-name}",
    "example.{com,org}",
];

/// Parts of the names of published actions that check a description.
const CHECKING_ACTIONS: &[&str] = &[
    "pr-description",
    "pr-body",
    "require-checklist",
    "pr-template",
    "task-completed",
];
/// Signs that a script which reads the description can fail on it.
const FAILING_MARKS: &[&str] = &["exit 1", "grep -q", "valid", "check", "lint"];

const LINK_MARKS: &[&str] = &["closes", "fixes", "resolves", "close[", "#\\d", "#[0-9]"];
const EVIDENCE_MARKS: &[&str] = &[
    "## ",
    "[x]",
    "test plan",
    "testing",
    "tested",
    "verif",
    "risk",
    "rollback",
    "验证",
    "测试",
    "风险",
];

static ABOUT_DELIVERY: Words = Words::new(&[
    "pull request*",
    "merge request*",
    "pr",
    "prs",
    "mr",
    "deliver*",
    "hand off",
    "handoff",
    "final report",
    "final message",
    "合并请求",
    "交付",
    "提交说明",
    "汇报",
]);
static REVIEW: Words = Words::new(&[
    "maintainer*~review*",
    "maintainer*~approv*",
    "maintainer*~read*",
    "review*~maintainer*",
    "approv*~maintainer*",
    "requires~review",
    "requires~approval",
    "require review",
    "must be reviewed",
    "will be reviewed",
    "will review",
    "human review*",
    "request~review",
    "at least one~review*",
    "at least one~approv*",
    "reviewer*~approv*",
    "code owner*",
    "人工~审",
    "维护者~审",
    "须经~审",
    "需要~审",
    "必须~审",
    "代码审查",
    "代码评审",
    "审核~合并",
]);

#[derive(Default)]
pub struct Delivery {
    /// The best template with content, and what it and the written rules ask for.
    pub template: Option<Document>,
    pub asked: Parts,
    pub written_rule: Option<Place>,
    pub reviewer: Option<Place>,
    /// The CI step that checks descriptions.
    pub enforcement: Option<Place>,
}

impl Delivery {
    pub fn read(repo: &Repo, docs: &[&Document], context: &Context, ci: &Ci) -> Delivery {
        let mut delivery = Delivery::default();
        if let Some((asked, template)) = best_template(repo) {
            (delivery.asked, delivery.template) = (asked, Some(template));
        }
        for doc in docs {
            let is_loaded = context.instructions().any(|file| file.doc.path == doc.path);
            delivery.add_written_rules(doc, is_loaded);
        }
        let mut written = docs.iter().copied().chain(&delivery.template);
        delivery.reviewer = owners_file(repo).or_else(|| written.find_map(review_rule));
        let mut gating = ci.steps.iter().filter(|step| step.gates);
        delivery.enforcement = gating
            .find(|step| checks_descriptions(step) && !lacks_our_program(repo, ci, step))
            .map(|step| step.place.clone());
        delivery
    }

    /// People fill in the template and no more; an agent also follows a context file that `is_loaded`.
    fn add_written_rules(&mut self, doc: &Document, is_loaded: bool) {
        for sentence in doc.prose().filter(|sentence| is_demand(doc, sentence)) {
            let readings = requests(Genre::Description, &sentence.text);
            for part in Part::ALL {
                if readings
                    .iter()
                    .any(|reading| reading.is_clearly(part.intent()))
                {
                    self.written_rule.get_or_insert_with(|| doc.place(sentence));
                    self.asked[part as usize] |= is_loaded;
                }
            }
        }
    }
}

/// Whether the sentence says what a description must hold.
fn is_demand(doc: &Document, sentence: &Sentence) -> bool {
    if !ABOUT_DELIVERY.is_in(&sentence.prose) && !ABOUT_DELIVERY.is_in(doc.heading(sentence.block))
    {
        return false;
    }
    let leads = doc.markdown.introductions(sentence.block);
    ASKS_TO_WRITE.is_in(&sentence.prose) || leads.iter().any(|lead| ASKS_TO_WRITE.is_in(&lead.text))
}

/// The one that asks for most.
fn best_template(repo: &Repo) -> Option<(Parts, Document)> {
    let is_template = |file: &str| {
        let lower = file.to_lowercase();
        lower.contains("_request_template") && glob::any_path_glob(&TEMPLATES, &lower)
    };
    let long_enough = repo
        .under("")
        .filter(|file| file.path.len() >= "pull_request_template".len());
    let files = long_enough.filter(|file| {
        repo.scope_and_parents()
            .any(|folder| path::below(&file.path, folder).is_some_and(is_template))
    });
    let templates = files
        .filter_map(|file| Document::read(repo, &file.path, ""))
        .filter(has_content);
    templates
        .map(|doc| (asked_by(&doc), doc))
        .max_by_key(|(asked, doc)| {
            let count = asked.iter().filter(|&&asks| asks).count();
            (count, std::cmp::Reverse(doc.path.len()))
        })
}

fn owners_file(repo: &Repo) -> Option<Place> {
    let has_owner = |text: &str| {
        let mut rules = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        rules.any(|line| line.contains("approvers") || line.split_whitespace().any(names_an_owner))
    };
    let file = OWNER_FILES
        .iter()
        .find(|file| repo.text(file).is_some_and(has_owner))?;
    Some(Place::file(file))
}

/// A handle or an address, as opposed to a blank that is still to be filled in.
fn names_an_owner(word: &str) -> bool {
    let Some((_, name)) = word.split_once('@') else {
        return false;
    };
    let is_well_formed =
        name.starts_with(char::is_alphanumeric) && !name.contains(['<', '{', '[', '$']);
    let name = name.to_lowercase();
    is_well_formed && !glob::any_path_glob(OWNER_BLANKS, &name)
}

fn review_rule(doc: &Document) -> Option<Place> {
    let rule = doc
        .sentences
        .iter()
        .find(|sentence| REVIEW.is_in(&sentence.prose))?;
    Some(doc.place(rule))
}

/// It calls repo-audit, which no runner has, and nothing in sight could have brought it.
fn lacks_our_program(repo: &Repo, ci: &Ci, step: &CiStep) -> bool {
    let mut calls = step
        .script
        .lines()
        .flat_map(|line| line.split(['|', ';', '&']));
    if !calls.any(|call| call.trim_start().starts_with("repo-audit pr")) {
        return false;
    }
    let brings_it = |text: &str| {
        contains_any(
            &text.replace("repo-audit pr", ""),
            &["repo-audit", "repo_audit"],
        )
    };
    let pipeline = repo.text(&step.place.path).unwrap_or("");
    let has_own_machine = contains_any(pipeline, &["image:", "container:", "self-hosted"]);
    let is_in_a_step = ci
        .steps
        .iter()
        .any(|step| brings_it(&step.script) || brings_it(&step.uses));
    let is_in_a_top_file = || {
        repo.children("")
            .filter(|file| !role::is_prose(&file.path))
            .any(|file| repo.text(&file.path).is_some_and(brings_it))
    };
    !(has_own_machine || is_in_a_step || is_in_a_top_file())
}

fn checks_descriptions(step: &CiStep) -> bool {
    let uses = step.uses.to_lowercase();
    let is_our_action = uses.contains("repo-audit") && step.inputs["command"].str() == "pr";
    is_our_action || contains_any(&uses, CHECKING_ACTIONS) || script_checks_descriptions(step)
}

fn script_checks_descriptions(step: &CiStep) -> bool {
    if step.script.trim_end().ends_with("|| true") {
        return false;
    }
    let can_fail = contains_any(&step.script, FAILING_MARKS)
        || step.inputs["script"].str().contains("setFailed");
    step.script.contains("repo-audit pr")
        || step.reads_description && can_fail && !only_wants_a_link(step)
}

/// It looks for a linked issue, and for none of the evidence.
fn only_wants_a_link(step: &CiStep) -> bool {
    let script = format!("{} {}", step.script, step.inputs["script"].str()).to_lowercase();
    // In JavaScript, `.test(` applies a pattern.
    let script = script.replace(".test(", "(");
    contains_any(&script, LINK_MARKS) && !contains_any(&script, EVIDENCE_MARKS)
}

fn has_content(doc: &Document) -> bool {
    let said = doc
        .sentences
        .iter()
        .filter(|sentence| !is_blank(&sentence.text));
    said.clone()
        .map(|sentence| word_count(&sentence.text))
        .sum::<usize>()
        >= 8
        || said
            .into_iter()
            .any(|sentence| Reading::of_label(Genre::Description, &sentence.text).is_clear())
}

fn asked_by(doc: &Document) -> Parts {
    let prompts: Vec<_> = prompts(doc, Genre::Description).collect();
    Part::ALL.map(|part| prompts.iter().any(|prompt| prompt.asks_for(part.intent())))
}
