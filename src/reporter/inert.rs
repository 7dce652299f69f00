//! Makes repository text harmless to a terminal and to a CI runner that reads the log.

/// CI runners act on these, with a `[` behind, wherever they stand in a line.
const LOG_COMMANDS: [&str; 3] = ["##", "##vso", "##teamcity"];

/// It moves the cursor, ends a line or changes the direction of writing.
pub fn acts_on_a_terminal(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// One line, with such characters made visible.
pub fn inert(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\n' => out.push(' '),
            '[' if opens_log_command(&out) => out.push_str(" ["),
            _ if acts_on_a_terminal(c) => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
    out
}

/// Whether a `[` after `before` would open a command.
pub fn opens_log_command(before: &str) -> bool {
    LOG_COMMANDS.iter().any(|command| before.ends_with(command))
}

/// What to put before a line. GitHub's runner obeys one that starts with `::`, after any spaces.
pub fn command_guard(line: &str) -> &'static str {
    if line.trim_start().starts_with("::") {
        "·"
    } else {
        ""
    }
}

/// `inert`, for text that will start a line of the output.
pub fn inert_line(line: &str) -> String {
    format!("{}{}", command_guard(line), inert(line))
}
