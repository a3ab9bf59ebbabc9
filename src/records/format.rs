//! The formats, and what a user can say or be told about a file.

use std::fmt;
use std::path::Path;

use encoding_rs::Encoding;

use crate::rules::notation::FirstRow;
use crate::rules::{Side, Size, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Psq,
    Rec,
    Sgf,
    /// When reading, any list of moves. Numbers in it are offsets or Connect Four's columns.
    Pos,
    Offset,
    Coordinates,
    RenLib,
    YixinDatabase,
    BinaryPos,
    YixinSav,
    RenjuNet,
    PlayOk,
    C5,
}

impl Format {
    /// Each format's name, which is also its usual extension, if it has one. The first eight can be written.
    const NAMES: [(Format, &str); 13] = [
        (Format::Psq, "psq"),
        (Format::Rec, "rec"),
        (Format::Sgf, "sgf"),
        (Format::Pos, "pos"),
        (Format::Offset, "offset"),
        (Format::Coordinates, "coordinates"),
        (Format::RenLib, "lib"),
        (Format::YixinDatabase, "db"),
        (Format::BinaryPos, "binary-pos"),
        (Format::YixinSav, "sav"),
        (Format::RenjuNet, "rif"),
        (Format::PlayOk, "playok"),
        (Format::C5, "c5"),
    ];

    /// For a message about a file that fits none of them.
    pub const IN_WORDS: &str = "SGF, Piskvork's psq and rec, RenLib, RenjuNet's rif, Yixin's sav and db, \
                                binary pos, PlayOK, C5, and lists of moves";

    pub fn all() -> impl Iterator<Item = Format> {
        Format::NAMES.into_iter().map(|(format, _)| format)
    }

    pub fn writable() -> impl Iterator<Item = Format> {
        Format::all().take(8)
    }

    pub fn name(self) -> &'static str {
        Format::NAMES[self as usize].1
    }

    /// The format of this name or extension, in any letter case.
    pub fn named(name: &str) -> Option<Format> {
        let name = if name.eq_ignore_ascii_case("txt") { "pos" } else { name };
        Format::all().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// The format that a file's extension names. That of `games.rif.gz` is `rif`.
    pub fn of_path(path: &Path) -> Option<Format> {
        let is_packed = path.extension()?.eq_ignore_ascii_case("gz");
        let path = if is_packed { Path::new(path.file_stem()?) } else { path };
        Format::named(path.extension()?.to_str()?)
    }

    pub fn holds_many_games(self) -> bool {
        !matches!(self, Format::Psq | Format::Rec)
    }

    /// Whether its lines are analysis, rather than games that somebody played.
    pub fn is_library(self) -> bool {
        matches!(self, Format::RenLib | Format::YixinDatabase)
    }

    pub fn is_move_list(self) -> bool {
        matches!(self, Format::Pos | Format::Offset | Format::Coordinates)
    }
}

/// What the user knows about a file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    pub format: Option<Format>,
    pub encoding: Option<&'static Encoding>,
    /// Outranks what the file says.
    pub variant: Option<Variant>,
    /// For the formats that state no size.
    pub size: Option<Size>,
    /// For move lists, which do not say how they count rows.
    pub first_row: FirstRow,
    /// For a diagram with no moves. It outranks what the file says.
    pub to_move: Option<Side>,
}

/// Something that a reader had to guess or leave out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Warning {
    Encoding(&'static Encoding),
    /// Pairs of numbers were read as offsets, but would also do as coordinates.
    Offsets,
    /// The numbers of a list of moves skip or repeat, from this line on.
    Numbering {
        line: usize,
    },
    ToMove(Side),
    UnknownRule(String),
    Skipped {
        games: usize,
        first: String,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::Encoding(encoding) => write!(f, "read as {}", encoding.name()),
            Warning::Offsets => f.write_str("its numbers were read as offsets from the centre"),
            Warning::Numbering { line } => {
                write!(f, "line {line}: the number does not fit the moves before it; one may be missing")
            }
            Warning::ToMove(side) => write!(f, "a diagram does not say who is to move, so {side} was taken"),
            Warning::UnknownRule(name) => write!(f, "the rule {name} is not known as renju or as gomoku"),
            Warning::Skipped { games: 1, first } => write!(f, "one game was left out: {first}"),
            Warning::Skipped { games, first } => write!(f, "{games} games were left out; the first: {first}"),
        }
    }
}
