//! The policy head: a logit for each candidate move, from its cell and the value's hidden layer.

use super::cells::Cells;
use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::nnue::layout::{self, BIAS_CHANNEL, OFFSETS, STEERING_LAYER};
use crate::learn::train::losses::Losses;
use crate::learn::train::math::Floats;
use crate::learn::train::samples::Sample;
use crate::platform::simd::{LANES, Simd};
use crate::records::played_game::WHOLE_SHARE;

/// The part of the target that follows the root's distribution. The rest is on the search's move.
pub(super) const DISTRIBUTION_WEIGHT: f32 = 0.3;
/// Lower logits than this below the best would give subnormal numbers, which are slow.
const LOWEST_LOGIT: f32 = -30.0;

const BIAS: Floats = {
    let mut bias = [0.0; LANES];
    bias[BIAS_CHANNEL] = 1.0;
    Floats(bias)
};

pub(super) struct Move {
    pub square: Square,
    /// In the block, by its offsets from the last two moves.
    rows: [usize; 2],
    pub logit: f32,
    at_logit: f32,
}

#[derive(Default)]
pub(super) struct PolicyHead {
    steering: Floats,
    /// In the order of their squares. Empty if the position has no move to learn.
    pub moves: Vec<Move>,
}

impl PolicyHead {
    #[inline(always)]
    pub fn forward(
        &mut self,
        simd: impl Simd,
        block: &[Floats],
        board: &mut Board,
        sample: &Sample,
        cells: &Cells,
        hidden: &Floats,
    ) {
        self.moves.clear();
        if sample.best.is_none() {
            return;
        }
        self.steering = hidden.times(&block[STEERING_LAYER..]);
        let (first, [theirs, ours]) = (layout::policy_rows(sample.threat), board.last_moves());
        let mut squares = board.candidates();
        if let Some(replies) = board.replies(simd, sample.threat) {
            squares &= &replies;
        }
        for square in squares.iter() {
            let rows =
                [first + layout::offset(square, theirs), first + OFFSETS + layout::offset(square, ours)];
            let logit = with_bias(cells.channels(square)).dot(&self.weights(block, rows));
            self.moves.push(Move { square, rows, logit, at_logit: 0.0 });
        }
    }

    /// The policy's losses. It also sets the gradient at each logit, for a loss that counts `weight` times.
    #[inline(always)]
    pub fn softmax(&mut self, sample: &Sample, weight: f32) -> Losses {
        let Some(best) = sample.best.and_then(|square| self.find(square)) else {
            self.moves.clear();
            return Losses::default();
        };
        let logit = self.moves[best].logit;
        let top = self.moves.iter().fold(logit, |top, other| top.max(other.logit));
        let mut total = 0.0;
        for each in &mut self.moves {
            each.at_logit = (each.logit - top).max(LOWEST_LOGIT).exp();
            total += each.at_logit;
        }
        self.moves.iter_mut().for_each(|each| each.at_logit *= weight / total);
        self.moves[best].at_logit -= weight;
        for (&square, &share) in sample.rivals.iter().zip(&sample.shares).filter(|&(_, &share)| share > 0) {
            if let Some(rival) = self.find(square) {
                let part = weight * DISTRIBUTION_WEIGHT * f32::from(share) / f32::from(WHOLE_SHARE);
                self.moves[rival].at_logit -= part;
                self.moves[best].at_logit += part;
            }
        }
        let policy = (total.ln() + top - logit).into();
        Losses {
            policy_positions: 1.0,
            policy,
            best_moves_found: f64::from(logit == top),
            ..Losses::default()
        }
    }

    /// Gives the cells their gradients, and returns that at the hidden layer.
    #[inline(always)]
    pub fn backward(
        &self,
        block: &[Floats],
        cells: &mut Cells,
        hidden: &Floats,
        at_block: &mut [Floats],
    ) -> Floats {
        let (mut at_steering, mut at_hidden) = (Floats::default(), Floats::default());
        for &Move { square, rows, at_logit, .. } in &self.moves {
            let cell = cells.at(square);
            cell.at_channels =
                self.weights(block, rows).zip(&BIAS, |weight, bias| weight * (1.0 - bias) * at_logit);
            let at_weights = with_bias(&cell.channels).map(|channel| channel * at_logit);
            at_block[rows[0]].add(&at_weights);
            at_block[rows[1]].add(&at_weights);
            at_steering.add(&at_weights);
        }
        for unit in 0..LANES {
            at_block[STEERING_LAYER + unit].add_scaled(&at_steering, hidden.0[unit]);
            at_hidden.0[unit] = block[STEERING_LAYER + unit].dot(&at_steering);
        }
        at_hidden
    }

    #[inline(always)]
    fn weights(&self, block: &[Floats], [theirs, ours]: [usize; 2]) -> Floats {
        let mut weights = self.steering;
        weights.add(&block[theirs]);
        weights.add(&block[ours]);
        weights
    }

    #[inline(always)]
    fn find(&self, square: Square) -> Option<usize> {
        self.moves.binary_search_by_key(&square.index(), |each| each.square.index()).ok()
    }
}

#[inline(always)]
fn with_bias(channels: &Floats) -> Floats {
    channels.zip(&BIAS, |channel, bias| if channel > bias { channel } else { bias })
}
