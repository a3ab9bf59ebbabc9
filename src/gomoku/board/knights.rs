//! For each cell, the stones that are a knight's move away.
//!
//! They are the nearest that lie on none of the cell's lines. But their own lines cross those close by, so they
//! decide how much can follow a move there.

use super::square::{SQUARES, STRIDE, Square};
use crate::rules::Side;

/// A side has from none to eight such stones.
const COUNTS: usize = 9;
/// A cell's *tally* is its count of black stones, plus [`COUNTS`] times its count of white ones.
pub(crate) const TALLIES: usize = COUNTS * COUNTS;
/// A stone at the edge counts for cells beyond it too.
const MARGIN: usize = 3 * STRIDE;

#[derive(Clone)]
pub(super) struct Knights([u8; SQUARES + 2 * MARGIN]);

impl Knights {
    pub const NONE: Knights = Knights([0; _]);

    #[inline(always)]
    pub fn add(&mut self, stone: Square, side: Side) {
        self.stamp(stone, side, u64::wrapping_add);
    }

    #[inline(always)]
    pub fn remove(&mut self, stone: Square, side: Side) {
        self.stamp(stone, side, u64::wrapping_sub);
    }

    /// Takes each row's two cells as bytes of one word. No tally overflows into the next.
    #[inline(always)]
    fn stamp(&mut self, stone: Square, side: Side, combine: impl Fn(u64, u64) -> u64) {
        let (left, one) = (MARGIN + stone.index() - 2, [1, COUNTS as u64][side.index()]);
        for (rows, cells) in [(1, 0x01_00_00_00_01), (2, 0x00_01_00_01_00)] {
            for first in [left - rows * STRIDE, left + rows * STRIDE] {
                let bytes = self.0[first..].first_chunk_mut().expect("the margin has room");
                *bytes = combine(u64::from_le_bytes(*bytes), one * cells).to_le_bytes();
            }
        }
    }

    #[inline(always)]
    pub fn tally(&self, square: Square) -> usize {
        self.0[MARGIN + square.index()].into()
    }
}

/// What a `tally` would be if `side` were black.
#[inline(always)]
pub(crate) fn seen_by(side: Side, tally: usize) -> usize {
    if side == Side::Black { tally } else { tally / COUNTS + tally % COUNTS * COUNTS }
}
