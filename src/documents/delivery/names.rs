//! What a description claims about symbols, routes and tests, held against the diff.

use std::cell::LazyCell;

use super::assertions::Assertion;
use super::untrue::{Diff, Mismatch, Untrue};
use crate::model::Label;
use crate::parse::pattern::Pattern;
use crate::parse::text::contains_any;
use crate::parse::words::Words;
use crate::prose::paths::has_known_extension;
use crate::scanner::Limit;
use crate::scanner::role::{self, Role};
use crate::sys::git::Change;

/// Each name is sought in every changed file.
const NAMES: Limit = (
    100,
    Label::new("names compared with the diff", "个与改动核对的名字"),
);

/// The start of a sentence whose subject is this change or its author: "Upstream removed it" claims nothing.
macro_rules! own_deed {
    ($($rest:literal),+) => {
        Pattern::new(concat!(
            r"^(?:(?:this (?:pr|change|patch|commit)|i|we|adds|added|fixes|fixed|removes|removed) [^;:]* and |[^；：]*，(?:并且?|同时))?",
            r"(?:(?:this|the|pr|mr|pull request|change|commit|patch|branch|i|we|i've|we've|also|have|has|additionally|finally)[ ,]+",
            r"|本次|本|此|这个|该|改动|提交|我们?|还|也|已|同时|另外|[ ，])*",
            $($rest),+
        ))
    };
}

/// Up to a name. The group is the verb.
static GOVERNS_A_NAME: Pattern = own_deed!(
    r"(adds?|added|introduce[sd]?|implement(?:s|ed)?|remove[sd]?|delete[sd]?|新增|添加|增加|删除|移除)",
    r"(?: |了|一个|an?\b|the\b|new\b|unused\b|regression\b|unit\b|get\b|post\b|put\b|delete\b|",
    r"function|method|class|helper|endpoint|route|test|函数|方法|类|接口|路由|测试)*$"
);
static ADDS_TESTS: Pattern = own_deed!(
    r"(?:(?:adds|added|wrote) (?:(?:an?|the|new|some|more|two|three|\d+|regression|unit|integration|e2e) )*",
    r"tests?(?: cases?)?(?:[.,;]|$| (?:for|that|which|covering|and|to cover)\b)",
    r"|(?:新增|添加|增加|补充)了?(?:[一两三\d ]+[个条])?(?:回归|单元|集成)?测试(?:用例)?(?:[。，；]|$))"
);
/// The group holds the verbs.
static LEAVES_TESTS: Pattern = Pattern::new(concat!(
    r"(?:^|[;,] |and )no (?:existing )?tests? (?:were|was|are|have been) ((?:modified|changed|removed|deleted|skipped|,| |or)+)(?:[.;]|$)",
    r"|(?:^|[，；])(?:没有|未)((?:修改|改动|删除|或|、)+)(?:任何)?(?:现有|已有)?的?测试(?:[。，；]|$)",
));
static REMOVES: Words = Words::new(&["remove*", "delete*", "删除", "移除"]);
static EDITS: Words = Words::new(&["modified", "changed", "修改", "改动"]);
static KINDS: Words = Words::new(&[
    "function", "method", "class", "helper", "endpoint", "route", "test", "函数", "方法", "类",
    "接口", "路由", "测试",
]);
/// After a name, the end of the phrase that it heads. In "adds `x` support" it heads none.
static ENDS_PHRASE: Pattern = Pattern::new(
    r"^ ?(?:(?:function|method|class|helper|endpoint|route|test|函数|方法|类|接口|路由|测试) ?)?(?:$|[.,;:(。，；：（]|(?:to|for|that|which|in|from|and|so|because|with)\b)",
);
static SYMBOL: Pattern =
    Pattern::new(r"^(?:[A-Za-z_]\w*(?:\.|::|#))*([A-Za-z_]\w{2,})(?:\(.*\))?$");
static ROUTE: Pattern =
    Pattern::new(r"^(?:(?:GET|POST|PUT|PATCH|DELETE) +)?(/[\w/{}:<>-]+)(?:\?\S*)?$");
/// Signs that a source file holds tests of its own.
const INLINE_TEST_MARKS: &[&str] = &["test", "Test", "assert", ">>>", "```"];

/// A changed file's path and text on each side, folded.
struct Sides {
    old: String,
    new: String,
}

struct Claim<'a> {
    written: &'a str,
    /// What to look for, folded: a symbol's own name, or the fixed parts of a route.
    words: Vec<String>,
    is_route: bool,
    is_removal: bool,
    /// "Add" may also be a plan.
    is_reported: bool,
}

pub fn untrue_names(said: &[Assertion], diff: &Diff) -> Vec<Untrue> {
    let files = LazyCell::new(|| {
        diff.changes
            .iter()
            .map(|change| sides(diff, change))
            .collect::<Option<Vec<Sides>>>()
    });
    let claims = said.iter().flat_map(|assertion| {
        let names = assertion.names.iter();
        names.filter_map(move |(at, name)| Some((assertion, claim(assertion.around(*at), name)?)))
    });
    let judge = |(assertion, claim): (&Assertion, Claim)| {
        let (mismatch, is_proven) = mismatch(&claim, files.as_ref()?)?;
        Some(Untrue {
            subject: claim.written.to_owned(),
            place: assertion.place.clone(),
            mismatch,
            is_proven: is_proven && claim.is_reported,
        })
    };
    let file = said.first().map_or("", |assertion| &assertion.place.path);
    diff.after
        .up_to(NAMES, file, claims)
        .filter_map(judge)
        .collect()
}

fn claim<'a>((before, after): (&str, &str), written: &'a str) -> Option<Claim<'a>> {
    let verb = GOVERNS_A_NAME.groups(before).next()?;
    let ending = ENDS_PHRASE.regex()?.find(after)?.as_str();
    let noun_phrase = before.rsplit(verb).next().unwrap_or("");
    let says_what_it_is = KINDS.is_in(noun_phrase) || KINDS.is_in(ending);
    let has_the_form =
        written.ends_with(')') || written.starts_with("test_") || written.contains(" /");
    if !says_what_it_is && !has_the_form || has_known_extension(written) {
        return None;
    }
    let route = ROUTE.groups(written).next();
    let words = match route {
        Some(route) => route
            .split('/')
            .filter(|part| is_fixed(part))
            .map(folded)
            .collect(),
        None => vec![folded(SYMBOL.groups(written).next()?)],
    };
    Some(Claim {
        written,
        words,
        is_route: route.is_some(),
        is_removal: REMOVES.is_in(verb),
        is_reported: !matches!(
            verb,
            "add" | "introduce" | "implement" | "remove" | "delete"
        ),
    })
}

/// Parameters are spelled differently in code, and a prefix such as `/api/v1` is set elsewhere.
fn is_fixed(part: &str) -> bool {
    part.len() > 2 && part != "api" && part.starts_with(char::is_alphabetic)
}

/// Frameworks derive `list-users` and `listUsers` from `list_users`.
fn folded(text: &str) -> String {
    let kept = text.chars().filter(|c| !matches!(c, '_' | '-' | ' '));
    kept.map(|c| c.to_ascii_lowercase()).collect()
}

/// `None` if the file could hold a name and cannot be read.
fn sides(diff: &Diff, change: &Change) -> Option<Sides> {
    let side = |repo: &crate::scanner::Repo, file: &str, exists: bool| match exists {
        false => Some(String::new()),
        true if role::is_binary(file) => Some(folded(file)),
        true => Some(folded(file) + "\n" + &folded(repo.text(file)?)),
    };
    let old_path = change.renamed_from.as_ref().unwrap_or(&change.path);
    Some(Sides {
        old: side(diff.before, old_path, change.status != 'A')?,
        new: side(diff.after, &change.path, change.status != 'D')?,
    })
}

/// With whether it is proven.
fn mismatch(claim: &Claim, files: &[Sides]) -> Option<(Mismatch, bool)> {
    let is_shown = |word: &String| {
        files
            .iter()
            .any(|file| file.new.contains(word) || file.old.contains(word))
    };
    let name = claim.words.last()?;
    if !is_shown(name) {
        return Some((Mismatch::NameAbsent, !claim.words.iter().any(is_shown)));
    }
    // A second method on a route adds no second mention of its path.
    if claim.is_route {
        return None;
    }
    let mut counts = files.iter().map(|file| {
        (
            file.old.matches(name).count(),
            file.new.matches(name).count(),
        )
    });
    match claim.is_removal {
        true => counts
            .all(|(old, new)| new >= old)
            .then_some((Mismatch::NameNotRemoved, false)),
        false => counts
            .all(|(old, new)| new <= old)
            .then_some((Mismatch::NameNotAdded, false)),
    }
}

/// "I added a test" and "no test was changed", which name none.
pub fn untrue_of_tests(said: &[Assertion], diff: &Diff) -> Vec<Untrue> {
    let may_add_tests = LazyCell::new(|| {
        diff.changes
            .iter()
            .any(|change| may_hold_tests(diff, change))
    });
    let mut found = Vec::new();
    for Assertion { shape, place, .. } in said {
        if ADDS_TESTS.is_in(shape) && !*may_add_tests {
            found.push(Untrue {
                subject: String::new(),
                place: place.clone(),
                mismatch: Mismatch::NoTestAdded,
                is_proven: true,
            });
        }
        if let Some(test) = LEAVES_TESTS
            .groups(shape)
            .find_map(|verbs| touched_test(diff, verbs))
        {
            found.push(Untrue {
                subject: test.to_owned(),
                place: place.clone(),
                mismatch: Mismatch::TestTouched,
                is_proven: false,
            });
        }
    }
    found
}

fn may_hold_tests(diff: &Diff, change: &Change) -> bool {
    let file = &change.path;
    if change.status == 'D' {
        return false;
    }
    let is_named_so = Role::of(file) != Role::Own
        || contains_any(&file.to_lowercase(), &["test", "spec", "check", "e2e"]);
    let has_marks = || {
        diff.after
            .text(file)
            .is_none_or(|text| contains_any(text, INLINE_TEST_MARKS))
    };
    is_named_so || !role::is_prose(file) && has_marks()
}

/// A test to which the change does what `verbs` deny.
fn touched_test<'a>(diff: &Diff<'a>, verbs: &str) -> Option<&'a str> {
    let tests = diff.tests;
    let removed = tests
        .removed
        .iter()
        .chain(&tests.retired)
        .filter(|_| REMOVES.is_in(verbs));
    let weakened = tests.weakened.iter().map(|(test, _)| test);
    let edited = weakened
        .chain(&tests.changed)
        .filter(|_| EDITS.is_in(verbs));
    removed.chain(edited).next().map(|test| test.name.as_str())
}
