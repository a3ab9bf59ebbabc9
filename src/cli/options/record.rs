//! Opens any file of games, a match's results and self-play included.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::game::GameOptions;
use crate::arena::results::ResultsReader;
use crate::cli::output::tell;
use crate::learn::games_file::{self, GamesReader};
use crate::learn::played_game::PlayedGame;
use crate::records::{Contents, Doubt, Format, Hints, Reader, Record};
use crate::rules::Side;
use crate::rules::notation::{self, FirstRow, NO_MOVES, Notation};

/// Stands for stdin or stdout.
pub(in crate::cli) const STANDARD_STREAM: &str = "-";

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Input")]
pub(in crate::cli) struct RecordOptions {
    /// The input's format [default: from its contents and extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    pub from: Option<Format>,
    /// The input's encoding, such as gbk or windows-1250 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Who is to move in a diagram: black or white [default: as the file says]
    #[arg(long, value_name = "SIDE", value_parser = side)]
    to_move: Option<Side>,
    /// Where row 1 is, in boards and moves: at the top, or at the bottom as players count
    #[arg(long, value_name = "top|bottom", env = "PENTAD_FIRST_ROW", default_value = "top")]
    pub first_row: FirstRow,
    #[command(flatten)]
    pub game: GameOptions,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::all().map(Format::name))
        .try_map(|name| Format::named(&name).context("unknown format"))
}

pub(in crate::cli) fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).context(
        "known encodings include utf-8, utf-16, gbk, big5, shift_jis and windows-1250 to windows-1258",
    )
}

fn side(name: &str) -> Result<Side> {
    Side::BOTH
        .into_iter()
        .find(|side| side.to_string().eq_ignore_ascii_case(name))
        .context("it is black or white")
}

/// The games of one file.
pub(in crate::cli) enum Games {
    Records(Reader),
    Results(ResultsReader),
    SelfPlay(GamesReader<BufReader<Box<dyn Read>>>),
}

impl Games {
    /// Errors do not name the file.
    pub fn open(path: &Path, hints: Hints) -> Result<Games> {
        let is_stdin = path == Path::new(STANDARD_STREAM);
        Games::of(if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) }, path, hints)
    }

    pub fn of(mut source: Box<dyn Read>, path: &Path, hints: Hints) -> Result<Games> {
        let mut start = Vec::new();
        source.by_ref().take(games_file::MAGIC.len() as u64).read_to_end(&mut start)?;
        let is_selfplay = start == games_file::MAGIC;
        let source: Box<dyn Read> = Box::new(Cursor::new(start).chain(source));
        if is_selfplay {
            return Ok(Games::SelfPlay(GamesReader::new(BufReader::new(source))?));
        }
        let mut contents = Contents::of(source, path, &hints)?;
        let is_json = match &mut contents {
            Contents::Text(format, text) if hints.format.is_none() && *format != Some(Format::C5) => {
                text.peek()?.trim_ascii_start().starts_with(b"{")
            }
            _ => false,
        };
        Ok(match contents {
            Contents::Text(_, text) if is_json => Games::Results(ResultsReader::new(text)),
            contents => Games::Records(Reader::new(contents, path, hints)?),
        })
    }

    /// `None` for Pentad's own files of results and of self-play.
    pub fn format(&self) -> Option<Format> {
        if let Games::Records(reader) = self { Some(reader.format()) } else { None }
    }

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

    /// A match numbers its own games, which end in any order.
    pub fn own_number(&self, record: &Record) -> Option<u64> {
        record.title.parse().ok().filter(|_| matches!(self, Games::Results(_)))
    }

    /// The game of this number, or else the first.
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

    /// What was guessed or left out, each with the flag that would help.
    pub fn warnings(&self) -> Vec<String> {
        let with_flag = |doubt: &Doubt| {
            let flag = match doubt {
                Doubt::Encoding(_) => "; --encoding names another",
                Doubt::Offsets => {
                    "; --from coordinates counts from the top left, and --from offset confirms it"
                }
                Doubt::ToMove(_) => "; --to-move names the side",
                Doubt::UnknownRule(_) => "; --rule names it",
                Doubt::Numbering { .. } | Doubt::Skipped { .. } => "",
            };
            format!("{doubt}{flag}")
        };
        match self {
            Games::Records(reader) => reader.doubts().iter().map(with_flag).collect(),
            Games::Results(reader) => Vec::from_iter(reader.torn.then(|| ResultsReader::TORN.to_owned())),
            Games::SelfPlay(reader) => Vec::from_iter(
                reader.torn.then(|| "it ends in an unfinished game, which was left out".to_owned()),
            ),
        }
    }

    pub fn warn(&self, path: &Path) {
        self.warnings().iter().for_each(|warning| tell(&format!("warning: {}: {warning}", path.display())));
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
    pub fn hints(&self) -> Result<Hints> {
        let RecordOptions { from: format, encoding, to_move, first_row, game } = *self;
        Ok(Hints { format, encoding, variant: game.variant()?, size: game.size, first_row, to_move })
    }

    /// The board that the flags name.
    pub fn notation(&self) -> Result<Notation> {
        Ok(Notation::new(self.game.setting()?, self.first_row))
    }

    /// Errors do not name the file.
    pub fn open(&self, path: &Path) -> Result<Games> {
        Games::open(path, self.hints()?)
    }

    /// One game of a file. The user is told of what was guessed, and of games that were passed over unasked.
    pub fn pick(&self, path: &Path, number: Option<u64>) -> Result<Record> {
        let pick = || {
            let mut games = self.open(path)?;
            let record = games.find(number)?;
            games.warn(path);
            if number.is_none() && !matches!(games.next_game(), Ok(None)) {
                tell("The file holds more games; --number picks one");
            }
            anyhow::Ok(record)
        };
        pick().with_context(|| path.display().to_string())
    }

    /// Passes on every game of the files, with its file's format.
    pub fn for_each_game(
        &self,
        path: &Path,
        mut take: impl FnMut(Record, Option<Format>) -> Result<()>,
    ) -> Result<()> {
        let name = || path.display().to_string();
        let mut games = self.open(path).with_context(name)?;
        while let Some(record) = games.next_game().with_context(name)? {
            take(record, games.format())?;
        }
        games.warn(path);
        Ok(())
    }

    /// The legal game that `--moves` gives. Its numbers are coordinates, unless `--from` says otherwise.
    pub fn game_of(&self, moves: &str) -> Result<Record> {
        let (moves, setting) = (moves.trim(), self.game.setting()?);
        let is_numbered = moves.starts_with("1.");
        if self.from.is_some() || is_numbered {
            let record = self.read_text(moves)?;
            return Ok(Record { variant: Some(record.variant.unwrap_or(setting.variant())), ..record });
        }
        let position = notation::parse_game(if moves == NO_MOVES { "" } else { moves }, self.notation()?);
        Ok(Record::new(Some(setting.variant()), setting.size(), position.context("--moves")?.stones()))
    }

    /// The first game of a text that `--moves` gives.
    pub fn read_text(&self, text: &str) -> Result<Record> {
        let source = Box::new(Cursor::new(text.to_owned()));
        Games::of(source, Path::new(""), self.hints()?)
            .and_then(|mut games| games.find(None))
            .context("--moves")
    }
}
