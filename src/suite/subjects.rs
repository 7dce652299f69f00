//! Where the value that a check looks at came from, which decides how much a shallow check proves.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::check::{Check, Shallow, Strength};

use super::outline::Function;
use crate::parse::source::{Kind, Span, Tokens};
use crate::parse::words::{Words, has_word, spaced};

static SEARCH: Words = Words::new(&[
    "search", "searches", "filter", "filters", "filtered", "搜索", "筛选",
]);
static FETCHES: Words = Words::new(&[
    "^search",
    "^list",
    "^load",
    "^fetch",
    "^render",
    "^build",
    "^generate",
    "^parse",
    "^json",
]);
/// Tokens that show a test picking out an item by a rule or key of its own.
const PICKS: &[&str] = &[
    "=>",
    "|",
    "for",
    "lambda",
    "find",
    "find_by",
    "findFirst",
    "querySelector",
];

pub struct Subjects<'a> {
    tokens: &'a Tokens<'a>,
    families_of_several: OnceCell<HashSet<&'a str>>,
}

impl<'a> Subjects<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Subjects<'a> {
        Subjects {
            tokens,
            families_of_several: OnceCell::new(),
        }
    }

    pub fn strongest(&self, function: &Function, checks: &[Check]) -> Strength {
        if checks.iter().any(|check| check.strength.is_enough()) {
            return Strength::Real;
        }
        let tells_kinds_apart = self.checks_several_classes(checks);
        let settled = checks.iter().take(100).map(|check| match check.strength {
            Strength::Truthy
                if self.is_shown_not_boolean(check, checks)
                    || self.was_fetched(function, check) =>
            {
                Strength::Shallow(Shallow::NotNull)
            }
            Strength::Truthy => Strength::Real,
            Strength::Shallow(Shallow::NotNull | Shallow::NonEmpty)
                if self.was_picked_out(function, check) =>
            {
                Strength::Real
            }
            Strength::Shallow(Shallow::Type)
                if tells_kinds_apart || self.is_one_of_several_kinds(check) =>
            {
                Strength::Real
            }
            other => other,
        });
        settled.max().unwrap_or_default()
    }

    /// Another check gives the same subject a type or a length.
    fn is_shown_not_boolean(&self, truthy: &Check, checks: &[Check]) -> bool {
        let tokens = self.tokens;
        let name = truthy
            .subject
            .clone()
            .rev()
            .find(|&at| tokens.kind(at) == Kind::Word)
            .map_or("", |at| tokens.text(at));
        let mut shallow = checks.iter().take(100).filter(|other| {
            matches!(
                other.strength,
                Strength::Shallow(Shallow::Type | Shallow::NonEmpty)
            )
        });
        tokens.text(truthy.subject.start) != "await"
            && shallow.any(|other| other.subject.clone().any(|at| tokens.text(at) == name))
    }

    /// A variable that holds what a call such as `search` or `load` gave is no boolean.
    fn was_fetched(&self, function: &Function, check: &Check) -> bool {
        let tokens = self.tokens;
        let assigned = self
            .assignments(
                tokens.text(check.subject.start),
                function.body.start..check.at,
            )
            .last()
            .filter(|_| check.subject.len() == 1);
        let call = assigned
            .filter(|&at| tokens.text(at + 1) != ",")
            .and_then(|at| {
                tokens
                    .top_level(at + 2..tokens.statement_end(at + 2))
                    .filter(|&next| tokens.text(next + 1) == "(")
                    .last()
            });
        call.is_some_and(|call| {
            FETCHES.is_in(&spaced(tokens.text(call)))
                && tokens.before(call, 2) != "re"
                && !tokens.text(call).contains("bool")
        })
    }

    /// That the item a test searched for exists is a check of its content.
    fn was_picked_out(&self, function: &Function, check: &Check) -> bool {
        let tokens = self.tokens;
        let assigned = self
            .variables(check.subject.clone())
            .into_iter()
            .filter_map(|name| self.assignments(name, function.body.start..check.at).last());
        let mut origins = assigned
            .map(|at| at + 2..tokens.statement_end(at + 2))
            .chain([check.subject.clone()]);

        origins.any(|origin| origin.len() < 60 && tokens.has_any(origin, PICKS))
    }

    /// One test expects different classes of different values.
    fn checks_several_classes(&self, checks: &[Check]) -> bool {
        let of_types = checks
            .iter()
            .take(100)
            .filter(|check| check.strength == Strength::Shallow(Shallow::Type));
        let class = |check: &Check| {
            let statement = check.at + 1..self.tokens.statement_end(check.at + 1);
            statement.rev().take(30).find_map(|at| self.class_name(at))
        };
        of_types.filter_map(class).collect::<HashSet<_>>().len() > 1
    }

    /// A class of the project's own: named in several words, through its module, or in quotes.
    fn class_name(&self, at: usize) -> Option<&'a str> {
        let name =
            Some(self.tokens.unquoted(at)).filter(|name| name.starts_with(char::is_uppercase))?;
        let is_own = self.family(at).is_some() || self.tokens.is_member(at) || name.contains('\\');
        is_own.then_some(name)
    }

    /// Where a file tells `CardPayment` from `CashPayment`, the type is the result.
    fn is_one_of_several_kinds(&self, check: &Check) -> bool {
        let tokens = self.tokens;
        let statement = check.at + 1..tokens.statement_end(check.at + 1);
        let family = statement.rev().take(30).find_map(|at| self.family(at));
        family.is_some_and(|family| {
            self.families_of_several
                .get_or_init(|| self.find_families_of_several())
                .contains(family)
        })
    }

    /// The last word of a type's name of several words.
    fn family(&self, at: usize) -> Option<&'a str> {
        let name = self.type_name(at)?;
        name.rfind(char::is_uppercase)
            .filter(|&start| start > 0)
            .map(|start| &name[start..])
    }

    fn type_name(&self, at: usize) -> Option<&'a str> {
        Some(self.tokens.text(at)).filter(|name| {
            self.tokens.kind(at) == Kind::Word && name.starts_with(char::is_uppercase)
        })
    }

    fn find_families_of_several(&self) -> HashSet<&'a str> {
        let mut first_member = HashMap::new();
        let members = (0..self.tokens.len()).filter_map(|at| {
            self.type_name(at)
                .map(|name| (self.family(at).unwrap_or(name), name))
        });
        members
            .filter(|&(family, name)| *first_member.entry(family).or_insert(name) != name)
            .map(|(family, _)| family)
            .collect()
    }

    /// A search's result that is only checked to be non-empty, and then never looked at.
    pub fn is_unchecked_search(&self, test: &Function, check: &Check, all: &[Check]) -> bool {
        let tokens = self.tokens;
        if check.strength != Strength::Shallow(Shallow::NonEmpty) {
            return false;
        }
        let mut names = self.variables(check.subject.clone());
        let (mut origin, mut before) = (check.subject.clone(), check.at);
        for _ in 0..4 {
            if origin
                .clone()
                .any(|at| matches!(tokens.text(at), "=>" | "|" | "for" | "lambda"))
            {
                return false;
            } else if self.is_search(origin.clone()) {
                let end = names
                    .iter()
                    .filter_map(|name| self.assignments(name, check.at..test.body.end).next())
                    .min()
                    .unwrap_or(test.body.end);
                let statement_end = tokens.statement_end(check.at + 1);
                let is_examined = |at: usize| {
                    let in_shallow_check = all.iter().any(|other| {
                        other.strength < Strength::Truthy && other.subject.contains(&at)
                    });
                    names.contains(&tokens.text(at)) && !tokens.is_member(at) && !in_shallow_check
                };
                let examined_before = all.iter().any(|other| {
                    other.strength >= Strength::Truthy && other.at > before && other.at < check.at
                });
                return !examined_before && !(statement_end..end).any(is_examined);
            }
            let Some(assigned) = self
                .variables(origin.clone())
                .iter()
                .filter_map(|name| self.assignments(name, test.body.start..before).last())
                .max()
            else {
                return false;
            };
            (origin, before) = (assigned + 2..tokens.statement_end(assigned + 2), assigned);
            names.push(tokens.text(assigned));
        }
        false
    }

    /// The test is named for something else, so that its search may be a mere step. Or another check of it
    /// finds something empty or looks at a search of its own.
    pub fn may_be_enough(&self, test: &Function, all: &[Check]) -> bool {
        let tokens = self.tokens;
        let mut real = all
            .iter()
            .filter(|check| check.strength >= Strength::Truthy);
        !SEARCH.is_in(&spaced(tokens.unquoted(test.name)))
            || real.any(|check| {
                let statement =
                    check.at.min(check.subject.start)..tokens.statement_end(check.at + 1);
                has_word(&spaced(tokens.slice(statement.clone())), "empty")
                    || self.is_search(statement)
            })
    }

    fn variables(&self, span: Span) -> Vec<&str> {
        let tokens = self.tokens;
        span.filter(|&at| {
            tokens.kind(at) == Kind::Word && !tokens.is_member(at) && tokens.text(at + 1) != "("
        })
        .map(|at| tokens.text(at))
        .collect()
    }

    fn assignments(&self, name: &str, span: Span) -> impl Iterator<Item = usize> {
        let tokens = self.tokens;
        let assigns = move |at: usize| {
            matches!(tokens.text(at + 1), "=" | ":=")
                || tokens.text(at + 1) == "," && tokens.text(at + 3) == ":="
        };
        span.filter(move |&at| {
            tokens.text(at) == name
                && assigns(at)
                && !matches!(tokens.before(at, 1), "." | "(" | ",")
        })
    }

    /// A call or route named as a search, other than a regex's.
    fn is_search(&self, span: Span) -> bool {
        let tokens = self.tokens;
        // `index.search_settings()` asks for nothing.
        let is_getter = |at: usize| tokens.is_member(at) && tokens.text(at + 2) == ")";
        let names_search = |at: usize| match tokens.kind(at) {
            Kind::Word => {
                tokens.text(at + 1) == "("
                    && !is_getter(at)
                    && tokens.text(at) != "filter"
                    && SEARCH.is_in(&spaced(tokens.text(at)))
            }
            Kind::Text => {
                tokens.text(at).contains('/')
                    && (SEARCH.is_in(tokens.text(at)) || tokens.text(at).contains("?q="))
            }
            _ => false,
        };
        !span.clone().any(|at| tokens.text(at) == "re") && span.into_iter().any(names_search)
    }
}
