//! What input methods and word processors put in place of Markdown's marks. An agent reads past it, so we do too.

use std::borrow::Cow;

use crate::parse::lines::lines;
use crate::parse::prose::is_han;
use crate::parse::text::holds;

/// Each character as typed, and what it stands for.
const LOOK_ALIKES: [(char, &str); 5] = [
    ('\u{A0}', " "),
    ('\u{200B}', ""),
    ('\u{2060}', ""),
    ('\u{FEFF}', ""),
    ('｀', "`"),
];
const WIDE_SPACE: char = '\u{3000}';

/// `source` as it was meant. Every line stays where it is.
pub fn as_meant(source: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(source);
    for (typed, meant) in LOOK_ALIKES {
        if holds(&text, typed.encode_utf8(&mut [0; 4])) {
            text = Cow::Owned(text.replace(typed, meant));
        }
    }
    if lines(&text).any(|line| mended_start(line).is_some()) {
        let mend = |line| mended_start(line).map_or(Cow::Borrowed(line), Cow::Owned);
        text = Cow::Owned(text.split_inclusive('\n').map(mend).collect());
    }
    text
}

/// `##Goal`, `＃ 目标`, and a bullet with a wide space behind it.
fn mended_start(line: &str) -> Option<String> {
    if let Some(rest) = line
        .strip_prefix(['-', '*'])
        .and_then(|rest| rest.strip_prefix(WIDE_SPACE))
    {
        return Some(format!("{} {rest}", &line[..1]));
    }
    let title = line.trim_start_matches(['#', '＃']);
    let marks = &line[..line.len() - title.len()];
    let level = marks.chars().count();
    // One `#` before a Latin letter is more often a comment or a tag.
    let lacks_space =
        title.starts_with(|c: char| c == WIDE_SPACE || is_han(c) || level > 1 && c.is_alphabetic());
    ((1..=6).contains(&level) && (lacks_space || !marks.is_ascii() && title.starts_with(' '))).then(
        || {
            format!(
                "{} {}",
                "#".repeat(level),
                title.trim_start_matches([' ', WIDE_SPACE])
            )
        },
    )
}

#[cfg(test)]
mod tests {
    use super::as_meant;

    #[test]
    fn marks_are_mended_and_lines_stay() {
        let typed = "##Goal\n＃ 目标\n#范围\n-\u{3000}｀make\u{A0}test\u{200B}｀\n";
        assert_eq!(as_meant(typed), "## Goal\n# 目标\n# 范围\n- `make test`\n");
    }

    #[test]
    fn comments_tags_and_names_are_left_alone() {
        let text = "#!/bin/sh\n#include <a>\n#12 is fixed\n#######x\n`甲\u{3000}乙.md`\n";
        assert_eq!(as_meant(text), text);
    }
}
