//! The games on disk. Memory holds only an index of them, and one buffer of shuffled positions.
//!
//! An epoch shuffles the games, and cuts that order into buffers. So each buffer is a fair sample of
//! all the files, however they are sorted.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use super::samples::{Samples, scratch_board};
use crate::gomoku::board::square::Square;
use crate::records::games_file::GamesReader;

/// One game in this many is kept for validation. Positions of one game are too alike to be split.
const VALIDATE_EVERY: u32 = 40;
/// About 140 MB of positions.
const BUFFER_POSITIONS: u64 = 4_000_000;
/// The games that one thread reads at a time.
const PIECE: usize = 512;

/// Where a game is.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Of the stones, and of what the searches said. Games that agree in both are one game.
    checksums: [u32; 2],
    file: u32,
    positions: u32,
    offset: u64,
}

pub(super) struct Dataset {
    paths: Vec<PathBuf>,
    lookahead: f32,
    /// About how many positions are in memory at a time.
    pub buffer_positions: u64,
    pub training: Vec<Entry>,
    pub validation: Vec<Entry>,
    /// Games that were left out because they stand in the files more than once.
    pub repeats: usize,
}

impl Dataset {
    pub fn index(paths: &[PathBuf], lookahead: f32) -> Result<Dataset> {
        let files = paths.par_iter().enumerate().map(|(file, path)| index_file(file as u32, path));
        let mut entries = files.collect::<Result<Vec<_>>>()?.concat();
        // This order depends on the games alone, not on their files or on which thread finished first.
        entries.sort_unstable_by_key(|entry| entry.checksums);
        let listed = entries.len();
        entries.dedup_by_key(|entry| entry.checksums);
        let (validation, training) =
            entries.iter().partition(|entry| entry.checksums[0].is_multiple_of(VALIDATE_EVERY));
        Ok(Dataset {
            paths: paths.into(),
            lookahead,
            buffer_positions: BUFFER_POSITIONS,
            training,
            validation,
            repeats: listed - entries.len(),
        })
    }

    pub fn games(&self) -> usize {
        self.training.len() + self.validation.len()
    }

    /// Of the games, whatever their order.
    pub fn checksum(&self) -> u32 {
        self.training
            .iter()
            .chain(&self.validation)
            .fold(0, |sum, entry| entry.checksums[0].wrapping_add(sum))
    }

    /// The positions of `games` in a random order, one buffer at a time.
    pub fn shuffled(&self, games: &[Entry], mut rng: Rng) -> impl Iterator<Item = Result<Samples>> {
        let mut games = games.to_vec();
        rng.shuffle(&mut games);
        let buffers = positions(&games).div_ceil(self.buffer_positions).max(1) as usize;
        let each = games.len().div_ceil(buffers);
        (0..buffers).map(move |_| {
            let mut samples = self.load(games.split_off(games.len().saturating_sub(each)))?;
            rng.shuffle(&mut samples.list);
            Ok(samples)
        })
    }

    fn load(&self, games: Vec<Entry>) -> Result<Samples> {
        let mut samples = Samples::default();
        for piece in games.par_chunks(PIECE).map(|piece| self.load_piece(piece)).collect::<Vec<_>>() {
            samples.append(piece?);
        }
        Ok(samples)
    }

    fn load_piece(&self, entries: &[Entry]) -> Result<Samples> {
        // Each file is opened once and read forwards, and the games then go back into their order.
        let mut places: Vec<_> = entries.iter().enumerate().collect();
        places.sort_unstable_by_key(|(_, entry)| (entry.file, entry.offset));
        let mut games = Vec::new();
        for in_file in places.chunk_by(|(_, a), (_, b)| a.file == b.file) {
            let mut reader = GamesReader::open(&self.paths[in_file[0].1.file as usize])?;
            for &(place, entry) in in_file {
                games.push((place, reader.game_at(entry.offset)?));
            }
        }
        games.sort_unstable_by_key(|&(place, _)| place);
        let (mut samples, mut board) = (Samples::default(), scratch_board());
        games.iter().for_each(|(_, game)| samples.add(game, &mut board, self.lookahead));
        Ok(samples)
    }
}

pub(super) fn positions(games: &[Entry]) -> u64 {
    games.iter().map(|entry| u64::from(entry.positions)).sum()
}

fn index_file(file: u32, path: &Path) -> Result<Vec<Entry>> {
    let (mut reader, mut board, mut entries) = (GamesReader::open(path)?, scratch_board(), Vec::new());
    loop {
        let offset = reader.offset();
        let Some(game) = reader.next_game()? else { return Ok(entries) };
        let mut samples = Samples::default();
        samples.add(&game, &mut board, 0.0);
        let stones: Vec<Square> = game.stones().map(Square::from).collect();
        let mut said = vec![game.setting.rule().bits() as i16];
        said.extend(game.moves.iter().map(|searched| searched.score.to_bits()));
        let checksums = [bytemuck::cast_slice(&stones), bytemuck::cast_slice(&said)].map(crc32fast::hash);
        entries.push(Entry { checksums, file, positions: samples.list.len() as u32, offset });
    }
}
