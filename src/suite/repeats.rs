//! The same fault in many tests is one habit, and is said once.

use std::collections::HashMap;
use std::hash::Hash;

/// Fewer mistakes than this, in a file or under one name, are no habit.
pub const NEARBY: usize = 3;
/// The same for mistakes all over a suite.
pub const SCATTERED: usize = 6;

/// How a fault in one test is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A mistake, which so many further tests repeat.
    Mistake { repeats: usize },
    /// An earlier test speaks for it.
    Repeat,
    /// It may be just what its author meant.
    Doubtful,
}

impl Standing {
    pub fn mistake_if(is_mistake: bool) -> Standing {
        if is_mistake {
            Standing::Mistake { repeats: 0 }
        } else {
            Standing::Doubtful
        }
    }
}

/// Lets the first mistake of each group of at least `least` speak for the others.
pub fn fold<'a, Key: Hash + Eq>(
    faults: impl Iterator<Item = (Key, &'a mut Standing)>,
    least: usize,
) {
    let mut groups: HashMap<Key, Vec<&mut Standing>> = HashMap::new();
    for (key, standing) in faults {
        if matches!(standing, Standing::Mistake { .. }) {
            groups.entry(key).or_default().push(standing);
        }
    }
    for mut group in groups.into_values().filter(|group| group.len() >= least) {
        let mut tests = 0;
        for standing in &mut group {
            if let Standing::Mistake { repeats } = std::mem::replace(*standing, Standing::Repeat) {
                tests += 1 + repeats;
            }
        }
        *group[0] = Standing::Mistake { repeats: tests - 1 };
    }
}
