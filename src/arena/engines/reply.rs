//! What an engine answers when it is asked for a move or for a swap2 decision.

use super::stray::{first_word, has_keyword};
use crate::rules::notation::parse_coordinate;
use crate::rules::opening::Choice;
use crate::rules::{Point, Size};

/// The column and row that an engine named. They can be anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reply(pub i64, pub i64);

impl Reply {
    /// Reads `x,y`, ignoring any words after it.
    pub fn parse(line: &str) -> Option<Reply> {
        let (x, rest) = line.split_once(',')?;
        Some(Reply(parse_coordinate(x).ok()?, parse_coordinate(rest.split_whitespace().next()?).ok()?))
    }

    /// Reads `SUGGEST x,y`.
    pub fn suggested(line: &str) -> Option<Reply> {
        Reply::parse(first_word(line).1).filter(|_| has_keyword(line, "SUGGEST"))
    }

    pub fn on_board(self, size: Size) -> Option<Point> {
        Some(Point::new(self.0.try_into().ok()?, self.1.try_into().ok()?))
            .filter(|&point| size.contains(point))
    }
}

/// An engine's answer to SWAP2BOARD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Swap2Reply {
    TakeBlack,
    Stones(Vec<Reply>),
}

impl Swap2Reply {
    pub fn parse(line: &str) -> Option<Swap2Reply> {
        if line.eq_ignore_ascii_case("SWAP") {
            return Some(Swap2Reply::TakeBlack);
        }
        let stones: Option<Vec<Reply>> = line.split_whitespace().take(4).map(Reply::parse).collect();
        stones.filter(|stones| !stones.is_empty()).map(Swap2Reply::Stones)
    }

    /// What the engine means by it. The opening's step may not allow that.
    pub fn choice(&self) -> Choice {
        match self {
            Swap2Reply::TakeBlack => Choice::TakeBlack,
            Swap2Reply::Stones(stones) => Choice::of_stones(stones.len()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_point_is_taken_for_a_move() {
        for line in ["7,8", "7 , 8", "7,8 good luck"] {
            assert_eq!(Reply::parse(line), Some(Reply(7, 8)), "{line}");
        }
        for line in ["", "7", "7,", "7,8,1", "MESSAGE 7,8", "1,000,000 nodes", "7,8x"] {
            assert_eq!(Reply::parse(line), None, "{line}");
        }
    }
}
