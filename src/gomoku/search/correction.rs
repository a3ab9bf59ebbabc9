//! Correction history: corrections to the network's value, learned during a search.
//!
//! A stone whose worth the network misjudges is misjudged in most of the lines that play it.

use super::history::{RECORD_LIMIT, nudge};
use super::parameters::Parameters;
use crate::gomoku::board::Board;
use crate::gomoku::board::square::{SQUARES, Square};
use crate::gomoku::nnue::LARGEST_VALUE;
use crate::search::{Depth, PLY, Score};

/// Larger errors, proofs among them, count as this.
const LARGEST_ERROR: i32 = 256;
/// Pairs of moves are hashed to this many slots, by a prime that spreads neighbours far apart.
const PAIRS: usize = 4 * SQUARES;
const SPREAD: usize = 1_237;

/// For each side to move, the errors seen after the last move, the one before, and both together.
/// Each is within [`RECORD_LIMIT`] of zero.
pub(super) struct CorrectionHistory([[i16; 2 * SQUARES + PAIRS]; 2]);

impl CorrectionHistory {
    pub fn new() -> CorrectionHistory {
        CorrectionHistory([[0; _]; 2])
    }

    /// The network's `value` of the position on `board`, corrected.
    #[inline(always)]
    pub fn corrected(&self, p: &Parameters, board: &Board, value: Score) -> Score {
        let (errors, [last, earlier, pair]) = (&self.0[board.turn().index()], slots(board));
        let correction = p.correction_by_last_move * i32::from(errors[last])
            + p.correction_by_earlier_move * i32::from(errors[earlier])
            + p.correction_by_both_moves * i32::from(errors[pair]);
        Score::estimate((value.value() + correction / RECORD_LIMIT).clamp(-LARGEST_VALUE, LARGEST_VALUE))
    }

    /// Learns that a search to `depth` has beaten the corrected value by `error`.
    #[inline(always)]
    pub fn learn(&mut self, p: &Parameters, board: &Board, error: i32, depth: Depth) {
        let weight = (depth + PLY) * p.correction_rate.max(0);
        let change = error.clamp(-LARGEST_ERROR, LARGEST_ERROR) * weight / (64 * PLY);
        for slot in slots(board) {
            nudge(&mut self.0[board.turn().index()][slot], change);
        }
    }
}

#[inline(always)]
fn slots(board: &Board) -> [usize; 3] {
    let [theirs, ours] = board.last_moves();
    let (theirs, ours) = (theirs.map_or(0, Square::index), ours.map_or(0, Square::index));
    [theirs, SQUARES + ours, 2 * SQUARES + (theirs * SPREAD + ours) % PAIRS]
}
