//! Gathers what is known of a branch, and writes it into the repository's template.

use anyhow::ensure;

use super::sections;
use super::template::Template;
use crate::documents::delivery::{Part, one_way_steps};
use crate::engine::{self, Options};
use crate::model::Lang;
use crate::parse::credentials::redact;
use crate::verify::evidence::{self, Evidence};
use crate::verify::{self, Progress};

pub struct Draft {
    pub text: String,
    /// One of the commands ran and failed.
    pub shows_a_failure: bool,
}

/// Describes the commits since the branch left `base`. With `run`, it also runs the commands that decide them.
pub fn draft(
    base: &str,
    options: &Options,
    run: Option<&verify::Options>,
    lang: Lang,
    progress: Progress,
) -> anyhow::Result<Draft> {
    let (review, _) = engine::review_branch(base, options)?;
    ensure!(
        !review.files.is_empty(),
        msg!(
            "the branch has no committed change since it left `{base}`, so there is nothing to describe",
            "分支离开 `{base}` 之后没有已提交的改动，无从说明"
        )
    );
    let (facts, comparison) = (review.session.facts(), review.compare());
    let evidence = run
        .map(|run| evidence::gather(&facts, review.sheet(), run, progress))
        .transpose()?;

    let mut template = Template::new(facts.delivery().template.as_ref(), lang);
    template.answer(Part::Why, sections::owed(Part::Why).get(lang));
    template.list_changes(&sections::changes(&review.files, &comparison, lang));
    match &evidence {
        None => template.answer(
            Part::Verification,
            sections::owed(Part::Verification).get(lang),
        ),
        Some(evidence) => {
            // The copy is made from the working tree.
            let has_uncommitted_edits = facts
                .repo
                .uncommitted()
                .is_ok_and(|edits| !edits.is_empty());
            template.answer(
                Part::Verification,
                &sections::runs(evidence, has_uncommitted_edits, lang),
            );
        }
    }
    template.answer(Part::Limits, sections::owed(Part::Limits).get(lang));
    template.answer(
        Part::Rollback,
        &sections::one_way(&one_way_steps(facts.repo, &review.files), lang),
    );
    template.answer(Part::Rollback, sections::owed(Part::Rollback).get(lang));
    Ok(Draft {
        text: redact(&template.filled()),
        shows_a_failure: evidence.iter().flatten().any(Evidence::has_failed),
    })
}
