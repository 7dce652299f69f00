//! The things that a piece of text can do, in each kind of document.

/// The most intents that one genre tells apart in one form.
pub const MAX_INTENTS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Goal,
    Scope,
    NonGoal,
    Acceptance,
    /// An answer that settles nothing, such as "everything".
    Vague,
    Reason,
    Change,
    Result,
    /// A run that did not happen, or is left to the reader.
    NotRun,
    Limit,
    Rollback,
    Overview,
    Structure,
    Convention,
    Prohibition,
    /// None of these: a greeting, a deadline, a bare list of edits. Learning it tells "something else" from "never seen".
    Other,
}

/// The same words do different things by where they stand: "search crashes" is a sheet's goal and a description's reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Genre {
    Sheet,
    Description,
    Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It says the thing.
    Sentence,
    /// It announces the thing or asks for it: a heading, a key, a template's question.
    Label,
}

impl Genre {
    /// In the order of their weights.
    pub fn intents(self, form: Form) -> &'static [Intent] {
        use Intent::*;
        match (self, form) {
            (Genre::Sheet, Form::Sentence) => &[Goal, Scope, NonGoal, Acceptance, Vague, Other],
            (Genre::Sheet, Form::Label) => &[Goal, Scope, NonGoal, Acceptance, Other],
            (Genre::Description, Form::Sentence) => {
                &[Reason, Result, NotRun, Limit, Rollback, Other]
            }
            (Genre::Description, Form::Label) => &[Reason, Change, Result, Limit, Rollback, Other],
            (Genre::Context, Form::Sentence) => &[Overview, Convention, Prohibition, Other],
            (Genre::Context, Form::Label) => &[Overview, Structure, Convention, Prohibition, Other],
        }
    }
}
