//! Renju's fouls on the search's board. Patterns decide all but the double three.

use super::lines::{Lines, stone_bits};
use super::patterns::{Forces, Patterns};
use super::shape::Force;
use super::square::{Axis, Square};
use super::state::Board;
use crate::rules::Side;

const BLACK: u64 = stone_bits(Side::Black);

impl Board {
    /// Whether `side` would lose by playing the empty `square`.
    #[inline(always)]
    pub fn is_foul(&mut self, square: Square, side: Side) -> bool {
        self.looks_like_foul(square, side) && is_foul(&mut self.lines, self.patterns, square)
    }

    /// False if the move is legal whatever stands off its lines.
    #[inline(always)]
    pub fn looks_like_foul(&self, square: Square, side: Side) -> bool {
        self.rule().has_fouls(side) && may_be_foul(self.force(square, side))
    }
}

/// False if a cell of this force is legal for black whatever stands off its lines.
#[inline(always)]
pub(super) fn may_be_foul(force: Force) -> bool {
    const SURELY_LEGAL: u64 = {
        let with_up_to_one_three = 0b11;
        with_up_to_one_three
            | with_up_to_one_three << Force::FOUR.0
            | with_up_to_one_three << Force::OPEN_FOUR.0
    };
    force < Force::FIVE && SURELY_LEGAL >> force.0 & 1 == 0
}

fn is_foul(lines: &mut Lines, patterns: &Patterns, square: Square) -> bool {
    let cell = patterns.of_cell(lines, square);
    let total = Forces::total(&cell).of(Side::Black);
    if !may_be_foul(total) {
        return false;
    }
    let forces = cell.map(|pattern| pattern.force(Side::Black));
    if total > Force::FOUL || forces.contains(&Force::FOUL) {
        return true;
    }
    lines.toggle(square, BLACK);
    let threes = Axis::ALL.into_iter().filter(|&axis| forces[axis as usize] == Force::THREE);
    let real_threes =
        threes.filter(|&axis| can_become_straight_four(lines, patterns, square, axis)).take(2).count();
    lines.toggle(square, BLACK);
    real_threes == 2
}

/// Whether a legal move that is no five makes a straight four of the three through `stone`.
fn can_become_straight_four(lines: &mut Lines, patterns: &Patterns, stone: Square, axis: Axis) -> bool {
    let stretch = lines.around(stone, axis);
    [-1, 1].into_iter().any(|sign| {
        let Some(steps) = (1..=3).map(|steps| sign * steps).find(|&steps| stretch.cell(steps) != BLACK)
        else {
            return false;
        };
        let end = stone.along(axis, steps);
        stretch.cell(steps) == 0
            && patterns.table.at(stretch, steps).force(Side::Black) == Force::OPEN_FOUR
            && Forces::total(&patterns.of_cell(lines, end)).of(Side::Black) < Force::FIVE
            && !is_foul(lines, patterns, end)
    })
}
