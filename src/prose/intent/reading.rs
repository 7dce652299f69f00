//! From the model's scores to "sure", "maybe" or "no".

use super::features::{clauses, features};
use super::taxonomy::{Form, Genre, Intent, MAX_INTENTS};
use super::weights;
use crate::model::Certainty;

/// Holds even against a label that says otherwise.
const CLEAR: f32 = 0.3;
const SURE: f32 = 0.0;
/// Enough to be sure, when nothing else fits as well and `Other` is `LEAD` behind.
const LIKELY: f32 = -0.25;
const LEAD: f32 = 0.2;
const MAYBE: f32 = -0.3;
/// Text that is like nothing seen in training might do anything that scores this much.
const NOT_RULED_OUT: f32 = -0.65;
/// A clause is read without what qualifies it, so it must score higher than a whole sentence.
const CLAUSE_HANDICAP: f32 = 0.15;

/// What one piece of text does. It may do several things.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    intents: &'static [Intent],
    scores: [f32; MAX_INTENTS],
}

impl Reading {
    /// A sentence does whatever one of its clauses does.
    pub fn of_sentence(genre: Genre, text: &str) -> Reading {
        let mut reading = Reading::of_whole(genre, Form::Sentence, text);
        for clause in clauses(text) {
            let own = Reading::of_whole(genre, Form::Sentence, clause).scores;
            // An aside in one clause does not make the sentence one.
            let telling = reading.intents.len() - 1;
            for (score, own) in reading.scores[..telling].iter_mut().zip(own) {
                *score = score.max(own - CLAUSE_HANDICAP);
            }
        }
        reading
    }

    pub fn of_label(genre: Genre, text: &str) -> Reading {
        Reading::of_whole(genre, Form::Label, text)
    }

    pub fn of_whole(genre: Genre, form: Form, text: &str) -> Reading {
        Reading {
            intents: genre.intents(form),
            scores: weights::scores(&features(genre, form, text)),
        }
    }

    pub fn score(&self, intent: Intent) -> f32 {
        let at = self.intents.iter().position(|&known| known == intent);
        at.map_or(f32::MIN, |at| self.scores[at])
    }

    /// Of every intent but `Other`, which comes last.
    fn best_score(&self) -> f32 {
        self.scores[..self.intents.len() - 1]
            .iter()
            .copied()
            .fold(f32::MIN, f32::max)
    }

    pub fn is(&self, intent: Intent) -> bool {
        self.score(intent) >= SURE
    }

    pub fn is_clearly(&self, intent: Intent) -> bool {
        self.score(intent) >= CLEAR
    }

    /// No other intent fits better, however poorly this one does.
    pub fn leans_to(&self, intent: Intent) -> bool {
        self.score(intent) >= self.best_score()
    }

    /// It is sure to do something.
    pub fn is_telling(&self) -> bool {
        self.best_score() >= SURE
    }

    pub fn is_clear(&self) -> bool {
        self.best_score() >= CLEAR
    }

    pub fn certainty(&self, intent: Intent) -> Option<Certainty> {
        let least = if self.is_telling() || self.is(Intent::Other) {
            MAYBE
        } else {
            NOT_RULED_OUT
        };
        match self.score(intent) {
            SURE.. => Some(Certainty::Sure),
            score @ LIKELY..
                if self.leans_to(intent) && score > self.score(Intent::Other) + LEAD =>
            {
                Some(Certainty::Sure)
            }
            score => (score >= least).then_some(Certainty::Maybe),
        }
    }
}
