//! The audit of a change: what is new against a base revision, and what the change itself does.

use std::collections::{HashMap, HashSet};

use anyhow::anyhow;

use super::baseline::Baseline;
use super::findings::Renames;
use super::judge::judge_renamed;
use super::options::{Counted, Options, Policy};
use super::session::Session;
use super::stored;
use crate::change::{self, Revisions, Scope};
use crate::checkers;
use crate::claims::{SAME_CAUSE, Wanted};
use crate::config::Settings;
use crate::facts::{Facts, GATE_RULE, Trial, UnderReview};
use crate::model::change::Comparison;
use crate::model::failure::Context;
use crate::model::{Area, Finding, Label, Report, Severity, Text};
use crate::prose::document::Document;
use crate::scanner::{File, Location, Repo};
use crate::sweep::Common;
use crate::sys::git::{Change, Git};

const NEEDS_GIT: Label = Label::new("--since needs a git repository", "--since 需要 git 仓库");
const BASE_FAILED: Label = Label::new(
    "internal error while reading the earlier commit",
    "读取之前的提交时发生内部错误",
);
const HIDDEN_SHOWN: usize = 3;

pub struct Review {
    /// The changed revision, with the settings that the policy chooses.
    pub session: Session,
    pub files: Vec<Change>,
    base: Repo,
    policy: Policy,
    old_settings: Settings,
    new_settings: Settings,
    sheet: Option<Document>,
}

/// The commit that a change is compared with. `None` when every finding counts, as it also does before the first commit.
pub fn base_commit(location: &Location, counted: &Counted) -> anyhow::Result<Option<String>> {
    match counted {
        Counted::All => Ok(None),
        Counted::Staged => Ok(location
            .git
            .as_ref()
            .and_then(|git| Some(git.store().ok()?.head?.to_string()))),
        Counted::Since(revision) => {
            let git = location.git.as_ref().with_context(|| NEEDS_GIT.owned())?;
            let commit = git
                .commit_id(revision)
                .map_err(|_| anyhow!(why_no_commit(git, revision)))?;
            Ok(Some(git.merge_base(&commit).unwrap_or(commit)))
        }
    }
}

fn why_no_commit(git: &Git, revision: &str) -> Text {
    match git.state_folder() {
        Ok(_) => msg!(
            "--since: `{revision}` names no commit here; a shallow clone may need to fetch it",
            "--since：这里没有 `{revision}` 这个提交；浅克隆可能需要先 fetch"
        ),
        Err(cause) => msg!(
            "--since: git cannot open this repository ({cause})",
            "--since：git 无法打开这个仓库（{cause}）"
        ),
    }
}

impl Review {
    pub fn open(location: &Location, commit: &str, options: &Options) -> anyhow::Result<Review> {
        let revision = options.counted.revision();
        let (staged, (repo, base)) = std::thread::scope(|threads| {
            let staged =
                threads.spawn(|| location.git.as_ref().map(|git| git.staged_changes(commit)));
            let sides = Repo::open_with_base(location, revision, commit);
            (staged.join().ok().flatten(), sides)
        });
        let repo = repo?;
        let base = base.with_context(|| BASE_FAILED.owned())??;
        let staged = repo.git.as_ref().and(staged);
        let mut files = staged
            .with_context(|| NEEDS_GIT.owned())?
            .map_err(|cause| {
                anyhow!(msg!(
                    "git cannot list what has changed ({cause})",
                    "git 无法列出改动（{cause}）"
                ))
            })?;
        if repo.is_working_tree {
            files = repo.with_unstaged_changes(&base, files);
        } else {
            // Git counts a file that `git add -N` has only announced.
            files.retain(|change| change.status == 'D' || repo.file(&change.path).is_some());
        }
        // Only the side that sets the policy must have sound settings.
        let (old, new) = (
            stored::settings(&base, options),
            stored::settings(&repo, options),
        );
        let (old_settings, new_settings) = match options.policy {
            Policy::Change => (old.unwrap_or_default(), new?),
            Policy::Base => (old?, new.unwrap_or_default()),
        };
        let session = Session::new(repo, Settings::default());
        let sheet = options
            .task
            .as_ref()
            .map(|file| session.document(file))
            .transpose()?;
        let mut review = Review {
            session,
            files,
            base,
            policy: options.policy,
            old_settings,
            new_settings,
            sheet,
        };
        review.adopt(options.policy);
        Ok(review)
    }

    fn adopt(&mut self, policy: Policy) {
        let settings = if policy == Policy::Base {
            &self.old_settings
        } else {
            &self.new_settings
        };
        self.session.repo.exclude(|file| settings.excludes(file));
        self.base.exclude(|file| settings.excludes(file));
        (self.session.settings, self.policy) = (settings.clone(), policy);
    }

    /// Why an old finding may look new, if this clone lacks part of the base. Ask after judging.
    pub fn gap_in_the_base(&self, counted: &Counted) -> Option<Text> {
        let (repo, commit) = (&self.session.repo, self.base.commit.as_deref()?);
        let git = repo.git.as_ref()?;
        let is_lacking = |old: &&File| {
            old.is_elsewhere() && !repo.file(&old.path).is_some_and(File::is_elsewhere)
        };
        if let Some(file) = self.base.all_files().iter().find(is_lacking) {
            let path = &file.path;
            return Some(msg!(
                "this partial clone lacks the earlier version of {path}, so old findings may look new; `git diff {commit} >/dev/null` fetches it",
                "这是部分克隆，缺少 {path} 的旧版本，旧问题可能被当成新问题；运行 `git diff {commit} >/dev/null` 即可获取"
            ));
        }
        let Counted::Since(revision) = counted else {
            return None;
        };
        let is_cut_off = || git.merge_base(commit).is_err() && !git.is_parent_of_head(commit);
        (!repo.has_whole_history() && is_cut_off()).then(|| msg!(
            "this shallow clone lacks the merge base with `{revision}`, so old findings may look new; `git fetch --unshallow` fetches it",
            "这是浅克隆，缺少与 `{revision}` 的合并基点，旧问题可能被当成新问题；运行 `git fetch --unshallow` 即可获取"
        ))
    }

    /// The task sheet. Under the base's policy it is read as the base had it, if the base had it.
    pub fn sheet(&self) -> Option<Document> {
        let doc = self.sheet.as_ref()?;
        let earlier = self
            .base
            .text_even_if_excluded(&doc.path)
            .filter(|_| self.policy == Policy::Base);
        Some(Document::new(
            &doc.path,
            &doc.base,
            earlier.unwrap_or(&doc.source),
        ))
    }

    fn before(&self) -> Facts<'_> {
        Facts::new(&self.base, &self.session.settings, None)
    }

    fn compare_with(&self, before: &Facts, after: &Facts) -> Comparison {
        let scope = self.sheet().map(|sheet| Scope::read(before, sheet));
        let revisions = Revisions {
            before,
            after,
            files: &self.files,
        };
        let policies = change::Policies {
            old: &self.old_settings,
            new: &self.new_settings,
            own_severity: checkers::own_severity,
        };
        change::compare(&revisions, &policies, scope.as_ref())
    }

    pub fn compare(&self) -> Comparison {
        self.compare_with(&self.before(), &self.session.facts())
    }

    fn under_review<'a>(&'a self, comparison: &'a Comparison) -> UnderReview<'a> {
        UnderReview {
            base: &self.base,
            comparison,
            old_settings: &self.old_settings,
            is_under_base_policy: self.policy == Policy::Base,
        }
    }

    /// The findings of a description, and of the change that it describes.
    pub fn judge_description(&self, trial: &Trial) -> anyhow::Result<Report> {
        let comparison = self.compare();
        let facts = Facts::new(&self.session.repo, &self.session.settings, Some(trial));
        let facts = facts.with_change(self.under_review(&comparison));
        Ok(Report {
            parts: facts.parts_on_trial(),
            ..self.session.judge(&facts, &Area::ALL)?
        })
    }

    /// What is new. Where the change silences findings itself, the report says which.
    pub fn judge(&mut self, options: &Options) -> anyhow::Result<Report> {
        let (mut report, comparison) = self.new_findings(options)?;
        let silencers: Vec<_> = comparison
            .loosened
            .iter()
            .filter(|found| found.silences_findings)
            .collect();
        if self.policy == Policy::Base || silencers.is_empty() {
            return Ok(report);
        }
        self.adopt(Policy::Base);
        let strict = self
            .new_findings(options)
            .map(|(strict, _)| strict.findings)
            .unwrap_or_default();
        self.adopt(Policy::Change);
        let shown: HashSet<String> = report
            .findings
            .iter()
            .map(|finding| finding.fingerprint.clone())
            .collect();
        let hidden: Vec<&Finding> = strict
            .iter()
            .filter(|finding| !shown.contains(&finding.fingerprint))
            .collect();
        for finding in report
            .findings
            .iter_mut()
            .filter(|finding| finding.rule == GATE_RULE)
        {
            if silencers
                .iter()
                .any(|found| Some(&found.place) == finding.place.as_ref())
            {
                say_what_it_hides(finding, &hidden);
            }
        }
        Ok(report)
    }

    fn new_findings(&self, options: &Options) -> anyhow::Result<(Report, Comparison)> {
        let baseline = stored::baseline(
            if self.policy == Policy::Base {
                &self.base
            } else {
                &self.session.repo
            },
            options,
        )?;
        let (before, after) = (self.before(), self.session.facts());
        let names = side_by_side(
            &before,
            |before| Vec::from_iter(before.sought()),
            || Vec::from_iter(after.sought()),
        )?;
        let wanted = Wanted::new(names.0.into_iter().chain(names.1));
        let common = Common::of(&self.base, &self.session.repo, wanted);
        let (before, after) = (before.with_common(&common), after.with_common(&common));
        let comparison = self.compare_with(&before, &after);
        let (then, now) = side_by_side(
            &before,
            |before| judge_renamed(before, options.areas(), &self.renames()),
            || {
                self.session.judge(
                    &after.with_change(self.under_review(&comparison)),
                    options.areas(),
                )
            },
        )?;
        let mut report = now?;
        Baseline::apply(baseline.as_ref(), &mut report, &self.session.repo, options);
        if !report.findings.is_empty() {
            hide_old(then?, &mut report);
        }
        report.is_about_a_change = true;
        Ok((report, comparison))
    }

    fn renames(&self) -> Renames {
        let renamed = |change: &Change| Some((change.renamed_from.clone()?, change.path.clone()));
        self.files.iter().filter_map(renamed).collect()
    }
}

/// Does `then` for the base on another thread, while this one does `now`.
fn side_by_side<A: Send, B>(
    before: &Facts,
    then: impl FnOnce(&Facts) -> A + Send,
    now: impl FnOnce() -> B,
) -> anyhow::Result<(A, B)> {
    std::thread::scope(|threads| {
        let then = before.spawn(threads, then);
        let now = now();
        Ok((then.join().map_err(|_| anyhow!(BASE_FAILED.owned()))?, now))
    })
}

/// Hides the findings that the base had already. A warning that has become an error is new.
fn hide_old(then: Report, report: &mut Report) {
    let old: HashMap<String, Severity> = then
        .findings
        .into_iter()
        .map(|finding| {
            // It was milder only for its company, so mending one of those must not make it new.
            let mut signals = finding.grounds.iter().flat_map(|grounds| &grounds.signals);
            match signals.any(|&signal| signal == SAME_CAUSE.id) {
                true => (finding.fingerprint, Severity::Error),
                false => (finding.fingerprint, finding.severity),
            }
        })
        .collect();
    let was_as_grave = |now: &Finding| {
        old.get(&now.fingerprint)
            .is_some_and(|&then| now.severity >= then)
    };
    report.hidden.not_new = report.hide(was_as_grave);
    report.score_before = then.score.filter(|_| !report.findings.is_empty());
}

/// A setting that names a rule or an area hides only findings of that.
fn say_what_it_hides(silencer: &mut Finding, hidden: &[&Finding]) {
    let named = silencer.focus.as_str();
    let is_selective = Area::ALL
        .iter()
        .any(|area| named.split('/').next() == Some(area.id()));
    let own: Vec<&&Finding> = hidden
        .iter()
        .filter(|finding| {
            !is_selective || named.contains(finding.rule) || named == finding.area.id()
        })
        .collect();
    if own.is_empty() {
        return;
    }
    let describe = |finding: &&&Finding| {
        let place = finding
            .place
            .as_ref()
            .map(|place| format!(" {place}"))
            .unwrap_or_default();
        let rule = finding.rule;
        msg!(
            "{severity} {rule}{place}",
            "{severity} {rule}{place}",
            severity = finding.severity.name()
        )
    };
    let (count, shown) = (
        own.len(),
        Text::list(own.iter().take(HIDDEN_SHOWN).map(describe)),
    );
    silencer.message = msg!(
        "{said}, which hides {count} new finding(s): {shown}",
        "{said}，因而隐藏了 {count} 条新问题：{shown}",
        said = silencer.message,
        shown = shown
    );
}
