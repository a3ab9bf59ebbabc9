//! What the links add to their cells. Links reach too far to be updated move by move, so each position
//! finds its own.

use super::weights::SideWeights;
use crate::gomoku::board::Board;
use crate::gomoku::board::links::Links;
use crate::gomoku::board::square::{SQUARES, Square};
use crate::platform::simd::{Row, Simd};

pub(super) struct Linked {
    /// Of the position that the rest describes.
    key: Option<u64>,
    links: Links,
    /// By square, the sum of its links' rows.
    sums: Box<[Row; SQUARES]>,
    /// The cells that have links, each once. Only the first `count` are in use.
    squares: [Square; SQUARES],
    count: usize,
    is_listed: [bool; SQUARES],
}

impl Linked {
    pub fn new(board: &Board) -> Linked {
        Linked {
            key: None,
            links: Links::new(board.size().cells()),
            sums: bytemuck::zeroed_box(),
            squares: [Square::default(); SQUARES],
            count: 0,
            is_listed: [false; SQUARES],
        }
    }

    /// Makes this describe `board`, whose mover has `weights`.
    #[inline(always)]
    pub fn update(&mut self, simd: impl Simd, weights: &SideWeights, board: &Board) {
        if self.key.replace(board.key()) == Some(board.key()) {
            return;
        }
        let (sums, rows) = (&mut *self.sums, &*weights.links);
        for square in &self.squares[..self.count] {
            (sums[square.index()], self.is_listed[square.index()]) = (simd.store(simd.splat([0; 2])), false);
        }
        self.links.find(simd, board);
        let mut count = 0;
        for (square, kind) in self.links.iter() {
            self.squares[count % SQUARES] = square;
            count += usize::from(!std::mem::replace(&mut self.is_listed[square.index()], true));
            let sum = &mut sums[square.index()];
            *sum = simd.store(simd.saturating_add(simd.load(sum), simd.load(&rows[kind])));
        }
        self.count = count;
    }

    #[inline(always)]
    pub fn squares(&self) -> &[Square] {
        &self.squares[..self.count]
    }

    /// A cell's `total` with its links.
    #[inline(always)]
    pub fn add_to<S: Simd>(&self, simd: S, square: Square, total: S::Narrow) -> S::Narrow {
        simd.saturating_add(total, simd.load(&self.sums[square.index()]))
    }
}
