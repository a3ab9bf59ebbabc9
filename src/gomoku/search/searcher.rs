//! The state of one thread's search. The other files of this folder give it its steps.

use super::correction::CorrectionHistory;
use super::experience::Experience;
use super::history::History;
use super::movepick::{MoveList, Ordering, Ranked};
use super::network_cache::{NetworkCache, list_key};
use super::parameters::Parameters;
use super::pattern_history::PatternHistory;
use super::pv::PvTable;
use crate::gomoku::board::square::{SQUARES, Square, SquareSet};
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::gomoku::board::{Board, MAX_PLY};
use crate::gomoku::nnue::{Evaluator, Prepared};
use crate::platform::simd::Simd;
use crate::rules::{Point, Position};
use crate::search::Score;
use crate::search::stored::{STORED_PLIES, Stored};

/// How a root move is first looked at.
#[derive(Clone, Copy, Default)]
pub(super) enum Prospect {
    /// Far from the stones: searched only if all others lose.
    #[default]
    Remote,
    /// It ignores a threat, and one node will show that.
    Refuted,
    Ranked {
        rank: u16,
        surprise: i16,
    },
}

/// One thread's search. It takes all its memory when it is made.
pub(crate) struct Searcher<'a, S: Simd> {
    pub(super) simd: S,
    pub(super) parameters: &'a Parameters,
    pub(super) board: Board,
    evaluator: Evaluator<'a>,
    cache: NetworkCache,
    pub(super) ordering: Ordering,
    pub(super) history: History,
    pub(super) pattern_history: PatternHistory,
    pub(super) corrections: CorrectionHistory,
    /// By ply, the evaluation of the last node that had one.
    pub(super) evaluations: [Score; MAX_PLY],
    /// By ply, the threat that the mover faces. The root counts as facing none.
    pub(super) threats: [Threat; MAX_PLY],
    /// By ply, the nodes that have cut off since the node two plies up began its moves.
    pub(super) cutoffs: [u8; MAX_PLY + 2],
    pub(super) pv: PvTable,
    /// The worker's node count at which the current VCF search gives up.
    pub(super) vcf_deadline: u64,
    /// The same for the VCT search.
    pub(super) vct_deadline: u64,
    pub(super) excluded: SquareSet,
    /// A win at the root that was proved before this search.
    pub earlier_win: Option<(Point, Score)>,
    pub(super) stored: Option<&'a Stored>,
    /// The plies that are neither looked up in `stored` nor too far from the root: the first, and how many.
    pub(super) plain_plies: (usize, usize),
    pub(super) root_threat: Threat,
    pub(super) prospects: [Prospect; SQUARES],
}

impl<'a, S: Simd> Searcher<'a, S> {
    pub fn new(
        simd: S,
        weights: &'a Prepared,
        parameters: &'a Parameters,
        position: &Position,
        excluded: &[Point],
        Experience { history, pattern_history, corrections, cache }: Experience,
    ) -> Searcher<'a, S> {
        let board = Board::new(weights.rule, position);
        Searcher {
            simd,
            parameters,
            evaluator: Evaluator::new(simd, weights, &board),
            ordering: Ordering::new(position.size().cells()),
            board,
            history,
            pattern_history,
            corrections,
            cache,
            evaluations: [Score::DRAW; MAX_PLY],
            threats: [Threat::None; _],
            cutoffs: [0; _],
            pv: PvTable::new(),
            vcf_deadline: 0,
            vct_deadline: 0,
            excluded: excluded.iter().map(|&point| point.into()).collect(),
            earlier_win: None,
            stored: None,
            plain_plies: (0, MAX_PLY - 1),
            root_threat: Threat::None,
            prospects: [Prospect::Remote; SQUARES],
        }
    }

    /// Takes proofs and deeper scores from `stored`, near the root.
    pub fn with_stored(mut self, stored: Option<&'a Stored>) -> Searcher<'a, S> {
        let first = if stored.is_some() { STORED_PLIES + 1 } else { 0 };
        (self.stored, self.plain_plies) = (stored, (first, MAX_PLY - 1 - first));
        self
    }

    pub fn into_experience(self) -> Experience {
        Experience {
            history: self.history,
            pattern_history: self.pattern_history,
            corrections: self.corrections,
            cache: self.cache,
        }
    }

    /// False only after a panic, which leaves the board where it struck.
    pub fn is_at_root(&self) -> bool {
        self.board.ply() == 0
    }

    /// For callers outside the node search, which need no inlined copy of their own.
    pub(super) fn play(&mut self, square: Square) {
        self.board.play(square);
    }

    /// Likewise.
    pub(super) fn verdict(&mut self) -> Verdict {
        self.simd.enter(
            #[inline(always)]
            || self.board.verdict(self.simd),
        )
    }

    #[inline(always)]
    pub(super) fn undo(&mut self) {
        self.board.undo();
        self.evaluator.undone(&self.board);
    }

    /// The network's value of the position.
    #[inline(always)]
    pub(super) fn value(&mut self) -> Score {
        let value = self.evaluator.value(self.simd, &self.board);
        self.cache.store_downside(self.board.key(), self.evaluator.downside(self.simd, &self.board));
        value
    }

    #[inline(always)]
    pub(super) fn downside(&mut self) -> i32 {
        self.cache.downside(self.board.key()).unwrap_or_else(
            #[inline(always)]
            || {
                let downside = self.evaluator.downside(self.simd, &self.board);
                self.cache.store_downside(self.board.key(), downside);
                downside
            },
        )
    }

    /// All of `moves`, best policy first.
    pub(super) fn ranked(&mut self, moves: &SquareSet, threat: Threat) -> Vec<Ranked> {
        let mark = self.ordering.mark();
        let mut list = self.simd.enter(
            #[inline(always)]
            || self.rank_moves(moves, None, threat),
        );
        let ranked = std::iter::from_fn(|| {
            self.simd.enter(
                #[inline(always)]
                || self.ordering.next(&mut list),
            )
        })
        .collect();
        self.ordering.release(mark);
        ranked
    }

    /// Orders `moves` for the side to move, by the network's policy and the histories.
    ///
    /// A move that has been `tried` is left out here and not before, so that the cache knows the list again.
    #[inline(always)]
    pub(super) fn rank_moves(
        &mut self,
        moves: &SquareSet,
        tried: Option<Square>,
        threat: Threat,
    ) -> MoveList {
        self.ordering.rank(
            self.simd,
            moves,
            tried,
            self.board.size().height.into(),
            #[inline(always)]
            |squares, policies| {
                self.cache.policies(
                    list_key(&self.board, threat, moves),
                    &mut policies[..squares.len()],
                    #[inline(always)]
                    |policies| self.evaluator.policy(self.simd, &self.board, threat, squares, policies),
                );
                self.history.adjust(self.simd, self.parameters, &self.board, threat, squares, policies);
                self.pattern_history.adjust(self.parameters, &self.board, squares, policies);
            },
        )
    }
}
