//! How promising a move looks. Only speed depends on it.

use super::bitboard::Bitboard;
use super::layout::{Bits, Layout, rows_within};

/// What each feature of the position after a move is worth. Fitted to the solver's node counts.
pub(super) struct Weights {
    threat: i32,
    /// A threat that must be blocked at once.
    forcing: i32,
    /// A threat on top of a playable cell, which closes that column to the opponent.
    closing: i32,
    /// A threat on top of another.
    stacked: i32,
    /// Playing just below a threat of our own, which lets it be blocked.
    spoiling: i32,
    /// For each column further from the centre.
    outwards: i32,
    /// A row that we can still complete and have a stone in, and one that we have two in.
    own_rows: [i32; 2],
    other_rows: [i32; 2],
}

/// For the side that must win.
pub(super) const ATTACK: Weights = Weights {
    threat: 65,
    forcing: 72,
    closing: 57,
    stacked: 256,
    spoiling: -277,
    outwards: -2,
    own_rows: [7, 18],
    other_rows: [-7, -2],
};

/// For the side that only has to last. Forcing moves use up the attacker's time.
pub(super) const DEFENCE: Weights = Weights {
    threat: 67,
    forcing: 172,
    closing: 43,
    stacked: 131,
    spoiling: -162,
    outwards: -22,
    own_rows: [9, 10],
    other_rows: [-15, -5],
};

impl Weights {
    /// The merit of the move to `cell`, in `column`, which gives the board `after`.
    #[inline(always)]
    pub fn merit<L: Layout>(
        &self,
        layout: &L,
        column: usize,
        cell: L::Bits,
        after: &Bitboard<L::Bits>,
    ) -> i32 {
        let playable = layout.playable(after.filled());
        // A threat just above one of the opponent's is never reached.
        let threats = after.other_threats & !(after.own_threats << 1);
        let own_rows = open_rows(layout, after.other, after.own);
        let other_rows = open_rows(layout, after.own, after.other);
        self.threat * threats.count()
            + self.forcing * i32::from((threats & playable).any())
            + self.closing * (threats & playable << 1).count()
            + self.stacked * i32::from((threats & threats << 1).any())
            + self.spoiling * i32::from((after.other_threats & cell << 1).any())
            + self.outwards * ((2 * column as i32 + 1 - i32::from(layout.size().width)).abs() >> 1)
            + self.own_rows[0] * own_rows[0]
            + self.own_rows[1] * own_rows[1]
            + self.other_rows[0] * other_rows[0]
            + self.other_rows[1] * other_rows[1]
    }
}

/// Of the level and diagonal rows free of `enemy`: how many hold one or more of `stones`, and two or more.
#[inline(always)]
pub(super) fn open_rows<L: Layout>(layout: &L, stones: L::Bits, enemy: L::Bits) -> [i32; 2] {
    let mut counts = [0; 2];
    for step in layout.crossing_steps() {
        let open = rows_within(layout.cells() ^ enemy, step);
        let (either, both) = (stones | stones >> step, stones & stones >> step);
        counts[0] += (open & (either | either >> (2 * step))).count();
        counts[1] += (open & (both | both >> (2 * step) | either & either >> (2 * step))).count();
    }
    counts
}

/// Every playable column, with wins first, moves that lose at once last, and the rest by merit.
pub(super) fn ranked_columns<L: Layout>(layout: &L, board: &Bitboard<L::Bits>, columns: &mut Vec<u8>) {
    let (playable, first) = (layout.playable(board.filled()), columns.len());
    let (winning, safe) = (board.winning_moves(layout), board.safe_moves(layout));
    let mut ranks = [(false, false, 0); super::layout::COLUMN_SLOTS];
    for column in 0..layout.size().width {
        let (index, cell) = (usize::from(column), playable & layout.columns()[usize::from(column)]);
        if cell.any() {
            let merit = ATTACK.merit(layout, index, cell, &board.after(layout, cell));
            ranks[index] = ((cell & winning).any(), (cell & safe).any(), merit);
            columns.push(column);
        }
    }
    columns[first..].sort_by_key(|&column| std::cmp::Reverse(ranks[usize::from(column)]));
}
