//! A text's encoding: that which is stated, or else the guess of `chardetng`.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8};

use super::format::Warning;

/// How many bytes decide an encoding.
pub(super) const SAMPLE_SIZE: usize = 1 << 20;

/// A text with this many bytes beyond ASCII is long enough to be guessed on its own.
const TELLING_BYTES: usize = 12;

/// The texts in a binary file, as far as they are needed to tell their encodings, by [`kind`].
///
/// Libraries are merged from those of many countries, so one file can have several encodings.
#[derive(Default)]
pub(super) struct Sample([Vec<u8>; 3]);

/// UTF-8, another encoding of several bytes a letter, or one of a byte a letter.
fn kind(encoding: &'static Encoding) -> usize {
    if encoding == UTF_8 { 0 } else { 1 + usize::from(encoding.is_single_byte()) }
}

fn bytes_beyond_ascii(text: &[u8]) -> usize {
    text.iter().filter(|byte| !byte.is_ascii()).count()
}

impl Sample {
    pub fn add(&mut self, text: &[u8]) {
        if !text.is_ascii() && self.0.iter().map(Vec::len).sum::<usize>() < SAMPLE_SIZE {
            let text = &text[..text.len().min(SAMPLE_SIZE)];
            self.0[kind(guess(text))].extend(text.iter().map(|&byte| byte.max(b' ')).chain([b'\n']));
        }
    }

    /// Gives each text of the file its letters.
    pub fn decoder(
        &self,
        named: Option<&'static Encoding>,
        warnings: &mut Vec<Warning>,
    ) -> impl Fn(&[u8]) -> String + use<> {
        let by_kind = self.0.each_ref().map(|texts| (!texts.is_empty()).then(|| guess(texts)));
        // Short texts are often sorted wrongly, so if one encoding of several bytes fits all, it is the usual one.
        let of_all = Some(guess(&self.0.concat())).filter(|encoding| !encoding.is_single_byte());
        let commonest = (0..3).max_by_key(|&kind| bytes_beyond_ascii(&self.0[kind]));
        let usual = named.or(of_all).or(commonest.and_then(|kind| by_kind[kind])).unwrap_or(UTF_8);
        warnings.extend((named.is_none() && usual != UTF_8).then_some(Warning::Encoding(usual)));
        move |text| {
            let fits = |encoding: &&'static Encoding| !encoding.decode_without_bom_handling(text).1;
            let own = (named.is_none() && !text.is_ascii()).then(|| guess(text));
            let has_lone_accents = || text.windows(2).all(|pair| pair[0].is_ascii() || pair[1].is_ascii());
            let is_foreign = |&own: &&'static Encoding| {
                let is_plain = bytes_beyond_ascii(text) >= TELLING_BYTES && usual.is_single_byte()
                    || own.is_single_byte() && has_lone_accents();
                !fits(&usual) || kind(own) != kind(usual) && is_plain
            };
            let encoding = own.filter(is_foreign).map(|own| by_kind[kind(own)].filter(fits).unwrap_or(own));
            encoding.unwrap_or(usual).decode_without_bom_handling(text).0.into_owned()
        }
    }
}

/// The encoding of a text that begins with `head`, and whether it is a guess at a legacy one.
pub(super) fn of_text(head: &[u8], named: Option<&'static Encoding>) -> (&'static Encoding, bool) {
    match Encoding::for_bom(head).map(|(marked, _)| marked).or(named).ok_or_else(|| guess(head)) {
        // `CA` does not count in valid UTF-8, since editors that convert a file leave it stale.
        Err(guess) if guess != UTF_8 => {
            sgf_charset(head).or_else(|| of_grid(head)).map_or((guess, true), |stated| (stated, false))
        }
        Ok(encoding) | Err(encoding) => (encoding, false),
    }
}

/// The legacy encoding that an SGF `CA[...]` property names.
fn sgf_charset(head: &[u8]) -> Option<&'static Encoding> {
    let start = head.windows(3).position(|window| window == b"CA[")? + 3;
    let label = head[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())
}

/// The encoding in which a diagram's grid is drawn. `chardetng` knows languages, and a grid is in none.
fn of_grid(head: &[u8]) -> Option<&'static Encoding> {
    [GBK, BIG5, SHIFT_JIS, EUC_JP, EUC_KR].into_iter().find(|encoding| {
        let grids = ["┼┼┼┼", "┼─┼─", "┼ ┼ "].map(|grid| encoding.encode(grid).0);
        grids.iter().any(|grid| head.windows(grid.len()).any(|window| window == &grid[..]))
    })
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow)
}
