//! The file of self-play games.
//!
//! ```text
//! file    "PENTADSP", version u32, a block of settings as JSON, then a block for each game
//! block   length u32, that many bytes, their CRC-32
//! game    number u64, rule u8, width u8, height u8, result u8, opening length u16,
//!         each opening stone as x y, then each searched move as x y, best x y, score i16
//! ```
//!
//! Numbers are little-endian. Results are 0 for a draw, 1 for black and 2 for white.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::rules::{Outcome, Point, Rule, Setting, Side, Size};
use crate::search::Score;

const MAGIC: &[u8; 8] = b"PENTADSP";
const VERSION: u32 = 1;
const LONGEST_BLOCK: usize = 1 << 16;
const OUTCOMES: [Outcome; 3] = [Outcome::Draw, Outcome::Win(Side::Black), Outcome::Win(Side::White)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SearchedMove {
    /// Not the best move, when the game explores.
    pub played: Point,
    pub best: Point,
    /// Of the best move, for the mover.
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PlayedGame {
    pub number: u64,
    pub setting: Setting,
    pub opening: Vec<Point>,
    pub moves: Vec<SearchedMove>,
    pub outcome: Outcome,
}

impl PlayedGame {
    /// The game's block.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (rule, size) = (self.setting.rule(), self.setting.size());
        let result = OUTCOMES.iter().position(|&outcome| outcome == self.outcome).unwrap_or_default();
        let mut bytes = self.number.to_le_bytes().to_vec();
        bytes.extend([rule.bits() as u8, size.width, size.height, result as u8]);
        bytes.extend((self.opening.len() as u16).to_le_bytes());
        bytes.extend(self.opening.iter().flat_map(|point| [point.x, point.y]));
        for SearchedMove { played, best, score } in &self.moves {
            bytes.extend(
                [played.x, played.y, best.x, best.y].into_iter().chain(score.to_bits().to_le_bytes()),
            );
        }
        block(&bytes)
    }

    fn from_contents(bytes: &[u8]) -> Option<PlayedGame> {
        let (number, rest) = bytes.split_first_chunk()?;
        let (&[rule, width, height, result, low, high], rest) = rest.split_first_chunk()?;
        let (opening, moves) = rest.split_at_checked(2 * usize::from(u16::from_le_bytes([low, high])))?;
        let searched = |&[x, y, best_x, best_y, low, high]: &[u8; 6]| SearchedMove {
            played: Point::new(x, y),
            best: Point::new(best_x, best_y),
            score: Score::from_bits(i16::from_le_bytes([low, high])),
        };
        let game = PlayedGame {
            number: u64::from_le_bytes(*number),
            setting: Setting::gomoku(Rule::from_bits(rule.into()), Size::new(width, height)).ok()?,
            opening: opening.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)).collect(),
            moves: moves.as_chunks().0.iter().map(searched).collect(),
            outcome: *OUTCOMES.get(usize::from(result))?,
        };
        game.fits_its_board().then_some(game)
    }

    /// Every stone, in order.
    pub fn stones(&self) -> impl Iterator<Item = Point> + '_ {
        self.opening.iter().copied().chain(self.moves.iter().map(|searched| searched.played))
    }

    fn fits_its_board(&self) -> bool {
        let size = self.setting.size();
        let mut taken = [0u32; Size::MAX_SIDE as usize];
        let mut take = |point: Point| {
            let row = &mut taken[usize::from(point.y)];
            std::mem::replace(row, *row | 1 << point.x) >> point.x & 1 == 0
        };
        self.moves.iter().all(|searched| size.contains(searched.best))
            && self.stones().all(|point| size.contains(point) && take(point))
    }
}

fn block(contents: &[u8]) -> Vec<u8> {
    [&(contents.len() as u32).to_le_bytes(), contents, &crc32fast::hash(contents).to_le_bytes()].concat()
}

/// All that comes before the first game.
pub(super) fn header(settings: &serde_json::Value) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &block(settings.to_string().as_bytes())].concat()
}

/// What a file holds besides its games.
pub(super) struct Contents {
    pub settings: serde_json::Value,
    /// The bytes up to the end of the last whole game. A kill may leave part of another after it.
    pub whole_bytes: u64,
}

/// Gives `each` every whole game of the file.
pub(super) fn read(path: &Path, each: impl FnMut(PlayedGame)) -> Result<Contents> {
    let contents =
        File::open(path).map_err(Into::into).and_then(|file| read_from(BufReader::new(file), each));
    contents.with_context(|| format!("cannot read the games in {}", path.display()))
}

fn read_from(mut source: impl Read, mut each: impl FnMut(PlayedGame)) -> Result<Contents> {
    let start = take(&mut source, MAGIC.len() + 4)?;
    let Some(Ok(version)) = start.strip_prefix(MAGIC).map(<[u8; 4]>::try_from) else {
        bail!("it is not a file from `pentad selfplay`");
    };
    let version = u32::from_le_bytes(version);
    ensure!(version == VERSION, "it has format version {version}, and this program reads version {VERSION}");
    let mut whole_bytes = start.len() as u64;
    let settings = next_block(&mut source, &mut whole_bytes)?.context("it ends within its settings")?;
    let settings = serde_json::from_slice(&settings).context("its settings are damaged")?;
    while let Some(contents) = next_block(&mut source, &mut whole_bytes)? {
        let game = PlayedGame::from_contents(&contents);
        each(game.with_context(|| format!("the game that ends at byte {whole_bytes} is impossible"))?);
    }
    Ok(Contents { settings, whole_bytes })
}

/// `None` at the end of the file, or within a block that the end cuts short.
fn next_block(source: &mut impl Read, offset: &mut u64) -> Result<Option<Vec<u8>>> {
    let Ok(length) = take(source, 4)?.try_into().map(u32::from_le_bytes) else { return Ok(None) };
    let length = length as usize;
    ensure!(length <= LONGEST_BLOCK, "it is damaged at byte {offset}");
    let mut contents = take(source, length + 4)?;
    if contents.len() < length + 4 {
        return Ok(None);
    }
    let checksum = contents.split_off(length);
    ensure!(checksum == crc32fast::hash(&contents).to_le_bytes(), "it is damaged at byte {offset}");
    *offset += length as u64 + 8;
    Ok(Some(contents))
}

/// `count` bytes, or fewer at the end of the source.
fn take(source: &mut impl Read, count: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    source.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
