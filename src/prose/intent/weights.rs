//! The weights as a hash table that is used where it lies in the program, with nothing to load.
//! A slot is three bytes of a feature's hash, then a signed byte for each intent.

use super::features::Feature;
use super::taxonomy::MAX_INTENTS;

pub static STORED: &[u8] = include_bytes!("weights.bin");

const MARK_BYTES: usize = 3;
const SLOT_BYTES: usize = MARK_BYTES + MAX_INTENTS;
const EMPTY: [u8; MARK_BYTES] = [0; MARK_BYTES];
/// A stored weight of this size stands for 1.
const UNIT: f32 = 32.0;

type Slot = [u8; SLOT_BYTES];

fn mark(key: u64) -> [u8; MARK_BYTES] {
    let [_, one, two, three, ..] = key.to_le_bytes();
    [one | 1, two, three]
}

/// The slot that holds `key`, or the empty one where it would go.
fn place(slots: &[Slot], key: u64) -> usize {
    let (mark, mut at) = (
        mark(key),
        (((key >> 32) * slots.len() as u64) >> 32) as usize,
    );
    while slots[at][..MARK_BYTES] != mark && slots[at][..MARK_BYTES] != EMPTY {
        at = (at + 1) % slots.len();
    }
    at
}

/// For each intent: about 1 for text that clearly has it, and about -1 for text that clearly has not.
pub fn scores(features: &[Feature]) -> [f32; MAX_INTENTS] {
    let (slots, _) = STORED.as_chunks::<SLOT_BYTES>();
    let mut sums = [0.0; MAX_INTENTS];
    for &(key, value) in features {
        for (sum, &weight) in sums.iter_mut().zip(&slots[place(slots, key)][MARK_BYTES..]) {
            *sum += f32::from(weight.cast_signed()) * value / UNIT;
        }
    }
    sums
}

/// The bytes of weights.bin. Features that weigh next to nothing are left out.
pub fn pack(weights: impl Iterator<Item = (u64, [f32; MAX_INTENTS])>) -> Vec<u8> {
    let rounded = weights.map(|(key, row)| (key, row.map(|weight| (weight * UNIT).round() as i8)));
    let kept: Vec<_> = rounded
        .filter(|(_, row)| row.iter().any(|weight| weight.unsigned_abs() > 1))
        .collect();
    let mut slots = vec![[0; SLOT_BYTES]; kept.len() * 3 / 2 + 1];
    for (key, row) in kept {
        let at = place(&slots, key);
        slots[at][..MARK_BYTES].copy_from_slice(&mark(key));
        slots[at][MARK_BYTES..].copy_from_slice(&row.map(i8::cast_unsigned));
    }
    slots.into_flattened()
}
