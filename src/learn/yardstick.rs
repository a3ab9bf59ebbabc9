//! Makes a yardstick: positions from self-play, each scored by a long search.
//!
//! It is a self-play file whose games have one move each. All before that move counts as the opening.

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use super::random_stream;
use super::selfplay::{Output, SelfPlay, Totals, play_game};
use crate::engine::Engine;
use crate::gomoku::board::Board;
use crate::platform::simd::portable::Portable;
use crate::records::played_game::{PlayedGame, SearchedMove};
use crate::rules::{Game, Position};
use crate::search::{Limits, Report};

/// Room in the table for all that a search stores.
const TABLE_BYTES_PER_NODE: u64 = 16;

/// Adds to `path` one position from each of the `games` that it lacks, scored by a search of `nodes`.
pub(crate) fn make(
    games: &SelfPlay,
    nodes: u64,
    path: &Path,
    progress: impl Fn(Totals) + Sync,
) -> Result<Totals> {
    let mut settings = games.description();
    settings["yardstick_nodes"] = nodes.into();
    let score = |engines: &mut Vec<Engine>, number| {
        let (slot, mut rng) = (games.slot(number), random_stream(games.seed, number));
        loop {
            let game = play_game(&mut engines[slot], games.settings[slot], games.effort, number, &mut rng)?;
            if let Some(position) = pick(&game, &mut rng) {
                let moves = vec![search(&mut engines[slot], &position, nodes)?];
                return Ok(PlayedGame { opening: position.stones().into(), moves, ..game });
            }
        }
    };
    let go_on = |totals| {
        progress(totals);
        Ok(false)
    };
    Output::resume(path, &settings)?.fill(games.numbers(), || games.engines(), score, go_on)
}

/// Any of the game's positions that the search would ask the network about.
fn pick(game: &PlayedGame, rng: &mut Rng) -> Option<Position> {
    let (mut position, mut evaluated) = (game.setting.empty_position(), Vec::new());
    for (ply, point) in game.stones().enumerate() {
        let mut board = Board::new(game.setting.rule(), &position);
        if ply >= game.opening.len() && board.verdict(Portable).evaluated_threat().is_some() {
            evaluated.push(position.clone());
        }
        position.play(point);
    }
    rng.choice(evaluated)
}

/// A proof ends the search, since more nodes could only shorten it.
fn search(engine: &mut Engine, position: &Position, nodes: u64) -> Result<SearchedMove> {
    let usual = engine.options.hash_size.replace(nodes.saturating_mul(TABLE_BYTES_PER_NODE).min(1 << 30));
    let limits = Limits { nodes: Some(nodes), analysis: true, ..Limits::default() };
    let stop_at_proof = |report: &Report| {
        if report.score().plies_to_end().is_some() {
            limits.stop.raise();
        }
    };
    engine.forget();
    let report = engine.search(position, &limits, stop_at_proof)?;
    engine.options.hash_size = usual;
    let best = report.best_move();
    Ok(SearchedMove { played: best, best, score: report.score(), distribution: Vec::new() })
}
