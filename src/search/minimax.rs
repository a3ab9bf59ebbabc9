//! Plain minimax: slow, obviously right, and the reference for the other searches.

use super::score::Score;
use crate::rules::Game;

/// The value of `game` for the side to move, looking `depth` plies ahead at every move.
pub fn minimax<G: Game>(game: &G, depth: u32) -> Score {
    value(&mut game.clone(), depth, 0)
}

fn value<G: Game>(game: &mut G, depth: u32, ply: usize) -> Score {
    if let Some(outcome) = game.outcome() {
        return Score::of_outcome(outcome, game.turn(), ply);
    }
    if depth == 0 {
        return Score::estimate(game.evaluate());
    }
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    let scores = moves.into_iter().map(|mv| {
        game.play(mv);
        let score = -value(game, depth - 1, ply + 1);
        game.undo(mv);
        score
    });
    scores.max().expect("an unfinished game has a legal move")
}
