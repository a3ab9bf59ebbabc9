//! Relevance zones as bitboards. The checker's [`Zone`] says what they mean, and is their oracle.

use crate::gomoku::board::square::{STRIDE, Square, SquareSet};
use crate::rules::Size;
use crate::verify::Zone;

const LEVELS: usize = Zone::MOST as usize;
const EVERY_CELL: SquareSet = SquareSet { rows: [u32::MAX; STRIDE] };
/// A window's last cell is this many steps from its first.
const REACH: usize = 4;

/// Set k holds the cells with a tolerance of k or less.
#[derive(Clone, Default)]
pub(super) struct FastZone([SquareSet; LEVELS]);

impl FastZone {
    pub const WHOLE_BOARD: FastZone = FastZone([EVERY_CELL; LEVELS]);

    /// Where one extra stone may matter.
    pub fn cells(&self) -> &SquareSet {
        &self.0[0]
    }

    pub fn reserve(&mut self, square: Square) {
        self.0.iter_mut().for_each(|level| level.insert(square));
    }

    pub fn merge(&mut self, other: &FastZone) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn before_pass(&self) -> FastZone {
        let [_, one, two, three] = self.0;
        FastZone([one, two, three, EVERY_CELL])
    }

    /// Leaves each window that the defender could still fill a tolerance of 4, less his stones in it.
    #[inline(always)]
    pub fn add_windows(&mut self, theirs: &SquareSet, empty: &SquareSet, height: u8) {
        let mut open = *empty;
        open |= theirs;
        // Loops of a fixed length become a few vector instructions.
        if height <= 16 {
            self.add_all_ways::<16>(theirs, &open);
        } else {
            self.add_all_ways::<{ STRIDE - REACH }>(theirs, &open);
        }
    }

    #[inline(always)]
    fn add_all_ways<const ROWS: usize>(&mut self, theirs: &SquareSet, open: &SquareSet) {
        self.add_one_way::<ROWS, 1, 0>(theirs, open);
        self.add_one_way::<ROWS, 0, 1>(theirs, open);
        self.add_one_way::<ROWS, 1, 1>(theirs, open);
        self.add_one_way::<ROWS, -1, 1>(theirs, open);
    }

    #[inline(always)]
    fn add_one_way<const ROWS: usize, const DX: i32, const DY: usize>(
        &mut self,
        theirs: &SquareSet,
        open: &SquareSet,
    ) {
        let shifted = |row: u32, columns: i32| if columns < 0 { row >> -columns } else { row << columns };
        // By level, the first cells of its windows, below some empty rows.
        let mut firsts = [[0; STRIDE]; LEVELS];
        for y in 0..ROWS {
            let (mut live, mut at_least) = (u32::MAX, [u32::MAX, 0, 0, 0, 0]);
            for step in 0..=REACH {
                let stone = shifted(theirs.rows[y + step * DY], -DX * step as i32);
                live &= shifted(open.rows[y + step * DY], -DX * step as i32);
                for count in (1..=LEVELS).rev() {
                    at_least[count] |= at_least[count - 1] & stone;
                }
            }
            for (level, firsts) in firsts.iter_mut().enumerate() {
                firsts[y + REACH] = live & at_least[LEVELS - level];
            }
        }
        for (level, firsts) in self.0.iter_mut().zip(&firsts) {
            for (y, row) in level.rows[..ROWS].iter_mut().enumerate() {
                for step in 0..=REACH {
                    *row |= shifted(firsts[y + REACH - step * DY], DX * step as i32);
                }
            }
        }
    }

    /// Each cell's, in reading order.
    pub fn tolerances(&self, size: Size) -> Vec<u8> {
        let tolerance = |square: Square| self.0.iter().filter(|level| !level.contains(square)).count() as u8;
        size.points().map(Square::from).map(tolerance).collect()
    }
}
