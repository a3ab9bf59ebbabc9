//! Guesses how hard a position is to prove.
//!
//! The solver follows *costs*, each about the number of positions that are left to prove. The winner needs
//! one move, so his position costs as much as its cheapest, and the defender's costs the sum of his replies.
//! The upper tree follows *difficulties*, which come from the engine's scores and are only compared.
//!
//! The numbers were fitted to take the fewest nodes on positions of four stones, in freestyle and standard.

use crate::gomoku::board::threats::Threat;
use crate::search::Score;

pub(crate) type Cost = f32;

pub(super) const PROVED: Cost = 0.0;
pub(super) const DISPROVED: Cost = Cost::INFINITY;
/// No open position costs less, or more.
pub(super) const LEAST: Cost = 1.0;
pub(super) const MOST: Cost = 1e30;
/// What each of the winner's moves adds, so that a short proof goes before a long one.
pub(super) const MOVE: Cost = 17.0;
/// In a quiet position, so many replies are tried beside the pass until its zone is known.
pub(super) const FIRST_REPLIES: usize = 6;

/// Of a position that has not been searched, from the network's logit of the winner's chances.
pub(super) fn estimate(winner_is_to_move: bool, threat: Threat, logit: f32) -> Cost {
    /// The fall in the logarithm of the cost for each logit.
    const SLOPE: f32 = 0.5;
    /// Below this logit there may be no win at all, and the slope is steeper by the second number.
    const DOUBT: (f32, f32) = (2.5, 1.5);

    let when_even = match (winner_is_to_move, threat) {
        (true, _) => 7.0,
        (false, Threat::None) => 11.0,
        (false, Threat::FourThree) => 8.0,
        (false, Threat::Three | Threat::Four) => 6.0,
    };
    LEAST + (when_even - SLOPE * logit + DOUBT.1 * (DOUBT.0 - logit).max(0.0)).exp()
}

/// What multiplies the cost of the winner's move with this surprise, in bits.
pub(super) fn weight_of_move(surprise: f32) -> f32 {
    (0.08 * surprise).exp2()
}

/// A pass stands for the many replies in its zone, each of which costs as much or more.
pub(super) fn weight_of_reply(is_pass: bool) -> f32 {
    if is_pass { 115.0 } else { 1.0 }
}

/// Of a move that has not been played, in a position that was estimated at `position`.
pub(super) fn untried(position: Cost, surprise: f32) -> Cost {
    weighted(position, (0.3 * surprise).exp2())
}

/// Keeps the cost of an open position finite.
pub(super) fn weighted(cost: Cost, weight: f32) -> Cost {
    if cost == DISPROVED { cost } else { (cost * weight).min(MOST) }
}

/// How hard a win looks that the engine gives this score.
pub(super) fn difficulty(score: Score) -> Cost {
    /// Above the estimates that the search gives.
    const PROVEN: i32 = 6000;
    const POINTS_PER_PLY: i32 = 20;
    /// A score that is lower by this much is e times as hard.
    const SCALE: f32 = 300.0;

    let points = match score.plies_to_end() {
        Some(plies) if score.is_win() => PROVEN + POINTS_PER_PLY * (100 - plies.min(100) as i32),
        _ => score.value().clamp(-PROVEN, PROVEN),
    };
    ((2 * PROVEN - points) as f32 / SCALE).exp()
}

/// The winner may well have no win in a position that is harder than this.
pub(super) fn doubtful() -> Cost {
    difficulty(Score::estimate(200))
}

/// A longer search would hardly change the choice of a move that is easier than this.
pub(super) fn clear() -> Cost {
    difficulty(Score::estimate(2500))
}
