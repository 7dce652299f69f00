//! `task` and `pr`: one document on trial.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};

use super::common::{Common, Status};
use super::output;
use crate::drafts;
use crate::engine::{self, Session};
use crate::facts::Trial;

use crate::parse::path;
use crate::prose::document::Document;

use crate::reporter::inert::inert_line;
use crate::scanner::MAX_FILE_BYTES;
use crate::scanner::decode::decode;
use crate::scanner::history::Branch;

fn here(common: &Common) -> anyhow::Result<Session> {
    Session::open(Path::new("."), &common.options())
}

/// A file inside the repository is named from its root, and starts its commands in its own package.
pub fn read(session: &Session, file: &Path) -> anyhow::Result<Document> {
    let (repo, mut bytes) = (&session.repo, Vec::new());
    let source: Box<dyn Read> = match file == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(
            std::fs::File::open(file).with_context(|| format!("cannot read {}", file.display()))?,
        ),
    };
    source
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", file.display()))?;
    ensure!(
        bytes.len() <= MAX_FILE_BYTES,
        "{} is larger than {} MiB",
        file.display(),
        MAX_FILE_BYTES >> 20
    );
    let text = decode(&bytes).with_context(|| format!("{} is not text", file.display()))?;
    let inside = file.canonicalize().ok().and_then(|real| {
        Some(
            real.strip_prefix(&repo.root)
                .ok()?
                .to_string_lossy()
                .replace('\\', "/"),
        )
    });
    let base = inside
        .as_ref()
        .filter(|_| repo.scope.is_empty())
        .map_or(repo.scope.clone(), |inside| {
            repo.package_of(path::parent(inside))
        });
    let name = if file == Path::new("-") {
        "stdin".to_owned()
    } else {
        inside.unwrap_or_else(|| file.display().to_string())
    };
    Ok(Document::new(&name, &base, &text))
}

fn judge(session: &Session, trial: &Trial, common: &Common) -> anyhow::Result<Status> {
    output::report(
        &engine::audit_document(session, trial, common.options().gate)?,
        common,
    )
}

pub fn task(file: &Path, common: &Common) -> anyhow::Result<Status> {
    let session = here(common)?;
    judge(&session, &Trial::Sheet(read(&session, file)?), common)
}

pub fn blank_sheet(common: &Common) -> anyhow::Result<String> {
    let sheet = drafts::blank_sheet(&here(common)?.facts());
    Ok(sheet
        .get(output::view(common).lang)
        .lines()
        .map(|line| inert_line(line) + "\n")
        .collect())
}

pub fn description(file: &Path, base: Option<&str>, common: &Common) -> anyhow::Result<Status> {
    let session = here(common)?;
    let against = |base: &str| Branch::against(&session.repo, base);
    let trial = Trial::Description(read(&session, file)?, base.map(against).transpose()?);
    judge(&session, &trial, common)
}
