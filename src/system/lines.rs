//! Reads lines as they arrive, with any system's line ends, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::time::Instant;

use encoding_rs::{Decoder, UTF_8};

/// The longest line, in bytes.
const LONGEST_LINE: usize = 64 << 10;
/// The end of a DOS text file, and the byte-order mark of a file that was joined on.
const PADDING: [char; 2] = ['\x1a', '\u{feff}'];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Line {
    /// Without space at either end. Bytes that are not UTF-8 become U+FFFD.
    pub text: String,
    /// The line ran past [`LONGEST_LINE`], and `text` is only its start.
    pub too_long: bool,
}

/// Why a line with [`Line::too_long`] is refused.
pub(crate) fn too_long() -> String {
    format!("the line is longer than the limit of {} KiB", LONGEST_LINE >> 10)
}

/// Splits at LF, CR or CRLF. The text is UTF-8, unless a byte-order mark says that it is UTF-16.
pub(crate) struct Lines<R> {
    input: R,
    decoder: Decoder,
    decoded: VecDeque<char>,
    last_read: Instant,
    after_cr: bool,
    /// Inside the rest of a line that has been reported as too long.
    skipping: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let (decoder, decoded) = (UTF_8.new_decoder(), VecDeque::new());
        Lines { input, decoder, decoded, last_read: Instant::now(), after_cr: false, skipping: false }
    }

    /// When the newest bytes came. Lines written together share it, however late we get to them.
    pub fn last_read(&self) -> Instant {
        self.last_read
    }

    /// A decoding reader would wait for three bytes, and so hold back a first line such as `4`.
    fn next_char(&mut self) -> io::Result<Option<char>> {
        while self.decoded.is_empty() {
            let mut bytes = [0; 8 << 10];
            let length = match self.input.read(&mut bytes) {
                Ok(0) => return Ok(None),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                length => length?,
            };
            self.last_read = Instant::now();
            let room = self.decoder.max_utf8_buffer_length(length).expect("the buffer is small");
            let mut text = String::with_capacity(room);
            let _ = self.decoder.decode_to_string(&bytes[..length], &mut text, false);
            // A C program may send the zero that ends its string.
            self.decoded.extend(text.chars().filter(|&it| it != '\0'));
        }
        Ok(self.decoded.pop_front())
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        let line = |text: &str, too_long| {
            let text = text.trim_matches(|it: char| it.is_whitespace() || PADDING.contains(&it));
            Line { text: text.to_owned(), too_long }
        };
        let mut text = String::new();
        while let Some(character) = self.next_char()? {
            let after_cr = std::mem::replace(&mut self.after_cr, character == '\r');
            match character {
                '\n' if after_cr => {}
                '\n' | '\r' if self.skipping => self.skipping = false,
                '\n' | '\r' => return Ok(Some(line(&text, false))),
                _ if self.skipping => {}
                _ if text.len() >= LONGEST_LINE => {
                    self.skipping = true;
                    return Ok(Some(line(&text, true)));
                }
                _ => text.push(character),
            }
        }
        Ok((!text.is_empty()).then(|| line(&text, false)))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<io::Result<Line>> {
        self.next_line().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Vec<String> {
        Lines::new(bytes).map(|line| line.unwrap().text).collect()
    }

    #[test]
    fn every_line_end_counts_once() {
        assert_eq!(texts(b"a\nb\r\n\r\nc\r d \xff"), ["a", "b", "", "c", "d \u{fffd}"]);
    }

    #[test]
    fn marks_and_utf16_are_read() {
        assert_eq!(texts(b"\xef\xbb\xbfab\n\xef\xbb\xbfc\n\0d"), ["ab", "c", "d"]);
        assert_eq!(texts(b"\xff\xfea\0\r\0\n\0\x0a\x4e"), ["a", "上"]);
    }

    #[test]
    fn a_long_line_is_reported_once() {
        let input = ["a".repeat(LONGEST_LINE), "b".repeat(3 * LONGEST_LINE), "c".into()].join("\r\n");
        let lines = Lines::new(input.as_bytes()).map(Result::unwrap);
        let seen: Vec<_> = lines.map(|line| (line.text.len(), line.too_long)).collect();
        assert_eq!(seen, [(LONGEST_LINE, false), (LONGEST_LINE, true), (1, false)]);
    }
}
