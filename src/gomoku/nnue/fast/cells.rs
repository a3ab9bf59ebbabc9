//! The first layer: from an empty cell's four patterns to its channels.

use super::weights::SideWeights;
use crate::gomoku::board::patterns::{PATTERN_IDS, Pattern};
use crate::gomoku::board::square::Axis;
use crate::gomoku::nnue::inputs::{SLANTS, slant};
use crate::gomoku::nnue::units::CELL_SCALE;
use crate::platform::simd::{Row, Simd};

/// What a loop over cells needs of the weights, as values that can stay in registers.
pub(super) struct Cells<'a, S: Simd> {
    simd: S,
    rows: &'a [[Row; SLANTS]; PATTERN_IDS],
}

impl<'a, S: Simd> Cells<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, weights: &'a SideWeights) -> Cells<'a, S> {
        Cells { simd, rows: &weights.patterns }
    }

    #[inline(always)]
    pub fn row(&self, pattern: Pattern, axis: Axis) -> &'a Row {
        &self.rows[pattern.id()][slant(axis)]
    }

    #[inline(always)]
    pub fn line(&self, pattern: Pattern, axis: Axis) -> S::Narrow {
        self.simd.load(self.row(pattern, axis))
    }

    /// A cell's channels before they are clipped.
    #[inline(always)]
    pub fn total(&self, &[a, b, c, d]: &[Pattern; 4]) -> S::Narrow {
        let straight = self.simd.add(self.line(a, Axis::Row), self.line(b, Axis::Column));
        let diagonal = self.simd.add(self.line(c, Axis::Diagonal), self.line(d, Axis::Antidiagonal));
        self.simd.add(straight, diagonal)
    }

    /// What a cell with this `total` adds to its region's sums.
    #[inline(always)]
    pub fn activate(&self, total: S::Narrow) -> S::Narrow {
        let simd = self.simd;
        let clipped = simd.clamp(total, simd.splat([0; 2]), simd.splat([CELL_SCALE; 2]));
        // `mul_high` divides by 2^15, and the square needs dividing by 2^8. One factor cannot take all 7 bits.
        simd.mul_high(simd.shift_left::<6>(clipped), simd.add(clipped, clipped))
    }

    /// Updates the `sum` of a region for a cell whose total has changed.
    #[inline(always)]
    pub fn replace(&self, sum: &mut Row, before: S::Narrow, after: S::Narrow) {
        let simd = self.simd;
        *sum = simd.store(simd.add(simd.load(sum), simd.sub(self.activate(after), self.activate(before))));
    }
}
