//! What the tactical cells have besides their lines. A move changes that too widely for an update, so each
//! position finds its own.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::weights::SideWeights;
use crate::gomoku::board::Board;
use crate::gomoku::board::links::Links;
use crate::gomoku::board::square::{SQUARES, STRIDE, Square};
use crate::gomoku::nnue::inputs::offset;
use crate::gomoku::nnue::tactical::{bucket, last_moves, source_kind};
use crate::platform::simd::{Row, Simd};

pub(super) struct TacticalCells {
    /// That of the position on the board's path which the rest describes.
    pub ply: Option<usize>,
    links: Links,
    /// By square, its place in the two lists. It is zero for a cell that is not tactical.
    places: [u16; SQUARES],
    /// The cells, from place 1 to `count`.
    squares: [Square; SQUARES],
    /// The sum of each one's rows. The first is always zero. Packed like this, they stay in the cache.
    sums: Box<[Row; SQUARES]>,
    count: usize,
}

impl TacticalCells {
    pub fn new(board: &Board) -> TacticalCells {
        TacticalCells {
            ply: None,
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
        if self.ply.replace(board.ply()) == Some(board.ply()) {
            return;
        }
        self.places[..STRIDE * usize::from(board.size().height)].fill(0);
        self.links.find(simd, board);
        let (sums, rows, mut count) = (&mut *self.sums, &weights.buckets[bucket(simd, board)], 0);
        for &source in self.links.sources() {
            count += 1;
            (self.places[source.index()], self.squares[count % SQUARES]) = (count as u16, source);
            sums[count % SQUARES] = simd.store(simd.load(&rows.sources[source_kind(board, source)]));
        }
        for (square, kind) in self.links.iter() {
            let old = usize::from(self.places[square.index()]) % SQUARES;
            count += usize::from(old == 0);
            let new = select_unpredictable(old == 0, count, old) % SQUARES;
            (self.places[square.index()], self.squares[new]) = (new as u16, square);
            sums[new] = simd.store(simd.saturating_add(simd.load(&sums[old]), simd.load(&rows.links[kind])));
        }
        self.count = count;
        self.add_surroundings(simd, weights, board);
    }

    /// Adds each cell's rows for its knights and for the last moves.
    #[inline(always)]
    fn add_surroundings(&mut self, simd: impl Simd, weights: &SideWeights, board: &Board) {
        let moves = last_moves(board);
        let moves: [_; 2] = from_fn(|age| (moves[age].0, &weights.last_moves[age][moves[age].1]));
        for (sum, &square) in self.sums[1..self.count + 1].iter_mut().zip(&self.squares[1..]) {
            let mut added = simd.load(&weights.knights[board.knight_tally(square)]);
            for (stone, rows) in moves {
                added = simd.add(added, simd.load(&rows[offset(square, stone)]));
            }
            *sum = simd.store(simd.saturating_add(simd.load(sum), added));
        }
    }

    /// Each cell, with the sum of its rows.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (Square, &Row)> {
        self.squares[1..self.count + 1].iter().copied().zip(&self.sums[1..])
    }

    #[inline(always)]
    pub fn sum(&self, square: Square) -> &Row {
        &self.sums[usize::from(self.places[square.index()]) % SQUARES]
    }
}
