//! A position as a few words, copied for each move.

use super::layout::{Bits, Layout};
use super::value::{Bounds, Value};
use crate::rules::{Cell, Position};

/// A *threat* is an empty cell that would complete a row, whether or not it can be played yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bitboard<B> {
    /// The stones of the side to move.
    pub own: B,
    pub other: B,
    pub own_threats: B,
    pub other_threats: B,
    /// The number of empty cells.
    pub empty: i32,
}

impl<B: Bits> Bitboard<B> {
    pub fn new(layout: &impl Layout<Bits = B>, own: B, other: B) -> Bitboard<B> {
        let [own_threats, other_threats] = [own, other].map(|stones| layout.threats(stones, own | other));
        Bitboard { own, other, own_threats, other_threats, empty: (layout.cells() ^ own ^ other).count() }
    }

    /// `None` if the position has dead cells, which a bitboard cannot hold.
    pub fn from_position(layout: &impl Layout<Bits = B>, position: &Position) -> Option<Bitboard<B>> {
        let [own, other] = [position.turn(), !position.turn()].map(|side| {
            let stones = position.stones().iter().filter(|&&point| position.cell(point) == Cell::Stone(side));
            stones.fold(B::NONE, |bits, &point| bits | layout.cell(point))
        });
        Some(Bitboard::new(layout, own, other)).filter(|board| board.empty as usize == position.empty_cells())
    }

    #[inline(always)]
    pub fn filled(&self) -> B {
        self.own | self.other
    }

    /// The board after a stone lands on `cell`.
    #[inline(always)]
    pub fn after(&self, layout: &impl Layout<Bits = B>, cell: B) -> Bitboard<B> {
        self.after_known(cell, layout.threats(self.own | cell, self.filled() | cell))
    }

    /// The same, when the mover's new `threats` have been worked out already.
    #[inline(always)]
    pub fn after_known(&self, cell: B, threats: B) -> Bitboard<B> {
        Bitboard {
            own: self.other,
            other: self.own | cell,
            own_threats: self.other_threats & !cell,
            other_threats: threats,
            empty: self.empty - 1,
        }
    }

    #[inline(always)]
    pub fn winning_moves(&self, layout: &impl Layout<Bits = B>) -> B {
        self.own_threats & layout.playable(self.filled())
    }

    #[inline(always)]
    pub fn safe_moves(&self, layout: &impl Layout<Bits = B>) -> B {
        layout.safe_moves(self.filled(), self.other_threats)
    }

    /// What the next two plies show of the value.
    #[inline(always)]
    pub fn plain_bounds(&self, layout: &impl Layout<Bits = B>) -> Bounds {
        if self.winning_moves(layout).any() {
            Bounds::exactly(Value::win_in(1, self.empty))
        } else if self.safe_moves(layout).any() {
            Bounds { least: -Value::win_in(4, self.empty), most: Value::win_in(3, self.empty) }
        } else {
            Bounds::exactly(-Value::win_in(2, self.empty))
        }
    }

    /// Unique to the position: in each column, the mover's stones and a bit on top of the pile.
    #[inline(always)]
    pub fn key(&self, layout: &impl Layout<Bits = B>) -> B {
        self.own + self.filled() + layout.bottom()
    }

    /// The key that the position shares with its mirror image.
    #[inline(always)]
    pub fn shared_key(&self, layout: &impl Layout<Bits = B>) -> B {
        self.key(layout).min(layout.mirror(self.key(layout)))
    }
}
