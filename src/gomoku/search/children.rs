//! What a best-first search asks of a position: its likeliest moves, each with the score of quiescence.

use super::node::Kind;
use super::searcher::Searcher;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Verdict;
use crate::gomoku::nnue::BIT;
use crate::platform::simd::Simd;
use crate::search::worker::Worker;
use crate::search::{Score, Window};

impl<S: Simd> Searcher<'_, S> {
    /// At least `count` moves while all lose, and otherwise at most that many.
    pub fn children(&mut self, worker: &mut Worker, count: usize) -> Vec<(Square, Score)> {
        let threat = match self.verdict() {
            Verdict::Win { square, plies } => return vec![(square, Score::win_in(self.board.ply() + plies))],
            Verdict::Open(threat) => threat,
        };
        let (likely, us) = (self.board.replies(self.simd, threat).unwrap_or(self.board.candidates()), self.board.turn());
        let (mut children, mut best) = (Vec::new(), -Score::INFINITE);
        let mark = self.ordering.mark();
        let mut list = self.simd.enter(#[inline(always)] || self.rank_moves(&likely, None, threat));
        while let Some(ranked) = self.simd.enter(#[inline(always)] || self.ordering.next(&mut list)) {
            let is_enough = children.len() >= count || ranked.surprise > 6 * BIT;
            if best.is_win() || is_enough && !best.is_loss() || children.len() >= 3 * count {
                break;
            }
            if !self.board.is_foul(ranked.square, us) {
                let score = self.try_move(worker, ranked.square, Kind::Pv, 0, Window::FULL).unwrap_or_default();
                best = best.max(score);
                children.push((ranked.square, score));
            }
        }
        self.ordering.release(mark);
        children
    }

    pub fn enter(&mut self, square: Square) {
        self.play(square);
    }

    pub fn leave(&mut self) {
        self.undo();
    }
}
