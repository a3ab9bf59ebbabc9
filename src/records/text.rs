//! Text files as people save them, and text that is safe to show.

use std::io::{self, BufRead, BufReader, Bytes, Cursor, Read};

use anyhow::{Result, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::encoding;

/// The most bytes that a line, a node, or a game with no variations may take.
pub(crate) const RECORD_LIMIT: usize = 16 << 20;
pub(super) const TOO_LONG: &str = "the game is longer than the limit of 16 MiB";

/// Streams a file in any common encoding as UTF-8 with LF line ends.
pub(crate) struct Text {
    pub(super) decoded: Decoded,
    pub encoding: &'static Encoding,
    /// Whether it is not UTF-8, and neither the user nor the file named it.
    pub guessed: bool,
    lines_read: usize,
    /// A line that is to be the next again.
    pub(super) put_back: Option<Line>,
}

pub(super) type Decoded = BufReader<LineFeeds>;

impl Text {
    /// Reads `source` in the `named` encoding, or else in the one that it appears to have.
    pub fn new(mut source: impl Read + 'static, named: Option<&'static Encoding>) -> io::Result<Text> {
        let mut head = Vec::new();
        source.by_ref().take(encoding::SAMPLE_SIZE as u64).read_to_end(&mut head)?;
        let (encoding, guessed) = encoding::of_text(&head, named);
        let source = Cursor::new(head).chain(source);
        let decoder: Box<dyn Read> =
            Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(source));
        let line_feeds = LineFeeds { bytes: BufReader::new(decoder).bytes(), after_carriage_return: false };
        let decoded = BufReader::with_capacity(64 << 10, line_feeds);
        Ok(Text { decoded, encoding, guessed, lines_read: 0, put_back: None })
    }

    /// The next line that is not blank, trimmed.
    pub fn next_line(&mut self) -> Result<Option<Line>> {
        if let Some(line) = self.put_back.take() {
            return Ok(Some(line));
        }
        loop {
            let mut text = String::new();
            let length = self.decoded.by_ref().take(RECORD_LIMIT as u64 + 1).read_line(&mut text);
            let number = self.lines_read + 1;
            // The limit can fall inside a character, which is the only way to get invalid data here.
            let cut = length.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::InvalidData);
            ensure!(!cut && text.len() <= RECORD_LIMIT, "line {number}: {TOO_LONG}");
            if length? == 0 {
                return Ok(None);
            }
            self.lines_read = number;
            // Byte-order marks stand where files were joined.
            text.retain(|character| character != '\u{feff}');
            if !text.trim().is_empty() {
                return Ok(Some(Line { number, ended: text.ends_with('\n'), text: text.trim().to_owned() }));
            }
        }
    }

    /// The bytes that come next, left unread. They are empty only at the end.
    pub fn peek(&mut self) -> io::Result<&[u8]> {
        self.decoded.fill_buf()
    }

    pub fn next_byte(&mut self) -> io::Result<Option<u8>> {
        self.decoded.by_ref().bytes().next().transpose()
    }
}

/// Turns CR and CRLF into LF, and drops DOS's end-of-file mark.
pub(super) struct LineFeeds {
    bytes: Bytes<BufReader<Box<dyn Read>>>,
    after_carriage_return: bool,
}

impl Read for LineFeeds {
    /// Fills the whole buffer if it can, so that a peek sees enough to tell the format.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        while length < buffer.len()
            && let Some(byte) = self.bytes.next().transpose()?
        {
            let ends_crlf =
                std::mem::replace(&mut self.after_carriage_return, byte == b'\r') && byte == b'\n';
            if !ends_crlf && byte != 0x1a {
                buffer[length] = if byte == b'\r' { b'\n' } else { byte };
                length += 1;
            }
        }
        Ok(length)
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
