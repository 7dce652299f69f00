//! The model that tells what a sentence does: its training, and how it fares on sentences that it never saw.

mod examples;
mod training;

use std::collections::HashSet;
use std::path::Path;

use repo_audit::model::Certainty;
use repo_audit::prose::intent::{Form, Genre, Intent, Reading, STORED, features};

use crate::examples::{Example, MODELS, Split, load};

#[test]
fn the_weights_are_current() {
    let trained = training::weights();
    assert!(trained.len() < 1_000_000, "{} bytes", trained.len());
    if std::env::var_os("UPDATE_WEIGHTS").is_some() {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/prose/intent/weights.bin");
        std::fs::write(file, trained).unwrap();
    } else {
        assert!(
            trained == STORED,
            "the weights are stale: run `make weights`"
        );
    }
}

#[test]
fn no_held_out_example_is_trained_on() {
    for (genre, form) in MODELS {
        let keys = |example: &Example| -> Vec<u64> {
            features(genre, form, &example.text)
                .iter()
                .map(|&(key, _)| key)
                .collect()
        };
        let trained: HashSet<Vec<u64>> = load(Split::Training, genre, form)
            .iter()
            .map(keys)
            .collect();
        for example in load(Split::HeldOut, genre, form) {
            assert!(!trained.contains(&keys(&example)), "{}", example.text);
        }
    }
}

/// A message tells people which label would settle a doubt, so a label that was taught must never be in doubt itself.
#[test]
fn every_label_that_was_taught_is_read_as_taught() {
    let mut wrong = Vec::new();
    for (genre, form) in MODELS.into_iter().filter(|&(_, form)| form == Form::Label) {
        for example in load(Split::Training, genre, form) {
            let reading = Reading::of_label(genre, &example.text);
            if genre
                .intents(form)
                .iter()
                .any(|intent| reading.is(*intent) != example.intents.contains(intent))
            {
                wrong.push(example.text);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[derive(Default)]
struct Tally {
    wanted: usize,
    sure: usize,
    rightly_sure: usize,
    /// Wanted, and at least "maybe".
    noticed: usize,
}

impl Tally {
    fn add(&mut self, is_wanted: bool, certainty: Option<Certainty>) {
        let is_sure = certainty == Some(Certainty::Sure);
        self.wanted += usize::from(is_wanted);
        self.sure += usize::from(is_sure);
        self.rightly_sure += usize::from(is_wanted && is_sure);
        self.noticed += usize::from(is_wanted && certainty.is_some());
    }

    /// Precision and recall of "sure", then recall of "maybe" or better.
    fn percentages(&self) -> [usize; 3] {
        [
            (self.rightly_sure, self.sure),
            (self.rightly_sure, self.wanted),
            (self.noticed, self.wanted),
        ]
        .map(|(part, whole)| (100 * part + whole / 2) / whole.max(1))
    }
}

fn certainty(genre: Genre, form: Form, text: &str, intent: Intent) -> Option<Certainty> {
    match form {
        Form::Sentence => Reading::of_sentence(genre, text),
        Form::Label => Reading::of_label(genre, text),
    }
    .certainty(intent)
}

/// `--nocapture` shows the figures.
#[test]
fn held_out_examples_are_mostly_read_rightly() {
    let mut all = Tally::default();
    for (genre, form) in MODELS {
        let (examples, mut own) = (load(Split::HeldOut, genre, form), Tally::default());
        for example in &examples {
            for &intent in genre
                .intents(form)
                .iter()
                .filter(|&&intent| intent != Intent::Other)
            {
                let (is_wanted, found) = (
                    example.intents.contains(&intent),
                    certainty(genre, form, &example.text, intent),
                );
                own.add(is_wanted, found);
                all.add(is_wanted, found);
            }
        }
        println!(
            "{genre:?} {form:?}, {} examples: {:?}",
            examples.len(),
            own.percentages()
        );
    }
    let [precision, recall, noticed] = all.percentages();
    println!("all: precision {precision}%, recall {recall}%, at least maybe {noticed}%");
    assert!(precision >= 78 && recall >= 78 && noticed >= 90);
}
