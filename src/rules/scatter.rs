//! Random stones, from which openings are made.

use fastrand::Rng;

use super::game::Point;
use super::grid::{Cell, Size};
use super::position::Position;

/// Plays `count` more moves, each on the point that `aim` picks for the position so far.
///
/// A point that is not empty is picked again, so `aim` must find an empty one sooner or later, or give up.
/// The result is `None` if `aim` gives up, or if a move is illegal or ends the game.
pub(crate) fn scatter(
    mut position: Position,
    count: usize,
    mut aim: impl FnMut(&Position) -> Option<Point>,
) -> Option<Position> {
    let wanted = position.stones().len() + count;
    while position.stones().len() < wanted {
        let point = aim(&position)?;
        if position.cell(point) == Cell::Empty && position.place(point) != Ok(None) {
            return None;
        }
    }
    Some(position)
}

/// A random point of the board, at most `reach` columns and `reach` rows from `centre`.
pub(crate) fn point_near(centre: Point, reach: u8, size: Size, rng: &mut Rng) -> Point {
    let mut near =
        |middle: u8, length: u8| rng.u8(middle.saturating_sub(reach)..length.min(middle + reach + 1));
    Point::new(near(centre.x, size.width), near(centre.y, size.height))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::{Setting, Variant};

    /// Scatters on a tic-tac-toe board, aiming at each of `cells` in turn.
    fn scattered(count: usize, cells: &[u8]) -> Option<usize> {
        let empty = Setting::classic(Variant::TICTACTOE).empty_position();
        let mut points = cells.iter().map(|cell| Point::new(cell % 3, cell / 3));
        scatter(empty, count, |_| points.next()).map(|position| position.stones().len())
    }

    #[test]
    fn a_taken_point_is_picked_again_and_a_finished_game_is_dropped() {
        assert_eq!(scattered(2, &[4, 4, 0, 1]), Some(2));
        assert_eq!(scattered(2, &[4, 4]), None);
        assert_eq!(scattered(4, &[0, 3, 1, 4, 2]), Some(4));
        assert_eq!(scattered(5, &[0, 3, 1, 4, 2, 8]), None);
    }

    #[test]
    fn near_points_fill_the_part_of_their_square_that_is_on_the_board() {
        let (size, mut rng) = (Size::new(9, 5), Rng::with_seed(1));
        let seen: HashSet<Point> =
            (0..500).map(|_| point_near(Point::new(1, 4), 2, size, &mut rng)).collect();
        assert_eq!(seen, size.points().filter(|point| point.x <= 3 && point.y >= 2).collect());
    }
}
