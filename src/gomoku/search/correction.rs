//! Correction history: corrections to the network's value, learned while searching.
//!
//! A stone whose worth the network misjudges is misjudged in most of the lines that play it.

use super::history::{RECORD_LIMIT, hash, nudge};
use super::parameters::Parameters;
use crate::gomoku::board::Board;
use crate::gomoku::board::patterns::Pattern;
use crate::gomoku::board::square::{SQUARES, Square};
use crate::search::{Depth, PLY};

/// Pairs of moves are hashed to this many slots, by a prime that spreads neighbours far apart.
const PAIRS: usize = 4 * SQUARES;
const SPREAD: usize = 1_237;
/// Moves with their patterns are hashed to this many slots.
const PATTERNED: usize = 8 * SQUARES;

/// For each side to move, the errors seen after the last move, the one before, both together, and each
/// of them among the same patterns. Each is within [`RECORD_LIMIT`] of zero.
pub(super) struct CorrectionHistory(Box<[[i16; 2 * SQUARES + PAIRS + 2 * PATTERNED]; 2]>);

impl CorrectionHistory {
    pub fn new() -> CorrectionHistory {
        CorrectionHistory(bytemuck::zeroed_box())
    }

    /// What to add to the network's value of the position on `board`.
    #[inline(always)]
    pub fn correction(&self, p: &Parameters, board: &Board) -> i32 {
        let errors = &self.0[board.turn().index()];
        let weights = [
            p.correction_by_last_move,
            p.correction_by_earlier_move,
            p.correction_by_both_moves,
            p.correction_by_last_patterns,
            p.correction_by_earlier_patterns,
        ];
        let correction: i32 =
            slots(board).iter().zip(weights).map(|(&slot, weight)| weight * i32::from(errors[slot])).sum();
        correction / RECORD_LIMIT
    }

    /// Learns that a search to `depth` has beaten the corrected value by `error`.
    #[inline(always)]
    pub fn learn(&mut self, p: &Parameters, board: &Board, error: i32, depth: Depth) {
        let (weight, largest) = ((depth + PLY) * p.correction_rate, p.correction_largest_error);
        let change = error.min(largest).max(-largest) * weight / (64 * PLY);
        for slot in slots(board) {
            nudge(&mut self.0[board.turn().index()][slot], change);
        }
    }
}

#[inline(always)]
fn slots(board: &Board) -> [usize; 5] {
    let [last, earlier] = board.last_moves();
    let (theirs, ours) = (last.map_or(0, Square::index), earlier.map_or(0, Square::index));
    let first_patterned = 2 * SQUARES + PAIRS;
    [
        theirs,
        SQUARES + ours,
        2 * SQUARES + (theirs * SPREAD + ours) % PAIRS,
        first_patterned + last.map_or(0, |square| patterned(board, square)),
        first_patterned + PATTERNED + earlier.map_or(0, |square| patterned(board, square)),
    ]
}

/// A hash, below [`PATTERNED`], of the stone on `square` and of the patterns that it was played into.
#[inline(always)]
fn patterned(board: &Board, square: Square) -> usize {
    hash(Pattern::key(board.patterns_at(square)).wrapping_add(square.index() as u64), PATTERNED)
}
