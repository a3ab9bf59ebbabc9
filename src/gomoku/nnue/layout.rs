//! Where each weight lives, and its scale. The trainer and the search share this.
//!
//! A network is a list of rows of 32 weights: one for each window, then a block for each [`Style`].

use crate::gomoku::board::patterns::{View, WINDOWS};
use crate::gomoku::board::shape::Class;
use crate::gomoku::board::square::{SQUARES, STRIDE, Square};
use crate::gomoku::board::threats::Threat;
use crate::platform::simd::LANES;
use crate::rules::{Rule, Side, Size};

/// A cell's channel is clipped to `0..=CELL_SCALE`, which stands for 1.
pub(crate) const CELL_SCALE: i16 = 256;
/// What stands for 1 in the dense layers. So a sum of cells enters them at a quarter of its value.
pub(crate) const DENSE_SCALE: i16 = 1024;
/// The cap on a region's outputs, low enough that nine of them fit 16 bits.
pub(crate) const REGION_CAP: i16 = 3584;

pub(crate) const REGIONS: usize = 9;
/// The offsets between two moves, up to symmetry: 15 within four steps, and one for all others.
pub(crate) const OFFSETS: usize = 16;
pub(crate) const FAR: u8 = OFFSETS as u8 - 1;
/// The policy reads this channel as always 1, which gives it a bias.
pub(crate) const BIAS_CHANNEL: usize = LANES - 1;

// The rows of a style's block.
pub(crate) const CLASS_ROWS: usize = 0;
/// One row for each input, then the biases.
pub(crate) const REGION_LAYER: usize = CLASS_ROWS + Class::COUNT * Class::COUNT;
/// One row for each of the regions' outputs, one for each of the board's sums, then the biases.
pub(crate) const HIDDEN_LAYER: usize = REGION_LAYER + LANES + 1;
/// The weights, then a row whose first lane is the bias.
pub(crate) const OUTPUT_LAYER: usize = HIDDEN_LAYER + 2 * LANES + 1;
/// By threat, then by which of the last two moves, then by offset from it.
pub(crate) const POLICY_ROWS: usize = OUTPUT_LAYER + 2;
pub(crate) const STYLE_ROWS: usize = POLICY_ROWS + 3 * 2 * OFFSETS;

pub(crate) const NETWORK_ROWS: usize = WINDOWS + Style::COUNT * STYLE_ROWS;

/// A way of playing that has weights of its own, besides the window rows that all share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Freestyle,
    Standard,
    RenjuBlack,
    RenjuWhite,
    Caro,
}

impl Style {
    pub const COUNT: usize = Style::Caro as usize + 1;

    pub fn of(rule: Rule, mover: Side) -> Style {
        match (rule, mover) {
            (Rule::Freestyle, _) => Style::Freestyle,
            (Rule::Standard, _) => Style::Standard,
            (Rule::Renju, Side::Black) => Style::RenjuBlack,
            (Rule::Renju, Side::White) => Style::RenjuWhite,
            (Rule::Caro | Rule::CaroExact, _) => Style::Caro,
        }
    }

    pub fn first_row(self) -> usize {
        WINDOWS + self as usize * STYLE_ROWS
    }
}

/// The row in a style's block that is added to a pattern's window row.
///
/// A window with no stones has none, and its own row is never positive. So cells far from the
/// stones count for nothing, and one network serves boards of every size.
pub(crate) fn class_row(view: &View) -> Option<usize> {
    view.has_stones.then(|| CLASS_ROWS + view.classes[0] as usize * Class::COUNT + view.classes[1] as usize)
}

/// The first of the `2 * OFFSETS` policy rows for moves made against `threat`.
pub(crate) fn policy_rows(threat: Threat) -> usize {
    POLICY_ROWS + (threat as usize).min(Threat::Three as usize) * 2 * OFFSETS
}

/// The offset class of `square` from an earlier move.
#[inline(always)]
pub(crate) fn offset(square: Square, from: Option<Square>) -> usize {
    // Indexed by the difference of two squares. Boards are narrow enough that rows do not mix.
    static CLASSES: [u8; 2 * SQUARES] = {
        let mut classes = [FAR; 2 * SQUARES];
        let mut cell = 0;
        while cell < 81 {
            let (dx, dy): (isize, isize) = (cell % 9 - 4, cell / 9 - 4);
            let (long, short) = if dx.abs() > dy.abs() { (dx.abs(), dy.abs()) } else { (dy.abs(), dx.abs()) };
            classes[(SQUARES as isize + dy * STRIDE as isize + dx) as usize] =
                (long * (long + 1) / 2 + short) as u8;
            cell += 1;
        }
        classes
    };
    let from = from.map_or(SQUARES - 1, Square::index);
    usize::from(CLASSES[SQUARES + square.index() - from]) % OFFSETS
}

/// The region of each square: the board cut in three each way, symmetrically.
pub(crate) fn regions(size: Size) -> [u8; SQUARES] {
    let third = |at: u8, length: u8| {
        let outer = (length + 1) / 3;
        u8::from(at >= outer) + u8::from(at >= length - outer)
    };
    let mut regions = [0; SQUARES];
    for point in size.points() {
        regions[Square::from(point).index()] = 3 * third(point.y, size.height) + third(point.x, size.width);
    }
    regions
}
