//! Passages that repeat the README.

use std::collections::HashMap;

use super::document::Document;
use crate::parse::prose::word_count;
use crate::parse::sentences::Sentence;

/// Fewer words in a row may be the same by chance, or rightly stand in both files.
const PASSAGE_WORDS: usize = 20;

/// Each sentence of the READMEs, with the file that has it.
pub struct Readmes<'a>(HashMap<String, &'a str>);

impl<'a> Readmes<'a> {
    pub fn among(guides: &'a [Document]) -> Readmes<'a> {
        let mut sentences = HashMap::new();
        for guide in guides
            .iter()
            .filter(|guide| guide.path.to_lowercase().contains("readme"))
        {
            sentences.extend(
                guide
                    .prose()
                    .map(|sentence| (plain(sentence), guide.path.as_str())),
            );
        }
        Readmes(sentences)
    }

    /// The sentences of each copied passage, with the README that they repeat.
    pub fn repeated_in<'d>(&self, doc: &'d Document) -> Vec<(&'d Sentence, &'a str)> {
        let sentences: Vec<_> = doc
            .prose()
            .map(|sentence| (sentence, self.origin(sentence)))
            .collect();
        let runs = sentences.chunk_by(|a, b| a.1.is_some() == b.1.is_some());
        let passages = runs.filter(|run| {
            let lengths = run.iter().map(|(sentence, _)| word_count(&sentence.prose));
            lengths.sum::<usize>() >= PASSAGE_WORDS
        });
        passages
            .flatten()
            .filter_map(|&(sentence, readme)| Some((sentence, readme?)))
            .collect()
    }

    fn origin(&self, sentence: &Sentence) -> Option<&'a str> {
        // Commands and paths belong in both files.
        if word_count(&sentence.prose) < 3 || sentence.text.starts_with('`') {
            return None;
        }
        self.0.get(&plain(sentence)).copied()
    }
}

fn plain(sentence: &Sentence) -> String {
    let words: Vec<&str> = sentence.text.split_whitespace().collect();
    words.join(" ").to_lowercase()
}
