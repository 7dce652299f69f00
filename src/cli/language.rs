//! The language for all that is said before the arguments are parsed, or because they do not parse.

use crate::model::Lang;

/// What `--lang` says, or else the locale.
pub fn chosen() -> Lang {
    let words: Vec<String> = std::env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let mut parts = words.iter().flat_map(|word| word.split('='));
    let given = parts.find(|part| *part == "--lang").and(parts.next());
    given.map_or_else(of_the_locale, named)
}

pub fn of_the_locale() -> Lang {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.is_empty());
    named(&locale.unwrap_or_default())
}

fn named(name: &str) -> Lang {
    if name.to_lowercase().starts_with("zh") {
        Lang::Zh
    } else {
        Lang::En
    }
}
