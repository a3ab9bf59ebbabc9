//! The unit of search depth.

/// Remaining search depth in fixed point, so that reductions can be fractions of a ply.
pub(crate) type Depth = i32;

/// One whole move of [`Depth`].
pub(crate) const PLY: Depth = 16;
