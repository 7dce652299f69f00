//! One check, and how much it proves.

use crate::parse::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shallow {
    Type,
    NotNull,
    NonEmpty,
    Status,
}

/// Ordered so that the strongest check of a test decides what the test is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Strength {
    #[default]
    Nothing,
    /// It looks like a check and is never made, like `expect(x)` with no matcher.
    Unfinished,
    Constant,
    /// It only fails on an error, which for a validator or parser is the whole result.
    NoError,
    Shallow(Shallow),
    /// A bare value is asserted. That is exact for a boolean and shallow for anything else.
    Truthy,
    /// It says something of the result, and leaves room: a bound, or that a query or an error gives anything.
    Loose,
    Real,
}

impl Strength {
    /// One such check clears its test.
    pub fn is_enough(self) -> bool {
        self >= Strength::Loose
    }

    /// It would pass for nearly any result.
    pub fn is_hollow(self) -> bool {
        matches!(
            self,
            Strength::Shallow(_) | Strength::Constant | Strength::Unfinished
        )
    }
}

#[derive(Clone, Debug)]
pub struct Check {
    pub strength: Strength,
    pub at: usize,
    pub subject: Span,
    /// A failure would show neither value.
    pub is_opaque: bool,
}

impl Check {
    pub fn of(strength: Strength, at: usize, subject: Span) -> Check {
        Check {
            strength,
            at,
            subject,
            is_opaque: false,
        }
    }

    /// A check whose subject is not read.
    pub fn plain(strength: Strength, at: usize) -> Check {
        Check::of(strength, at, at..at)
    }
}
