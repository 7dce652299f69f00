//! A linear support vector machine for each intent: squared hinge loss, solved by coordinate descent on its dual.
//! It needs no `exp` or `ln`, which platforms round differently.

use std::collections::BTreeMap;

use repo_audit::prose::intent::{Form, Genre, Intent, MAX_INTENTS, clauses, features, pack};

use crate::examples::{MODELS, Split, load};

const PASSES: usize = 15;

#[derive(Clone, Copy)]
struct Costs {
    /// What a misread example costs against large weights.
    error: f32,
    /// The examples that have an intent count as much in all as those that lack it, however few they are.
    is_balanced: bool,
}

impl Costs {
    /// Labels are learnt by heart. Most headings, and most sentences of a context file, do nothing that we look for,
    /// so there the unfamiliar should read as nothing.
    fn of(genre: Genre, form: Form) -> Costs {
        Costs {
            error: if form == Form::Label { 4.0 } else { 1.5 },
            is_balanced: form == Form::Sentence && genre != Genre::Context,
        }
    }
}

struct Row {
    /// By the index of each feature.
    values: Vec<(usize, f32)>,
    has_it: Vec<Intent>,
    lacks_it: Vec<Intent>,
}

pub fn weights() -> Vec<u8> {
    pack(
        MODELS
            .into_iter()
            .flat_map(|(genre, form)| train(genre, form)),
    )
}

fn train(genre: Genre, form: Form) -> Vec<(u64, [f32; MAX_INTENTS])> {
    let mut indexes: BTreeMap<u64, usize> = BTreeMap::new();
    let mut rows = Vec::new();
    let mut add = |text: &str, has_it: &[Intent], lacks_it: &[Intent]| {
        let values = features(genre, form, text).into_iter().map(|(key, value)| {
            let next = indexes.len();
            (*indexes.entry(key).or_insert(next), value)
        });
        rows.push(Row {
            values: values.collect(),
            has_it: has_it.to_vec(),
            lacks_it: lacks_it.to_vec(),
        });
    };
    let intents = genre.intents(form);
    for (source, _) in MODELS.into_iter().filter(|&(_, other)| other == form) {
        for mut example in load(Split::Training, source, form) {
            example
                .intents
                .retain(|&intent| source == genre || intent != Intent::Other);
            let (has_it, lacks_it): (Vec<Intent>, Vec<Intent>) = intents
                .iter()
                .partition(|intent| example.intents.contains(intent));
            if source == genre {
                add(&example.text, &has_it, &lacks_it);
                // What a sentence does not do, none of its clauses does. Any of them may be an aside.
                let mut in_no_clause = lacks_it.clone();
                in_no_clause.retain(|&intent| intent != Intent::Other);
                for clause in clauses(&example.text)
                    .into_iter()
                    .filter(|_| form == Form::Sentence)
                {
                    add(clause, &[], &in_no_clause);
                }
            } else if !has_it.is_empty() {
                add(&example.text, &has_it, &[]);
            }
        }
    }
    let mut weights = vec![[0.0; MAX_INTENTS]; indexes.len()];
    for (column, &intent) in intents.iter().enumerate() {
        for (row, weight) in
            weights
                .iter_mut()
                .zip(fit(&rows, intent, indexes.len(), Costs::of(genre, form)))
        {
            row[column] = weight;
        }
    }
    indexes
        .into_iter()
        .map(|(key, index)| (key, weights[index]))
        .collect()
}

struct Point<'a> {
    values: &'a [(usize, f32)],
    sign: f32,
    /// Its multiplier in the dual problem.
    pull: f32,
}

fn fit(rows: &[Row], intent: Intent, size: usize, costs: Costs) -> Vec<f32> {
    let mut points = Vec::new();
    for row in rows {
        let sign =
            f32::from(row.has_it.contains(&intent)) - f32::from(row.lacks_it.contains(&intent));
        if sign != 0.0 {
            points.push(Point {
                values: &row.values,
                sign,
                pull: 0.0,
            });
        }
    }
    let having = points.iter().filter(|point| point.sign > 0.0).count();
    let share = if costs.is_balanced {
        having as f32 / points.len() as f32
    } else {
        0.5
    };
    let slack = |point: &Point| (if point.sign > 0.0 { share } else { 1.0 - share }) / costs.error;
    let (mut weights, mut seed) = (vec![0.0; size], 1);
    for _ in 0..PASSES {
        shuffle(&mut points, &mut seed);
        for point in &mut points {
            let (mut score, mut square) = (0.0, 0.0);
            for &(index, value) in point.values {
                score += weights[index] * value;
                square += value * value;
            }
            let gradient = point.sign * score - 1.0 + slack(point) * point.pull;
            let step = (-gradient / (square + slack(point))).max(-point.pull);
            point.pull += step;
            for &(index, value) in point.values {
                weights[index] += step * point.sign * value;
            }
        }
    }
    weights
}

fn shuffle<T>(items: &mut [T], seed: &mut u64) {
    for last in (1..items.len()).rev() {
        *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        items.swap(last, (*seed >> 33) as usize % (last + 1));
    }
}
