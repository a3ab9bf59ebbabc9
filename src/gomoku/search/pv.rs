//! The triangular table that collects the principal variation (PV).

use crate::gomoku::board::MAX_PLY;
use crate::gomoku::board::square::Square;
use crate::rules::Point;

/// For each ply, the best line found from there.
pub(super) struct PvTable(Vec<Vec<Point>>);

impl PvTable {
    pub fn new() -> PvTable {
        PvTable((0..=MAX_PLY).map(|ply| Vec::with_capacity(MAX_PLY - ply)).collect())
    }

    pub fn line(&self, ply: usize) -> &[Point] {
        &self.0[ply]
    }

    #[inline(always)]
    pub fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes the line at `ply` out of `square` and the line after it.
    pub fn extend(&mut self, ply: usize, square: Square) {
        let (upper, lower) = self.0.split_at_mut(ply + 1);
        upper[ply].clear();
        upper[ply].push(square.into());
        upper[ply].extend_from_slice(&lower[0]);
    }
}
