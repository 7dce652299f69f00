//! Makes repository text harmless to a terminal and to a CI runner that reads the log.

/// One line with control and direction characters made visible.
pub fn inert(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\n' => out.push(' '),
            _ if c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') => {
                out.extend(c.escape_unicode())
            }
            _ => out.push(c),
        }
    }
    // CI runners act on these wherever they stand in a line.
    out.replace("##[", "## [").replace("##vso[", "## vso[")
}

/// What to put before a line. GitHub's runner obeys one that starts with `::`, after any spaces.
pub fn command_guard(line: &str) -> &'static str {
    if line.trim_start().starts_with("::") { "·" } else { "" }
}

/// `inert`, for text that will start a line of the output.
pub fn inert_line(line: &str) -> String {
    format!("{}{}", command_guard(line), inert(line))
}
