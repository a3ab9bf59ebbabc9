//! SGF's syntax: finds the nodes and variations of each game, and knows nothing of their meaning.

use anyhow::{Result, bail, ensure};

use crate::records::text::{RECORD_LIMIT, Text};

const DEPTH_LIMIT: usize = 10_000;
/// In bytes. One node is held to [`RECORD_LIMIT`].
const GAME_LIMIT: usize = 1 << 30;

/// Whether a game begins at once, or after some prose, as in a letter.
pub(crate) fn fits(head: &str) -> bool {
    let before_value = head.split('[').next().unwrap_or_default();
    let starts_game = |(at, _)| before_value[at + 1..].trim_start().starts_with(';');
    !head.starts_with(['#', '{']) && before_value.match_indices('(').any(starts_game)
}

/// One value of a property. A list gives one for each.
pub(super) struct Property {
    pub name: String,
    pub value: String,
}

pub(super) enum Token<'a> {
    Node(&'a mut Vec<Property>),
    Open,
    Close,
}

pub(crate) struct Scanner {
    text: Text,
    line_ends: usize,
    bytes_in_game: usize,
    bytes_in_node: usize,
}

impl Scanner {
    pub fn new(text: Text) -> Scanner {
        Scanner { text, line_ends: 0, bytes_in_game: 0, bytes_in_node: 0 }
    }

    pub(super) fn line(&self) -> usize {
        self.line_ends + 1
    }

    fn next_byte(&mut self) -> Result<Option<u8>> {
        let Some(byte) = self.text.next_byte()? else { return Ok(None) };
        self.line_ends += usize::from(byte == b'\n');
        self.bytes_in_node += 1;
        ensure!(self.bytes_in_node <= RECORD_LIMIT, "a node is longer than the limit of 16 MiB");
        Ok(Some(byte))
    }

    /// Skips past the next `(;`, and says whether there was one. Prose may stand between games.
    fn find_game(&mut self) -> Result<bool> {
        let mut after_parenthesis = false;
        while let Some(byte) = self.next_byte()? {
            match byte {
                b';' if after_parenthesis => {
                    (self.bytes_in_game, self.bytes_in_node) = (0, 0);
                    return Ok(true);
                }
                b'[' => bail!("a property stands outside any game; a game starts with \"(;\""),
                _ if byte.is_ascii_whitespace() => {}
                _ => after_parenthesis = byte == b'(',
            }
        }
        Ok(false)
    }

    /// Reads the next game, and says whether there was one. Its first token is the root node.
    pub(super) fn scan_game(&mut self, mut take: impl FnMut(Token) -> Result<()>) -> Result<bool> {
        if !self.find_game()? {
            return Ok(false);
        }
        let first_line = self.line();
        let (mut depth, mut is_in_node, mut properties) = (1, true, Vec::new());
        let (mut name, mut name_is_complete) = (String::new(), false);
        while depth > 0 {
            let Some(byte) = self.next_byte()? else {
                bail!("the game that starts on line {first_line} lacks its closing \")\"");
            };
            match byte {
                b'[' => {
                    ensure!(!name.is_empty(), "a value has no property name");
                    properties.push(Property { name: normal_name(&name), value: self.value()? });
                    (name_is_complete, is_in_node) = (true, true);
                }
                _ if byte.is_ascii_alphanumeric() => {
                    if std::mem::take(&mut name_is_complete) {
                        name.clear();
                    }
                    name.push(byte.into());
                }
                b'(' | b')' | b';' => {
                    ensure!(name.is_empty() || name_is_complete, "a property has no value");
                    name.clear();
                    if std::mem::replace(&mut is_in_node, byte == b';') {
                        take(Token::Node(&mut properties))?;
                        properties.clear();
                    }
                    self.bytes_in_game += std::mem::take(&mut self.bytes_in_node);
                    ensure!(self.bytes_in_game <= GAME_LIMIT, "the game is longer than the limit of 1 GiB");
                    depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
                    ensure!(depth <= DEPTH_LIMIT + 1, "variations go deeper than the limit of {DEPTH_LIMIT}");
                    if byte != b';' {
                        take(if byte == b'(' { Token::Open } else { Token::Close })?;
                    }
                }
                _ if byte.is_ascii_whitespace() => {}
                _ if self.skip_wide_space(byte)? => {}
                _ => {
                    bail!("\"{}\" stands outside brackets; inside them, write ] as \\]", byte.escape_ascii())
                }
            }
        }
        Ok(true)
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
        let first_line = self.line();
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
    let has_capitals = name.contains(|letter: char| letter.is_ascii_uppercase());
    if has_capitals {
        name.replace(|letter: char| letter.is_ascii_lowercase(), "")
    } else {
        name.to_ascii_uppercase()
    }
}
