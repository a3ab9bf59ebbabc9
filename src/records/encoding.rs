//! A file's one encoding: that which is stated, or else the guess of `chardetng`.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::format::Warning;

/// How many bytes decide an encoding.
pub(super) const SAMPLE_SIZE: usize = 1 << 20;

/// The texts in a binary file, as far as they are needed to tell their encoding.
#[derive(Default)]
pub(super) struct Sample(Vec<u8>);

impl Sample {
    pub fn add(&mut self, text: &[u8]) {
        if self.0.len() < SAMPLE_SIZE && !text.is_ascii() {
            self.0.extend(text.iter().take(SAMPLE_SIZE).map(|&byte| byte.max(b' ')).chain([b'\n']));
        }
    }

    pub fn encoding(
        &self,
        named: Option<&'static Encoding>,
        warnings: &mut Vec<Warning>,
    ) -> &'static Encoding {
        let encoding = named.unwrap_or_else(|| guess(&self.0));
        warnings.extend((named.is_none() && encoding != UTF_8).then_some(Warning::Encoding(encoding)));
        encoding
    }
}

/// The encoding of a text that begins with `head`, and whether it is a guess at a legacy one.
pub(super) fn of_text(head: &[u8], named: Option<&'static Encoding>) -> (&'static Encoding, bool) {
    match Encoding::for_bom(head).map(|(marked, _)| marked).or(named).ok_or_else(|| guess(head)) {
        // `CA` does not count in valid UTF-8, since editors that convert a file leave it stale.
        Err(guess) if guess != UTF_8 => sgf_charset(head).map_or((guess, true), |stated| (stated, false)),
        Ok(encoding) | Err(encoding) => (encoding, false),
    }
}

/// The legacy encoding that an SGF `CA[...]` property names.
fn sgf_charset(head: &[u8]) -> Option<&'static Encoding> {
    let start = head.windows(3).position(|window| window == b"CA[")? + 3;
    let label = head[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow)
}
