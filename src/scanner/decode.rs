//! Bytes to text, in the encodings that people save files in.

use std::borrow::Cow;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const BYTES_PER_STRAY_NUL: usize = 100;

/// How a file was saved, so that an edit can save it the same way.
#[derive(Clone, Copy, Debug)]
pub struct Saved {
    encoding: &'static Encoding,
    bom: usize,
}

impl Default for Saved {
    fn default() -> Saved {
        Saved {
            encoding: UTF_8,
            bom: 0,
        }
    }
}

impl Saved {
    /// `None` when the encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = if self.bom > 0 {
            format!("\u{feff}{text}")
        } else {
            text.to_owned()
        };
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let bytes = if self.encoding == UTF_16LE {
                u16::to_le_bytes
            } else {
                u16::to_be_bytes
            };
            return Some(text.encode_utf16().flat_map(bytes).collect());
        }
        let (bytes, _, lossy) = self.encoding.encode(&text);
        (!lossy).then(|| bytes.into_owned())
    }
}

/// A BOM decides; then UTF-8, GB18030 (which covers GBK) and Windows-1252 are tried. `None` for binary data.
pub fn decode_exactly(bytes: &[u8]) -> Option<(Cow<'_, str>, Saved)> {
    if let Some((encoding, bom)) =
        Encoding::for_bom(bytes).or_else(|| Some((utf16_without_bom(bytes)?, 0)))
    {
        return Some((
            encoding.decode_without_bom_handling(&bytes[bom..]).0,
            Saved { encoding, bom },
        ));
    }
    if is_binary(bytes) {
        return None;
    }
    [UTF_8, GB18030, WINDOWS_1252]
        .into_iter()
        .find_map(|encoding| {
            Some((
                encoding.decode_without_bom_handling_and_without_replacement(bytes)?,
                Saved { encoding, bom: 0 },
            ))
        })
}

/// As `decode_exactly`, with every line ending in `\n`.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _) = decode_exactly(bytes)?;
    Some(
        match (
            memchr::memchr(b'\r', text.as_bytes()),
            memchr::memchr(b'\n', text.as_bytes()),
        ) {
            (None, _) => text,
            (Some(_), None) => Cow::Owned(text.replace('\r', "\n")),
            (Some(_), Some(_)) => Cow::Owned(text.replace("\r\n", "\n")),
        },
    )
}

/// A stray NUL in UTF-8 text is an accident of editing, so it does not hide the file.
fn is_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(8000)];
    let nuls = memchr::memchr_iter(0, head).count();
    nuls > 0 && (nuls > head.len() / BYTES_PER_STRAY_NUL || str::from_utf8(bytes).is_err())
}

fn utf16_without_bom(bytes: &[u8]) -> Option<&'static Encoding> {
    let text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let all_pairs = |letter: usize| {
        bytes
            .chunks_exact(2)
            .take(16)
            .all(|pair| text(&pair[letter]) && pair[1 - letter] == 0)
    };
    [UTF_16LE, UTF_16BE]
        .into_iter()
        .enumerate()
        .find(|&(letter, _)| bytes.len() >= 8 && all_pairs(letter))
        .map(|(_, found)| found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_the_same_and_is_saved_back_unchanged() {
        let text = "# 指南\r\n入口\r\n";
        let utf16: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect();
        for bytes in [
            text.into(),
            format!("\u{feff}{text}").into_bytes(),
            GB18030.encode(text).0.into_owned(),
            utf16,
        ] {
            assert_eq!(decode(&bytes).as_deref(), Some("# 指南\n入口\n"));
            let (exact, saved) = decode_exactly(&bytes).unwrap();
            assert_eq!(saved.encode(&exact).unwrap(), bytes);
        }
    }

    #[test]
    fn four_letters_show_utf16_with_no_mark() {
        assert_eq!(decode(b"a\0b\0c\0d\0").as_deref(), Some("abcd"));
        assert_eq!(decode(b"a\0b\0c\0"), None);
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(decode(b"\x89PNG\0\0\0\x01"), None);
    }
}
