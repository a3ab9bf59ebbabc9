//! Opens any file of games, a match's results and self-play included, for `convert` and `show`.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::game_options::GameOptions;
use super::output::tell;
use crate::arena::results::ResultsReader;
use crate::learn::games_file::{self, GamesReader};
use crate::learn::played_game::PlayedGame;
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

fn formats() -> impl TypedValueParser<Value = Format> {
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
    SelfPlay(GamesReader<BufReader<Box<dyn Read>>>),
}

impl Games {
    pub fn next_game(&mut self) -> Result<Option<Record>> {
        match self {
            Games::Records(reader) => reader.next_game(),
            Games::Results(reader) => reader.next_record(),
            Games::SelfPlay(reader) => Ok(reader.next_game()?.as_ref().map(PlayedGame::record)),
        }
    }

    /// The next game with its searches, which only self-play records.
    pub fn next_played(&mut self) -> Result<Option<PlayedGame>> {
        let Games::SelfPlay(reader) = self else {
            bail!("it is not a file from `pentad selfplay`, so it has no searches to export")
        };
        reader.next_game()
    }

    /// The game of this number, or else the first. A match numbers its own games; they end in any order.
    pub fn find(&mut self, number: Option<u64>) -> Result<Record> {
        let title = number.filter(|_| matches!(self, Games::Results(_))).map(|number| number.to_string());
        let number = number.unwrap_or(1);
        let is_wanted =
            |count, record: &Record| title.as_ref().map_or(count == number, |title| *title == record.title);
        seek(number, || self.next_game(), is_wanted)
    }

    pub fn find_played(&mut self, number: u64) -> Result<PlayedGame> {
        seek(number, || self.next_played(), |count, _| count == number)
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
            Games::SelfPlay(reader) => {
                [reader.torn.then(|| "it ends in an unfinished game, which was left out".to_owned()), None]
            }
        };
        for warning in warnings.into_iter().flatten() {
            tell(&format!("warning: {}: {warning}", path.display()));
        }
    }
}

/// The first game that `is_wanted`, which is told how many have been read.
fn seek<G>(
    number: u64,
    mut next: impl FnMut() -> Result<Option<G>>,
    is_wanted: impl Fn(u64, &G) -> bool,
) -> Result<G> {
    let mut count = 0;
    while let Some(game) = next()? {
        count += 1;
        if is_wanted(count, &game) {
            return Ok(game);
        }
    }
    bail!("there is no game {number} among its {count}")
}

impl RecordOptions {
    /// Errors do not name the file.
    pub fn open(&self, path: &Path) -> Result<Games> {
        let mut source: Box<dyn Read> = if path == Path::new(STANDARD_STREAM) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut start = Vec::new();
        source.by_ref().take(games_file::MAGIC.len() as u64).read_to_end(&mut start)?;
        let is_selfplay = start == games_file::MAGIC;
        let source: Box<dyn Read> = Box::new(Cursor::new(start).chain(source));
        if is_selfplay {
            return Ok(Games::SelfPlay(GamesReader::new(BufReader::new(source))?));
        }
        self.read(Text::new(source, self.encoding)?, path)
    }

    pub fn read(&self, mut text: Text, path: &Path) -> Result<Games> {
        if self.from.is_none() && text.peek()?.trim_ascii_start().starts_with(b"{") {
            return Ok(Games::Results(ResultsReader::new(text)));
        }
        let hints = Hints { variant: self.game.variant()?, size: self.game.size };
        Ok(Games::Records(match self.from {
            Some(format) => Reader::new(text, format, hints),
            None => Reader::detecting(text, path, hints)?,
        }))
    }
}
