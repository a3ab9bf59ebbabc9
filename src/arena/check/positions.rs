//! The positions that the checks set up.

use crate::rules::notation::parse_pos;
use crate::rules::{Point, Size};

/// Two sets of columns that [`crowded`] can leave open. Each takes two stones of either colour away.
pub(super) const GAPS: [[u8; 4]; 2] = [[3, 6, 9, 12], [4, 7, 10, 13]];
/// A balanced opening. Nothing is forced in it, so a search takes all the time that it is given.
pub(super) const QUIET: &str = "c4e8b7b9c8d5";

pub(super) fn points(pos: &str) -> Vec<Point> {
    parse_pos(pos).expect("our positions are in pos notation")
}

/// The moves that fill a board but for these columns of its top row, with no five in reach of anyone.
///
/// Even an engine that plays at random then shows whether it knows where the stones are. No gap is another's
/// mirror image or neighbour, so a wrong point also shows which mistake led to it.
///
/// ```text
/// X X O . X X . O X . O O . X O
/// O O X X O O X X O O X X O O X
/// X X O O X X O O X X O O X X O
/// ```
pub(super) fn crowded(size: Size, gaps: [u8; 4]) -> Vec<Point> {
    let stones = size.points().filter(|point| point.y > 0 || !gaps.contains(&point.x));
    let (black, white): (Vec<_>, Vec<_>) = stones.partition(|point| (point.x / 2 + point.y) % 2 == 0);
    itertools::interleave(black, white).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Rule, Variant};

    #[test]
    fn a_crowded_board_is_a_legal_game_that_no_move_can_win() {
        for (rule, side) in Rule::ALL.into_iter().flat_map(|rule| [(rule, 15), (rule, 20)]) {
            for gaps in GAPS {
                let (size, variant) = (Size::square(side), Variant::Gomoku(rule));
                let position = Position::from_moves(variant, size, &crowded(size, gaps)).unwrap();
                assert_eq!(position.open_points().collect::<Vec<_>>(), gaps.map(|x| Point::new(x, 0)));
                assert!(position.open_points().all(|point| position.clone().place(point) == Ok(None)));
            }
        }
    }
}
