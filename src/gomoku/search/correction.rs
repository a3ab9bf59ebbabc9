//! Corrections to the network's value, learned during a search.
//!
//! A stone whose worth the network misjudges is misjudged in most of the lines that play it.

use super::Searcher;
use super::history::{RECORD_LIMIT, nudge};
use crate::gomoku::board::square::{SQUARES, Square};
use crate::gomoku::nnue::LARGEST_VALUE;
use crate::platform::simd::Simd;
use crate::search::{Depth, PLY, Score};

/// Larger errors, proofs among them, count as this.
const LARGEST_ERROR: i32 = 256;
/// Pairs of moves are hashed to this many slots, by a prime that spreads neighbours far apart.
const PAIRS: usize = 4 * SQUARES;
const SPREAD: usize = 1_237;

/// For each side to move, the errors seen after the last move, the one before, and both together.
/// Each is within [`RECORD_LIMIT`] of zero.
pub(super) struct Corrections([[i16; 2 * SQUARES + PAIRS]; 2]);

impl Corrections {
    pub fn new() -> Corrections {
        Corrections([[0; _]; 2])
    }
}

impl<S: Simd> Searcher<'_, S> {
    #[inline(always)]
    fn correction_slots(&self) -> [usize; 3] {
        let [theirs, ours] = self.board.last_moves();
        let (theirs, ours) = (theirs.map_or(0, Square::index), ours.map_or(0, Square::index));
        [theirs, SQUARES + ours, 2 * SQUARES + (theirs * SPREAD + ours) % PAIRS]
    }

    /// The network's `value` of this position, corrected.
    #[inline(always)]
    pub(super) fn corrected(&self, value: Score) -> Score {
        let (p, errors) = (self.parameters, &self.corrections.0[self.board.turn().index()]);
        let [last, earlier, pair] = self.correction_slots();
        let correction = p.correction_by_last_move * i32::from(errors[last])
            + p.correction_by_earlier_move * i32::from(errors[earlier])
            + p.correction_by_both_moves * i32::from(errors[pair]);
        Score::estimate((value.value() + correction / RECORD_LIMIT).clamp(-LARGEST_VALUE, LARGEST_VALUE))
    }

    /// Learns that a search to `depth` has beaten the corrected value by `error`.
    #[inline(always)]
    pub(super) fn learn_error(&mut self, error: i32, depth: Depth) {
        let weight = (depth + PLY) * self.parameters.correction_rate.max(0);
        let change = error.clamp(-LARGEST_ERROR, LARGEST_ERROR) * weight / (64 * PLY);
        for slot in self.correction_slots() {
            nudge(&mut self.corrections.0[self.board.turn().index()][slot], change);
        }
    }
}
