//! The swap2 opening: one engine offers three stones, and the other picks a colour or offers two more.

use super::player::Reply;
use crate::rules::Point;

/// An engine's answer to SWAP2BOARD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    TakeBlack,
    Stones(Vec<Reply>),
}

impl Answer {
    pub fn parse(line: &str) -> Option<Answer> {
        if line.eq_ignore_ascii_case("SWAP") {
            return Some(Answer::TakeBlack);
        }
        let stones: Option<Vec<Reply>> = line.split_whitespace().take(4).map(Reply::parse).collect();
        stones.filter(|stones| !stones.is_empty()).map(Answer::Stones)
    }

    /// Whether the rule allows this answer with `stones` on the board.
    pub fn is_allowed(&self, stones: usize) -> bool {
        match self {
            Answer::TakeBlack => stones > 0,
            Answer::Stones(placed) => matches!((stones, placed.len()), (0, 3) | (3, 1 | 2) | (5, 1)),
        }
    }
}

pub(super) fn request(stones: &[Point]) -> String {
    format!("SWAP2BOARD\n{}DONE\n", stones.iter().map(|point| format!("{point}\n")).collect::<String>())
}
