//! What a game must supply for the driver to search it.

use super::depth::Depth;
use super::score::{SCORE_PER_LOGIT, Score, Window};
use super::worker::{Searched, Stopped, Worker};

/// The search below the root. Each thread has its own, holding its own copy of the position.
pub(crate) trait NodeSearch: Send {
    type Move: Copy + Eq + Send;

    /// Every move worth considering at the root, best guess first. Never empty.
    fn root_moves(&mut self) -> Vec<Self::Move>;

    /// The score, for the root's mover, of playing `mv` and then searching `depth` further.
    /// Outside `window` it is a bound. The position is restored even if the search is stopped.
    fn search_move(&mut self, worker: &mut Worker, mv: Self::Move, depth: Depth, window: Window) -> Searched;

    /// The principal variation (PV) after the move just searched, if its score fell inside the window.
    fn pv(&self) -> &[Self::Move];

    /// Half the width of the first aspiration window.
    fn aspiration_window(&self) -> i32 {
        SCORE_PER_LOGIT / 8
    }

    /// The depth of the null-window search of a root move after the first. A game applies late move
    /// reductions here, and late move pruning by returning `None`.
    fn scout_depth(&self, _mv: Self::Move, depth: Depth) -> Option<Depth> {
        Some(depth)
    }

    /// A win at the root that was proved before this search. The root then looks only for a faster one.
    fn earlier_win(&self) -> Option<(Self::Move, Score)> {
        None
    }

    /// A proven win, from a search that looks for nothing else, such as gomoku's VCT search.
    /// The root asks after each iteration that ends in an estimate.
    fn find_win(
        &mut self,
        _worker: &mut Worker,
        _estimate: Score,
    ) -> Result<Option<(Self::Move, Score)>, Stopped> {
        Ok(None)
    }

    /// Whether every score since the last call came from finished games, not from the evaluation.
    /// If so, a deeper search can add nothing.
    fn take_exactness(&mut self) -> bool {
        false
    }
}

/// Narrows the moves of a root, which must keep one.
pub(crate) fn retain_unless_all_go<M>(moves: &mut Vec<M>, mut keep: impl FnMut(&M) -> bool) {
    if moves.iter().any(&mut keep) {
        moves.retain(keep);
    }
}
