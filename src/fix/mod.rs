//! Turns facts into edits. It writes only what it can derive and is true.

mod documents;
mod edit;
mod guards;
mod hook;
mod workflow;

use std::path::Path;

use self::edit::{Edit, Plan, prepare};
pub use self::hook::install_hook;
use crate::engine::{Options, Session};
use crate::facts::Facts;
use crate::model::failure::{Context, cannot_write};
use crate::model::{Area, Finding, Lang, Mending, Report, Text};
use crate::sys::files::write_atomically;

/// Works out the edits for `area`, or for the top-ranked area that has any, and makes them if `write` is set.
pub fn mend(
    root: &Path,
    options: &Options,
    area: Option<Area>,
    write: bool,
    lang: Lang,
) -> anyhow::Result<Mending> {
    let mut session = Session::open(root, options)?;
    let report = session.whole_report(&Area::ALL)?;
    let mut ranked = report
        .fixes
        .iter()
        .filter(|fix| area.is_none_or(|wanted| wanted == fix.area));
    let mut ignored = Vec::new();
    let planned = {
        let facts = session.facts();
        let mut plans = ranked.clone().map(|fix| {
            let plan = plan(&facts, fix.area, &report.findings, lang);
            ignored.extend(plan.ignored.iter().map(|file| left_alone(file)));
            (fix.area, plan.edits)
        });
        plans.find(|(_, edits)| !edits.is_empty())
    };
    let Some((area, edits)) = planned else {
        return Ok(ranked.next().cloned().map_or(Mending::NothingToFix, |fix| {
            Mending::NeedsAPerson(fix, ignored)
        }));
    };
    let files = edits.iter().map(|edit| prepare(&session.repo.root, edit));
    let files = files.collect::<anyhow::Result<Vec<_>>>()?;
    for (edit, (target, bytes)) in edits.iter().zip(files) {
        if write {
            write_atomically(&target, &bytes).with_context(|| cannot_write(&edit.path))?;
        }
        session.repo.overlay(&edit.path, bytes);
    }
    let score = |report: &Report| {
        let result = report.areas.iter().find(|result| result.area == area);
        result.map_or(0, |result| result.score)
    };
    Ok(Mending::Edits {
        area,
        diffs: edits.iter().map(Edit::diff).collect(),
        before: score(&report),
        after: score(&session.whole_report(&[area])?),
        written: write,
        cautions: [
            ignored,
            guards::cautions(
                &session.facts(),
                edits.iter().map(|edit| edit.path.as_str()),
            ),
        ]
        .concat(),
    })
}

fn left_alone(file: &str) -> Text {
    msg!(
        "{file} is left alone: git ignores it, so nobody else would get it. Change .gitignore to let it in, then run this again.",
        "没有写入 {file}：它被 git 忽略，别人拿不到。请修改 .gitignore 放行它，再重新执行。"
    )
}

/// The edits that would mend `findings` of one area.
fn plan<'r>(facts: &Facts<'r>, area: Area, findings: &[Finding], lang: Lang) -> Plan<'r> {
    let mut plan = Plan::new(facts.repo);
    let fired = |rule: &str| findings.iter().any(|finding| finding.rule == rule);
    match area {
        Area::Task => documents::task_template(&mut plan, facts, &fired, lang),
        Area::Context => documents::context(&mut plan, facts, findings, &fired, lang),
        Area::Entry => documents::commands(&mut plan, facts, &fired, lang),
        Area::Feedback if fired("feedback/not-in-ci") => workflow::add(&mut plan, facts),
        // Only a person knows what a test should expect.
        Area::Feedback => {}
        Area::Boundary => guards::add(&mut plan, facts, &fired),
        Area::Delivery => documents::description_template(&mut plan, facts, &fired, lang),
    }
    plan
}
