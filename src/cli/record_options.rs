//! Opens any file of games, a match's results included, for `convert` and `show`.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::game_options::GameOptions;
use super::output::tell;
use crate::arena::results::ResultsReader;
use crate::records::text::Text;
use crate::records::{Format, Hints, Reader, Record};

/// Stands for stdin or stdout.
pub(super) const STANDARD_STREAM: &str = "-";

#[derive(clap::Args)]
pub(super) struct RecordOptions {
    /// The input's format [default: from its contents and extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    pub from: Option<Format>,
    /// The input's encoding, such as gbk or windows-1250 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    #[command(flatten)]
    pub game: GameOptions,
}

pub(super) fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name))
        .try_map(|name| Format::named(&name).context("unknown format"))
}

fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).context(
        "known encodings include utf-8, utf-16, gbk, big5, shift_jis and windows-1250 to windows-1258",
    )
}

/// The games of one file.
pub(super) enum Games {
    Records(Reader),
    Results(ResultsReader),
}

impl Games {
    pub fn next_game(&mut self) -> Result<Option<Record>> {
        match self {
            Games::Records(reader) => reader.next_game(),
            Games::Results(reader) => reader.next_record(),
        }
    }

    /// The game of this number, or else the first. A match numbers its own games; they end in any order.
    pub fn find(&mut self, number: Option<u64>) -> Result<Record> {
        let title = number.filter(|_| matches!(self, Games::Results(_))).map(|number| number.to_string());
        let mut count = 0;
        while let Some(record) = self.next_game()? {
            count += 1;
            if title.as_ref().map_or(count == number.unwrap_or(1), |title| *title == record.title) {
                return Ok(record);
            }
        }
        bail!("there is no game {} among its {count}", number.unwrap_or(1))
    }

    /// Tells the user what was guessed or left out.
    pub fn warn(&self, path: &Path) {
        let warnings = match self {
            Games::Records(reader) => [
                reader
                    .doubtful_encoding()
                    .map(|it| format!("read as {}; --encoding names another", it.name())),
                reader.skipped_annotations().then(|| "variations and comments were left out".to_owned()),
            ],
            Games::Results(reader) => [reader.torn.then(|| ResultsReader::TORN.to_owned()), None],
        };
        for warning in warnings.into_iter().flatten() {
            tell(&format!("warning: {}: {warning}", path.display()));
        }
    }
}

impl RecordOptions {
    /// Errors do not name the file.
    pub fn open(&self, path: &Path) -> Result<Games> {
        if path == Path::new(STANDARD_STREAM) {
            self.read(Text::new(io::stdin(), self.encoding)?, path)
        } else {
            self.read(Text::new(File::open(path)?, self.encoding)?, path)
        }
    }

    pub fn read(&self, mut text: Text, path: &Path) -> Result<Games> {
        if self.from.is_none() && text.peek()?.trim_ascii_start().starts_with(b"{") {
            return Ok(Games::Results(ResultsReader::new(text)));
        }
        let format = self.from.map_or_else(|| Format::detect(&mut text, path), Ok)?;
        let hints = Hints { variant: self.game.variant()?, size: self.game.size };
        Ok(Games::Records(Reader::new(text, format, hints)))
    }
}
