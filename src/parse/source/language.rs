//! The languages that are read as code. A new one needs a row here and an arm in `outline`.

use crate::parse::names::Names;
use crate::parse::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    Python,
    /// With TypeScript.
    JavaScript,
    Go,
    Rust,
    Java,
    Kotlin,
    Ruby,
    Php,
}

#[derive(Clone, Copy)]
pub(super) struct Syntax {
    pub hash_comments: bool,
    pub slash_comments: bool,
    pub triple_quotes: bool,
    /// An ordinary string may run over several lines.
    pub long_strings: bool,
    pub regex_literals: bool,
    /// The quote inside which, and the mark after which, `{` opens code.
    pub interpolation: Option<(u8, u8)>,
    pub here_document: Option<&'static str>,
}

const C_LIKE: Syntax = Syntax {
    hash_comments: false,
    slash_comments: true,
    triple_quotes: false,
    long_strings: false,
    regex_literals: false,
    interpolation: None,
    here_document: None,
};
const SCRIPT: Syntax = Syntax {
    hash_comments: true,
    slash_comments: false,
    ..C_LIKE
};

static LANGUAGES: [(Language, Names, Syntax); 8] = [
    (
        Language::Python,
        Names::new(&["py"]),
        Syntax {
            triple_quotes: true,
            ..SCRIPT
        },
    ),
    (
        Language::JavaScript,
        Names::new(&["ts", "js", "tsx", "jsx", "mjs", "cjs", "mts", "cts"]),
        Syntax {
            regex_literals: true,
            interpolation: Some((b'`', b'$')),
            ..C_LIKE
        },
    ),
    (Language::Go, Names::new(&["go"]), C_LIKE),
    (
        Language::Rust,
        Names::new(&["rs"]),
        Syntax {
            long_strings: true,
            ..C_LIKE
        },
    ),
    (
        Language::Java,
        Names::new(&["java"]),
        Syntax {
            triple_quotes: true,
            ..C_LIKE
        },
    ),
    (
        Language::Kotlin,
        Names::new(&["kt"]),
        Syntax {
            triple_quotes: true,
            interpolation: Some((b'"', b'$')),
            ..C_LIKE
        },
    ),
    (
        Language::Ruby,
        Names::new(&["rb"]),
        Syntax {
            long_strings: true,
            regex_literals: true,
            interpolation: Some((b'"', b'#')),
            here_document: Some("<<"),
            ..SCRIPT
        },
    ),
    (
        Language::Php,
        Names::new(&["php"]),
        Syntax {
            hash_comments: true,
            long_strings: true,
            here_document: Some("<<<"),
            ..C_LIKE
        },
    ),
];

impl Language {
    pub fn of(path: &str) -> Option<Language> {
        let extension = path::extension(path);
        LANGUAGES
            .iter()
            .find(|(_, extensions, _)| extensions.has(extension))
            .map(|&(language, ..)| language)
    }

    pub(super) fn syntax(self) -> Syntax {
        LANGUAGES[self as usize].2
    }

    /// Java and Kotlin call each other.
    pub fn family(self) -> Language {
        if self == Language::Kotlin {
            Language::Java
        } else {
            self
        }
    }
}
