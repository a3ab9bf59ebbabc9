//! The networks of each format version, as special cases of today's.
//!
//! Version 2 has no links. Version 1 also has the same rows for straight lines and diagonals, no steering,
//! and the linear activation.

use anyhow::{Result, bail};

use super::layout::{
    CLASS_PAIRS, LINK_ROWS, NETWORK_ROWS, REGION_LAYER, SLANTS, STEERING_LAYER, STYLE_ROWS, Style,
    WINDOW_ROWS,
};
use crate::gomoku::board::patterns::WINDOWS;
use crate::platform::simd::Row;

/// Of a network file, or of a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    One = 1,
    Two,
    Three,
}

impl Version {
    /// Oldest first.
    pub const ALL: [Version; 3] = [Version::One, Version::Two, Version::Three];
    pub const NEWEST: Version = Version::Three;

    pub fn numbered(number: u32) -> Result<Version> {
        let newest = Version::NEWEST as u32;
        match Version::ALL.into_iter().find(|&version| version as u32 == number) {
            Some(version) => Ok(version),
            None => bail!("it has format version {number}, and this program reads versions up to {newest}"),
        }
    }

    pub fn slants(self) -> usize {
        if self == Version::One { 1 } else { SLANTS }
    }

    pub fn window_rows(self) -> usize {
        self.slants() * WINDOWS
    }

    pub fn style_rows(self) -> usize {
        match self {
            Version::One => STEERING_LAYER - CLASS_PAIRS,
            Version::Two => LINK_ROWS,
            Version::Three => STYLE_ROWS,
        }
    }

    pub fn network_rows(self) -> usize {
        self.window_rows() + Style::COUNT * self.style_rows()
    }

    /// The row of this version's network that today's `row` is a copy of. Rows without one are zero.
    pub fn source(self, row: usize) -> Option<usize> {
        let Some(row) = row.checked_sub(WINDOW_ROWS) else { return Some(row % self.window_rows()) };
        let block = self.window_rows() + row / STYLE_ROWS * self.style_rows();
        Some(block + self.source_in_block(row % STYLE_ROWS)?)
    }

    /// The same within a style's block.
    pub fn source_in_block(self, row: usize) -> Option<usize> {
        let class_rows = self.slants() * CLASS_PAIRS;
        let source = if row < REGION_LAYER { row % class_rows } else { row - REGION_LAYER + class_rows };
        (source < self.style_rows()).then_some(source)
    }

    /// Today's rows for this version's.
    pub(super) fn widen(self, rows: &[Row]) -> Vec<Row> {
        (0..NETWORK_ROWS).map(|row| self.source(row).map(|source| rows[source]).unwrap_or_default()).collect()
    }

    /// The rows that [`Version::widen`] makes `wide` from, if there are such.
    pub(super) fn narrow(self, wide: &[Row]) -> Option<Vec<Row>> {
        let mut rows = vec![Row::default(); self.network_rows()];
        for (row, weights) in wide.iter().enumerate() {
            if let Some(source) = self.source(row) {
                rows[source] = *weights;
            }
        }
        (self.widen(&rows) == wide).then_some(rows)
    }
}
