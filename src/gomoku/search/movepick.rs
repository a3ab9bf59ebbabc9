//! The move picker: it gives out a node's moves in the order of their policy.

use crate::gomoku::board::MAX_PLY;
use crate::gomoku::board::square::{SQUARES, Square, SquareSet};
use crate::gomoku::nnue::BIT;
use crate::platform::simd::Simd;

/// Keys are scanned this many at a time.
const BLOCK: usize = 16;
const NO_KEY: i32 = i32::MIN;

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
}

impl Ordering {
    pub fn new(cells: usize) -> Ordering {
        Ordering {
            keys: Vec::with_capacity((MAX_PLY + 1) * cells.div_ceil(BLOCK)),
            squares: [Square::default(); SQUARES],
            policies: [0; SQUARES],
        }
    }

    /// Makes a list of `moves` but for the one that was `tried`.
    /// `rate` gives a policy each. The board has `height` rows.
    #[inline(always)]
    pub fn rank(
        &mut self,
        simd: impl Simd,
        moves: &SquareSet,
        tried: Option<Square>,
        height: usize,
        rate: impl FnOnce(&[Square], &mut [i32]),
    ) -> MoveList {
        let Ordering { keys, squares, policies } = self;
        let count = simd.list(&moves.rows[..height], bytemuck::cast_mut(squares));
        let squares = &squares[..count];
        rate(squares, policies);
        let tried = tried.map_or(-1, |square| square.index() as i32);
        for (policy, square) in policies.iter_mut().zip(squares) {
            let index = square.index() as i32;
            *policy = if index == tried { NO_KEY } else { *policy << SQUARES.ilog2() | index };
        }
        policies[count..count + BLOCK].fill(NO_KEY);
        let start = keys.len();
        keys.extend_from_slice(&policies.as_chunks().0[..count.div_ceil(BLOCK)]);
        MoveList { start, end: keys.len(), last: i32::MAX, certainty: log_sum(&keys[start..]) }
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
