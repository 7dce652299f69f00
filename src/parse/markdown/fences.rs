//! A sample page in a fence often holds fences of its own. CommonMark ends the sample at the first of them, where its writer does not.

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
    source.lines().filter_map(move |line| {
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

/// Where a sample ends if each fence with a language opens a block in it. A second sample shows that it was cut short.
fn nested_end(inside: &[Fence]) -> Option<usize> {
    let mut is_in_block = false;
    for (index, fence) in inside.iter().enumerate() {
        match (is_in_block, fence.language.is_empty()) {
            _ if fence.marks != BACKTICKS || fence.is_sample() => return None,
            (false, true) => return Some(index),
            (true, false) => return None,
            _ => is_in_block = !is_in_block,
        }
    }
    None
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
