//! Bytes to text, in the encodings that people save files in.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const BYTES_PER_STRAY_NUL: usize = 100;

/// How a file was saved, so that an edit can save it the same way.
#[derive(Clone, Copy, Debug)]
pub struct Saved {
    encoding: &'static Encoding,
    has_bom: bool,
}

impl Default for Saved {
    fn default() -> Saved {
        Saved {
            encoding: UTF_8,
            has_bom: false,
        }
    }
}

impl Saved {
    /// `None` when the encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = if self.has_bom {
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

/// The text with its line ends as saved. `None` for binary data.
pub fn decode_exactly(bytes: &[u8]) -> Option<(Cow<'_, str>, Saved)> {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let encoding = match marked {
        Some(encoding) => encoding,
        None if is_binary(bytes) => return None,
        None => match UTF_8.decode_without_bom_handling_and_without_replacement(bytes) {
            // The detector would say the same, many times slower.
            Some(text) => return Some((text, Saved::default())),
            // No older encoding has a use for NUL. A PDF has its first far from the start.
            None if bytes.contains(&0) => return None,
            None => guessed_encoding(bytes),
        },
    };
    let has_bom = marked.is_some();
    Some((encoding.decode(bytes).0, Saved { encoding, has_bom }))
}

fn guessed_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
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
    nuls > head.len() / BYTES_PER_STRAY_NUL
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GB18030, WINDOWS_1252};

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
    fn western_letters_are_not_read_as_chinese() {
        let text = "Die Größe steht in `docs/größe.md`.\n";
        assert_eq!(decode(&WINDOWS_1252.encode(text).0).as_deref(), Some(text));
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(decode(b"\x89PNG\0\0\0\x01"), None);
        assert_eq!(decode(&[&[b' '; 9000], &b"\xff\0"[..]].concat()), None);
    }
}
