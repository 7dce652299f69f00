//! Why each name on a page is reported or is not, and what was taken for each part of a sheet or a description.

use std::path::Path;

use anyhow::ensure;

use super::options::Options;
use super::session::Session;
use crate::checkers::describe_dead_name;
use crate::claims::{Judgement, Named, Presence};
use crate::documents::delivery;
use crate::facts::{Facts, Trial};
use crate::model::failure::{Context, cannot_open};
use crate::model::{Explained, Explanation, PartReading, Text};
use crate::parse::path;
use crate::prose::document::Document;
use crate::scanner::{Location, role};

/// The names and parts in `file`, or on one line of it.
pub fn why(file: &Path, line: Option<usize>, options: &Options) -> anyhow::Result<Explanation> {
    let real = file.canonicalize().with_context(|| cannot_open(file))?;
    ensure!(
        real.is_file(),
        msg!(
            "{file} is not a file",
            "{file} 不是文件",
            file = Text::path(file)
        )
    );
    // The verdicts are those of an audit from here, unless the file lies in some other repository.
    let here = Location::find(Path::new("."))?;
    let location = match real.starts_with(&here.root) {
        true => here,
        false => Location::find(real.parent().unwrap_or(&real))?,
    };
    let session = Session::at(&location, options)?;
    let page = session.repo.path_of(&real).unwrap_or_default();
    let facts = session.facts();
    let is_a_page = facts.pages().iter().any(|known| known.doc.path == page);
    let is_a_sheet = facts
        .sheets()
        .iter()
        .any(|source| source.path == page && !source.is_template);
    let mut parts = match is_a_sheet || !is_a_page {
        true => parts(&session, &page, is_a_sheet),
        false => Vec::new(),
    };
    ensure!(
        is_a_page || parts.iter().any(|part| part.statements.is_given()),
        msg!(
            "nothing in {page} is checked: it is no context file, README, CONTRIBUTING, task sheet or change description, and no context file links to it",
            "{page} 不在检查范围内：它不是上下文文件、README、CONTRIBUTING、任务单或变更说明，也没有上下文文件链接到它"
        )
    );
    if let Some(line) = line {
        for part in &mut parts {
            part.statements.0.retain(|taken| taken.line == line);
        }
        parts.retain(|part| !part.statements.0.is_empty());
    }
    let names = is_a_page.then(|| names(&facts, &page, line));
    Ok(Explanation {
        path: page,
        names,
        parts,
    })
}

/// A file that is not known to be a sheet is read as whichever of the two it gives more parts of.
fn parts(session: &Session, file: &str, is_a_sheet: bool) -> Vec<PartReading> {
    let repo = &session.repo;
    let read = |on_trial: fn(Document) -> Trial| {
        let doc = Document::read(repo, file, &repo.package_of(path::parent(file)));
        let trial = doc.filter(|_| !role::is_code(file)).map(on_trial);
        Facts::new(repo, &session.settings, trial.as_ref()).parts_on_trial()
    };
    let given = |parts: &[PartReading]| {
        parts
            .iter()
            .filter(|part| part.statements.is_given())
            .count()
    };
    let as_sheet = read(Trial::Sheet);
    if is_a_sheet {
        return as_sheet;
    }
    let as_description = read(|doc| Trial::Description(doc, None));
    // A command with its result tells them apart best, as no sheet has one.
    let has_run = as_description
        .get(delivery::Part::Verification as usize)
        .is_some_and(|part| part.statements.is_given());
    if given(&as_description) + usize::from(has_run) >= given(&as_sheet) {
        as_description
    } else {
        as_sheet
    }
}

fn names(facts: &Facts, page: &str, line: Option<usize>) -> Vec<Explained> {
    let on_the_page = facts
        .judgements()
        .iter()
        .filter(|judged| judged.claim.place.path == page);
    let asked = on_the_page.filter(|judged| line.is_none() || judged.claim.place.line == line);
    let mut explained: Vec<Explained> = asked.map(explain).collect();
    explained.sort_by_key(|name| name.place.line);
    explained
}

fn explain(judged: &Judgement) -> Explained {
    Explained {
        place: judged.claim.place.clone(),
        name: judged.claim.written.clone(),
        lookup: lookup(judged),
        resolves: judged.claim.presence == Presence::Found,
        signals: judged
            .signals
            .iter()
            .map(|signal| (signal.id, signal.meaning))
            .collect(),
        verdict: judged
            .verdict
            .map(|verdict| (verdict.severity, verdict.confidence)),
        message: judged.verdict.map(|_| describe_dead_name(judged).message),
    }
}

fn lookup(
    Judgement {
        claim, absent_part, ..
    }: &Judgement,
) -> Text {
    match claim.named {
        Named::Symbol => {
            let name = if absent_part.is_empty() {
                &claim.name
            } else {
                absent_part
            };
            msg!(
                "`{name}` in every file that is not prose",
                "在所有非文档文件中查找 `{name}`"
            )
        }
        Named::Heading => {
            let page = claim.name.split('#').next().unwrap_or("");
            msg!("the headings and ids of {page}", "{page} 的标题和 id")
        }
        Named::Path => {
            let places: std::collections::BTreeSet<String> = claim.candidates().collect();
            let places = Text::list(places.iter().map(|place| Text::same(format!("`{place}`"))));
            match claim.is_exact() {
                true => places,
                false => msg!(
                    "{places}, and any path that ends so",
                    "{places}，以及任何以它结尾的路径",
                    places = places
                ),
            }
        }
    }
}
