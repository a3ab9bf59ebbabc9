//! Which fifth moves are the same move. Only the shape of the stones counts, and not the board's edge.

use crate::rules::game::Point;
use crate::rules::grid::{Cell, Size};
use crate::rules::position::Position;
use crate::rules::symmetry::Symmetry;

/// Whether some turn or mirror image of the stones lies on themselves, and takes `one` to `other`.
pub(super) fn are_alike(position: &Position, one: Point, other: Point) -> bool {
    // The stones as seen from a point.
    let shape = |from: Point, symmetry: Symmetry| {
        let from = symmetry.apply(from);
        let seen = |&stone: &Point| {
            let (to, colour) = (symmetry.apply(stone), position.cell(stone) == Cell::Stone(position.turn()));
            (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y), colour)
        };
        let mut stones: Vec<_> = position.stones().iter().map(seen).collect();
        stones.sort_unstable();
        stones
    };
    let plane = Size::square(Size::MAX_SIDE);
    let wanted = shape(other, Symmetry::identity(plane));
    Symmetry::all(position.variant(), plane).any(|symmetry| shape(one, symmetry) == wanted)
}
