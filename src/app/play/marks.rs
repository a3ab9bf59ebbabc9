//! What is shown on each point of the board.

use super::game_state::GameState;
use crate::records::{MainLine, Note};
use crate::rules::opening::Opening;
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
    /// An empty point with a letter on it: `?` for an offered fifth move, a label, or a variation's letter.
    Tag(char),
    Stone(Side),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub content: Content,
    pub emphasis: Emphasis,
    /// The number of the move that placed the stone.
    pub number: Option<usize>,
}

impl GameState {
    /// By row and then by column.
    pub(super) fn marks(&self, hint: Option<Point>) -> Vec<Vec<Mark>> {
        let (position, line) = (&self.position, MainLine::to(&self.record.tree, self.node));
        let (stones, tags, winning_row) = (line.stones(), self.tags(), position.winning_row());
        let mark = |point: Point| {
            let tag = tags.iter().find(|tag| tag.0 == point);
            let content = match position.cell(point) {
                Cell::Stone(side) => Content::Stone(side),
                _ if !self.is_over() && position.foul(point).is_some() => Content::Forbidden,
                _ => tag.map_or(Content::Empty, |tag| Content::Tag(tag.1)),
            };
            let emphasis = match Some(point) {
                _ if winning_row.contains(&point) => Emphasis::WinningRow,
                point if point == line.moves.last().map(|each| each.point) => Emphasis::LastMove,
                point if point == hint => Emphasis::Hint,
                _ => Emphasis::None,
            };
            Mark { content, emphasis, number: stones.get(&point).and_then(|stone| stone.1) }
        };
        let size = position.size();
        (0..size.height).map(|y| (0..size.width).map(|x| mark(Point::new(x, y))).collect()).collect()
    }

    fn tags(&self) -> Vec<(Point, char)> {
        let tree = &self.record.tree;
        let offers = self.opening.iter().flat_map(Opening::offers).map(|&point| (point, '?'));
        // A cell has room for one narrow letter, and X and O are stones.
        let labels = tree.notes(self.node).iter().filter_map(|note| match note {
            Note::Label(point, text) => {
                Some((*point, text.chars().next().filter(char::is_ascii_alphanumeric)?))
            }
            _ => None,
        });
        let branches = tree.children(self.node).filter(|&child| tree.is_variation(child));
        let branches = branches
            .filter_map(|child| tree.play(child)?.point)
            .zip(('a'..='n').chain(std::iter::repeat('+')));
        offers.chain(labels.filter(|label| !matches!(label.1, 'X' | 'O'))).chain(branches).collect()
    }
}
