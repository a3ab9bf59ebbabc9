//! SGF's syntax: finds the properties on each game's main line, and knows nothing of their meaning.

use anyhow::{Result, bail, ensure};

use crate::records::text::{RECORD_LIMIT, TOO_LONG, Text};

const DEPTH_LIMIT: usize = 10_000;

/// What is carried from one game of a file to the next.
#[derive(Default)]
pub(crate) struct Progress {
    line_ends: usize,
    pub skipped_annotations: bool,
}

impl Progress {
    pub(super) fn line(&self) -> usize {
        self.line_ends + 1
    }
}

/// Something on the main line.
pub(super) enum Token<'a> {
    Node,
    /// One value of a property. A list gives one token for each.
    Value {
        name: &'a str,
        value: &'a str,
    },
}

pub(super) struct Scanner<'a> {
    text: &'a mut Text,
    progress: &'a mut Progress,
    bytes_in_game: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a mut Text, progress: &'a mut Progress) -> Scanner<'a> {
        Scanner { text, progress, bytes_in_game: 0 }
    }

    fn next_byte(&mut self) -> Result<Option<u8>> {
        let Some(byte) = self.text.next_byte()? else { return Ok(None) };
        self.progress.line_ends += usize::from(byte == b'\n');
        self.bytes_in_game += 1;
        ensure!(self.bytes_in_game <= RECORD_LIMIT, TOO_LONG);
        Ok(Some(byte))
    }

    /// Skips past the next `(;`, and says whether there was one. Prose may stand between games.
    pub fn find_game(&mut self) -> Result<bool> {
        let mut after_parenthesis = false;
        while let Some(byte) = self.next_byte()? {
            match byte {
                b';' if after_parenthesis => {
                    self.bytes_in_game = 0;
                    return Ok(true);
                }
                b'[' => bail!("a property stands outside any game; a game starts with \"(;\""),
                _ if byte.is_ascii_whitespace() => {}
                _ => after_parenthesis = byte == b'(',
            }
        }
        Ok(false)
    }

    /// Reads to the end of the game, passing on the main line, which is always the first variation.
    pub fn scan_game(&mut self, mut take: impl FnMut(Token) -> Result<()>) -> Result<()> {
        let first_line = self.progress.line();
        let (mut depth, mut on_main_line) = (1, true);
        let (mut name, mut name_is_complete) = (String::new(), false);
        while depth > 0 {
            let Some(byte) = self.next_byte()? else {
                bail!("the game that starts on line {first_line} lacks its closing \")\"");
            };
            match byte {
                b'[' => {
                    ensure!(!name.is_empty(), "a value has no property name");
                    let value = self.value()?;
                    if on_main_line {
                        take(Token::Value { name: &normal_name(&name), value: &value })?;
                    }
                    name_is_complete = true;
                }
                _ if byte.is_ascii_alphabetic() => {
                    if std::mem::take(&mut name_is_complete) {
                        name.clear();
                    }
                    name.push(byte.into());
                }
                b'(' | b')' | b';' => {
                    ensure!(name.is_empty() || name_is_complete, "a property has no value");
                    name.clear();
                    depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
                    ensure!(depth <= DEPTH_LIMIT + 1, "variations go deeper than the limit of {DEPTH_LIMIT}");
                    self.progress.skipped_annotations |= byte == b'(' && !on_main_line;
                    on_main_line &= byte != b')';
                    if byte == b';' && on_main_line {
                        take(Token::Node)?;
                    }
                }
                _ if byte.is_ascii_whitespace() => {}
                _ if self.skip_wide_space(byte)? => {}
                _ => {
                    bail!("\"{}\" stands outside brackets; inside them, write ] as \\]", byte.escape_ascii())
                }
            }
        }
        Ok(())
    }

    /// Text pasted from a web page or typed in Chinese has no-break, ideographic and zero-width spaces.
    fn skip_wide_space(&mut self, first_byte: u8) -> Result<bool> {
        let mut spaces = ["\u{a0}", "\u{3000}", "\u{feff}"].iter().map(|space| space.as_bytes());
        let Some([_, tail @ ..]) = spaces.find(|space| space[0] == first_byte) else { return Ok(false) };
        for &byte in tail {
            if self.next_byte()? != Some(byte) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The text up to the closing bracket, unescaped.
    fn value(&mut self) -> Result<String> {
        let first_line = self.progress.line();
        let (mut bytes, mut escaped) = (Vec::new(), false);
        loop {
            match (self.next_byte()?, std::mem::take(&mut escaped)) {
                (None, _) => bail!("the value that starts on line {first_line} lacks its closing \"]\""),
                (Some(b']'), false) => return Ok(String::from_utf8(bytes)?),
                (Some(b'\\'), false) => escaped = true,
                (Some(b'\n'), true) => {}
                (Some(byte), _) => bytes.push(byte),
            }
        }
    }
}

/// Old files pad names with small letters, as in `PlayerBlack`. Typed ones may have no capitals at all.
fn normal_name(name: &str) -> String {
    let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
    if capitals.is_empty() { name.to_ascii_uppercase() } else { capitals }
}
