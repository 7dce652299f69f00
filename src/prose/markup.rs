//! The many ways to mark a label, rewritten as Markdown's own. Every line stays where it is.

use std::borrow::Cow;

use crate::parse::prose::word_count;

/// The lowest level, so that a rewritten label stays inside the headings round it. Alone, it ends a section.
const HEADING: &str = "######";
const MAX_LABEL_WORDS: usize = 6;
/// Tags that lay text out and name nothing.
const LAYOUT_TAGS: &[&str] = &[
    "a",
    "b",
    "blockquote",
    "br",
    "code",
    "div",
    "em",
    "hr",
    "i",
    "img",
    "kbd",
    "li",
    "ol",
    "p",
    "span",
    "strong",
    "sub",
    "table",
    "tbody",
    "td",
    "th",
    "thead",
    "tr",
    "ul",
];

/// `source` with tags, `<details>`, bold lines, wiki headings and front matter as headings and `Label:` lines.
/// `also` may rewrite each line further, and is told whether it is in a code block.
pub fn with_plain_labels(source: &str, also: impl Fn(&str, bool) -> Option<String>) -> String {
    let mut lines: Vec<&str> = source.lines().collect();
    unwrap(&mut lines);
    let mut out = String::with_capacity(source.len() + 64);
    let mut fence: Option<&str> = None;
    for line in lines {
        let line = if matches!(
            line.trim(),
            "<pre>" | "</pre>" | "<pre><code>" | "</code></pre>" | "{code}" | "{noformat}"
        ) {
            "```"
        } else {
            line
        };
        let mark = fence_mark(line);
        let plain = match (fence, mark) {
            (None, None) => plain_label(line).map_or(Cow::Borrowed(line), Cow::Owned),
            _ => Cow::Borrowed(line),
        };
        let is_code = fence.or(mark).is_some();
        out.push_str(also(&plain, is_code).as_deref().unwrap_or(&plain));
        out.push('\n');
        fence = match (fence, mark) {
            (Some(open), Some(mark)) if mark.starts_with(open) => None,
            _ => fence.or(mark),
        };
    }
    out
}

fn fence_mark(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let info = line.trim_start_matches(['`', '~']);
    let mark = &line[..line.len() - info.len()];
    (mark.len() >= 3 && !info.contains('`')).then_some(mark)
}

/// Blanks the rules round front matter, or a fence round a card of data, since what they hold is the document.
fn unwrap(lines: &mut [&str]) {
    let closing = match lines.first().map(|line| line.trim_end()) {
        Some("---") => "---",
        Some("```yaml" | "```yml" | "```json" | "```markdown" | "```md" | "```xml") => "```",
        _ => return,
    };
    let Some(last) = (1..lines.len()).find(|&at| lines[at].trim_end() == closing) else {
        return;
    };
    // An issue template's header describes the template.
    if !lines[..last].iter().any(|line| line.starts_with("about:")) {
        (lines[0], lines[last]) = ("", "");
    }
}

fn plain_label(line: &str) -> Option<String> {
    let text = line.trim();
    match text.chars().next()? {
        '<' => from_tag(text),
        _ if line.starts_with("    ") => None,
        '*' => from_pair(text, "**", "**"),
        '_' => from_pair(text, "__", "__"),
        '=' => from_pair(text, "==", "=="),
        '[' => from_pair(text, "[", "]").filter(|_| !text.contains("](") && !text.contains("]:")),
        'h' => {
            let (level, title) = text[1..].split_once(". ")?;
            let level: usize = level.parse().ok()?;
            Some(format!("{} {title}", HEADING.get(..level)?))
        }
        _ => None,
    }
}

/// `**Goal**` alone is a heading, and `**Goal** text` a labelled line.
fn from_pair(text: &str, open: &str, close: &str) -> Option<String> {
    let (label, rest) = text.strip_prefix(open)?.split_once(close)?;
    let is_short = (1..=MAX_LABEL_WORDS).contains(&word_count(label));
    if label.len() < 2 || !is_short || label.contains('`') {
        return None;
    }
    let label = label.trim_matches(['=', ' ', ':', '：']);
    match rest.trim_start_matches(['=', ' ', ':', '：', '-', '—']) {
        // In brackets and alone, several words are a placeholder.
        "" if open == "[" && word_count(label) > 2 => None,
        "" => Some(format!("{HEADING} {label}")),
        rest => Some(format!("{label}: {rest}")),
    }
}

fn from_tag(text: &str) -> Option<String> {
    let (tag, rest) = text[1..].split_once('>')?;
    let name = tag
        .split_once(' ')
        .filter(|(_, rest)| rest.contains('=') || *rest == "open")
        .map_or(tag, |(name, _)| name);
    let (is_closing, name) = name
        .strip_prefix('/')
        .map_or((false, name), |name| (true, name));
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    if name.is_empty() || !name.chars().all(is_name) || LAYOUT_TAGS.contains(&name) {
        return None;
    }
    if is_closing {
        return Some(HEADING.to_owned());
    }
    let inside = rest.split("</").next().unwrap_or(rest).trim();
    match name {
        "details" if rest.trim_start().starts_with("<summary") => from_tag(rest.trim_start()),
        "details" => Some(rest.to_owned()),
        "h1" | "h2" | "h3" | "h4" => Some(format!("{HEADING} {inside}")),
        "summary" if (1..=MAX_LABEL_WORDS).contains(&word_count(inside)) => Some(format!(
            "{HEADING} {}",
            inside.rsplit('>').next().unwrap_or(inside)
        )),
        _ if inside.is_empty() => Some(format!("{HEADING} {name}")),
        _ => Some(format!("{name}: {inside}")),
    }
}

#[cfg(test)]
mod tests {
    fn plain(source: &str) -> String {
        super::with_plain_labels(source, |_, _| None)
    }

    #[test]
    fn labels_of_any_form_become_markdown() {
        assert_eq!(
            plain("<goal>\nx\n</goal>\n<scope>y</scope>\n"),
            "###### goal\nx\n######\nscope: y\n"
        );
        assert_eq!(
            plain("<details><summary><b>Why</b></summary>\n"),
            "###### Why\n"
        );
        assert_eq!(
            plain("**Goal**\n[Scope] a\nh2. Done\n"),
            "###### Goal\nScope: a\n## Done\n"
        );
    }

    #[test]
    fn code_links_boxes_and_placeholders_are_left_alone() {
        let text = "````\n```\n<goal>\n````\n[a page](b.md)\n[x] ticked\n[say the goal here]\n<what is true>\n<!-- hint -->\n";
        assert_eq!(plain(text), text);
    }
}
