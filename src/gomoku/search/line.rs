//! Lengthens a line that has only its first move.
//!
//! The PV table holds nothing after a move that was found by a cutoff, by the VCT search or in a kept
//! proof, or whose search was stopped. The TT still knows how the search went on.

use super::proof_store::ProofStore;
use super::searcher::Searcher;
use crate::gomoku::board::MAX_PLY;
use crate::gomoku::board::shape::Force;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::platform::simd::Simd;
use crate::search::Line;
use crate::search::transposition::TranspositionTable;

impl<S: Simd> Searcher<'_, S> {
    /// Continues a line of one move as far as the search has been, and no further than its `depth` or its
    /// proof. It gets at least a reply, unless the first move ends the game.
    pub fn complete_line(
        &mut self,
        tt: &TranspositionTable,
        store: &ProofStore,
        line: &mut Line,
        depth: u32,
    ) {
        let &[first] = &line.moves[..] else { return };
        let longest = line.score.plies_to_end().unwrap_or(depth.max(2) as usize).min(MAX_PLY - 1);
        let us = self.board.turn();
        let winner = line.score.plies_to_end().map(|_| if line.score.is_win() { us } else { !us });
        let mut square = Square::from(first);
        while line.moves.len() < longest && !self.ends_game(square) {
            self.play(square);
            let next = match winner == Some(self.board.turn()) {
                true => self.known_win(tt, store).map(|(square, _)| square),
                false => self.expected_move(tt, winner.is_some()),
            };
            // A line needs a reply, even if the TT has lost the proof of it.
            let Some(next) =
                next.or_else(|| (line.moves.len() == 1).then(|| self.expected_move(tt, true))?)
            else {
                break;
            };
            square = next;
            line.moves.push(square.into());
        }
        while self.board.ply() > 0 {
            self.undo();
        }
    }

    fn ends_game(&mut self, square: Square) -> bool {
        let us = self.board.turn();
        self.board.force(square, us) >= Force::FIVE || self.board.is_foul(square, us)
    }

    /// The TT move, or else the policy's choice. Where the search has not been, it must be told to `guess`.
    fn expected_move(&mut self, tt: &TranspositionTable, guess: bool) -> Option<Square> {
        let us = self.board.turn();
        let threat = match self.verdict() {
            Verdict::Win { square, .. } => return Some(square),
            Verdict::Open(threat) => threat,
        };
        let entry = tt.probe(self.board.key(), self.board.ply());
        if self.board.is_full() || entry.is_none() && threat != Threat::Four && !guess {
            return None;
        }
        let tt_move = entry.and_then(|entry| entry.best).map(|index| Square::from_index(index.into()));
        if let Some(square) = tt_move.filter(|&square| self.board.empty().contains(square)) {
            return Some(square);
        }
        let likely = self.board.replies(self.simd, threat).unwrap_or(self.board.candidates());
        let ranked = self.ranked(&likely, threat);
        ranked.iter().map(|ranked| ranked.square).find(|&square| !self.board.is_foul(square, us)).or_else(
            || {
                let legal = { *self.board.empty() }
                    .iter()
                    .filter(|&square| !self.board.is_foul(square, us))
                    .collect::<Vec<_>>();
                legal.into_iter().max_by_key(|&square| self.board.force(square, !us))
            },
        )
    }
}
