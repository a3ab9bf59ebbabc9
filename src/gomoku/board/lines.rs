//! Every row, column and diagonal as one word, so that a cell's surroundings are a rotate and a mask.
//!
//! A cell takes two bits: 00 empty, 01 black, 10 white, 11 wall. A word is a ring of 32 cells, and a
//! line has at most 26, so at least six walls lie between its two ends.

use super::square::{Axis, STRIDE, Square};
use crate::rules::{Side, Size};

/// How far any rule looks from a cell.
pub(super) const REACH: i32 = 5;
pub(super) const WALL: u64 = 0b11;

pub(super) const fn stone_bits(side: Side) -> u64 {
    1 << side.index()
}

/// The ten cells on each side of a centre cell, which is at bits 20 and 21.
#[derive(Clone, Copy)]
pub(in crate::gomoku) struct Stretch(u64);

impl Stretch {
    const CENTRE: i32 = 2 * REACH;

    #[inline(always)]
    pub fn cell(self, steps: i32) -> u64 {
        self.0 >> (2 * (Stretch::CENTRE + steps)) & WALL
    }

    /// The five cells before and the five after the cell `steps` from the centre, ten bits each.
    #[inline(always)]
    pub fn halves(self, steps: i32) -> (usize, usize) {
        Stretch::halves_from(self.0 >> (2 * (Stretch::CENTRE + steps - REACH)))
    }

    #[inline(always)]
    fn halves_from(window: u64) -> (usize, usize) {
        (window as usize & 0x3ff, (window >> 12) as usize & 0x3ff)
    }

    /// The empty cells within `radius`, which is 4 or 5: for each, its steps plus [`REACH`], and its halves.
    #[inline(always)]
    pub fn empty_cells(self, radius: i32) -> impl Iterator<Item = (i32, (usize, usize))> {
        let low_bits: u32 = if radius == REACH { 0x15_5555 } else { 0x05_5554 };
        let mut empty = !((self.0 | self.0 >> 1) >> (2 * REACH)) as u32 & low_bits;
        std::iter::from_fn(move || {
            let bit = (empty != 0).then(|| empty.trailing_zeros())?;
            empty &= empty - 1;
            Some(((bit / 2) as i32, Stretch::halves_from(self.0 >> bit)))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::gomoku) struct Lines {
    words: [[u64; 2 * STRIDE]; 4],
}

impl Lines {
    pub fn new(size: Size) -> Lines {
        let (width, height) = (usize::from(size.width), usize::from(size.height));
        let open = |first: usize, end: usize| !((1u64 << (2 * end)) - (1 << (2 * first)));
        let mut words = [[u64::MAX; 2 * STRIDE]; 4];
        words[Axis::Row as usize][..height].fill(open(0, width));
        words[Axis::Column as usize][..width].fill(open(0, height));
        for line in 0..width + height - 1 {
            let cells = open((line + 1).saturating_sub(height), width.min(line + 1));
            words[Axis::Diagonal as usize][STRIDE + 1 - height + line] = cells;
            words[Axis::Antidiagonal as usize][line] = cells;
        }
        Lines { words }
    }

    /// The word that holds `square`, and the bit at which it does.
    #[inline(always)]
    fn locate(square: Square, axis: Axis) -> (usize, u32) {
        let (x, y) = (square.x(), square.y());
        let (line, place) = match axis {
            Axis::Row => (y, x),
            Axis::Column => (x, y),
            Axis::Diagonal => (x + STRIDE - y, x),
            Axis::Antidiagonal => (x + y, x),
        };
        (line, 2 * place as u32)
    }

    /// Puts `bits` on an empty cell, or takes them off again.
    #[inline(always)]
    pub fn toggle(&mut self, square: Square, bits: u64) {
        for axis in Axis::ALL {
            let (line, bit) = Lines::locate(square, axis);
            self.words[axis as usize][line] ^= bits << bit;
        }
    }

    #[inline(always)]
    pub fn around(&self, square: Square, axis: Axis) -> Stretch {
        let (line, bit) = Lines::locate(square, axis);
        Stretch(self.words[axis as usize][line].rotate_right(bit.wrapping_sub(2 * Stretch::CENTRE as u32)))
    }
}
