//! Move order: the policy, adjusted by what has cut off before.

use super::Searcher;
use crate::games::gomoku::board::MAX_PLY;
use crate::games::gomoku::eval::BIT;
use crate::games::gomoku::simd::Simd;
use crate::games::gomoku::square::{SQUARES, Square, SquareSet};
use crate::games::gomoku::threats::Threat;
use crate::search::{Depth, PLY};

/// Keys are scanned this many at a time.
const BLOCK: usize = 16;
const NO_KEY: i32 = i32::MIN;
const HISTORY_LIMIT: i32 = 1 << 10;

/// A move and where it stands among its node's moves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ranked {
    pub square: Square,
    /// Minus the logarithm of the chance that it is the best, in units of [`BIT`].
    pub surprise: i32,
}

/// One node's moves, given out best first. Most nodes want only a few, so they are never sorted.
pub(super) struct MoveList {
    /// Where the keys are in [`Ordering::keys`], in blocks.
    start: usize,
    end: usize,
    /// The key last given out.
    last: i32,
    /// The policy that a certain move would have.
    certainty: i32,
}

pub(super) struct Ordering {
    /// `policy * SQUARES + square` for the moves of each node on the current path.
    keys: Vec<[i32; BLOCK]>,
    squares: [Square; SQUARES],
    policies: [i32; SQUARES],
    /// By side and square, within [`HISTORY_LIMIT`] of zero.
    history: [[i16; SQUARES]; 2],
    killers: [Option<Square>; MAX_PLY + 1],
}

impl Ordering {
    pub fn new(cells: usize) -> Ordering {
        Ordering {
            keys: Vec::with_capacity((MAX_PLY + 1) * cells.div_ceil(BLOCK)),
            squares: [Square::default(); SQUARES],
            policies: [0; SQUARES],
            history: [[0; SQUARES]; 2],
            killers: [None; MAX_PLY + 1],
        }
    }

    /// Marks the lists in use, so that [`Ordering::release`] can free all made later.
    pub fn mark(&self) -> usize {
        self.keys.len()
    }

    pub fn release(&mut self, mark: usize) {
        self.keys.truncate(mark);
    }

    #[inline(always)]
    pub fn next(&self, list: &mut MoveList) -> Option<Ranked> {
        let mut best = [NO_KEY; BLOCK];
        for block in &self.keys[list.start..list.end] {
            for (best, &key) in best.iter_mut().zip(block) {
                *best = (*best).max(if key < list.last { key } else { NO_KEY });
            }
        }
        list.last = best.into_iter().fold(NO_KEY, i32::max);
        (list.last != NO_KEY).then(|| Ranked {
            square: Square::from_index(list.last as usize % SQUARES),
            surprise: list.certainty - (list.last >> SQUARES.ilog2()),
        })
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// Scores `moves` for the side to move.
    #[inline(always)]
    pub(super) fn rank_moves(&mut self, moves: &SquareSet, threat: Threat) -> MoveList {
        let Ordering { keys, squares, policies, history, killers } = &mut self.ordering;
        let count = self.simd.list(moves, self.board.size().height.into(), squares);
        self.evaluator.policy(self.simd, &self.board, threat, &squares[..count], policies);

        let (history, killer) = (&history[self.board.turn().index()], killers[self.board.ply()]);
        let (killer, killer_bonus) =
            (killer.unwrap_or(Square::from_index(SQUARES - 1)), self.parameters.killer_bonus);
        for (policy, &square) in policies.iter_mut().zip(&squares[..count]) {
            let learned =
                (i32::from(history[square.index()]) * self.parameters.history_bonus) >> HISTORY_LIMIT.ilog2();
            let adjusted = *policy + learned + if square == killer { killer_bonus } else { 0 };
            *policy = adjusted << SQUARES.ilog2() | square.index() as i32;
        }
        policies[count..count + BLOCK].fill(NO_KEY);
        let start = keys.len();
        keys.extend_from_slice(&policies.as_chunks().0[..count.div_ceil(BLOCK)]);
        MoveList { start, end: keys.len(), last: i32::MAX, certainty: log_sum(&keys[start..]) }
    }

    /// Learns that `best` cut off at `depth`, after the moves `tried` had failed to.
    #[inline(always)]
    pub(super) fn reward(&mut self, best: Square, tried: &[Square], depth: Depth) {
        self.ordering.killers[self.board.ply()] = Some(best);
        let history = &mut self.ordering.history[self.board.turn().index()];
        let bonus = (depth * 24 / PLY).min(HISTORY_LIMIT / 4);
        for &square in tried {
            let (entry, change) = (&mut history[square.index()], if square == best { bonus } else { -bonus });
            *entry += (change - i32::from(*entry) * bonus / HISTORY_LIMIT) as i16;
        }
    }
}

/// The logarithm of the sum of two to the power of each policy, with straight lines between powers.
#[inline(always)]
fn log_sum(keys: &[[i32; BLOCK]]) -> i32 {
    const ONE: u32 = 1 << 16;
    let policies = || keys.as_flattened().iter().map(|key| key >> SQUARES.ilog2());
    let best = policies().fold(NO_KEY >> SQUARES.ilog2(), i32::max);
    let power = |policy: i32| {
        let (bits, rest) = ((best - policy) as u32 / BIT as u32, (best - policy) as u32 % BIT as u32);
        (ONE - rest * (ONE / 2 / BIT as u32)) >> bits.min(31)
    };
    best + log2(policies().map(power).sum::<u32>().max(ONE), BIT) - ONE.ilog2() as i32 * BIT
}

/// The base-2 logarithm of `value`, times `scale`, with straight lines between powers of two.
#[inline(always)]
pub(super) fn log2(value: u32, scale: i32) -> i32 {
    let whole = (value | 1).ilog2();
    (whole as i32 - 1) * scale + ((u64::from(value) * scale as u64) >> whole) as i32
}
