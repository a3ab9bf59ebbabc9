//! Renju's fouls, fast and plain.

use fastrand::Rng;

use super::describe;
use crate::gomoku::board::Board;
use crate::rules::{Cell, Foul, Point, Position, Rule, Side, Size, Variant, notation};

fn diagram(black: &[Point], white: &[Point]) -> Position {
    let stones =
        |points: &[Point], side| points.iter().map(|&point| (point, Cell::Stone(side))).collect::<Vec<_>>();
    let cells = [stones(black, Side::Black), stones(white, Side::White)].concat();
    Position::from_diagram(Variant::Gomoku(Rule::Renju), Size::square(15), &cells, Side::Black).unwrap()
}

/// Black's forbidden points, on which both forms of the rule must agree.
fn fouls(position: &Position) -> Vec<Point> {
    let mut board = Board::new(Rule::Renju, position);
    let fast: Vec<_> =
        position.open_points().filter(|&point| board.is_foul(point.into(), Side::Black)).collect();
    let plain: Vec<_> = position.open_points().filter(|&point| position.foul(point).is_some()).collect();
    assert_eq!(fast, plain, "{}", describe(position));
    plain
}

/// The foul at `*` in a drawing whose corner is at c3.
fn foul_in(drawing: &str) -> Option<Foul> {
    let points = |mark: char| -> Vec<Point> {
        let rows = (2..).zip(drawing.split_whitespace());
        rows.flat_map(|(y, row)| {
            (2..).zip(row.chars()).filter(move |&(_, c)| c == mark).map(move |(x, _)| Point::new(x, y))
        })
        .collect()
    };
    let position = diagram(&points('X'), &points('O'));
    fouls(&position);
    position.foul(points('*')[0])
}

#[test]
fn the_kinds_of_foul() {
    assert_eq!(foul_in("XXX*XX"), Some(Foul::Overline));
    assert_eq!(foul_in("X.X*X.X"), Some(Foul::DoubleFour));
    let two_threes = "...X...
                      ...X...
                      .XX*...";
    assert_eq!(foul_in(two_threes), Some(Foul::DoubleThree));
    let a_five_outranks_an_overline = "XXX*XX
                                       ...X..
                                       ...X..
                                       ...X..
                                       ...X..";
    assert_eq!(foul_in(a_five_outranks_an_overline), None);
    let the_row_grows_only_by_an_overline = "......X
                                             ......X
                                             .....XX
                                             .O.XX*.
                                             .....XX
                                             ......X";
    assert_eq!(foul_in(the_row_grows_only_by_an_overline), None);
}

#[test]
fn fast_fouls_match_the_plain_rule() {
    let mut total = 0;
    for seed in 0..2_000 {
        let mut rng = Rng::with_seed(seed);
        let mut points: Vec<Point> = Size::new(rng.u8(6..=15), rng.u8(6..=15)).points().collect();
        rng.shuffle(&mut points);
        let (black, rest) = points.split_at(points.len() * rng.usize(15..40) / 100);
        total += fouls(&diagram(black, &rest[..rng.usize(..8)])).len();
    }
    assert!(total > 10_000, "only {total} fouls came up");
}

#[test]
#[ignore = "reads ../shared/data"]
fn published_positions_agree_on_every_point() {
    let text = std::fs::read_to_string("../shared/data/renju/forbidden.txt").unwrap();
    for line in text.lines() {
        let point = |text: &str| {
            text.split_once(',').map(|(x, y)| Point::new(x.parse().unwrap(), y.parse().unwrap())).unwrap()
        };
        let lists: Vec<Vec<Point>> =
            line.split(';').skip(1).map(|list| list.split_whitespace().map(point).collect()).collect();
        let [mut found, mut forbidden] = [fouls(&diagram(&lists[0], &lists[1])), lists[2].clone()];
        found.sort();
        forbidden.sort();
        assert_eq!(notation::pos(&found), notation::pos(&forbidden), "{line}");
    }
    assert_eq!(text.lines().count(), 152);
}
