//! Shell text to words and operators.

const OPERATORS: [&str; 10] = ["&&", "||", ";;", "|&", "|", ";", "&", "(", ")", "\n"];
const REDIRECTS: [&str; 10] = ["&>>", "<<<", "<<-", "&>", ">>", ">&", "<&", "<<", ">", "<"];

#[derive(Clone, Debug)]
pub enum Token {
    Word { text: String, quoted: bool },
    Operator(&'static str),
    Redirect(String),
}

/// Each token with its line, counted from 0.
pub fn tokenize(script: &str) -> Vec<(Token, usize)> {
    let mut tokens: Vec<(Token, usize)> = Vec::new();
    let mut here_documents: Vec<String> = Vec::new();
    let (mut rest, mut line) = (script, 0);
    while let Some(c) = rest.chars().next() {
        let before = rest;
        if rest.starts_with("\\\n") {
            rest = &rest[2..];
        } else if c != '\n' && c.is_whitespace() {
            rest = &rest[c.len_utf8()..];
        } else if c == '#' {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if let Some(length) = redirect_length(rest) {
            tokens.push((Token::Redirect(rest[..length].to_owned()), line));
            rest = &rest[length..];
        } else if let Some(operator) = OPERATORS
            .into_iter()
            .find(|operator| rest.starts_with(operator))
        {
            tokens.push((
                Token::Operator(if operator == "|&" { "|" } else { operator }),
                line,
            ));
            rest = &rest[operator.len()..];
            if operator == "\n" {
                rest = here_documents
                    .drain(..)
                    .fold(rest, |rest, end| after_line(rest, &end));
            }
        } else {
            let (text, quoted, length) = word(rest);
            if matches!(tokens.last(), Some((Token::Redirect(operator), _)) if operator == "<<" || operator == "<<-")
            {
                here_documents.push(text.clone());
            }
            tokens.push((Token::Word { text, quoted }, line));
            rest = &rest[length.max(c.len_utf8())..];
        }
        line += before[..before.len() - rest.len()].matches('\n').count();
    }
    tokens
}

fn after_line<'a>(mut rest: &'a str, last: &str) -> &'a str {
    while let Some((line, after)) = rest.split_once('\n') {
        if line.trim() == last {
            return after;
        }
        rest = after;
    }
    ""
}

fn redirect_length(rest: &str) -> Option<usize> {
    let descriptor = usize::from(rest.starts_with(['1', '2']));
    let tail = &rest[descriptor..];
    if placeholder_length(tail).is_some() || tail.starts_with("<(") {
        return None;
    }
    REDIRECTS
        .into_iter()
        .find(|operator| tail.starts_with(operator))
        .map(|operator| descriptor + operator.len())
}

/// `<some name>` in docs stands for a word, not for two redirects.
fn placeholder_length(rest: &str) -> Option<usize> {
    let inside = rest.strip_prefix('<')?;
    let (end, c) = inside
        .char_indices()
        .take(60)
        .find(|&(_, c)| matches!(c, '>' | '<' | '\n'))?;
    (c == '>' && inside.starts_with(char::is_alphabetic) && !inside[..end].ends_with(' '))
        .then_some(end + 2)
}

/// The word's text, whether any of it was quoted, and the bytes consumed.
fn word(source: &str) -> (String, bool, usize) {
    let (mut text, mut quoted, mut at) = (String::new(), false, 0);
    let mut quote = None;
    while let Some(c) = source[at..].chars().next() {
        let rest = &source[at..];
        let mut length = c.len_utf8();
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some('\''), _) => text.push(c),
            (_, '\\') => {
                let next = rest[1..].chars().next();
                length += next.map_or(0, char::len_utf8);
                // Before a letter it is more likely a Windows path than an escape.
                text.extend(next.is_some_and(char::is_alphanumeric).then_some('\\'));
                text.extend(next.filter(|&next| next != '\n'));
            }
            (_, '$' | '`') | (None, '<' | '=') if expansion_length(rest).is_some() => {
                length = expansion_length(rest).unwrap_or(length);
                text.push_str(&rest[..length]);
            }
            (Some(_), _) => text.push(c),
            (None, '\'' | '"') => (quote, quoted) = (Some(c), true),
            (None, '|' | '&' | ';' | '(' | ')' | '<' | '>') => break,
            (None, _) if c.is_whitespace() => break,
            (None, _) => text.push(c),
        }
        at += length;
    }
    (text, quoted, at)
}

fn expansion_length(rest: &str) -> Option<usize> {
    let (open, close) = match rest.as_bytes() {
        [b'`', ..] => return rest[1..].find('`').map(|end| end + 2),
        [b'$' | b'<' | b'=', b'(', ..] => (b'(', b')'),
        [b'$', b'{', ..] => (b'{', b'}'),
        _ => return placeholder_length(rest),
    };
    let mut depth = 0;
    let end = rest.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        byte == close && depth == 0
    });
    Some(end.map_or(rest.len(), |end| end + 1))
}
