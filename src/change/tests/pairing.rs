//! Which test of the new revision each old one has become.

use crate::model::Label;
use crate::scanner::{Limit, Repo};
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::test::{Test, likeness};

/// A test that was both renamed and edited keeps at least this share of its words, in percent.
const MIN_LIKENESS: usize = 50;
/// Comparing each with each is the one step that grows with the square.
const COMPARISONS: Limit = (
    100_000,
    Label::new(
        "comparisons of renamed and edited tests",
        "次对改名且改动的测试的比较",
    ),
);

struct Pairs<'t, 'a> {
    old: &'t [Test<'a>],
    new: &'t [Test<'a>],
    found: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// For each of `old`, an index of `new`. The surest matches are made first.
pub fn pair(repo: &Repo, old: &[Test], new: &[Test]) -> Vec<Option<usize>> {
    let mut pairs = Pairs {
        old,
        new,
        found: vec![None; old.len()],
        is_taken: vec![false; new.len()],
    };
    pairs.by(|test| (test.file, test.name, &test.words));
    pairs.by(|test| (test.name, &test.words));
    pairs.by(|test| (test.file, test.name));
    pairs.by(|test| &test.words);
    pairs.by(|test| test.name);
    pairs.by_likeness(repo);
    pairs.found
}

impl<'t, 'a> Pairs<'t, 'a> {
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&'t Test<'a>) -> K) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for index in self.free_new() {
            free.entry(key(&self.new[index]))
                .or_default()
                .push_back(index);
        }
        for index in self.free_old() {
            if let Some(other) = free
                .get_mut(&key(&self.old[index]))
                .and_then(VecDeque::pop_front)
            {
                self.join(index, other);
            }
        }
    }

    fn by_likeness(&mut self, repo: &Repo) {
        let (old, new) = (self.free_old(), self.free_new());
        let is_small = !repo.is_past_limit(".", old.len() * new.len(), COMPARISONS);
        let mut candidates = Vec::new();
        for &then in &old {
            // Tests are listed file by file, so those of one file stand together.
            let file = self.old[then].file;
            let same_file = new.partition_point(|&now| self.new[now].file < file)
                ..new.partition_point(|&now| self.new[now].file <= file);
            let others = if is_small { &new[..] } else { &new[same_file] };
            let scored = others
                .iter()
                .take(COMPARISONS.0 / old.len() + 1)
                .map(|&now| {
                    (
                        likeness(&self.old[then].words, &self.new[now].words),
                        then,
                        now,
                    )
                });
            candidates.extend(scored.filter(|&(likeness, ..)| likeness >= MIN_LIKENESS));
        }
        candidates.sort_by_key(|&(likeness, ..)| std::cmp::Reverse(likeness));
        for (_, then, now) in candidates {
            if self.found[then].is_none() && !self.is_taken[now] {
                self.join(then, now);
            }
        }
    }

    fn join(&mut self, then: usize, now: usize) {
        (self.found[then], self.is_taken[now]) = (Some(now), true);
    }

    fn free_old(&self) -> Vec<usize> {
        (0..self.old.len())
            .filter(|&index| self.found[index].is_none())
            .collect()
    }

    fn free_new(&self) -> Vec<usize> {
        (0..self.new.len())
            .filter(|&index| !self.is_taken[index])
            .collect()
    }
}
