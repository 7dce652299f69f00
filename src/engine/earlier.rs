//! The revision that `--staged` and `--since` compare with.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, anyhow};

use super::findings::Renames;
use super::judge::judge_renamed;
use super::options::Counted;
use crate::config::Settings;
use crate::facts::Facts;
use crate::model::{Area, Finding, Report, Severity};
use crate::scanner::{Location, Repo, Revision};

pub const NEEDS_GIT: &str = "--since needs a git repository";

pub struct Earlier {
    pub repo: Repo,
    /// Of the files that have moved since.
    renames: Renames,
}

impl Earlier {
    /// `None` when every finding counts, as it also does before the first commit.
    pub fn open(location: &Location, counted: &Counted) -> anyhow::Result<Option<Earlier>> {
        let git = || location.git.as_ref().context(NEEDS_GIT);
        let commit = match counted {
            Counted::All => None,
            Counted::Staged => git()?.commit_id("HEAD").ok(),
            Counted::Since(revision) => {
                let commit = git()?.commit_id(revision).map_err(|_| {
                    anyhow!("--since: `{revision}` names no commit here; a shallow clone may need to fetch it")
                })?;
                Some(git()?.merge_base(&commit).unwrap_or(commit))
            }
        };
        let Some(commit) = commit else {
            return Ok(None);
        };
        let repo = Repo::open(location, Revision::Commit(&commit))?;
        let changes = git()?.staged_changes(&commit).unwrap_or_default();
        let renames = changes
            .into_iter()
            .filter_map(|change| Some((change.renamed_from?, change.path)))
            .collect();
        Ok(Some(Earlier { repo, renames }))
    }

    /// Hides the findings that were there already. A warning that has become an error is new.
    pub fn hide_old(&self, report: &mut Report, settings: &Settings) -> anyhow::Result<()> {
        if report.findings.is_empty() {
            return Ok(());
        }
        let has_findings =
            |area: &Area| report.findings.iter().any(|finding| finding.area == *area);
        let areas: Vec<Area> = Area::ALL.into_iter().filter(has_findings).collect();
        let then = judge_renamed(
            &Facts::new(&self.repo, settings, None),
            &areas,
            &self.renames,
        )?;
        let severities: HashMap<&str, Severity> = report
            .findings
            .iter()
            .map(|finding| (finding.fingerprint.as_str(), finding.severity))
            .collect();
        let was_as_grave = |then: &Finding| {
            severities
                .get(then.fingerprint.as_str())
                .is_some_and(|&now| now >= then.severity)
        };
        let old: HashSet<String> = then
            .findings
            .into_iter()
            .filter(was_as_grave)
            .map(|finding| finding.fingerprint)
            .collect();
        report.hidden.not_new = report.hide(|finding| old.contains(&finding.fingerprint));
        Ok(())
    }
}
