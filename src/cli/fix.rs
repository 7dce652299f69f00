//! `fix`: shows the edits for one area, and applies them when asked.

use std::path::Path;

use anyhow::{Context, ensure};

use super::session::Session;
use super::{Common, Status, output};
use crate::engine::{self, Gate};
use crate::fix::{self, Edit};
use crate::model::{Area, Report};
use crate::parse::credentials::redact;
use crate::reporter::terminal::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED};
use crate::scanner::Revision;
use crate::sys::files::write_atomically;

pub fn run(
    path: &Path,
    area: Option<Area>,
    write: bool,
    common: &Common,
) -> anyhow::Result<Status> {
    let (view, mut session) = (
        output::view(common),
        Session::open(path, Revision::WorkingTree, common)?,
    );
    let (lang, mut page) = (view.lang, Page::new(view.width));
    let mut report = session.audit(&Area::ALL)?;
    engine::conclude(&mut report, Gate::default());
    let ranked: Vec<Area> = report
        .fixes
        .iter()
        .map(|fix| fix.area)
        .filter(|&ranked| area.is_none_or(|wanted| wanted == ranked))
        .collect();
    let planned = {
        let facts = session.facts();
        ranked
            .iter()
            .map(|&area| (area, fix::plan(&facts, area, &report.findings, lang)))
            .find(|(_, edits)| !edits.is_empty())
    };
    let Some((area, edits)) = planned else {
        match report.fixes.iter().find(|fix| ranked.contains(&fix.area)) {
            Some(fix) => {
                page.wrapped(
                    &[],
                    BOLD,
                    msg!(
                        "{area}: nothing more can be derived. This needs a person:",
                        "{area}：没有可以自动推导的修改，需要人来处理：",
                        area = fix.area.name()
                    )
                    .get(lang),
                );
                page.advice("  ", fix.summary.get(lang));
            }
            None => page.line(&[(PLAIN, lang.pick("Nothing to fix.", "没有需要修复的内容。"))]),
        }
        output::emit(&page.out, common)?;
        return Ok(Status::Holds);
    };
    let files = edits
        .iter()
        .map(|edit| prepare(&session, edit))
        .collect::<anyhow::Result<Vec<_>>>()?;
    for (edit, (target, bytes)) in edits.iter().zip(files) {
        show(&mut page, edit);
        if write {
            write_atomically(&target, &bytes)
                .with_context(|| format!("cannot write {}", edit.path))?;
        }
        session.repo.overlay(&edit.path, bytes);
    }
    let score = |report: &Report| {
        report
            .areas
            .iter()
            .find(|result| result.area == area)
            .map_or(0, |result| result.score)
    };
    let (before, after, id) = (score(&report), score(&session.audit(&[area])?), area.id());
    let done = match write {
        true => msg!(
            "Written. {area}: {before} -> {after}. Read the diff, and fill in any TODO.",
            "已写入。{area}：{before} -> {after}。请检查改动，并补全 TODO。",
            area = area.name()
        ),
        false => msg!(
            "{area}: {before} -> {after}. Apply it with `repo-audit fix --area {id} --write`.",
            "{area}：{before} -> {after}。执行 `repo-audit fix --area {id} --write` 即可应用。",
            area = area.name()
        ),
    };
    if write || common.output.is_none() {
        page.blank();
        page.wrapped(&[], BOLD, done.get(lang));
    }
    output::emit(&page.out, common)?;
    Ok(Status::Holds)
}

/// Where to write and what, once it is certain that nothing is lost and nothing lands outside the repository.
fn prepare(session: &Session, edit: &Edit) -> anyhow::Result<(std::path::PathBuf, Vec<u8>)> {
    let target = session.repo.root.join(&edit.path);
    let existing_part = target
        .ancestors()
        .find(|part| part.symlink_metadata().is_ok())
        .unwrap_or(&target);
    ensure!(
        existing_part
            .canonicalize()
            .is_ok_and(|real| real.starts_with(&session.repo.root)),
        "{} leads out of the repository, so nothing was written",
        edit.path
    );
    ensure!(
        edit.before.is_some() || existing_part != target,
        "{} exists but git ignores it, so nothing was written",
        edit.path
    );
    let existing = edit
        .before
        .as_ref()
        .map(|_| std::fs::read(&target))
        .transpose()
        .with_context(|| format!("cannot read {}", edit.path))?;
    Ok((target, edit.bytes(existing.as_deref())?))
}

fn show(page: &mut Page, edit: &Edit) {
    for line in edit.diff().lines().map(redact) {
        let styles = [
            ("+++", BOLD),
            ("---", BOLD),
            ("@@", CYAN),
            ("+", GREEN),
            ("-", RED),
        ];
        page.line(&[(
            styles
                .into_iter()
                .find(|(start, _)| line.starts_with(start))
                .map_or(DIM, |(_, style)| style),
            &line,
        )]);
    }
}
