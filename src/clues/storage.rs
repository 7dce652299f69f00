//! Code that opens a database, changes a data file or searches with `LIKE`.

use super::{ClueKind, Hit};
use crate::parse::names::listed;
use crate::parse::path;
use crate::parse::text::{contains_any, offset_in, quoted_parts, starts_with_any};
use crate::parse::words::{Words, spaced};

static SEARCHES: Words = Words::new(&["search*", "find*", "keyword*", "term", "query)", "q)"]);
static NOT_FREE_TEXT: Words = Words::new(&["id like", "path", "escaped", "prefix"]);

pub(super) fn sqlite(hit: &Hit) -> Option<ClueKind> {
    let literals = quoted_parts(hit.line);
    let file = literals
        .map(|text| {
            text.trim_start_matches("sqlite:///")
                .trim_start_matches("./")
        })
        .find(|text| {
            listed("db sqlite sqlite3", path::extension(text)) && !text.contains(['{', '$', ':'])
        });
    let has_any = |marks: &[&str]| contains_any(hit.line, marks);
    let is_opened_as_written = has_any(&["onnect(", "Database(", "pen(", "sqlite:///"])
        && !has_any(&["tmp", "temp", " / ", "join("]);
    Some(
        file.filter(|_| is_opened_as_written)
            .map_or(ClueKind::UsesSqlite, |file| {
                ClueKind::Database(file.to_owned())
            }),
    )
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
    let changes_it = !listed("open( Path(", call)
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
    let is_python = hit.file.path.ends_with(".py");
    let is_query = if hit.line.contains(" LIKE ") {
        starts_with_any(hit.after, &["?", ":", "%s", "$", "'%{", "'%$"])
    } else {
        let on_column = hit.line.split(['(', ' ']).any(|word| {
            word.starts_with(char::is_uppercase)
                && word.matches('.').count() == 2
                && (word.ends_with(".contains") || word.ends_with(".like"))
        });
        is_python
            && !hit.after.starts_with(['"', '\'', '[', '{'])
            && (hit.line.contains("__contains=") && hit.text.contains("django")
                || on_column && hit.text.contains("sqlalchemy"))
    };
    if !is_query {
        return None;
    }
    let lower = hit.line.to_lowercase();
    let escaped = hit.line.contains("__contains=")
        || contains_any(
            hit.text,
            &["autoescape", "ESCAPE", "escape=", "sanitize_sql_like"],
        );
    // A prefix of an id or a path is no user's search.
    let start = offset_in(hit.text, hit.line);
    let is_a_search = SEARCHES.is_in(&spaced(
        &hit.text[hit.text.floor_char_boundary(start.saturating_sub(500))..start + hit.line.len()],
    )) && !NOT_FREE_TEXT.is_in(&spaced(hit.line));
    (is_a_search && !hit.in_tests && !lower.contains("lower(") && !lower.contains("upper("))
        .then_some(ClueKind::Like { escaped })
}
