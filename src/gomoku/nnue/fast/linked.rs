//! What the links add to their cells. Links reach too far to be updated move by move, so each position
//! finds its own.

use std::hint::select_unpredictable;

use super::weights::SideWeights;
use crate::gomoku::board::Board;
use crate::gomoku::board::links::Links;
use crate::gomoku::board::square::{SQUARES, STRIDE, Square};
use crate::platform::simd::{Row, Simd};

pub(super) struct Linked {
    /// Of the position that the rest describes.
    key: Option<u64>,
    links: Links,
    /// By square, its place in the two lists. It is zero for a cell with no link.
    places: [u16; SQUARES],
    /// The cells that have links, from place 1 to `count`.
    squares: [Square; SQUARES],
    /// The sum of each one's rows. The first is always zero. Packed like this, they stay in the cache.
    sums: Box<[Row; SQUARES]>,
    count: usize,
}

impl Linked {
    pub fn new(board: &Board) -> Linked {
        Linked {
            key: None,
            links: Links::new(board.size().cells()),
            places: [0; SQUARES],
            squares: [Square::default(); SQUARES],
            sums: bytemuck::zeroed_box(),
            count: 0,
        }
    }

    /// Makes this describe `board`, whose mover has `weights`.
    #[inline(always)]
    pub fn update(&mut self, simd: impl Simd, weights: &SideWeights, board: &Board) {
        if self.key.replace(board.key()) == Some(board.key()) {
            return;
        }
        self.places[..STRIDE * usize::from(board.size().height)].fill(0);
        self.links.find(simd, board);
        let (sums, rows, mut count) = (&mut *self.sums, &*weights.links, 0);
        for (square, kind) in self.links.iter() {
            let old = usize::from(self.places[square.index()]) % SQUARES;
            count += usize::from(old == 0);
            let new = select_unpredictable(old == 0, count, old) % SQUARES;
            (self.places[square.index()], self.squares[new]) = (new as u16, square);
            sums[new] = simd.store(simd.saturating_add(simd.load(&sums[old]), simd.load(&rows[kind])));
        }
        self.count = count;
    }

    /// Each cell that has links, with the sum of their rows.
    #[inline(always)]
    pub fn cells(&self) -> impl Iterator<Item = (Square, &Row)> {
        self.squares[1..self.count + 1].iter().copied().zip(&self.sums[1..])
    }

    #[inline(always)]
    pub fn sum(&self, square: Square) -> &Row {
        &self.sums[usize::from(self.places[square.index()]) % SQUARES]
    }
}
