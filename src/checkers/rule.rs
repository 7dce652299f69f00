//! The shape of a rule, and of what it finds.

use crate::facts::Facts;
use crate::model::{
    Area, Confidence, Evidence, Example, Grounds, Label, Place, RuleInfo, Severity, State, Text,
};

/// Everything about one rule. `explain`, the rule reference and a test for each example all derive from it.
pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    pub evidence: Evidence,
    /// The most points that it takes from its area.
    pub weight: u8,
    pub title: Label,
    pub why: Label,
    /// A repository in which it fires.
    pub bad: Example,
    /// The files that differ in a near miss, in which it must not.
    pub good: Example,
    pub check: fn(&Facts) -> Outcome,
}

impl Rule {
    pub fn info(&self) -> RuleInfo {
        let Rule {
            id,
            severity,
            evidence,
            weight,
            title,
            why,
            bad,
            good,
            ..
        } = *self;
        RuleInfo {
            id,
            severity,
            evidence,
            weight,
            title,
            why,
            bad,
            good,
        }
    }
}

pub struct Checker {
    pub area: Area,
    pub topics: &'static [&'static [Rule]],
    /// The area's state, and the reason in a few words.
    pub state: fn(&Facts, &Fired) -> (State, Text),
    /// Asked once every area's rules have run.
    pub extent: fn(&Facts) -> Extent,
}

/// How much of an area was shown to hold.
#[derive(Clone, Copy)]
pub enum Extent {
    Whole,
    /// Something beside the main part could not be judged.
    Most,
    /// The main part was not shown to hold, for this reason.
    Little(Label),
    Nothing(Label),
}

impl Extent {
    pub fn whole_unless(has_gap: bool) -> Extent {
        if has_gap { Extent::Most } else { Extent::Whole }
    }
}

impl Checker {
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.topics.iter().copied().flatten()
    }
}

/// What an area's rules found.
pub struct Fired(pub Vec<(&'static Rule, Outcome)>);

impl Fired {
    pub fn problems(&self, id: &str) -> &[Problem] {
        debug_assert!(
            self.0.iter().any(|(rule, _)| rule.id == id),
            "no rule {id} in this area"
        );
        self.0
            .iter()
            .find(|(rule, _)| rule.id == id)
            .map_or(&[], |(_, outcome)| &outcome.problems)
    }

    pub fn count(&self, id: &str) -> usize {
        self.problems(id).len()
    }

    pub fn has(&self, id: &str) -> bool {
        self.count(id) > 0
    }
}

#[derive(Default)]
pub struct Outcome {
    pub problems: Vec<Problem>,
    /// How many things were judged, when the rule costs points by the share that fail; otherwise 0.
    pub judged: usize,
}

impl Outcome {
    pub fn of(problems: impl IntoIterator<Item = Problem>) -> Outcome {
        Outcome {
            problems: problems.into_iter().collect(),
            judged: 0,
        }
    }

    pub fn when(is_wrong: bool, problem: impl FnOnce() -> Problem) -> Outcome {
        Outcome::of(is_wrong.then(problem))
    }

    pub fn among(self, judged: usize) -> Outcome {
        Outcome { judged, ..self }
    }
}

pub struct Problem {
    pub place: Option<Place>,
    pub message: Text,
    /// The first line is prose; any further lines are text to paste.
    pub fix: Text,
    /// Tells it from the rule's other problems in the same file. When empty, the text of its line does.
    pub key: String,
    pub severity: Option<Severity>,
    pub evidence: Option<Evidence>,
    /// How many of the judged things it stands for; 0 for a minor case, which costs a tenth of the weight.
    pub count: usize,
    pub grounds: Option<Grounds>,
    /// What the excerpt of its line must show.
    pub focus: String,
}

impl Problem {
    pub fn new(message: Text, fix: Text) -> Problem {
        Problem {
            place: None,
            message,
            fix,
            key: String::new(),
            severity: None,
            evidence: None,
            count: 1,
            grounds: None,
            focus: String::new(),
        }
    }

    pub fn at(self, place: &Place) -> Problem {
        Problem {
            place: Some(place.clone()),
            ..self
        }
    }

    pub fn key(self, key: &str) -> Problem {
        Problem {
            key: key.to_owned(),
            ..self
        }
    }

    pub fn about(self, name: &str) -> Problem {
        Problem {
            focus: name.to_owned(),
            ..self
        }
    }

    /// Says what a finding about a name rests on.
    pub fn judged(self, confidence: Confidence, signals: Vec<&'static str>) -> Problem {
        Problem {
            grounds: Some(Grounds {
                confidence,
                signals,
            }),
            ..self
        }
    }

    /// Takes another severity than its rule's.
    pub fn severity(self, severity: Severity) -> Problem {
        Problem {
            severity: Some(severity),
            ..self
        }
    }

    pub fn severity_if(self, applies: bool, severity: Severity) -> Problem {
        if applies {
            self.severity(severity)
        } else {
            self
        }
    }
}
