//! Black's fouls, stated plainly on a grid. The search's fast form is tested against this one.

use super::game::{Point, Side};
use super::grid::{Cell, DIRECTIONS, Direction, Grid};

/// Why a point is forbidden to black in renju.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Foul {
    /// Six or more in a row.
    #[strum(to_string = "overline")]
    Overline,
    /// Two fours at once, on one line or on two.
    #[strum(to_string = "double four")]
    DoubleFour,
    /// Two threes at once, each of which a legal move could make a straight four.
    #[strum(to_string = "double three")]
    DoubleThree,
}

/// The foul that black would commit on the empty `point`. The grid is left as it was.
pub(crate) fn foul(grid: &mut Grid, point: Point) -> Option<Foul> {
    if makes_five(grid, point) {
        return None;
    }
    if DIRECTIONS.iter().any(|&direction| grid.run(point, Side::Black, direction).len() > 5) {
        return Some(Foul::Overline);
    }
    grid.with_stone(point, Side::Black, |grid| {
        let fours = DIRECTIONS.map(|direction| fours(grid, point, direction));
        if fours.iter().map(|fours| fours.count()).sum::<usize>() >= 2 {
            return Some(Foul::DoubleFour);
        }
        let lines = DIRECTIONS.into_iter().zip(fours);
        let threes =
            lines.filter(|&(direction, fours)| fours == Fours::None && is_three(grid, point, direction));
        (threes.count() >= 2).then_some(Foul::DoubleThree)
    })
}

/// The fours that one stone is part of on one line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fours {
    None,
    One,
    /// `.XXXX.`: two ways to five, but one four.
    Straight,
    /// Such as `X.XXX.X`.
    Two,
}

impl Fours {
    fn count(self) -> usize {
        match self {
            Fours::None => 0,
            Fours::One | Fours::Straight => 1,
            Fours::Two => 2,
        }
    }
}

fn makes_five(grid: &Grid, point: Point) -> bool {
    DIRECTIONS.iter().any(|&direction| grid.run(point, Side::Black, direction).len() == 5)
}

/// The empty points at the two ends of the run through the black `stone`.
fn open_ends(grid: &Grid, stone: Point, direction: Direction) -> [Option<Point>; 2] {
    let run = grid.run(stone, Side::Black, direction);
    [run.first - 1, run.last + 1]
        .map(|steps| grid.size().step(stone, direction, steps).filter(|&end| grid.get(end) == Cell::Empty))
}

fn fours(grid: &Grid, stone: Point, direction: Direction) -> Fours {
    let ends = open_ends(grid, stone, direction).into_iter().flatten();
    match ends.filter(|&end| grid.run(end, Side::Black, direction).len() == 5).count() {
        0 => Fours::None,
        1 => Fours::One,
        _ if grid.run(stone, Side::Black, direction).len() == 4 => Fours::Straight,
        _ => Fours::Two,
    }
}

/// A three becomes a straight four by a move that is neither a foul nor a five.
fn is_three(grid: &mut Grid, stone: Point, direction: Direction) -> bool {
    let mut ends = straight_four_points(grid, stone, direction).into_iter().flatten();
    ends.any(|end| !makes_five(grid, end) && foul(grid, end).is_none())
}

/// Where a black stone, legal or not, makes a straight four of the row through `stone`.
fn straight_four_points(grid: &mut Grid, stone: Point, direction: Direction) -> [Option<Point>; 2] {
    open_ends(grid, stone, direction).map(|end| {
        end.filter(|&end| {
            grid.with_stone(end, Side::Black, |grid| fours(grid, stone, direction) == Fours::Straight)
        })
    })
}

/// Whether black's stone on the empty `point` would make two threes, if every straight four were legal.
/// A legal move that would not stays legal whatever white stones are added.
pub(crate) fn looks_like_double_three(grid: &mut Grid, point: Point) -> bool {
    grid.with_stone(point, Side::Black, |grid| {
        let looks_like_three =
            |&direction: &Direction| straight_four_points(grid, point, direction) != [None; 2];
        DIRECTIONS.into_iter().filter(looks_like_three).count() >= 2
    })
}

/// Stones on other points than these do not change what [`foul`] says of the empty `point`.
pub(crate) fn deciding_points(grid: &mut Grid, point: Point) -> Vec<Point> {
    let size = grid.size();
    let line = |direction| (-5..=5).filter_map(move |steps| size.step(point, direction, steps));
    let mut points: Vec<Point> = DIRECTIONS.into_iter().flat_map(line).collect();
    if looks_like_double_three(grid, point) {
        grid.with_stone(point, Side::Black, |grid| {
            for direction in DIRECTIONS {
                for end in straight_four_points(grid, point, direction).into_iter().flatten() {
                    points.extend(deciding_points(grid, end));
                }
            }
        });
    }
    points
}
