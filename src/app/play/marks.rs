//! What is shown on each point of the board.

use super::game_state::GameState;
use crate::rules::{Cell, Point, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Emphasis {
    None,
    LastMove,
    WinningRow,
    Hint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Empty,
    /// A point on which the side to move would commit a foul.
    Forbidden,
    Stone(Side),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub content: Content,
    pub emphasis: Emphasis,
}

impl Mark {
    pub(super) fn at(game: &GameState, hint: Option<Point>, point: Point) -> Mark {
        let position = game.position();
        let content = match position.cell(point) {
            Cell::Stone(side) => Content::Stone(side),
            _ if !game.is_over() && position.foul(point).is_some() => Content::Forbidden,
            _ => Content::Empty,
        };
        let emphasis = match Some(point) {
            _ if position.winning_row().contains(&point) => Emphasis::WinningRow,
            point if point == position.stones().last().copied() => Emphasis::LastMove,
            point if point == hint => Emphasis::Hint,
            _ => Emphasis::None,
        };
        Mark { content, emphasis }
    }
}
