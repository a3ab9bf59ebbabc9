//! Line classes, the incremental update and undo.

use itertools::Itertools;

use super::{describe, random_games};
use crate::gomoku::board::Board;
use crate::gomoku::board::shape::{Class, Force};
use crate::gomoku::board::square::{Axis, Square, SquareSet};
use crate::platform::simd::{InstructionSet, with_simd};
use crate::rules::grid::{DIRECTIONS, Direction, Grid};
use crate::rules::{Cell, Game, Point, Position, Rule, Side, Size, Variant};

/// A stone of `side` on `centre`, and the line through it.
struct Probe {
    rule: Rule,
    side: Side,
    centre: Point,
    direction: Direction,
}

impl Probe {
    /// The class by its definition, trying up to `stones` more; `Dead` if that is too few to tell.
    /// The grades within open twos and open threes are not told apart.
    fn class(&self, grid: &mut Grid, stones: usize) -> Class {
        let length = grid.run(self.centre, self.side, self.direction).len();
        let fouls = self.rule.has_fouls(self.side);
        if self.rule.wins_along(grid, self.centre, self.side, self.direction) {
            return Class::Five;
        } else if fouls && length > 5 {
            return Class::Foul;
        } else if stones == 0 {
            return Class::Dead;
        }
        let line = (-6..=6)
            .filter(|&steps| steps != 0)
            .filter_map(|steps| grid.size().step(self.centre, self.direction, steps));
        let empty: Vec<Point> = line.filter(|&point| grid.get(point) == Cell::Empty).collect();
        let mut after = |point, side, stones| grid.with_stone(point, side, |grid| self.class(grid, stones));
        let best = empty
            .iter()
            .map(|&point| after(point, self.side, stones - 1))
            .filter(|&class| class != Class::Foul)
            .max();
        match best {
            Some(Class::Five) if empty.iter().any(|&point| self.stops_five(grid, point, &empty)) => {
                Class::Four
            }
            Some(Class::Five) if fouls && length != 4 => Class::Foul,
            Some(Class::Five) => Class::OpenFour,
            Some(Class::OpenFour) => Class::OpenThree,
            Some(Class::Four) => Class::Three,
            Some(Class::OpenThree) => Class::OpenTwo,
            Some(Class::Three) => Class::Two,
            _ => Class::Dead,
        }
    }

    fn stops_five(&self, grid: &mut Grid, reply: Point, empty: &[Point]) -> bool {
        grid.with_stone(reply, !self.side, |grid| {
            let mut others = empty.iter().filter(|&&point| point != reply);
            others.all(|&point| grid.with_stone(point, self.side, |grid| self.class(grid, 0)) != Class::Five)
        })
    }
}

#[test]
fn line_classes_match_their_definition() {
    let mut seen = std::collections::HashSet::new();
    for (rule, position, mut rng) in random_games(60, 5..=26, 25..65) {
        let mut cells: Vec<_> = position.size().points().map(|point| (point, position.cell(point))).collect();
        let dead = rng.usize(..cells.len());
        cells[dead].1 = Cell::Dead;
        let position =
            Position::from_diagram(position.variant(), position.size(), &cells, Side::Black).unwrap();
        let (board, mut grid) = (Board::new(rule, &position), Grid::new(position.size()));
        cells.iter().for_each(|&(point, cell)| grid.set(point, cell));
        for centre in rng.choose_multiple(position.open_points(), 30) {
            for ((axis, direction), side) in
                Axis::ALL.into_iter().zip(DIRECTIONS).flat_map(|line| Side::BOTH.map(|side| (line, side)))
            {
                let fast = match board.class(centre.into(), axis, side) {
                    Class::One | Class::OpenOne => Class::Dead,
                    Class::WideTwo | Class::WidestTwo => Class::OpenTwo,
                    Class::WideThree => Class::OpenThree,
                    class => class,
                };
                let slow = Probe { rule, side, centre, direction }.class(&mut grid, 3);
                assert_eq!(fast, slow, "{centre} {axis:?} {side} in {}", describe(&position));
                seen.insert(slow);
            }
        }
    }
    assert_eq!(seen.len(), 9, "some class never came up: {seen:?}");
}

fn assert_surroundings_match_the_stones(board: &Board, position: &Position) {
    let in_sight = board.in_sight();
    for point in position.open_points() {
        let apart = |stone: &Point| (stone.x.abs_diff(point.x), stone.y.abs_diff(point.y));
        let [black, white] = Side::BOTH.map(|side| {
            let own = position.stones().iter().filter(|&&stone| position.cell(stone) == Cell::Stone(side));
            own.filter(|stone| matches!(apart(stone), (1, 2) | (2, 1))).count()
        });
        assert_eq!(board.knight_tally(point.into()), black + 9 * white, "{point} in {}", describe(position));
        let is_seen =
            position.stones().iter().any(|&stone| Square::from(stone).axis_to(point.into()).is_some());
        assert_eq!(in_sight.contains(point.into()), is_seen, "{point} in {}", describe(position));
    }
}

fn assert_matches_recount(board: &Board, position: &Position) {
    let fresh = Board::new(board.rule(), position);
    let state =
        |board: &Board| (board.key(), board.turn(), *board.empty(), board.candidates(), board.last_moves());
    assert_eq!(state(board), state(&fresh), "{}", describe(position));
    assert_eq!(board.lines, fresh.lines);
    for square in board.empty().iter() {
        assert_eq!(board.patterns_at(square), fresh.patterns_at(square), "{}", describe(position));
    }
    for (stone, side) in board.last_moves().into_iter().flatten().cartesian_product(Side::BOTH) {
        assert_eq!(board.force_when_played(stone, side), fresh.force_when_played(stone, side));
    }
    assert_surroundings_match_the_stones(board, position);
    for (set, side) in InstructionSet::available().flat_map(|set| Side::BOTH.map(|side| (set, side))) {
        let force = |square: Square| {
            Force(Axis::ALL.iter().map(|&axis| fresh.class(square, axis, side).force().0).sum())
        };
        let fours: SquareSet = fresh.empty().iter().filter(|&square| force(square) >= Force::FOUR).collect();
        let greatest = fresh.empty().iter().map(force).max().unwrap_or(Force::NONE);
        let scans = with_simd!(set, |simd| (
            board.cells_with(simd, side, Force::FOUR),
            board.greatest_forces(simd)[side.index()]
        ));
        assert_eq!(scans, (fours, greatest), "{set} {}", describe(position));
    }
}

#[test]
fn play_and_undo_match_a_recount() {
    for (rule, game, mut rng) in random_games(6, 5..=26, 10..25) {
        let mut position = Position::new(game.variant(), game.size()).unwrap();
        let mut board = Board::new(rule, &position);
        while let Some(&point) = game.stones().get(board.ply()) {
            if board.ply() > 0 && rng.u8(..4) == 0 {
                board.undo();
                position.take_back();
            } else {
                board.play(point.into());
                position.play(point);
            }
            assert_matches_recount(&board, &position);
        }
    }
}

#[test]
fn only_stones_that_were_played_in_turn_are_last_moves() {
    let stones = [(3, Side::Black), (5, Side::Black), (7, Side::White), (9, Side::White)];
    let cells = stones.map(|(x, side)| (Point::new(x, 7), Cell::Stone(side)));
    let position = Position::from_diagram(Variant::default(), Size::square(15), &cells, Side::Black).unwrap();
    let expected = [Some(cells[3].0.into()), None];
    assert_eq!(Board::new(Rule::Freestyle, &position).last_moves(), expected);
}
