//! The network of format version 1, as a special case of today's.
//!
//! It has the same rows for straight lines and diagonals, no steering, and the linear activation.

use super::layout::{self, CLASS_PAIRS, REGION_LAYER, STEERING_LAYER, Style, WINDOW_ROWS};
use crate::gomoku::board::patterns::WINDOWS;
use crate::platform::simd::Row;

pub(crate) const STYLE_ROWS: usize = STEERING_LAYER - CLASS_PAIRS;
pub(crate) const NETWORK_ROWS: usize = WINDOWS + Style::COUNT * STYLE_ROWS;

/// The row of a version 1 network that today's `row` is a copy of. Rows without one are zero.
pub(crate) fn source(row: usize) -> Option<usize> {
    let Some(row) = row.checked_sub(WINDOW_ROWS) else { return Some(row % WINDOWS) };
    let block = WINDOWS + row / layout::STYLE_ROWS * STYLE_ROWS;
    Some(block + source_in_block(row % layout::STYLE_ROWS)?)
}

/// The same within a style's block.
pub(crate) fn source_in_block(row: usize) -> Option<usize> {
    match row {
        ..REGION_LAYER => Some(row % CLASS_PAIRS),
        REGION_LAYER..STEERING_LAYER => Some(row - CLASS_PAIRS),
        _ => None,
    }
}

pub(super) fn widen(rows: &[Row]) -> Vec<Row> {
    let row = |row| source(row).map(|source| rows[source]).unwrap_or_default();
    (0..layout::NETWORK_ROWS).map(row).collect()
}

/// The rows that [`widen`] makes `wide` from, if there are such.
pub(super) fn narrow(wide: &[Row]) -> Option<Vec<Row>> {
    let mut rows = vec![Row::default(); NETWORK_ROWS];
    for (row, weights) in wide.iter().enumerate() {
        if let Some(source) = source(row) {
            rows[source] = *weights;
        }
    }
    (widen(&rows) == wide).then_some(rows)
}
