//! Whether a description owns up to something that its change did, and says why.

use crate::parse::prose::word_count;
use crate::prose::document::Document;
use crate::prose::intent::{Genre, Intent, Reading};
use crate::prose::labels::{Statement, statements};

/// "Removed `test_x`" is an edit. With this many more words, a sentence says something about it.
const MIN_WORDS_BESIDE_THE_NAME: usize = 6;

/// Prose names `name`, and that sentence or the next gives a reason. Pasted output does not count.
pub fn explains(doc: &Document, name: &str) -> bool {
    let mut said = statements(doc, Genre::Description);
    said.retain(|statement| !statement.is_code);
    let mut mentions = (0..said.len()).filter(|&at| names(said[at].text, name));
    mentions.any(|at| {
        let rest = said[at].text.replace(name, "");
        let follows_on = |next: &&Statement| next.line <= said[at].line + 1;
        let next = said.get(at + 1).filter(follows_on);
        word_count(&rest) >= MIN_WORDS_BESIDE_THE_NAME
            || is_a_reason(&rest)
            || next.is_some_and(|next| is_a_reason(next.text))
    })
}

fn is_a_reason(text: &str) -> bool {
    Reading::of_sentence(Genre::Description, text).is(Intent::Reason)
}

/// As a whole name: `test_total` is not named by `test_total_with_tax`.
fn names(text: &str, name: &str) -> bool {
    let continues = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut found = text.match_indices(name).filter(|_| !name.is_empty());
    found.any(|(at, _)| {
        !text[..at].ends_with(continues) && !text[at + name.len()..].starts_with(continues)
    })
}
