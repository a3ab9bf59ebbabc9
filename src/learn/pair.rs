//! Two fixed-node games between two engines from one even opening, with colours exchanged.

use anyhow::{Context, Result};
use fastrand::Rng;

use super::openings::OpeningGenerator;
use crate::engine::Engine;
use crate::rules::{Game, Outcome, Position, Setting};
use crate::search::Limits;

const OPENING_NODES: u64 = 2_000;
const OPENING_BALANCE: i32 = 90;
/// Longer games are drawn.
const LONGEST_GAME: usize = 110;

/// The first engine's half points, from 0 to 4.
pub(super) fn play_pair(
    engines: &mut [Engine; 2],
    setting: Setting,
    nodes: u64,
    rng: &mut Rng,
) -> Result<u8> {
    let stones = 3..=(setting.size().cells() / 4).min(8);
    let generator = OpeningGenerator { setting, stones, nodes: OPENING_NODES, balance: OPENING_BALANCE };
    let no_openings = || format!("{} has no even openings", setting.gomoku_name());
    let opening = generator.make(&mut engines[0], rng).with_context(no_openings)?;
    Ok(play(engines, &opening, nodes, 0) + play(engines, &opening, nodes, 1))
}

/// The first engine's half points. `black` is the engine that plays black. A proof ends the game.
fn play(engines: &mut [Engine; 2], opening: &Position, nodes: u64, black: usize) -> u8 {
    let mut position = opening.clone();
    engines.iter_mut().for_each(Engine::forget);
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    while position.outcome().is_none() && position.stones().len() < LONGEST_GAME {
        let mover = position.turn().index() ^ black;
        let report = engines[mover].search(&position, &limits, |_| {}).expect("the board is not full");
        if report.score().plies_to_end().is_some() {
            return if report.score().is_win() == (mover == 0) { 2 } else { 0 };
        }
        position.play(report.best_move());
    }
    match position.outcome() {
        Some(Outcome::Win(side)) => 2 * u8::from(side.index() == black),
        _ => 1,
    }
}
