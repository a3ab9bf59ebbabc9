//! The winning moves of the proofs that have been kept. Unlike the TT, it gives up none for an estimate.

use std::collections::HashMap;

use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::search::Score;

/// Just under what a hash map of 65,536 slots holds.
const MOST_POSITIONS: usize = 57_000;

/// By a position's key, its winning move and the plies to the five. It serves one rule and one size.
#[derive(Default)]
pub(crate) struct ProofStore(HashMap<u64, (Square, u16)>);

impl ProofStore {
    /// The most memory that it takes, even while it grows.
    pub const BYTES: u64 = 2 << 20;

    /// The mover's winning move, with its score counted from the root.
    pub(super) fn get(&self, board: &Board) -> Option<(Square, Score)> {
        let &(square, plies) = self.0.get(&board.key())?;
        Some((square, Score::win_in(board.ply() + usize::from(plies))))
    }

    /// Keeps the mover's win, unless a faster one is kept already.
    pub(super) fn insert(&mut self, board: &Board, square: Square, score: Score) {
        if self.get(board).is_none_or(|(_, kept)| kept <= score) {
            let plies = score.plies_to_end().expect("the score is a win") - board.ply();
            self.insert_key(board.key(), square, plies as u16);
        }
    }

    /// A full store gives up its shorter half, since short wins are the quickest to prove again.
    fn insert_key(&mut self, key: u64, square: Square, plies: u16) {
        if self.0.len() >= MOST_POSITIONS {
            let mut lengths: Vec<u16> = self.0.values().map(|&(_, plies)| plies).collect();
            let median = *lengths.select_nth_unstable(MOST_POSITIONS / 2).1;
            self.0.retain(|_, (_, plies)| *plies > median);
            // Otherwise the marks of the removed entries could make the map double.
            self.0.shrink_to_fit();
        }
        self.0.insert(key, (square, plies));
    }

    pub fn is_half_full(&self) -> bool {
        self.0.len() >= MOST_POSITIONS / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_store_keeps_its_longest_wins_and_its_size() {
        let mut store = ProofStore::default();
        store.insert_key(0, Square::default(), 41);
        for key in 1..4 * MOST_POSITIONS as u64 {
            store.insert_key(key, Square::default(), 7 + 2 * (key % 10) as u16);
            let bytes = store.0.capacity() * 8 / 7 * (size_of::<(u64, (Square, u16))>() + 1);
            // While the map doubles, the old half is still there.
            assert!(bytes as u64 * 3 / 2 <= ProofStore::BYTES);
        }
        assert_eq!(store.0[&0].1, 41);
    }
}
