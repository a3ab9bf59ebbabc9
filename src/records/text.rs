//! Text files as people save them, and text that is safe to show.

use std::borrow::Cow;
use std::io::{self, BufRead, Cursor, Read};

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_JP, EUC_KR, Encoding, GBK, ISO_8859_2, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs::{WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The most bytes that one game may take.
pub(crate) const RECORD_LIMIT: usize = 16 << 20;
pub(super) const TOO_LONG: &str = "the game is longer than the limit of 16 MiB";

const CHUNK: usize = 64 << 10;

/// Streams a file in any common encoding as UTF-8 with LF line ends.
pub(crate) struct Text {
    source: Box<dyn Read>,
    /// Bytes that were read but may end inside a character.
    undecoded: Vec<u8>,
    decoded: Cursor<Vec<u8>>,
    /// The encoding of chunks that are not UTF-8, once one has been met.
    legacy: Option<&'static Encoding>,
    /// The same, if nothing in the file declared it.
    pub guessed: Option<&'static Encoding>,
    after_carriage_return: bool,
    lines_read: usize,
}

impl Text {
    /// Reads `source` as `encoding`, or else as whatever it appears to be.
    pub fn new(mut source: impl Read + 'static, encoding: Option<&'static Encoding>) -> io::Result<Text> {
        let mut head = Vec::new();
        source.by_ref().take(4).read_to_end(&mut head)?;
        let encoding = utf16_flavour(&head).or(encoding);
        let source = Cursor::new(head).chain(source);
        let source: Box<dyn Read> = match encoding {
            Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(source)),
            None => Box::new(source),
        };
        Ok(Text {
            source,
            undecoded: Vec::new(),
            decoded: Cursor::default(),
            legacy: None,
            guessed: None,
            after_carriage_return: false,
            lines_read: 0,
        })
    }

    /// The next line that is not blank, trimmed.
    pub fn next_line(&mut self) -> Result<Option<Line>> {
        loop {
            let mut text = String::new();
            let length = self.by_ref().take(RECORD_LIMIT as u64 + 1).read_line(&mut text);
            let number = self.lines_read + 1;
            // The limit can fall inside a character, which is the only way to get invalid data here.
            let cut = length.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::InvalidData);
            ensure!(!cut && text.len() <= RECORD_LIMIT, "line {number}: {TOO_LONG}");
            if length? == 0 {
                return Ok(None);
            }
            self.lines_read = number;
            if !text.trim().is_empty() {
                return Ok(Some(Line { number, ended: text.ends_with('\n'), text: text.trim().to_owned() }));
            }
        }
    }

    /// Decodes one more chunk, and says whether there was one.
    fn refill(&mut self) -> io::Result<bool> {
        let fresh = self.source.by_ref().take(CHUNK as u64).read_to_end(&mut self.undecoded)?;
        let whole = if fresh < CHUNK { self.undecoded.len() } else { whole_characters(&self.undecoded) };
        let chunk = &self.undecoded[..whole];
        let text = match str::from_utf8(chunk) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => {
                let declared = declared_encoding(chunk).or(self.legacy);
                let encoding = self
                    .legacy
                    .insert(declared.unwrap_or_else(|| self.guessed.insert(guess_encoding(chunk))));
                encoding.decode_without_bom_handling(chunk).0
            }
        };
        let mut plain = String::with_capacity(text.len());
        for character in text.chars() {
            match character {
                '\n' if self.after_carriage_return => {}
                // Byte-order marks, also where files were joined, and DOS's end-of-file mark.
                '\u{feff}' | '\u{1a}' => {}
                '\r' => plain.push('\n'),
                other => plain.push(other),
            }
            self.after_carriage_return = character == '\r';
        }
        self.decoded = Cursor::new(plain.into_bytes());
        self.undecoded.drain(..whole);
        Ok(whole > 0)
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.decoded.fill_buf()?.is_empty() && self.refill()? {}
        self.decoded.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.decoded.consume(amount);
    }
}

/// One line of a file.
pub(crate) struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
    /// Whether a line end followed. Only a file's last line can lack one.
    pub ended: bool,
}

/// Recognises UTF-16 by its byte-order mark, or by the zero bytes of its ASCII characters.
pub(crate) fn utf16_flavour(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [0xff, 0xfe, ..] | [1..=0xff, 0, 1..=0xff, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0xff, 0, 1..=0xff, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The length of a prefix that ends between two characters.
fn whole_characters(bytes: &[u8]) -> usize {
    // No encoding uses a byte below '0' inside a character. Failing that, assume UTF-8.
    let after_separator = bytes.iter().rposition(|&byte| byte < b'0').map(|index| index + 1);
    let before_lead_byte = || bytes.iter().rposition(|&byte| byte & 0xc0 != 0x80).filter(|&index| index > 0);
    after_separator.or_else(before_lead_byte).unwrap_or(bytes.len())
}

/// The legacy encoding that an SGF `CA[...]` property names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // A name or two are too little for the detector to tell Chinese from its neighbours, or from
    // accented letters. Gomoku's records are far more often Chinese.
    let often_mistaken = [EUC_KR, EUC_JP, WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257, ISO_8859_2];
    let little_to_go_on = bytes.iter().filter(|byte| !byte.is_ascii()).count() <= 24;
    if often_mistaken.contains(&guess) && little_to_go_on && could_be_chinese(bytes) { GBK } else { guess }
}

/// Whether every word that is not plain ASCII consists of GBK's common characters alone.
fn could_be_chinese(bytes: &[u8]) -> bool {
    let words = bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let is_common = |pair: &[u8]| matches!(pair, [0xb0..=0xf7, 0xa1..=0xfe]);
    words.filter(|word| !word.is_ascii()).all(|word| word.chunks(2).all(is_common))
}

/// Whether a terminal would obey `character` instead of showing it, or XML would refuse it.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as one line with no control codes.
pub(crate) fn printable(text: &str) -> String {
    let replace = |character: char| match character {
        _ if !is_unprintable(character) => character,
        _ if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(replace).collect()
}

/// The start of someone else's text, quoted for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 100;
    match text.char_indices().nth(LENGTH) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}
