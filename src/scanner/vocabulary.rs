//! What the names of a repository's files are made of.

use foldhash::{HashMap, HashSet};

use super::file::File;
use super::role::{self, Role};
use crate::parse::path;
use crate::parse::words::spaced;

#[derive(Default)]
pub struct Vocabulary {
    pub extensions: HashSet<String>,
    pub stems: HashSet<String>,
    /// How many source files of two or more words end in each, as `sync_job.rb` does in `job`.
    pub last_words: HashMap<String, usize>,
}

impl Vocabulary {
    pub fn of(files: &[File]) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        let add = |known: &mut HashSet<String>, word: &str| {
            if !known.contains(word) {
                known.insert(word.to_owned());
            }
        };
        for file in files {
            let extension = path::extension(&file.path);
            // The `2` of `v1.2` is no extension, nor the `Debug` of `Dockerfile.Debug`; the `R` of `plot.R` is.
            if extension.starts_with(|c: char| c.is_ascii_lowercase())
                || extension.len() == 1 && extension.starts_with(char::is_uppercase)
            {
                add(&mut vocabulary.extensions, extension);
            }
            let stem = path::stem(&file.path);
            add(&mut vocabulary.stems, stem);
            if let Some(last) =
                last_word(stem).filter(|_| file.role == Role::Own && role::is_code(&file.path))
            {
                *vocabulary.last_words.entry(last).or_default() += 1;
            }
        }
        vocabulary
    }
}

/// In lower case; `None` for a name of one word.
pub fn last_word(name: &str) -> Option<String> {
    Some(spaced(name).rsplit_once(' ')?.1.to_owned())
}
