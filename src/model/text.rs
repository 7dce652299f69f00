//! Words in both languages. Leaving one out does not compile.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Lang {
    #[default]
    En,
    Zh,
}

impl Lang {
    pub fn pick<T>(self, en: T, zh: T) -> T {
        match self {
            Lang::En => en,
            Lang::Zh => zh,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text<S = String> {
    pub en: S,
    pub zh: S,
}

pub type Label = Text<&'static str>;

impl Label {
    pub const fn new(en: &'static str, zh: &'static str) -> Label {
        Text { en, zh }
    }
}

impl<S: AsRef<str>> Text<S> {
    pub fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.en, &self.zh).as_ref()
    }

    pub fn map(&self, change: impl Fn(&str) -> String) -> Text {
        Text {
            en: change(self.en.as_ref()),
            zh: change(self.zh.as_ref()),
        }
    }

    pub fn owned(&self) -> Text {
        self.map(str::to_owned)
    }
}

impl Text {
    /// Text that reads the same in both languages, such as a path or a parser's own message.
    pub fn same(text: impl Into<String>) -> Text {
        let en = text.into();
        Text { zh: en.clone(), en }
    }

    pub fn path(file: &std::path::Path) -> Text {
        Text::same(file.display().to_string())
    }

    /// Joins items with each language's own list comma.
    pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = Text<S>>) -> Text {
        let (en, zh): (Vec<String>, Vec<String>) = items
            .into_iter()
            .map(|item| (item.en.as_ref().to_owned(), item.zh.as_ref().to_owned()))
            .unzip();
        Text {
            en: en.join(", "),
            zh: zh.join("、"),
        }
    }
}

/// `format!` in both languages. Named arguments are `Text`s, and each side gets its own half.
macro_rules! msg {
    ($en:literal, $zh:literal $(, $name:ident = $text:expr)* $(,)?) => {{
        $(let $name = &$text;)*
        $crate::model::Text { en: format!($en $(, $name = $name.en)*), zh: format!($zh $(, $name = $name.zh)*) }
    }};
}
