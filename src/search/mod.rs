//! Game-independent search: the plain references, and the driver that every game shares.

pub(crate) mod alphabeta;
pub(crate) mod clock;
pub(crate) mod driver;
mod limits;
mod minimax;
mod pace;
mod report;
mod root;
mod score;
pub(crate) mod transposition;
pub(crate) mod worker;

pub use alphabeta::best_move;
pub use limits::{Limits, Stop};
pub use minimax::minimax;
pub use report::{Line, Report};
pub use score::Score;
pub(crate) use score::{SCORE_PER_LOGIT, Window};

use worker::{Searched, Stopped, Worker};

/// Remaining search depth in fixed point, so that reductions can be fractions of a ply.
pub(crate) type Depth = i32;

/// One whole move of [`Depth`].
pub(crate) const PLY: Depth = 16;

/// The search below the root. Each thread has its own, holding its own copy of the position.
pub(crate) trait NodeSearch: Send {
    type Move: Copy + Eq + Send;

    /// Every move worth considering at the root, best guess first. Never empty.
    fn root_moves(&mut self) -> Vec<Self::Move>;

    /// The score, for the root's mover, of playing `mv` and then searching `depth` further.
    /// Outside `window` it is a bound. The position is restored even if the search is stopped.
    fn search_move(&mut self, worker: &mut Worker, mv: Self::Move, depth: Depth, window: Window) -> Searched;

    /// The best line after the move just searched, if its score fell inside the window.
    fn continuation(&self) -> &[Self::Move];

    /// Half the width of the first window round an iteration's expected score.
    fn aspiration(&self) -> i32 {
        SCORE_PER_LOGIT / 8
    }

    /// The depth for a first look at a root move that is not the favourite; `None` to pass it over.
    fn scout_depth(&self, _mv: Self::Move, depth: Depth) -> Option<Depth> {
        Some(depth)
    }

    /// A move that provably wins, from a search that looks for nothing else. Asked after each iteration
    /// that ends in an estimate.
    fn find_win(
        &mut self,
        _worker: &mut Worker,
        _estimate: Score,
    ) -> Result<Option<(Self::Move, Score)>, Stopped> {
        Ok(None)
    }

    /// Whether no score since the last call has rested on a guess, so that deepening can add nothing.
    fn take_exactness(&mut self) -> bool {
        false
    }
}
