//! The links against their definition, with each pair of stones put on a board.

use super::{describe, random_games};
use crate::gomoku::board::Board;
use crate::gomoku::board::links::Links;
use crate::gomoku::board::shape::{Class, Force};
use crate::gomoku::board::square::{Axis, Square};
use crate::platform::simd::{InstructionSet, with_simd};
use crate::rules::grid::DIRECTIONS;
use crate::rules::{Cell, Point, Position, Rule, Side, Size};

/// The class of a stone amid `window`, for which all but the side's own stones are walls.
fn class_amid(scratch: &mut Board, side: Side, window: [Cell; 9]) -> Class {
    let cells = (0..).zip(window).map(|(x, cell)| (Point::new(x, 0).into(), cell));
    scratch.set_up(scratch.rule(), Size::new(9, 5), cells, side, []);
    scratch.class(Point::new(4, 0).into(), Axis::Row, side)
}

fn links_by_definition(rule: Rule, position: &Position) -> Vec<(usize, usize)> {
    let (board, mut scratch, mut links) = (Board::new(rule, position), Board::new(rule, position), vec![]);
    for (source, side) in position.open_points().flat_map(|point| Side::BOTH.map(|side| (point, side))) {
        let (force, contest) = (board.force(source.into(), side), board.force(source.into(), !side));
        let least = if force >= Force::FOUR { Class::WideTwo } else { Class::OpenThree };
        for (axis, direction) in Axis::ALL.into_iter().zip(DIRECTIONS) {
            let threat = Force(force.0 - board.class(source.into(), axis, side).force().0);
            if force == Force::NONE || threat == Force::NONE && contest == Force::NONE {
                continue;
            }
            let reached = |force, steps: &[Force]| steps.iter().filter(|&&step| force >= step).count();
            let threat =
                reached(threat, &[Force::THREE, Force::DOUBLE_THREE, Force::FOUR, Force::FOUR_THREE]);
            let contest = reached(contest, &[Force::THREE, Force::FOUR]);
            let first_kind = ((usize::from(side == board.turn()) * 3 + contest) * 5 + threat) * Class::COUNT;

            let points = std::array::from_fn(|at| position.size().step(source, direction, at as i32 - 4));
            let window = points.map(|point| {
                let is_open = |cell: &Cell| [Cell::Empty, Cell::Stone(side)].contains(cell);
                point.map(|point| position.cell(point)).filter(is_open).unwrap_or(Cell::Dead)
            });
            let alone = class_amid(&mut scratch, side, window);
            for at in (0..9).filter(|&at| at != 4 && window[at] == Cell::Empty) {
                let mut paired = window;
                paired[at] = Cell::Stone(side);
                let class = class_amid(&mut scratch, side, paired);
                if class > alone && class >= least {
                    links.push((Square::from(points[at].unwrap()).index(), first_kind + class as usize));
                }
            }
        }
    }
    links.sort_unstable();
    links
}

#[test]
fn the_links_are_those_of_the_definition_on_every_instruction_set() {
    let mut total = 0;
    for (rule, position, _) in random_games(12, 5..=26, 5..40) {
        let (board, expected) = (Board::new(rule, &position), links_by_definition(rule, &position));
        let mut links = Links::new(position.size().cells());
        for set in InstructionSet::available() {
            with_simd!(set, |simd| links.find(simd, &board));
            let mut found: Vec<_> = links.iter().map(|(square, kind)| (square.index(), kind)).collect();
            found.sort_unstable();
            assert_eq!(found, expected, "{set} {}", describe(&position));
        }
        total += expected.len();
    }
    assert!(total > 1_000);
}
