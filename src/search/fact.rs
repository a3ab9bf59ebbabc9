//! A score that is kept from one search to another.

use super::score::Score;

/// A score for the side to move, with the depth in plies that it rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fact {
    pub score: Score,
    pub depth: u32,
}

impl Fact {
    /// The same fact, for the player of the move that leads to its position.
    pub fn for_mover(self) -> Fact {
        Fact { score: (-self.score).delayed(1), depth: self.depth + 1 }
    }

    /// The inverse of [`Fact::for_mover`].
    pub fn after_move(self) -> Fact {
        Fact { score: (-self.score).delayed(-1), depth: self.depth.saturating_sub(1) }
    }

    /// Whether a search of this depth has nothing to add. A proof holds at any depth.
    pub fn holds_at(self, depth: u32) -> bool {
        self.score.is_proven() || self.depth >= depth
    }
}

/// Why a line of a report is not the search's own choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Mark,
    Fact(Fact),
    Book,
}
