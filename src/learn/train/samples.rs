//! Training positions: which positions of a game are used, and what the network should say of them.

use std::path::PathBuf;

use anyhow::Result;

use super::math::sigmoid;
use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::learn::games_file::GamesReader;
use crate::learn::played_game::PlayedGame;
use crate::platform::simd::portable::Portable;
use crate::rules::{Cell, Outcome, Setting, Side};
use crate::search::SCORE_PER_LOGIT;

/// One game in this many is kept for validation. Positions of one game are too alike to be split.
const VALIDATE_EVERY: u32 = 40;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub game: u32,
    /// How many of the game's stones are on the board.
    pub stones: u16,
    pub threat: Threat,
    /// The move to learn. A lost position has none worth learning.
    pub best: Option<Square>,
    /// The mover's expected result, from 0 to 1.
    pub target: f32,
}

#[derive(Default)]
pub(super) struct Samples {
    games: Vec<(Setting, Vec<Square>)>,
    pub training: Vec<Sample>,
    pub validation: Vec<Sample>,
    /// Of the games, whatever their order.
    pub checksum: u32,
}

impl Samples {
    /// `lookahead` is the share of each target that comes from the next position's target.
    pub fn load(paths: &[PathBuf], lookahead: f32) -> Result<Samples> {
        let (mut samples, mut board) = (Samples::default(), None);
        for path in paths {
            let mut games = Vec::new();
            let mut reader = GamesReader::open(path)?;
            while let Some(game) = reader.next_game()? {
                games.push(game);
            }
            // Threads finish games in any order.
            games.sort_by_key(|game| game.number);
            for game in games {
                let board = board
                    .get_or_insert_with(|| Board::new(game.setting.rule(), &game.setting.empty_position()));
                samples.add(&game, board, lookahead);
            }
        }
        Ok(samples)
    }

    /// Leaves out static wins and forced blocks, which the search never evaluates.
    fn add(&mut self, game: &PlayedGame, board: &mut Board, lookahead: f32) {
        let stones: Vec<Square> = game.stones().map(Square::from).collect();
        let checksum = crc32fast::hash(bytemuck::cast_slice(&stones));
        self.checksum = self.checksum.wrapping_add(checksum);
        let list =
            if checksum.is_multiple_of(VALIDATE_EVERY) { &mut self.validation } else { &mut self.training };
        set_up(board, game.setting, &stones[..game.opening.len()]);
        for ((searched, target), count) in
            game.moves.iter().zip(targets(game, lookahead)).zip(game.opening.len()..)
        {
            if let Verdict::Open(threat @ (Threat::None | Threat::FourThree | Threat::Three)) =
                board.verdict(Portable)
            {
                let best = (!searched.score.is_loss()).then(|| searched.best.into());
                list.push(Sample {
                    game: self.games.len() as u32,
                    stones: count as u16,
                    threat,
                    best,
                    target,
                });
            }
            board.play(searched.played.into());
        }
        self.games.push((game.setting, stones));
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    pub fn new_board(&self) -> Board {
        let (setting, _) = self.games[0];
        Board::new(setting.rule(), &setting.empty_position())
    }

    pub fn show(&self, sample: &Sample, board: &mut Board) {
        let (setting, stones) = &self.games[sample.game as usize];
        set_up(board, *setting, &stones[..sample.stones.into()]);
    }
}

fn set_up(board: &mut Board, setting: Setting, stones: &[Square]) {
    let cells = stones.iter().enumerate().map(|(ply, &square)| (square, Cell::Stone(Side::after(ply))));
    let mut newest = stones.iter().rev().copied();
    board.set_up(
        setting.rule(),
        setting.size(),
        cells,
        Side::after(stones.len()),
        [newest.next(), newest.next()],
    );
}

/// Each search's score, blended with those that followed it and at last with the result: TD(λ).
/// What follows an exploring move says nothing about best play, and nothing improves on a proof.
fn targets(game: &PlayedGame, lookahead: f32) -> Vec<f32> {
    let mut next = match game.outcome {
        Outcome::Draw => 0.5,
        Outcome::Win(side) => f32::from(side == Side::after(game.opening.len() + game.moves.len())),
    };
    let mut targets = vec![0.0; game.moves.len()];
    for (target, searched) in targets.iter_mut().zip(&game.moves).rev() {
        let own = sigmoid(searched.score.value() as f32 / SCORE_PER_LOGIT as f32);
        let stands_alone = searched.played != searched.best || searched.score.plies_to_end().is_some();
        *target = if stands_alone { own } else { own + lookahead * (1.0 - next - own) };
        next = *target;
    }
    targets
}
