//! Text as the numbers that the model weighs: words, their starts and ends, pairs of words, and pairs of kinds of word.
//! Only arithmetic that every platform rounds alike is used, so that training gives the same bytes everywhere.

use super::kinds::{self, Kinds};
use super::taxonomy::{Form, Genre};
use crate::parse::path;
use crate::parse::prose::{is_han, word_count};
use crate::parse::text::head;
use crate::prose::paths::has_known_extension;
use crate::scanner::role;

/// A sentence shows what it does well before this.
const MAX_BYTES: usize = 600;
/// A pair of words holds this many letters of each, so that their forms count as one.
const STEM_BYTES: usize = 5;
const MAX_HAN_WORD: usize = 3;
/// A kind says more than a single word does.
const KIND_VALUE: f32 = 2.0;

/// The common traditional characters, and their simplified forms in the same order.
const TRADITIONAL: &str = "請這為會個們動則後與時過測試執驗證標準範圍檔處現狀維變關於沒無還經開發讓應該須顯錯誤問題險滾導顧戶員舊來對數資庫僅說暫遺級專統當東產門實寫裡將從別嗎謝煩擇結態複減訂單價計碼約幫願項確認補邊調異續並";
const SIMPLIFIED: &str = "请这为会个们动则后与时过测试执验证标准范围档处现状维变关于没无还经开发让应该须显错误问题险滚导顾户员旧来对数资库仅说暂遗级专统当东产门实写里将从别吗谢烦择结态复减订单价计码约帮愿项确认补边调异续并";

/// A hash of what was seen, and how much it counts.
pub type Feature = (u64, f32);

/// Stands for any text of its sort. Each is a kind too, with a bit above those of kinds.txt.
#[derive(Clone, Copy)]
enum StandIn {
    Command = 57,
    Path,
    Page,
    Code,
    Number,
    Start,
    End,
}

#[derive(Clone, Copy)]
enum Family {
    Bias,
    Length,
    Word,
    WordStart,
    WordEnd,
    WordPair,
    Kind,
    FirstKind,
    KindPair,
}

/// An English word, a Chinese character, a mark or a stand-in.
struct Token<'a> {
    text: &'a str,
    kinds: Kinds,
}

impl StandIn {
    fn token(self) -> Token<'static> {
        let text = match self {
            StandIn::Command => "<cmd>",
            StandIn::Path => "<path>",
            StandIn::Page => "<md>",
            StandIn::Code => "<code>",
            StandIn::Number => "<n>",
            StandIn::Start => "^",
            StandIn::End => "$",
        };
        Token {
            text,
            kinds: 1 << self as u32,
        }
    }

    fn for_path(word: &str) -> Option<StandIn> {
        if !word.contains(['.', '/']) {
            return None;
        }
        if role::is_prose(word) {
            return Some(StandIn::Page);
        }
        let is_folder = word.ends_with('/') || word.matches('/').count() > 1;
        (is_folder || has_known_extension(word)).then_some(StandIn::Path)
    }

    fn for_code(span: &str) -> StandIn {
        let program = span.split_once(' ').map(|(first, _)| first);
        match program {
            Some(first) if !first.contains('(') => StandIn::Command,
            _ if span.contains('/') && path::extension(span).is_empty() => StandIn::Path,
            _ => StandIn::for_path(span).unwrap_or(StandIn::Code),
        }
    }
}

/// Sorted, and scaled to length one apart from the bias.
pub fn features(genre: Genre, form: Form, text: &str) -> Vec<Feature> {
    let plain = plain(head(text, MAX_BYTES));
    let tokens = tokens(&plain);
    let key = |family: Family, one: &[u8], other: &[u8]| {
        hash(&[&[genre as u8, form as u8, family as u8], one, b" ", other])
    };
    let mut found = Vec::with_capacity(tokens.len() * 8);
    let length = (tokens.len() - 1).ilog2().min(4) as u8;
    found.push((key(Family::Length, &[length], b""), 1.0));
    let inner = &tokens[1..tokens.len() - 1];
    for word in inner.iter().map(|token| token.text.as_bytes()) {
        found.push((key(Family::Word, word, b""), 1.0));
        if word.len() > 3 && word[0].is_ascii_alphabetic() {
            found.push((key(Family::WordStart, &word[..4], b""), 1.0));
            found.push((key(Family::WordEnd, &word[word.len() - 2..], b""), 1.0));
        }
    }
    for pair in tokens.windows(2) {
        let [one, other] = [0, 1].map(|at| head(pair[at].text, STEM_BYTES).as_bytes());
        found.push((key(Family::WordPair, one, other), 1.0));
    }
    for kind in bits(inner.iter().fold(0, |all, token| all | token.kinds)) {
        found.push((key(Family::Kind, &[kind], b""), KIND_VALUE));
    }
    for kind in bits(inner.first().map_or(0, |first| first.kinds)) {
        found.push((key(Family::FirstKind, &[kind], b""), KIND_VALUE));
    }
    // Each kind is paired with the two before it, whatever other words lie between.
    let mut before: [Kinds; 2] = [0; 2];
    for token in tokens.iter().filter(|token| token.kinds != 0) {
        for earlier in bits(before[0] | before[1]) {
            found.extend(
                bits(token.kinds).map(|kind| (key(Family::KindPair, &[earlier, kind], b""), 1.0)),
            );
        }
        before = [token.kinds, before[0]];
    }
    found.sort_unstable_by_key(|&(key, _)| key);
    found.dedup_by_key(|&mut (key, _)| key);
    let length = found
        .iter()
        .map(|(_, value)| value * value)
        .sum::<f32>()
        .sqrt();
    for (_, value) in &mut found {
        *value /= length;
    }
    found.push((key(Family::Bias, b"", b""), 1.0));
    found
}

/// The clauses that are long enough to read alone; none if the text is a single one.
pub fn clauses(text: &str) -> Vec<&str> {
    let text = head(text, MAX_BYTES);
    let pieces = text
        .split(['，', '；', ';', '—'])
        .flat_map(|piece| piece.split(", "));
    let pieces = pieces.flat_map(|piece| piece.split(" but "));
    pieces
        .filter(|piece| piece.len() < text.len() && word_count(piece) >= 3)
        .collect()
}

fn bits(kinds: Kinds) -> impl Iterator<Item = u8> {
    let rests = std::iter::successors(Some(kinds), |rest| Some(rest & rest.wrapping_sub(1)));
    rests
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as u8)
}

/// FNV-1a, with the high bits folded into the low ones.
fn hash(parts: &[&[u8]]) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for part in parts {
        for &byte in *part {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// In lower case, simplified characters and ASCII marks.
fn plain(text: &str) -> String {
    let plain_char = |c: char| match c {
        '’' => '\'',
        '，' | '；' | ';' => ',',
        '：' => ':',
        '？' => '?',
        _ if is_han(c) => {
            let simplified = TRADITIONAL
                .find(c)
                .and_then(|at| SIMPLIFIED[at..].chars().next());
            simplified.unwrap_or(c)
        }
        _ => c.to_ascii_lowercase(),
    };
    text.chars().map(plain_char).collect()
}

fn tokens(plain: &str) -> Vec<Token<'_>> {
    let mut found = vec![StandIn::Start.token()];
    let mut rest = plain;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if let Some((span, _)) = rest
            .strip_prefix('`')
            .and_then(|after| after.split_once('`'))
        {
            found.push(StandIn::for_code(span).token());
            length = span.len() + 2;
        } else if first.is_ascii_alphanumeric() {
            let is_inside =
                |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '/' | '\'');
            length = rest.find(|c| !is_inside(c)).unwrap_or(rest.len());
            add_english(&mut found, rest[..length].trim_end_matches(['.', '\'']));
        } else if is_han(first) {
            length = add_chinese(&mut found, rest);
        } else if matches!(first, ',' | ':' | '?' | '+') {
            found.push(Token {
                text: &rest[..1],
                kinds: 0,
            });
        }
        rest = &rest[length..];
    }
    found.push(StandIn::End.token());
    found
}

fn add_english<'a>(found: &mut Vec<Token<'a>>, word: &'a str) {
    let token = |text| Token {
        text,
        kinds: kinds::of_english(text),
    };
    let negated = match word {
        "dont" | "didnt" | "doesnt" | "isnt" | "wasnt" | "havent" | "couldnt" => {
            word.strip_suffix("nt")
        }
        _ => word.strip_suffix("n't"),
    };
    if let Some(stand_in) = StandIn::for_path(word) {
        found.push(stand_in.token());
    } else if word.starts_with(|c: char| c.is_ascii_digit()) {
        found.push(StandIn::Number.token());
    } else if let Some(verb) = negated {
        found.extend([token(verb), token("not")]);
    } else {
        found.extend(
            word.split(['_', '/'])
                .filter(|part| !part.is_empty())
                .map(token),
        );
    }
}

/// Adds the characters of the longest known word at the start of `text`, or else one, and returns their bytes.
fn add_chinese<'a>(found: &mut Vec<Token<'a>>, text: &'a str) -> usize {
    const WIDTH: usize = '中'.len_utf8();
    let available = text
        .chars()
        .take(MAX_HAN_WORD)
        .take_while(|&c| is_han(c))
        .count();
    let known = (1..=available)
        .rev()
        .find_map(|count| Some((count, kinds::listed(&text[..count * WIDTH])?)));
    let (count, kinds) = known.unwrap_or((1, 0));
    for at in 0..count {
        let text = &text[at * WIDTH..][..WIDTH];
        found.push(Token {
            text,
            kinds: if at == 0 { kinds } else { 0 },
        });
    }
    count * WIDTH
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<Feature> {
        features(Genre::Sheet, Form::Sentence, text)
    }

    #[test]
    fn spellings_of_one_sentence_read_alike() {
        assert_eq!(read("Don’t edit `src/a.py`."), read("do not EDIT lib/b.rs"));
        assert_eq!(read("請別動這個檔"), read("请别动这个档"));
        assert_ne!(read("edit it"), read("do not edit it"));
    }

    #[test]
    fn the_tables_fit() {
        assert_eq!(TRADITIONAL.len(), SIMPLIFIED.len());
        let kinds = include_str!("kinds.txt")
            .lines()
            .filter(|line| !line.starts_with('#'));
        assert!(kinds.count() <= StandIn::Command as usize);
    }
}
