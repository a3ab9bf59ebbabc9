//! Where each cell lies in a bitboard, and the patterns that follow from that alone.
//!
//! Columns run upwards, one after another. Above each is a *guard* bit that never holds a stone,
//! so no row can wrap round and no carry can leave its column. On 5×4:
//!
//! ```text
//!  4  9 14 19 24   guards
//!  3  8 13 18 23
//!  2  7 12 17 22
//!  1  6 11 16 21
//!  0  5 10 15 20   bottom
//! ```

use std::fmt::Debug;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use crate::rules::{Point, Size};

/// More than the widest board has, and a whole number of vectors.
pub(super) const COLUMN_SLOTS: usize = 32;

/// A set of cells: `u64`, or `u128` for large boards.
pub(super) trait Bits:
    Copy
    + Debug
    + Ord
    + Send
    + Sync
    + Into<u128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const FIRST: Self;

    fn count(self) -> i32;
    /// The index of the lowest cell.
    fn first_index(self) -> u32;
    fn without_first(self) -> Self;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }
}

macro_rules! impl_bits {
    ($($word:ty),*) => {$(
        impl Bits for $word {
            const NONE: Self = 0;
            const FIRST: Self = 1;

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn first_index(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}
impl_bits!(u64, u128);

/// The geometry of one board size. A *row* is four cells in a line, named by its lowest bit.
pub(super) trait Layout: Sync {
    type Bits: Bits;
    /// Whether every position's key fits 56 bits.
    const SHORT_KEYS: bool = false;
    /// A bound on the lanes of a loop over the columns. Below 16, it compiles to single vectors of 8.
    const MOST_LANES: usize = 16;

    fn size(&self) -> Size;
    /// Bits from a cell to its neighbour on the right.
    fn stride(&self) -> u32;
    fn bottom(&self) -> Self::Bits;
    /// The cells that have an even number of cells above them.
    fn even_cells(&self) -> Self::Bits;
    /// Each column's cells; none past the last column.
    fn columns(&self) -> &[Self::Bits; COLUMN_SLOTS];
    /// The column that the lowest of `cells` is in.
    fn column_of(&self, cells: Self::Bits) -> usize;
    /// Left for right, guards included.
    fn mirror(&self, cells: Self::Bits) -> Self::Bits;

    #[inline(always)]
    fn height(&self) -> u32 {
        self.size().height.into()
    }

    #[inline(always)]
    fn guards(&self) -> Self::Bits {
        self.bottom() << self.height()
    }

    #[inline(always)]
    fn cells(&self) -> Self::Bits {
        self.with_room_above(0)
    }

    /// The cells that have at least `room` cells above them.
    #[inline(always)]
    fn with_room_above(&self, room: u32) -> Self::Bits {
        (self.bottom() << self.height().saturating_sub(room)) - self.bottom()
    }

    fn cell(&self, point: Point) -> Self::Bits {
        Self::Bits::FIRST << (u32::from(point.x) * self.stride() + self.height() - 1 - u32::from(point.y))
    }

    /// The steps along rows that cross columns: level, rising and falling.
    #[inline(always)]
    fn crossing_steps(&self) -> [u32; 3] {
        [self.stride(), self.stride() + 1, self.stride() - 1]
    }

    /// Where a stone can land.
    #[inline(always)]
    fn playable(&self, filled: Self::Bits) -> Self::Bits {
        (filled + self.bottom()) & self.cells()
    }

    /// Each column from the bottom up to its lowest mark; all of it, and its guard, if it has none.
    #[inline(always)]
    fn up_to(&self, marks: Self::Bits) -> Self::Bits {
        let marks = marks | self.guards();
        marks ^ (marks - self.bottom())
    }

    /// The empty cells that would complete a row of `stones`.
    #[inline(always)]
    fn threats(&self, stones: Self::Bits, filled: Self::Bits) -> Self::Bits {
        let mut threats = stones << 1 & stones << 2 & stones << 3;
        for step in self.crossing_steps() {
            let (behind, ahead) = (stones << step, stones >> step);
            let (two_behind, two_ahead) = (behind & behind << step, ahead & ahead >> step);
            threats = threats
                | two_behind & (ahead | two_behind << step)
                | two_ahead & (behind | two_ahead >> step);
        }
        threats & (self.cells() ^ filled)
    }

    /// The moves after which the opponent, who has `threats`, cannot win at once.
    #[inline(always)]
    fn safe_moves(&self, filled: Self::Bits, threats: Self::Bits) -> Self::Bits {
        let playable = self.playable(filled);
        let blocks = playable & threats;
        let moves = if blocks.any() { blocks } else { playable };
        if blocks.without_first().any() { Self::Bits::NONE } else { moves & !(threats >> 1) }
    }

    fn has_row(&self, stones: Self::Bits) -> bool {
        self.crossing_steps().into_iter().chain([1]).any(|step| rows_within(stones, step).any())
    }
}

/// The rows along `step` whose four cells are all in `cells`.
#[inline(always)]
pub(super) fn rows_within<B: Bits>(cells: B, step: u32) -> B {
    let pairs = cells & cells >> step;
    pairs & pairs >> (2 * step)
}

/// 7×6, with constant shifts. Each column has a byte, so that swapping bytes mirrors the board.
pub(super) struct Classic;

impl Classic {
    pub const SIZE: Size = Size::new(7, 6);
}

impl Layout for Classic {
    type Bits = u64;
    const SHORT_KEYS: bool = true;
    const MOST_LANES: usize = 15;

    #[inline(always)]
    fn size(&self) -> Size {
        Classic::SIZE
    }

    #[inline(always)]
    fn stride(&self) -> u32 {
        8
    }

    #[inline(always)]
    fn bottom(&self) -> u64 {
        0x01_01_01_01_01_01_01
    }

    #[inline(always)]
    fn even_cells(&self) -> u64 {
        self.bottom() * 0b10_1010
    }

    #[inline(always)]
    fn columns(&self) -> &[u64; COLUMN_SLOTS] {
        const COLUMNS: [u64; COLUMN_SLOTS] = {
            let (mut columns, mut x) = ([0; COLUMN_SLOTS], 0);
            while x < Classic::SIZE.width as usize {
                columns[x] = 0b11_1111 << (8 * x);
                x += 1;
            }
            columns
        };
        &COLUMNS
    }

    #[inline(always)]
    fn column_of(&self, cells: u64) -> usize {
        cells.first_index() as usize / 8
    }

    #[inline(always)]
    fn mirror(&self, cells: u64) -> u64 {
        cells.swap_bytes() >> 8
    }
}

/// Any size whose cells and guards fit `B`.
#[derive(Clone, Debug)]
pub(super) struct Custom<B> {
    size: Size,
    bottom: B,
    even_cells: B,
    columns: [B; COLUMN_SLOTS],
    /// For each bit; it spares a division.
    column_of: [u8; 128],
}

impl<B: Bits> Custom<B> {
    pub fn new(size: Size) -> Option<Custom<B>> {
        let (width, height) = (u32::from(size.width), u32::from(size.height));
        let stride = height + 1;
        if (width * stride) as usize > 8 * size_of::<B>() {
            return None;
        }
        let bottom = (0..width).fold(B::NONE, |row, x| row | B::FIRST << (x * stride));
        let column =
            |x: u32| if x < width { ((B::FIRST << height) - B::FIRST) << (x * stride) } else { B::NONE };
        Some(Custom {
            size,
            bottom,
            even_cells: (0..height).rev().step_by(2).fold(B::NONE, |cells, y| cells | bottom << y),
            columns: std::array::from_fn(|x| column(x as u32)),
            column_of: std::array::from_fn(|bit| (bit as u32 / stride) as u8),
        })
    }
}

impl<B: Bits> Layout for Custom<B> {
    type Bits = B;

    #[inline(always)]
    fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    fn stride(&self) -> u32 {
        self.height() + 1
    }

    #[inline(always)]
    fn bottom(&self) -> B {
        self.bottom
    }

    #[inline(always)]
    fn even_cells(&self) -> B {
        self.even_cells
    }

    #[inline(always)]
    fn columns(&self) -> &[B; COLUMN_SLOTS] {
        &self.columns
    }

    #[inline(always)]
    fn column_of(&self, cells: B) -> usize {
        self.column_of[cells.first_index() as usize % 128].into()
    }

    #[inline(always)]
    fn mirror(&self, mut cells: B) -> B {
        let (first_column, mut mirrored) = (self.columns[0] << 1 | B::FIRST, B::NONE);
        for _ in 0..self.size.width {
            mirrored = mirrored << self.stride() | cells & first_column;
            cells = cells >> self.stride();
        }
        mirrored
    }
}
