//! The proof file: a line of JSON that says what is claimed, and then the strategy.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::encoding::decode;
use super::strategy::Strategy;
use crate::rules::notation::{parse_pos, pos};
use crate::rules::{Position, Setting, Side, Variant};

pub(crate) const FORMAT: &str = "pentad-proof";
const VERSION: u32 = 1;

/// Whether a file that begins with `head` says that it is of this format.
pub(crate) fn is_of_format(format: &str, head: &[u8]) -> bool {
    serde_json::from_slice::<Kind>(split_first_line(head).0).is_ok_and(|kind| kind.format == format)
}

fn split_first_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |end| end + 1))
}

/// That one side wins a game of gomoku from a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub position: Position,
    pub winner: Side,
}

#[derive(Deserialize)]
struct Kind {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    rule: String,
    size: String,
    moves: String,
    winner: String,
}

impl Claim {
    pub fn new(position: Position, winner: Side) -> Result<Claim> {
        ensure!(matches!(position.variant(), Variant::Gomoku(_)), "proofs are for gomoku only");
        ensure!(position.ending().is_none(), "the game is over");
        Ok(Claim { position, winner })
    }

    pub fn setting(&self) -> Setting {
        Setting::of(&self.position)
    }

    pub fn winner_name(&self) -> String {
        self.winner.to_string().to_lowercase()
    }

    /// Writes the first line of a proof.
    pub fn write(&self, out: impl Write) -> Result<()> {
        self.write_as(FORMAT, out)
    }

    /// Writes the first line of a file of this `format`.
    pub fn write_as(&self, format: &str, mut out: impl Write) -> Result<()> {
        let header = Header {
            format: format.into(),
            version: VERSION,
            rule: self.setting().rule().to_string(),
            size: self.position.size().to_string(),
            moves: pos(self.position.stones()),
            winner: self.winner_name(),
        };
        Ok(writeln!(out, "{}", serde_json::to_string(&header)?)?)
    }

    /// Reads the first line of a file of this `format`, and gives the rest too.
    pub fn read_as<'a>(format: &str, bytes: &'a [u8]) -> Result<(Claim, &'a [u8])> {
        let (line, rest) = split_first_line(bytes);
        let kind = serde_json::from_slice::<Kind>(line).ok().filter(|kind| kind.format == format);
        let Kind { version, .. } =
            kind.with_context(|| format!("it is not a file of the format {format}"))?;
        ensure!(
            version == VERSION,
            "it is of version {version}, and this release reads only version {VERSION}"
        );
        let header: Header = serde_json::from_slice(line).context("its first line is damaged")?;
        let setting = Setting::gomoku(header.rule.parse()?, header.size.parse()?)?;
        let position = Position::from_moves(setting.variant(), setting.size(), &parse_pos(&header.moves)?)?;
        let winner =
            Side::BOTH.into_iter().find(|side| side.to_string().eq_ignore_ascii_case(&header.winner));
        Ok((Claim::new(position, winner.context("its winner is neither black nor white")?)?, rest))
    }
}

/// A claim, and the strategy that is said to bear it out.
///
/// If the winner is to move, the root stands before an imagined pass, and answers nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    pub claim: Claim,
    pub strategy: Strategy,
}

impl Proof {
    pub fn from_bytes(bytes: &[u8]) -> Result<Proof> {
        let (claim, rest) = Claim::read_as(FORMAT, bytes)?;
        let strategy = decode(rest, claim.position.size()).context("the proof is damaged")?;
        let replies = strategy.answers(strategy.root()).iter().any(|answer| answer.reply.is_some());
        ensure!(
            !replies || claim.position.turn() != claim.winner,
            "the proof begins with the wrong side's move"
        );
        Ok(Proof { claim, strategy })
    }
}
