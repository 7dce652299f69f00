//! The model-labelled examples: one to a line, under a line such as `[goal scope]` that says what they do.

use std::path::Path;

use repo_audit::prose::intent::{Form, Genre, Intent};

pub const MODELS: [(Genre, Form); 6] = [
    (Genre::Sheet, Form::Sentence),
    (Genre::Description, Form::Sentence),
    (Genre::Context, Form::Sentence),
    (Genre::Sheet, Form::Label),
    (Genre::Description, Form::Label),
    (Genre::Context, Form::Label),
];

#[derive(Clone, Copy)]
pub enum Split {
    Training,
    HeldOut,
}

pub struct Example {
    pub text: String,
    pub intents: Vec<Intent>,
}

pub fn load(split: Split, genre: Genre, form: Form) -> Vec<Example> {
    let folder = match split {
        Split::Training => "tests/prose/training",
        Split::HeldOut => "tests/prose/held-out",
    };
    let name = format!("{genre:?}-{form:?}s.txt").to_lowercase();
    let text = std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(folder)
            .join(name),
    )
    .unwrap();
    let (mut intents, mut found) = (Vec::new(), Vec::new());
    for line in text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("# "))
    {
        match line
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            Some("") => intents = vec![Intent::Other],
            Some(tags) => intents = tags.split_whitespace().map(intent).collect(),
            None => found.push(Example {
                text: line.to_owned(),
                intents: intents.clone(),
            }),
        }
    }
    found
}

fn intent(tag: &str) -> Intent {
    let mut all = MODELS.iter().flat_map(|(genre, form)| genre.intents(*form));
    let found =
        all.find(|intent| format!("{intent:?}").eq_ignore_ascii_case(&tag.replace('-', "")));
    *found.unwrap_or_else(|| panic!("no intent is called {tag}"))
}
