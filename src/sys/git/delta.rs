//! A pack's way to give one object as changes to another: two sizes, then pieces that are copied or new.

const IS_COPY: u8 = 0x80;
const GOES_ON: u8 = 0x80;
/// What a copy of no stated length takes.
const FULL_COPY: usize = 0x10000;

pub(super) fn size_of_result(mut delta: &[u8]) -> Option<usize> {
    take_size(&mut delta)?;
    take_size(&mut delta)
}

/// `None` if it does not fit `base`.
pub(super) fn apply(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    take_size(&mut delta).filter(|&size| size == base.len())?;
    let size = take_size(&mut delta)?;
    let mut result = Vec::with_capacity(size);
    while let Some(&order) = delta.split_off_first() {
        let piece = if order & IS_COPY == 0 {
            delta.split_off(..usize::from(order))?
        } else {
            let start = take_number(&mut delta, order, 4)?;
            let length = take_number(&mut delta, order >> 4, 3)?;
            base.get(start..)?
                .get(..if length == 0 { FULL_COPY } else { length })?
        };
        if result.len() + piece.len() > size {
            return None;
        }
        result.extend_from_slice(piece);
    }
    (result.len() == size).then_some(result)
}

/// Seven bits to a byte, the lowest first.
fn take_size(delta: &mut &[u8]) -> Option<usize> {
    let mut size = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let byte = *delta.split_off_first()?;
        size |= usize::from(byte & !GOES_ON) << shift;
        if byte & GOES_ON == 0 {
            return Some(size);
        }
    }
    None
}

/// Of its `bytes` bytes, only those that have a bit in `given` are written.
fn take_number(delta: &mut &[u8], given: u8, bytes: u8) -> Option<usize> {
    let mut written = (0..bytes).filter(|byte| given >> byte & 1 == 1);
    written.try_fold(0, |number, byte| {
        Some(number | usize::from(*delta.split_off_first()?) << (8 * byte))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SWAP: &[u8] = b"\x06\x07\x91\x03\x03\x01-\x90\x03";

    #[test]
    fn pieces_are_copied_or_new() {
        assert_eq!(size_of_result(SWAP), Some(7));
        assert_eq!(apply(b"abcdef", SWAP).unwrap(), b"def-abc");
    }

    #[test]
    fn a_copy_of_no_stated_length_takes_64_kib() {
        let base = vec![7; FULL_COPY];
        assert_eq!(apply(&base, b"\x80\x80\x04\x80\x80\x04\x80").unwrap(), base);
    }

    #[test]
    fn changes_that_are_cut_short_or_made_for_another_base_give_nothing() {
        assert_eq!(apply(b"abcde", SWAP), None);
        for end in 0..SWAP.len() {
            assert_eq!(apply(b"abcdef", &SWAP[..end]), None);
        }
    }
}
