//! Tells the formats apart, and reads or writes any of them.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::move_list;
use super::text::Text;
use super::{Record, piskvork, sgf};
use crate::rules::notation::{self, NO_MOVES, pos};
use crate::rules::{Size, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Psq,
    Rec,
    Sgf,
    /// When reading, any notation of one game a line.
    Pos,
    Offset,
}

impl Format {
    pub const ALL: [Format; 5] = [Format::Psq, Format::Rec, Format::Sgf, Format::Pos, Format::Offset];

    /// Also its usual extension.
    pub fn name(self) -> &'static str {
        match self {
            Format::Psq => "psq",
            Format::Rec => "rec",
            Format::Sgf => "sgf",
            Format::Pos => "pos",
            Format::Offset => "offset",
        }
    }

    /// The format of this name or extension, in any letter case.
    pub fn named(name: &str) -> Option<Format> {
        let name = if name.eq_ignore_ascii_case("txt") { "pos" } else { name };
        Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    pub fn of_path(path: &Path) -> Option<Format> {
        Format::named(path.extension()?.to_str()?)
    }

    /// Goes by the first characters where they leave no doubt, and else by the extension.
    pub fn detect(text: &mut Text, path: &Path) -> io::Result<Format> {
        let head = text.peek()?.trim_ascii_start();
        let magic = piskvork::MAGIC.as_bytes();
        Ok(if head.get(..magic.len()).is_some_and(|start| start.eq_ignore_ascii_case(magic)) {
            Format::Psq
        } else if head.strip_prefix(b"(").is_some_and(|rest| rest.trim_ascii_start().starts_with(b";")) {
            Format::Sgf
        } else {
            Format::of_path(path).unwrap_or(Format::Pos)
        })
    }

    pub fn holds_many_games(self) -> bool {
        !matches!(self, Format::Psq | Format::Rec)
    }

    /// Writes one game, as UTF-8.
    pub fn write(self, out: &mut impl Write, record: &Record) -> io::Result<()> {
        match self {
            Format::Psq => piskvork::write_psq(out, record),
            Format::Rec => piskvork::write_rec(out, record),
            Format::Sgf => sgf::write(out, record),
            Format::Pos | Format::Offset if record.moves.is_empty() => writeln!(out, "{NO_MOVES}"),
            Format::Pos => writeln!(out, "{}", pos(&record.points())),
            Format::Offset => writeln!(out, "{}", notation::offsets(&record.points(), record.size)),
        }
    }
}

/// What the user knows about a file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    /// Outranks what the file says.
    pub variant: Option<Variant>,
    /// For the formats that state no size.
    pub size: Option<Size>,
}

/// Streams the games of one file. Errors name the line, and the caller adds the file's name.
pub(crate) struct Reader {
    text: Text,
    format: Format,
    /// Whether the file is read as a move list only because its extension is unknown.
    is_last_resort: bool,
    hints: Hints,
    games: usize,
    /// Whether a name has held a character that could not be decoded.
    garbled: bool,
    sgf: sgf::Progress,
}

impl Reader {
    pub fn new(text: Text, format: Format, hints: Hints) -> Reader {
        let sgf = sgf::Progress::default();
        Reader { text, format, is_last_resort: false, hints, games: 0, garbled: false, sgf }
    }

    /// Reads `text` in the format that [`Format::detect`] finds.
    pub fn detecting(mut text: Text, path: &Path, hints: Hints) -> io::Result<Reader> {
        let format = Format::detect(&mut text, path)?;
        let is_unknown = path.extension().is_some() && Format::of_path(path).is_none();
        Ok(Reader { is_last_resort: is_unknown && format == Format::Pos, ..Reader::new(text, format, hints) })
    }

    /// The next game. A file with none at all is an error.
    pub fn next_game(&mut self) -> Result<Option<Record>> {
        let record = match self.format {
            Format::Psq | Format::Rec if self.games > 0 => None,
            Format::Psq => piskvork::read_psq(&mut self.text)?,
            Format::Rec => piskvork::read_rec(&mut self.text, self.hints.variant, self.hints.size)?,
            Format::Sgf => sgf::read(&mut self.text, &mut self.sgf)?,
            Format::Pos if self.is_last_resort && self.games == 0 => {
                self.next_list().context("its format is unknown, and it is not a move list")?
            }
            Format::Pos | Format::Offset => self.next_list()?,
        };
        let Some(mut record) = record else {
            ensure!(self.games > 0, "the file holds no game");
            return Ok(None);
        };
        self.games += 1;
        self.garbled |= record.names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER));
        record.variant = self.hints.variant.or(record.variant);
        record.assumed_variant().check_size(record.size).with_context(|| format!("game {}", self.games))?;
        Ok(Some(record))
    }

    /// The encoding, if it was guessed or has failed on a name.
    pub fn doubtful_encoding(&self) -> Option<&'static Encoding> {
        (self.text.guessed || self.garbled).then_some(self.text.encoding)
    }

    /// Whether variations or comments have been left out.
    pub fn skipped_annotations(&self) -> bool {
        self.sgf.skipped_annotations
    }

    fn next_list(&mut self) -> Result<Option<Record>> {
        let Some((number, line)) = move_list::next_list(&mut self.text)? else { return Ok(None) };
        let variant = self.hints.variant.unwrap_or_default();
        let size = self.hints.size.unwrap_or(variant.classic_size());
        let points = match self.format {
            Format::Offset => notation::parse_offsets(&line, size),
            _ => notation::parse_list(&line, variant, size),
        };
        Ok(Some(Record::new(None, size, &points.with_context(|| format!("line {number}"))?)))
    }
}
