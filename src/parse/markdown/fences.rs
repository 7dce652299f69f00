//! A sample page in a fence often holds fences of its own. CommonMark ends the sample at the first of them, where its writer does not.

use crate::parse::lines::lines;
use crate::parse::text::offset_in;

const BACKTICKS: &str = "```";
const TILDES: &str = "~~~";

/// `source` with each such sample between tildes, if it has one.
pub fn with_samples_whole(source: &str) -> Option<String> {
    let fences: Vec<Fence> = fences(source).collect();
    let mut mended: Option<String> = None;
    let mut rest = &fences[..];
    while let [opening, inside @ ..] = rest {
        let plain_end = inside.iter().position(|fence| fence.closes(opening));
        let meant_end = opening.is_sample().then(|| nested_end(inside)).flatten();
        let Some(end) = meant_end.or(plain_end) else {
            break;
        };
        if Some(end) != plain_end {
            let text = mended.get_or_insert_with(|| source.to_owned());
            for at in [opening.offset, inside[end].offset] {
                text.replace_range(at..at + BACKTICKS.len(), TILDES);
            }
        }
        rest = &inside[end + 1..];
    }
    mended
}

struct Fence<'a> {
    offset: usize,
    marks: &'a str,
    language: &'a str,
}

impl Fence<'_> {
    fn is_sample(&self) -> bool {
        self.marks == BACKTICKS && matches!(self.language, "markdown" | "md")
    }

    fn closes(&self, opening: &Fence) -> bool {
        self.language.is_empty() && self.marks.starts_with(opening.marks)
    }
}

fn fences(source: &str) -> impl Iterator<Item = Fence<'_>> {
    lines(source).filter_map(move |line| {
        let line = line.trim();
        let mark = [BACKTICKS, TILDES]
            .into_iter()
            .find(|marks| line.starts_with(marks))?;
        let language = line.trim_start_matches(|c| mark.starts_with(c));
        (!language.contains('`')).then(|| Fence {
            offset: offset_in(source, line),
            marks: &line[..line.len() - language.len()],
            language: language.trim(),
        })
    })
}

/// The first fence that can end a sample, given that one with a language closes nothing. Only so do the others pair up.
fn nested_end(inside: &[Fence]) -> Option<usize> {
    let is_of_its_stretch = |fence: &&Fence| fence.marks == BACKTICKS && !fence.is_sample();
    let stretch = inside.iter().take_while(is_of_its_stretch);
    let has_language: Vec<bool> = stretch.map(|fence| !fence.language.is_empty()).collect();
    let last_inner = (0..has_language.len())
        .step_by(2)
        .rfind(|&at| has_language[at]);
    let end = last_inner? + 2;
    let pairs_up = has_language
        .get(..=end)?
        .iter()
        .skip(1)
        .step_by(2)
        .all(|has| !has);
    pairs_up.then_some(end)
}

#[cfg(test)]
mod tests {
    use super::with_samples_whole;

    #[test]
    fn a_sample_keeps_its_own_blocks() {
        let page = "```md\n# A\n```sh\nls\n```\n[b](b.md)\n```\ntext\n```sh\npwd\n```\n";
        let whole = "~~~md\n# A\n```sh\nls\n```\n[b](b.md)\n~~~\ntext\n```sh\npwd\n```\n";
        assert_eq!(with_samples_whole(page).as_deref(), Some(whole));
    }

    #[test]
    fn a_plain_block_in_a_sample_is_told_by_the_fences_after_it() {
        let page = "```md\n```\ntree\n```\n```sh\nls\n```\n[b](b.md)\n```\n";
        let whole = "~~~md\n```\ntree\n```\n```sh\nls\n```\n[b](b.md)\n~~~\n";
        assert_eq!(with_samples_whole(page).as_deref(), Some(whole));
    }

    #[test]
    fn fences_that_pair_up_as_written_are_left_alone() {
        for page in [
            "```md\n# A\n```\n```sh\nls\n```\n",
            "````md\n```sh\nls\n```\n````\n",
            "```md\n```sh\nls\n```\ntext\n",
            "```text\n```md\n```\n```\n",
        ] {
            assert_eq!(with_samples_whole(page), None, "{page}");
        }
    }
}
