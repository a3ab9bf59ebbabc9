//! The property values that the reader and the writer must agree on.

/// The version of our own properties.
pub(super) const VERSION: &str = "1";
/// The comment on a prescribed move, as c-gomoku-cli words it. Other moves have their time: `150ms`.
pub(super) const OPENING_MOVE: &str = "opening move";
