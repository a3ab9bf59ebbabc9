//! The file of self-play games.
//!
//! ```text
//! file    "PENTADSP", version u32, a block of settings as JSON, then a block for each game
//! block   length u32, that many bytes, their CRC-32
//! game    number u64, rule u8, width u8, height u8, result u8, opening length u16,
//!         each opening stone as x y, then each move
//! move    x y, best x y, score i16; from version 2 also count u8, then that many of x y share u8
//! ```
//!
//! Numbers are little-endian. Results are 0 for a draw, 1 for black and 2 for white.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde_json::Value;

use super::played_game::{PlayedGame, SearchedMove};
use crate::rules::{Outcome, Point, Rule, Setting, Side, Size};
use crate::search::Score;

pub(crate) const MAGIC: &[u8; 8] = b"PENTADSP";
pub(crate) const VERSION: u32 = 2;
const LONGEST_BLOCK: usize = 1 << 16;
const OUTCOMES: [Outcome; 3] = [Outcome::Draw, Outcome::Win(Side::Black), Outcome::Win(Side::White)];

/// All that comes before the first game.
pub(crate) fn header(settings: &Value) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &block(settings.to_string().as_bytes())].concat()
}

/// The block of `game` in a file of this `version`.
pub(crate) fn encode(game: &PlayedGame, version: u32) -> Vec<u8> {
    let (rule, size) = (game.setting.rule(), game.setting.size());
    let result = OUTCOMES.iter().position(|&outcome| outcome == game.outcome).unwrap_or_default();
    let mut bytes = game.number.to_le_bytes().to_vec();
    bytes.extend([rule.bits() as u8, size.width, size.height, result as u8]);
    bytes.extend((game.opening.len() as u16).to_le_bytes());
    bytes.extend(game.opening.iter().flat_map(|point| [point.x, point.y]));
    for SearchedMove { played, best, score, distribution } in &game.moves {
        bytes.extend([played.x, played.y, best.x, best.y]);
        bytes.extend(score.to_bits().to_le_bytes());
        if version >= 2 {
            bytes.push(distribution.len() as u8);
            bytes.extend(distribution.iter().flat_map(|&(point, share)| [point.x, point.y, share]));
        }
    }
    block(&bytes)
}

fn block(contents: &[u8]) -> Vec<u8> {
    [&(contents.len() as u32).to_le_bytes(), contents, &crc32fast::hash(contents).to_le_bytes()].concat()
}

fn decode(mut bytes: &[u8], version: u32) -> Option<PlayedGame> {
    let number = u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
    let [rule, width, height, result, low, high] = bytes.split_off(..6)?.try_into().ok()?;
    let (opening, _) = bytes.split_off(..2 * usize::from(u16::from_le_bytes([low, high])))?.as_chunks();
    let mut moves = Vec::new();
    while !bytes.is_empty() {
        let [x, y, best_x, best_y, low, high] = bytes.split_off(..6)?.try_into().ok()?;
        let count = if version >= 2 { usize::from(*bytes.split_off_first()?) } else { 0 };
        let (listed, _) = bytes.split_off(..3 * count)?.as_chunks();
        moves.push(SearchedMove {
            played: Point::new(x, y),
            best: Point::new(best_x, best_y),
            score: Score::from_bits(i16::from_le_bytes([low, high])),
            distribution: listed.iter().map(|&[x, y, share]| (Point::new(x, y), share)).collect(),
        });
    }
    let game = PlayedGame {
        number,
        setting: Setting::gomoku(Rule::from_bits(rule.into()), Size::new(width, height)).ok()?,
        opening: opening.iter().map(|&[x, y]| Point::new(x, y)).collect(),
        moves,
        outcome: *OUTCOMES.get(usize::from(result))?,
    };
    game.fits_its_board().then_some(game)
}

/// Reads games one at a time, so that a file of any size takes little memory.
pub(crate) struct GamesReader<R = BufReader<File>> {
    source: R,
    /// For messages. Without it, the caller names the source.
    path: Option<PathBuf>,
    pub version: u32,
    /// What `selfplay` was given.
    pub settings: Value,
    /// Whether the source has ended in something other than a whole game.
    pub torn: bool,
    offset: u64,
}

impl GamesReader {
    pub fn open(path: &Path) -> Result<GamesReader> {
        let file = File::open(path).with_context(|| cannot_read(path))?;
        let reader = GamesReader::new(BufReader::new(file)).with_context(|| cannot_read(path))?;
        Ok(GamesReader { path: Some(path.into()), ..reader })
    }

    /// Goes on from an earlier [`GamesReader::offset`].
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.source.seek(SeekFrom::Start(offset)).map_err(|error| self.named(error.into()))?;
        self.offset = offset;
        Ok(())
    }

    /// The game that begins at an earlier [`GamesReader::offset`].
    pub fn game_at(&mut self, offset: u64) -> Result<PlayedGame> {
        self.seek(offset)?;
        self.next_game()?.ok_or_else(|| self.named(anyhow!("it has become shorter")))
    }
}

impl<R: BufRead> GamesReader<R> {
    pub fn new(source: R) -> Result<GamesReader<R>> {
        let mut reader =
            GamesReader { source, path: None, version: 0, settings: Value::Null, torn: false, offset: 0 };
        reader.read_header()?;
        Ok(reader)
    }

    /// Where the last whole game ended, in bytes.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// `None` after the last whole game. A kill may leave part of another there, and a power cut zeros.
    pub fn next_game(&mut self) -> Result<Option<PlayedGame>> {
        let game = self.next_block().and_then(|contents| {
            let impossible = || format!("the game that ends at byte {} is impossible", self.offset);
            contents.map(|contents| decode(&contents, self.version).with_context(impossible)).transpose()
        });
        game.map_err(|error| self.named(error))
    }

    fn named(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.context(cannot_read(path)),
            None => error,
        }
    }

    fn read_header(&mut self) -> Result<()> {
        let start = self.take(MAGIC.len() + 4)?;
        let Some(Ok(version)) = start.strip_prefix(MAGIC).map(<[u8; 4]>::try_from) else {
            bail!("it is not a file from `pentad selfplay`");
        };
        let version = u32::from_le_bytes(version);
        ensure!(
            (1..=VERSION).contains(&version),
            "it has format version {version}, and this program reads versions up to {VERSION}"
        );
        (self.version, self.offset) = (version, start.len() as u64);
        let settings = self.next_block()?.context("it ends within its settings")?;
        self.settings = serde_json::from_slice(&settings).context("its settings are damaged")?;
        if let Some(settings) = self.settings.as_object_mut() {
            // Files that do not state this have only full searches.
            settings.entry("full_every").or_insert(1.into());
        }
        Ok(())
    }

    fn next_block(&mut self) -> Result<Option<Vec<u8>>> {
        let start = self.take(4)?;
        // Until the block proves whole.
        self.torn |= !start.is_empty();
        ensure!(
            start != MAGIC[..4],
            "a second file begins at byte {}; self-play files cannot be joined, so name each one",
            self.offset
        );
        let Ok(length) = start.try_into().map(u32::from_le_bytes) else { return Ok(None) };
        let length = length as usize;
        ensure!(length <= LONGEST_BLOCK, "it is damaged at byte {}", self.offset);
        let mut contents = self.take(length + 4)?;
        if contents.len() < length + 4 {
            return Ok(None);
        }
        let checksum = contents.split_off(length);
        if length > 0 && checksum == crc32fast::hash(&contents).to_le_bytes() {
            (self.offset, self.torn) = (self.offset + length as u64 + 8, false);
            return Ok(Some(contents));
        }
        // After a power cut, the zeros may begin anywhere in the last block that reached the disk.
        ensure!(checksum[3] == 0 && self.only_zeros_remain()?, "it is damaged at byte {}", self.offset);
        Ok(None)
    }

    fn only_zeros_remain(&mut self) -> Result<bool> {
        Ok((&mut self.source).bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_none())
    }

    /// `count` bytes, or fewer at the end of the source.
    fn take(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count);
        (&mut self.source).take(count as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read the games in {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(number: u64) -> PlayedGame {
        let (played, best) = (Point::new(1, 2), Point::new(3, 4));
        let distribution = vec![(best, 200), (played, 31)];
        PlayedGame {
            number,
            setting: Setting::gomoku(Rule::Renju, Size::new(9, 8)).unwrap(),
            opening: vec![Point::new(5, 5)],
            moves: vec![SearchedMove { played, best, score: Score::loss_in(6), distribution }],
            outcome: Outcome::Win(Side::Black),
        }
    }

    fn read(bytes: &[u8]) -> Result<Vec<PlayedGame>> {
        let mut reader = GamesReader::new(bytes)?;
        std::iter::from_fn(|| reader.next_game().transpose()).collect()
    }

    #[test]
    fn a_tail_that_is_cut_off_or_zeroed_costs_only_its_own_game() {
        let first = [header(&Value::Null), encode(&game(0), VERSION)].concat();
        let both = [first.clone(), encode(&game(1), VERSION)].concat();
        assert_eq!(read(&both).unwrap(), [game(0), game(1)]);
        for (end, zeros) in
            (first.len()..both.len()).flat_map(|end| [0, 3, 9, 5_000].map(|zeros| (end, zeros)))
        {
            assert_eq!(read(&[&both[..end], &vec![0; zeros]].concat()).unwrap(), [game(0)], "{end} {zeros}");
        }
    }

    #[test]
    fn damage_before_the_end_is_refused() {
        let (header, block) = (header(&Value::Null), encode(&game(0), VERSION));
        let error = read(&[&header[..], &[0; 64], &block].concat()).unwrap_err();
        assert!(format!("{error:#}").contains(&format!("damaged at byte {}", header.len())), "{error:#}");
    }
}
