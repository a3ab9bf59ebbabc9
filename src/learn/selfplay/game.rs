//! Plays one game of self-play. Positions an hour are the budget of learning, so it searches only
//! where a search can teach something.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::engine::Engine;
use crate::gomoku::board::Board;
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::learn::openings::OpeningGenerator;
use crate::learn::think;
use crate::platform::simd::portable::Portable;
use crate::records::played_game::{LISTED_MOVES, PlayedGame, SearchedMove, WHOLE_SHARE};
use crate::rules::{Game, Outcome, Point, Position, Setting};
use crate::search::{Report, Score};

/// The fewest nodes for a move.
pub(crate) const FEWEST_NODES: u64 = 100;
/// Training wants openings that favour a side now and then, and cannot pay for a close look.
const OPENING_BALANCE: i32 = 260;
const OPENING_NODES: u64 = 300;
/// One move in this many is another of the few best, so that training sees mistakes punished.
const EXPLORE_EVERY: u32 = 16;
const EXPLORED_LINES: usize = 4;
/// A quick search has the nodes of a full one divided by this. Once a win is proved, all searches are quick.
const QUICK_DIVISOR: u64 = 6;
/// Longer games are drawn: their late positions teach little.
const LONGEST_GAME: usize = 150;
/// From this many stones, a game is also drawn when so many scores in a row have been within the margin.
const EARLIEST_DRAW: usize = 70;
const DRAWN_PLIES: usize = 10;
const DRAWN_MARGIN: i32 = 30;

/// The nodes for each move. A network learns more from many quick searches than from a few long ones.
/// KataGo calls such a mix playout cap randomisation.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Of a full search.
    pub nodes: u64,
    /// One search in this many is full, and the others are quick.
    pub full_every: u32,
}

pub(in crate::learn) fn play_game(
    engine: &mut Engine,
    setting: Setting,
    Effort { nodes, full_every }: Effort,
    number: u64,
    rng: &mut Rng,
) -> Result<PlayedGame> {
    engine.forget();
    let stones = 2..=(setting.size().cells() / 4).min(10);
    let generator = OpeningGenerator { setting, stones, nodes: OPENING_NODES, balance: OPENING_BALANCE };
    let no_openings = || format!("{} has no even openings", setting.gomoku_name());
    let mut position = generator.make(engine, rng).with_context(no_openings)?;
    let (opening, mut moves) = (position.stones().to_vec(), Vec::<SearchedMove>::new());
    let mut board = Board::new(setting.rule(), &position);
    let quick = (nodes / QUICK_DIVISOR).max(FEWEST_NODES);
    while position.outcome().is_none() && !is_drawn(&position, &moves) {
        // The score of the position as the opponent's search saw it.
        let expected =
            moves.last().filter(|last| last.played == last.best).map(|last| (-last.score).delayed(-1));
        let next = match only_block(&mut board).zip(expected) {
            Some((block, score)) => {
                SearchedMove { played: block, best: block, score, distribution: Vec::new() }
            }
            None if expected.and_then(Score::plies_to_end).is_some() => search(engine, &position, quick),
            None if rng.u32(..EXPLORE_EVERY) == 0 => {
                explore(engine, &position, if full_every == 1 { nodes } else { quick }, rng)
            }
            None => search(engine, &position, if rng.u32(..full_every) == 0 { nodes } else { quick }),
        };
        position.play(next.played);
        board.play(next.played.into());
        moves.push(next);
    }
    Ok(PlayedGame { number, setting, opening, moves, outcome: position.outcome().unwrap_or(Outcome::Draw) })
}

fn search(engine: &mut Engine, position: &Position, nodes: u64) -> SearchedMove {
    let report = think(engine, position, nodes, 1);
    let (best, score) = (report.best_move(), report.score());
    SearchedMove { played: best, best, score, distribution: distribution(report) }
}

/// Plays another of the few best moves.
fn explore(engine: &mut Engine, position: &Position, nodes: u64, rng: &mut Rng) -> SearchedMove {
    let report = think(engine, position, nodes, EXPLORED_LINES);
    let (best, score) = (report.best_move(), report.score());
    let is_open = score.plies_to_end().is_none();
    let others: Vec<_> = report.lines[1..].iter().filter(|line| is_open && !line.score.is_loss()).collect();
    let played = rng.choice(others).map_or(best, |line| line.moves[0]);
    SearchedMove { played, best, score, distribution: Vec::new() }
}

/// A move that is hard to refute takes many nodes, so the shares say which moves rivalled the best.
fn distribution(Report { mut root_nodes, .. }: Report) -> Vec<(Point, u8)> {
    let total: u64 = root_nodes.iter().map(|&(_, nodes)| nodes).sum();
    root_nodes.sort_by_key(|&(_, nodes)| Reverse(nodes));
    let share = |(point, nodes)| (point, (nodes * u64::from(WHOLE_SHARE) / total) as u8);
    root_nodes.into_iter().take(LISTED_MOVES).map(share).filter(|&(_, share)| share > 0).collect()
}

/// The one legal way to stop the opponent's five, if the mover needs it.
fn only_block(board: &mut Board) -> Option<Point> {
    let mover = board.turn();
    if board.verdict(Portable) != Verdict::Open(Threat::Four) {
        return None;
    }
    let blocks: Vec<_> = board.replies(Portable, Threat::Four)?.iter().collect();
    (blocks.len() == 1 && !board.is_foul(blocks[0], mover)).then(|| blocks[0].into())
}

fn is_drawn(position: &Position, moves: &[SearchedMove]) -> bool {
    let is_even = |searched: &SearchedMove| searched.score.value().abs() <= DRAWN_MARGIN;
    let is_dead = moves.last_chunk::<DRAWN_PLIES>().is_some_and(|last| last.iter().all(is_even));
    position.stones().len() >= if is_dead { EARLIEST_DRAW } else { LONGEST_GAME }
}
