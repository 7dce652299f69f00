//! Where the words of a long text start, found many bytes at a time.

use super::words::is_word_byte;

/// Calls `each` with the offset of every run of word bytes, and with up to its first eight bytes as a number.
/// Runs that are much shorter than `shortest` are left out. It looks at 64 bytes at a time, which spares a branch for each.
#[inline]
pub fn for_each_word(text: &[u8], shortest: usize, mut each: impl FnMut(usize, u64)) {
    /// The rest of a block only shows how its last words go on.
    const STEP: usize = 56;
    let mut is_in_a_word = false;
    for offset in (0..text.len()).step_by(STEP) {
        let rest = &text[offset..];
        let padded;
        let block = match rest.first_chunk() {
            Some(block) => block,
            None => {
                padded = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(b' '));
                &padded
            }
        };
        let in_word = word_bits(block);
        let two_long = in_word & in_word >> usize::from(shortest >= 2);
        let four_long = two_long & two_long >> (2 * usize::from(shortest >= 4));
        let after_word = in_word << 1 | u64::from(is_in_a_word);
        let mut starts = four_long & !after_word & ((1 << STEP) - 1);
        is_in_a_word = in_word >> (STEP - 1) & 1 == 1;
        while starts != 0 {
            let start = (starts.trailing_zeros() as usize).min(STEP);
            let length = (!in_word >> start | 1 << 8).trailing_zeros();
            let eight = block[start..]
                .first_chunk()
                .map_or(0, |&eight| u64::from_le_bytes(eight));
            each(offset + start, eight.wrapping_shl(64 - 8 * length));
            starts &= starts - 1;
        }
    }
}

/// The run of word bytes that starts at `start`.
pub fn word_at(text: &str, start: usize) -> &str {
    let rest = &text[start..];
    &rest[..rest.bytes().take_while(|&byte| is_word_byte(byte)).count()]
}

/// A bit for each word byte.
#[inline]
fn word_bits(block: &[u8; 64]) -> u64 {
    /// Brings the lowest bit of each of eight bytes into the top one.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        // Written with no branch, so that the compiler does many at once.
        let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
        *flag = u8::from(is_letter | (byte.wrapping_sub(b'0') < 10) | (byte == b'_'));
    }
    let eights = flags.as_chunks().0.iter().rev();
    eights.fold(0, |bits, &eight| {
        bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56
    })
}
