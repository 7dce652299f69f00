//! The one table that turns a name's signals into a verdict. docs/references.md shows it too.

use super::claim::Named;
use super::pages::Rank;
use super::signal::Kind::{Anchor, Denial, Doubt, Excuse, Proof, Shape, Unknowable};
use super::signal::{Kind, LINK, STILL_IN_CODE, Signal};
use crate::model::Confidence::{Likely, Proven};
use crate::model::Severity::{Error, Warning};
use crate::model::{Confidence, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub severity: Severity,
    pub confidence: Confidence,
}

const SILENT: Option<Verdict> = None;

const fn dead(confidence: Confidence, severity: Severity) -> Option<Verdict> {
    Some(Verdict {
        severity,
        confidence,
    })
}

/// The first row whose kinds of signal are all there decides. With none, nothing is said.
const TABLE: &[(&[Kind], Option<Verdict>)] = &[
    (&[Unknowable], SILENT),
    (&[Denial], SILENT),
    (&[Proof], dead(Proven, Error)),
    (&[Excuse], SILENT),
    (&[Anchor, Doubt], dead(Likely, Warning)),
    (&[Anchor], dead(Likely, Error)),
    (&[Doubt], SILENT),
    (&[Shape], dead(Likely, Warning)),
];

/// `None` when nothing is to be said.
pub fn decide(named: Named, rank: Rank, signals: &[Signal]) -> Option<Verdict> {
    let has = |kind: &Kind| signals.iter().any(|signal| signal.kind == *kind);
    let (_, verdict) = TABLE.iter().find(|(kinds, _)| kinds.iter().all(has))?;
    let verdict = (*verdict)?;
    let warning = Verdict {
        severity: Warning,
        ..verdict
    };
    match (rank, named) {
        (Rank::Instruction, Named::Path) if !signals.contains(&STILL_IN_CODE) => Some(verdict),
        (Rank::Instruction, _) => Some(warning),
        // A guide also describes its readers' projects, whose files may share a name with an old one here.
        (Rank::Guide, _) if has(&Excuse) || has(&Doubt) => None,
        (Rank::Guide, _) => (has(&Proof) || signals.contains(&LINK)).then_some(warning),
    }
}
