//! Relevance zones: which extra stones of the defender leave a strategy as good as it was.

use crate::rules::symmetry::Symmetry;
use crate::rules::{Point, Size};

/// Each cell's tolerance, from 0 to 4.
///
/// Extra stones on empty cells are *harmless* if, for every k, fewer than k of them have a tolerance
/// below k. So none stands on a 0, at most one on a 1 or less, and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Zone {
    size: Size,
    tolerances: Vec<u8>,
}

impl Zone {
    /// Five stones could be a five wherever they stand.
    pub const MOST: u8 = 4;

    pub fn new(size: Size, tolerance: u8) -> Zone {
        Zone { size, tolerances: vec![tolerance; size.cells()] }
    }

    /// From the cells' tolerances in reading order.
    pub fn from_tolerances(size: Size, tolerances: Vec<u8>) -> Option<Zone> {
        (tolerances.len() == size.cells()).then_some(Zone { size, tolerances })
    }

    pub fn tolerances(&self) -> &[u8] {
        &self.tolerances
    }

    /// Whether one extra stone on `point` may matter.
    pub fn contains(&self, point: Point) -> bool {
        self.tolerances[self.size.index(point)] == 0
    }

    /// Lowers the tolerance of the cell at `index` in reading order.
    pub fn limit(&mut self, index: usize, most: u8) {
        self.tolerances[index] = self.tolerances[index].min(most);
    }

    /// Tolerates no stone on any of `points`.
    pub fn reserve(&mut self, points: impl IntoIterator<Item = Point>) {
        points.into_iter().for_each(|point| self.limit(self.size.index(point), 0));
    }

    /// Keeps only what both zones tolerate.
    pub fn merge(&mut self, other: &Zone) {
        self.tolerances.iter_mut().zip(&other.tolerances).for_each(|(own, other)| *own = (*own).min(*other));
    }

    /// What is left of the zone after a pass, once a real move may stand in for that pass.
    pub fn before_pass(&self) -> Zone {
        Zone { tolerances: self.tolerances.iter().map(|most| most.saturating_sub(1)).collect(), ..*self }
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Zone {
        let mut zone = Zone::new(self.size, Zone::MOST);
        for (point, &most) in self.size.points().zip(&self.tolerances) {
            zone.limit(self.size.index(symmetry.apply(point)), most);
        }
        zone
    }
}
