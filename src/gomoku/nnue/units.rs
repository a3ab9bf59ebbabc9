//! The units and the limits of the network's weights and outputs.

/// What stands for 1 in the weights that make a cell's channels. A channel is clipped to this.
pub(super) const CELL_SCALE: i16 = 256;
/// What stands for 1 in the dense layers. So a sum of cells enters them at a quarter of its value.
pub(super) const DENSE_SCALE: i16 = 1024;
/// The cap on a region's outputs, low enough that nine of them fit 16 bits.
pub(super) const REGION_CAP: i16 = 3584;

/// Values lie within this of zero.
pub(crate) const LARGEST_VALUE: i32 = 3_000;
/// A position's downside is how far a search is expected to end below its value, counting a rise as
/// zero. The network gives the difference from this, in points of score.
pub(crate) const USUAL_DOWNSIDE: i32 = 80;
pub(crate) const LARGEST_DOWNSIDE: i32 = 3 * USUAL_DOWNSIDE;
/// The difference in policy between two moves, one of which is twice as likely to be the best.
pub(crate) const BIT: i32 = 64;
