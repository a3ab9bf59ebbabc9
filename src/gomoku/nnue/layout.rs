//! Where each weight lives, and its scale. The trainer and the search share this.
//!
//! A network is a list of rows of 32 weights: one for each slant and window, then a block for each
//! [`Style`].

use anyhow::{Result, bail};

use crate::gomoku::board::links::LINK_KINDS;
use crate::gomoku::board::patterns::{View, WINDOWS};
use crate::gomoku::board::shape::Class;
use crate::gomoku::board::square::{Axis, SQUARES, STRIDE, Square};
use crate::gomoku::board::threats::Threat;
use crate::platform::simd::LANES;
use crate::rules::{Rule, Side, Size};

/// A cell's channel is clipped to `0..=CELL_SCALE`, which stands for 1.
pub(crate) const CELL_SCALE: i16 = 256;
/// What stands for 1 in the dense layers. So a sum of cells enters them at a quarter of its value.
pub(crate) const DENSE_SCALE: i16 = 1024;
/// The cap on a region's outputs, low enough that nine of them fit 16 bits.
pub(crate) const REGION_CAP: i16 = 3584;
/// A position's downside is how far a search is expected to end below its value, counting a rise as
/// zero. The network gives the difference from this, in points of score.
pub(crate) const USUAL_DOWNSIDE: i32 = 80;

/// Straight lines have rows of their own, and so have diagonals.
pub(crate) const SLANTS: usize = 2;
pub(crate) const WINDOW_ROWS: usize = SLANTS * WINDOWS;
pub(crate) const CLASS_PAIRS: usize = Class::COUNT * Class::COUNT;
pub(crate) const REGIONS: usize = 9;
/// The offsets between two moves, up to symmetry: 15 within four steps, and one for all others.
pub(crate) const OFFSETS: usize = 16;
pub(crate) const FAR: u8 = OFFSETS as u8 - 1;
/// The policy reads this channel as always 1, which gives it a bias.
pub(crate) const BIAS_CHANNEL: usize = LANES - 1;

// The rows of a style's block. It begins with one for each slant and pair of line classes.
/// One row for each input, then the biases.
pub(crate) const REGION_LAYER: usize = SLANTS * CLASS_PAIRS;
/// One row for each of the regions' outputs, one for each of the board's sums, then the biases.
pub(crate) const HIDDEN_LAYER: usize = REGION_LAYER + LANES + 1;
/// The value's weight for each hidden unit.
pub(crate) const OUTPUT_LAYER: usize = HIDDEN_LAYER + 2 * LANES + 1;
/// The first lane is the value's bias. The others are the downside's weights for their hidden units.
pub(crate) const DOWNSIDE_ROW: usize = OUTPUT_LAYER + 1;
/// By threat, then by which of the last two moves, then by offset from it.
pub(crate) const POLICY_ROWS: usize = DOWNSIDE_ROW + 1;
/// One row for each hidden unit, which it adds to the policy's weights.
pub(crate) const STEERING_LAYER: usize = POLICY_ROWS + 3 * 2 * OFFSETS;
/// One row for each kind of link, which it adds to its cell.
pub(crate) const LINK_ROWS: usize = STEERING_LAYER + LANES;
pub(crate) const STYLE_ROWS: usize = LINK_ROWS + LINK_KINDS;

pub(crate) const NETWORK_ROWS: usize = WINDOW_ROWS + Style::COUNT * STYLE_ROWS;

/// What the value makes of a cell's clipped channels. The number is their exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activation {
    /// Clipped ReLU, which networks of version 1 have.
    Linear = 1,
    /// Squared clipped ReLU (SCReLU). The square holds the products of a cell's lines.
    Squared = 2,
}

impl Activation {
    pub fn with_exponent(exponent: u32) -> Result<Activation> {
        match exponent {
            1 => Ok(Activation::Linear),
            2 => Ok(Activation::Squared),
            _ => bail!("its activation has the exponent {exponent}, and this program knows 1 and 2"),
        }
    }
}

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
        WINDOW_ROWS + self as usize * STYLE_ROWS
    }
}

#[inline(always)]
pub(crate) const fn slant(axis: Axis) -> usize {
    axis as usize / 2
}

/// The network's rows that add up to a pattern's: that of its window, and that of its line classes.
///
/// A window with no stones has no class row, and its own row is never positive. So cells far from
/// the stones count for nothing, and one network serves boards of every size.
pub(crate) fn pattern_rows(style: Style, view: &View, slant: usize) -> (usize, Option<usize>) {
    let classes = view.classes[0] as usize * Class::COUNT + view.classes[1] as usize;
    let class_row = view.has_stones.then_some(style.first_row() + slant * CLASS_PAIRS + classes);
    (slant * WINDOWS + usize::from(view.window), class_row)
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
