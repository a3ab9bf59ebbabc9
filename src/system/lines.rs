//! Reads lines as they arrive, with any system's line ends and byte order marks, in bounded memory.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::time::Instant;

/// The longest line, in bytes.
const LONGEST_LINE: usize = 64 << 10;
/// UTF-8, then UTF-16 in both byte orders.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
/// DOS ended text files with this.
const CONTROL_Z: char = '\x1a';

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

/// Splits at LF, CR or CRLF. Zero bytes are dropped, which also reads ASCII saved as UTF-16.
pub(crate) struct Lines<R> {
    input: BufReader<R>,
    last_read: Instant,
    after_cr: bool,
    /// Inside the rest of a line that has been reported as too long.
    skipping: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        Lines { input: BufReader::new(input), last_read: Instant::now(), after_cr: false, skipping: false }
    }

    /// When the newest bytes came. Lines written together share it, however late we get to them.
    pub fn last_read(&self) -> Instant {
        self.last_read
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        while self.input.buffer().is_empty() {
            match self.input.fill_buf() {
                Ok([]) => return Ok(None),
                Ok(_) => self.last_read = Instant::now(),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        let byte = self.input.buffer()[0];
        self.input.consume(1);
        Ok(Some(byte))
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.next_byte()? {
            if byte == 0 {
                continue;
            }
            let after_cr = std::mem::replace(&mut self.after_cr, byte == b'\r');
            match byte {
                b'\n' if after_cr => {}
                b'\n' | b'\r' if self.skipping => self.skipping = false,
                b'\n' | b'\r' => return Ok(Some(decode(&bytes, false))),
                _ if self.skipping => {}
                _ if bytes.len() == LONGEST_LINE => {
                    self.skipping = true;
                    return Ok(Some(decode(&bytes, true)));
                }
                _ => bytes.push(byte),
            }
        }
        Ok((!bytes.is_empty()).then(|| decode(&bytes, false)))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<io::Result<Line>> {
        self.next_line().transpose()
    }
}

fn decode(bytes: &[u8], too_long: bool) -> Line {
    // Any line may start with a mark, since files get joined.
    let bytes = BYTE_ORDER_MARKS.iter().find_map(|mark| bytes.strip_prefix(*mark)).unwrap_or(bytes);
    let text = String::from_utf8_lossy(bytes);
    Line { text: text.trim_matches(|c: char| c.is_whitespace() || c == CONTROL_Z).to_owned(), too_long }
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
        assert_eq!(texts(b"\xef\xbb\xbfab\n"), ["ab"]);
        assert_eq!(texts(b"\xff\xfea\0\r\0\n\0b\0"), ["a", "b"]);
    }

    #[test]
    fn a_long_line_is_reported_once() {
        let input = ["a".repeat(LONGEST_LINE), "b".repeat(3 * LONGEST_LINE), "c".into()].join("\r\n");
        let lines = Lines::new(input.as_bytes()).map(Result::unwrap);
        let seen: Vec<_> = lines.map(|line| (line.text.len(), line.too_long)).collect();
        assert_eq!(seen, [(LONGEST_LINE, false), (LONGEST_LINE, true), (1, false)]);
    }
}
