//! Why each name on a page is reported, or is not.

use std::path::Path;

use anyhow::{Context, ensure};

use super::options::Options;
use super::session::Session;
use crate::checkers::describe_dead_name;
use crate::claims::{Judgement, Named, Presence};
use crate::model::{Explained, Text};
use crate::scanner::Location;

/// The names in `file`, or on one line of it.
pub fn why(file: &Path, line: Option<usize>, options: &Options) -> anyhow::Result<Vec<Explained>> {
    let real = file
        .canonicalize()
        .with_context(|| format!("cannot open {}", file.display()))?;
    ensure!(real.is_file(), "{} is not a file", file.display());
    // The verdicts are those of an audit from here, unless the file lies in some other repository.
    let here = Location::find(Path::new("."))?;
    let location = match real.starts_with(&here.root) {
        true => here,
        false => Location::find(real.parent().unwrap_or(&real))?,
    };
    let session = Session::at(&location, options)?;
    let page = real
        .strip_prefix(&session.repo.root)?
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let facts = session.facts();
    ensure!(
        facts.pages().iter().any(|known| known.doc.path == page),
        "the names in {page} are not checked: it is no context file, README or CONTRIBUTING, and no context file links to it"
    );
    let on_the_page = facts
        .judgements()
        .iter()
        .filter(|judged| judged.claim.place.path == page);
    let asked = on_the_page.filter(|judged| line.is_none() || judged.claim.place.line == line);
    let mut explained: Vec<Explained> = asked.map(explain).collect();
    explained.sort_by_key(|name| name.place.line);
    Ok(explained)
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
