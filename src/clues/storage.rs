//! Code that opens a database, changes a data file or searches with `LIKE`.

use super::clue::{ClueKind, Hit};
use crate::parse::path;
use crate::parse::text::{contains_any, offset_in, quoted_parts, starts_with_any};
use crate::parse::words::{Words, spaced};

static SEARCHES: Words = Words::new(&["search*", "find*", "keyword*", "term", "query)", "q)"]);
static NOT_FREE_TEXT: Words = Words::new(&["id like", "path", "escaped", "prefix"]);

pub(super) fn sqlite(hit: &Hit) -> Option<ClueKind> {
    if is_run_by_hand(hit) {
        return None;
    }
    let literals = quoted_parts(hit.line);
    let file = literals
        .map(|text| {
            text.trim_start_matches("sqlite:///")
                .trim_start_matches("./")
        })
        .find(|text| {
            matches!(path::extension(text), "db" | "sqlite" | "sqlite3")
                && !text.contains(['{', '$', ':'])
        });
    let has_any = |marks: &[&str]| contains_any(hit.line, marks);
    let is_opened_as_written = has_any(&["onnect(", "Database(", "pen(", "sqlite:///"])
        && !has_any(&["tmp", "temp", " / ", "join("])
        && !(hit.in_tests && hit.text.contains("chdir"));
    Some(
        file.filter(|_| is_opened_as_written)
            .map_or(ClueKind::UsesSqlite, |file| {
                ClueKind::Database(file.to_owned())
            }),
    )
}

/// No test reaches what a test file does as a program.
fn is_run_by_hand(hit: &Hit) -> bool {
    let before = &hit.text[..offset_in(hit.text, hit.line)];
    hit.in_tests && before.contains("\nif __name__")
}

pub(super) fn data_file(hit: &Hit) -> Option<ClueKind> {
    let call = [
        "open(",
        "Path(",
        "remove(",
        "unlink(",
        "rmtree(",
        "writeFileSync(",
        "unlinkSync(",
        "WriteFile(",
    ]
    .iter()
    .find_map(|call| Some((call, hit.line.split_once(call)?.1)));
    let (call, arguments) = call.filter(|_| hit.in_tests)?;
    let (file, rest) = arguments
        .strip_prefix(['"', '\''])?
        .split_once(['"', '\''])?;
    let changes_it = !matches!(*call, "open(" | "Path(")
        || starts_with_any(
            rest,
            &[", 'w", ", \"w", ", 'a", ", \"a", ").write_", ").unlink"],
        );
    (changes_it && !hit.text.contains("chdir"))
        .then(|| ClueKind::ChangesFile(file.trim_start_matches("./").to_owned()))
}

pub(super) fn server(hit: &Hit) -> Option<ClueKind> {
    let (scheme, rest) = hit.after.split(['"', '\'']).next()?.split_once("://")?;
    let address = rest.rsplit('@').next().filter(|address| {
        address.contains('/')
            && !address.contains(['{', '$'])
            && !address.contains("test")
            && !scheme.contains(' ')
    })?;
    let opens_it = !hit.in_tests
        || contains_any(
            hit.line,
            &["connect(", "create_engine(", "Pool(", "sql.Open("],
        );
    opens_it.then(|| ClueKind::Database(format!("db://{address}")))
}

pub(super) fn like(hit: &Hit) -> Option<ClueKind> {
    let folds_case = || contains_any(&hit.line.to_lowercase(), &["lower(", "upper("]);
    if hit.in_tests || !takes_a_variable(hit) || !is_a_search(hit) || folds_case() {
        return None;
    }
    let escapes = ["autoescape", "ESCAPE", "escape=", "sanitize_sql_like"];
    // Django escapes by itself.
    let escaped = hit.line.contains("__contains=") || contains_any(hit.text, &escapes);
    Some(ClueKind::Like { escaped })
}

/// In SQL, Django or SQLAlchemy.
fn takes_a_variable(hit: &Hit) -> bool {
    if hit.line.contains(" LIKE ") {
        return starts_with_any(hit.after, &["?", ":", "%s", "$", "'%{", "'%$"]);
    }
    if !hit.file.path.ends_with(".py") || hit.after.starts_with(['"', '\'', '[', '{']) {
        return false;
    }
    let is_django = hit.line.contains("__contains=") && hit.text.contains("django");
    is_django || hit.line.split(['(', ' ']).any(is_column_match) && hit.text.contains("sqlalchemy")
}

/// `Model.column.contains` or `Model.column.like`.
fn is_column_match(word: &str) -> bool {
    let parts: Vec<&str> = word.split('.').collect();
    matches!(parts[..], [model, _, "contains" | "like"] if model.starts_with(char::is_uppercase))
}

/// A prefix of an id or a path is no user's search.
fn is_a_search(hit: &Hit) -> bool {
    let start = offset_in(hit.text, hit.line);
    let leading_up =
        hit.text.floor_char_boundary(start.saturating_sub(500))..start + hit.line.len();
    SEARCHES.is_in(&spaced(&hit.text[leading_up])) && !NOT_FREE_TEXT.is_in(&spaced(hit.line))
}
