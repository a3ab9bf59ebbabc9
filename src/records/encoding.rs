//! Picks a file's one encoding from its first bytes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_JP, EUC_KR, Encoding, GBK, ISO_8859_2, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs::{WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257};

use super::format::Warning;

/// The texts in a binary file, as far as they are needed to tell their encoding.
#[derive(Default)]
pub(super) struct Sample(Vec<u8>);

impl Sample {
    pub fn add(&mut self, text: &[u8]) {
        if self.0.len() < 1 << 20 && !text.is_ascii() {
            self.0.extend(text.iter().take(1 << 20).map(|&byte| byte.max(b' ')).chain([b'\n']));
        }
    }

    pub fn encoding(
        &self,
        named: Option<&'static Encoding>,
        warnings: &mut Vec<Warning>,
    ) -> &'static Encoding {
        named.or(str::from_utf8(&self.0).is_ok().then_some(UTF_8)).unwrap_or_else(|| {
            let guess = guess(&self.0);
            warnings.push(Warning::Encoding(guess));
            guess
        })
    }
}

/// The encoding that the file or the user states. SGF's `CA` comes last, since editors leave it stale.
pub(super) fn known(head: &[u8], named: Option<&'static Encoding>) -> Option<&'static Encoding> {
    let marked = match head {
        // Every format starts in ASCII, whose zero bytes mark UTF-16 as well as a byte-order mark does.
        [1..=0xff, 0, 1..=0xff, 0, ..] => Some(UTF_16LE),
        [0, 1..=0xff, 0, 1..=0xff, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(head).map(|(encoding, _)| encoding),
    };
    // The head may end inside a character.
    let is_utf8 = str::from_utf8(head).err().is_none_or(|error| error.error_len().is_none());
    // XML that names no encoding is UTF-8, even if a byte of it is damaged.
    let is_utf8 = is_utf8 || head.starts_with(b"<?xml version=\"1.0\"?>");
    marked.or(named).or(is_utf8.then_some(UTF_8)).or_else(|| sgf_charset(head))
}

/// The legacy encoding that an SGF `CA[...]` property names.
fn sgf_charset(head: &[u8]) -> Option<&'static Encoding> {
    let start = head.windows(3).position(|window| window == b"CA[")? + 3;
    let label = head[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())
}

/// The likeliest legacy encoding.
pub(super) fn guess(head: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(head, false);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // A name or two are too little for the detector to tell Chinese from its neighbours, or from
    // accented letters. Gomoku's records are far more often Chinese.
    let often_mistaken = [EUC_KR, EUC_JP, WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257, ISO_8859_2];
    if often_mistaken.contains(&guess) && could_be_chinese_names(head) { GBK } else { guess }
}

/// Whether the words that are not plain ASCII are a few of GBK's common characters and nothing else.
fn could_be_chinese_names(head: &[u8]) -> bool {
    let words = head.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let pairs = words.filter(|word| !word.is_ascii()).flat_map(|word| word.chunks(2));
    pairs.enumerate().all(|(index, pair)| index < 12 && matches!(pair, [0xb0..=0xf7, 0xa1..=0xfe]))
}
