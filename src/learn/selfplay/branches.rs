//! Games that begin from a position of an earlier one.

use fastrand::Rng;

use super::game::{play_on, position_after, search};
use crate::engine::Engine;
use crate::gomoku::board::Board;
use crate::gomoku::nnue::{Evaluator, Prepared};
use crate::platform::simd::portable::Portable;
use crate::records::played_game::{PlayedGame, SearchedMove};
use crate::rules::{Outcome, Point, Side};
use crate::search::Score;

const LOSING: i32 = -200;

/// The best move but those that have been `tried` at move `at` of `game`.
fn another(engine: &mut Engine, game: &PlayedGame, at: usize, tried: Vec<Point>, nodes: u64) -> SearchedMove {
    engine.gomoku().excluded = tried;
    let other = search(engine, &position_after(game, at), nodes, None);
    engine.gomoku().excluded.clear();
    other
}

/// Goes back from the end of a lost game, and plays on from the loser's last even position, `times` over.
pub(super) fn go_back(engine: &mut Engine, mut game: PlayedGame, nodes: u64, times: usize, rng: &mut Rng) -> Vec<PlayedGame> {
    let (mut games, mut tried) = (Vec::new(), Vec::<(usize, Point)>::new());
    'games: while let (Outcome::Win(winner), true) = (game.outcome, games.len() < times) {
        let is_losers = |at: &usize| Side::after(game.opening.len() + at) != winner;
        for at in Vec::from_iter((0..game.moves.len().saturating_sub(1)).rev().filter(is_losers)) {
            let old = game.moves[at].clone();
            if old.score.is_loss() {
                continue;
            }
            tried.retain(|&(place, _)| place <= at);
            tried.push((at, old.played));
            let here = Vec::from_iter(tried.iter().filter(|&&(place, _)| place == at).map(|&(_, point)| point));
            let other = another(engine, &game, at, here.clone(), nodes);
            let known = (-game.moves[at + 1].score).delayed(1);
            if other.score.value() > LOSING && !here.contains(&other.best) {
                let (opening, moves) = (game.stones().take(game.opening.len() + at + 1).collect(), game.moves.split_off(at + 1));
                games.push(PlayedGame { opening, moves, ..game });
                game.moves[at] = other;
                play_on(engine, &mut game, nodes, rng);
                continue 'games;
            }
            game.moves[at] = if other.score > known && !here.contains(&other.best) { SearchedMove { played: old.played, ..other } } else { SearchedMove { score: known, best: old.played, ..old } };
            let score = (-game.moves[at].score).delayed(1);
            if let Some(before) = game.moves[..at].last_mut().filter(|before| score > before.score) {
                (before.score, before.best) = (score, before.played);
            }
        }
        break;
    }
    games.push(game);
    games
}

/// Begins each game with another move before the position of the last in which the network was most wrong.
pub(super) fn from_surprises(engine: &mut Engine, weights: &Prepared, game: PlayedGame, nodes: u64, times: usize, rng: &mut Rng) -> Vec<PlayedGame> {
    let chance = |score: Score| 1.0 / (1.0 + (-score.value() as f32 / 200.0).exp());
    let mut games = vec![game];
    while games.len() <= times {
        let game = &games[games.len() - 1];
        let mut board = Board::new(game.setting.rule(), &position_after(game, 0));
        let mut evaluator = Evaluator::new(Portable, weights, &board);
        let mut worst = (0.0, 0);
        for (at, searched) in game.moves.iter().enumerate().take(100) {
            if at > 1 && board.verdict(Portable).evaluated_threat().is_some() {
                let error = (chance(evaluator.value(Portable, &board)) - chance(searched.score)).abs();
                worst = if error > worst.0 { (error, at) } else { worst };
            }
            board.play(searched.played.into());
        }
        let Some(at) = worst.1.checked_sub(1 + rng.usize(..2)) else { break };
        let other = another(engine, game, at, vec![game.moves[at].played], nodes);
        if other.best == game.moves[at].played || other.score.is_loss() {
            break;
        }
        let opening = game.stones().take(game.opening.len() + at).chain([other.best]).collect();
        let mut next = PlayedGame { opening, moves: Vec::new(), ..*game };
        play_on(engine, &mut next, nodes, rng);
        games.push(next);
    }
    games
}
