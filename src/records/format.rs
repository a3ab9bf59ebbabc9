//! The formats, and what a user can say or be told about a file.

use std::path::Path;

use derive_more::Display;
use encoding_rs::Encoding;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::rules::notation::FirstRow;
use crate::rules::{Side, Size, Variant};

/// A format's name is also its usual extension, if it has one. The first eight can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Format {
    Psq,
    Rec,
    Sgf,
    /// When reading, any list of moves. Numbers in it are offsets or Connect Four's columns.
    Pos,
    Offset,
    Coordinates,
    #[strum(serialize = "lib")]
    RenLib,
    #[strum(serialize = "db")]
    YixinDatabase,
    #[strum(serialize = "binary-pos")]
    BinaryPos,
    #[strum(serialize = "sav")]
    YixinSav,
    #[strum(serialize = "rif")]
    RenjuNet,
    PlayOk,
    #[strum(serialize = "playok-link")]
    PlayOkLink,
    C5,
    Bdt,
    Diagram,
    Proof,
}

impl Format {
    /// For a message about a file that fits none of them.
    pub const IN_WORDS: &str = "SGF, Piskvork's psq and rec, RenLib's lib and bdt, RenjuNet's rif, Yixin's sav and \
                                db, binary pos, PlayOK's text and links, C5, text diagrams, proofs, and lists of moves";

    pub fn all() -> impl Iterator<Item = Format> {
        Format::iter()
    }

    pub fn writable() -> impl Iterator<Item = Format> {
        Format::all().take(8)
    }

    pub fn name(self) -> &'static str {
        self.into()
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
        matches!(self, Format::RenLib | Format::YixinDatabase | Format::Proof)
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
    /// Makes `variant` apply only to the games that state none.
    pub keeps_stated_rule: bool,
    /// For the formats that state no size.
    pub size: Option<Size>,
    /// For move lists, which do not say how they count rows.
    pub first_row: FirstRow,
    /// For a diagram with no moves. It outranks what the file says.
    pub to_move: Option<Side>,
    /// How many of the winner's moves to take from a proof.
    pub most_answers: Option<usize>,
}

/// Something that a reader had to guess or leave out.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
pub(crate) enum Warning {
    #[display("read as {}", _0.name())]
    Encoding(&'static Encoding),
    /// They would also do as coordinates.
    #[display("its numbers were read as offsets from the centre")]
    Offsets,
    #[display("line {line}: the number does not fit the moves before it; one may be missing")]
    Numbering { line: usize },
    #[display("a diagram does not say who is to move, so {_0} was taken")]
    ToMove(Side),
    #[display("the rule {_0} is not known as renju or as gomoku")]
    UnknownRule(String),
    #[display(
        "the proof is too large for a game tree, so each line ends where at most {positions} of its positions are left"
    )]
    Pruned { positions: u32 },
    #[display("{}: {first}", left_out(*games))]
    Skipped { games: usize, first: String },
}

impl Warning {
    /// Counts a game that is left out, and keeps the cause if it is the first.
    pub(super) fn skip(warnings: &mut Vec<Warning>, cause: String) {
        match warnings.iter_mut().find(|it| matches!(it, Warning::Skipped { .. })) {
            Some(Warning::Skipped { games, .. }) => *games += 1,
            _ => warnings.push(Warning::Skipped { games: 1, first: cause }),
        }
    }
}

fn left_out(games: usize) -> String {
    if games == 1 {
        "one game was left out".into()
    } else {
        format!("{games} games were left out; the first")
    }
}
