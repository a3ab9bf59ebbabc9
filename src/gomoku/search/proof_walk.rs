//! Copies a proof out of the TT into the [`ProofStore`], by walking it through every defence.
//!
//! The walk stops at static wins, which the board shows by itself. Where the TT has lost a part of the
//! proof, that part is proved again. A position is stored only after all the positions below it.

use super::node::{Kind, Node};
use super::proof_store::ProofStore;
use super::searcher::Searcher;
use crate::gomoku::board::MAX_PLY;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::platform::simd::Simd;
use crate::rules::Point;
use crate::search::transposition::{Bound, TranspositionTable};
use crate::search::worker::{Searched, Stopped, Worker};
use crate::search::{PLY, Score, Window};

/// Every win is above this.
const NO_WIN: Score = Score::estimate(i32::MAX);
/// In plies. The worker's limits normally end the search for a lost part long before.
const DEEPEST_REPAIR: i32 = 40;
/// The VCT search's nodes in the first round of a repair. They double with each round.
const FIRST_VCT_NODES: u64 = 64;

/// A winning move, and its score counted from the root.
type Win = (Square, Score);

impl<S: Simd> Searcher<'_, S> {
    /// The root's win, if the board, the store or the TT shows one. It takes no search.
    pub fn recall_win(&mut self, tt: &TranspositionTable, store: &ProofStore) -> Option<(Point, Score)> {
        self.known_win(tt, store).map(|(square, score)| (square.into(), score))
    }

    /// Searches the root for a win and nothing else. It must have no static win.
    pub fn regain_win(&mut self, worker: &mut Worker) -> Option<(Point, Score)> {
        let Verdict::Open(threat) = self.verdict() else { return None };
        self.prove_again(worker, threat).ok().map(|(square, score)| (square.into(), score))
    }

    /// The root's win, if the whole of its proof has been kept.
    pub fn kept_win(&self, store: &ProofStore) -> Option<(Point, Score)> {
        store.get(&self.board).map(|(square, score)| (square.into(), score))
    }

    /// Keeps the proof that `point` wins with `score`. If it is stopped, the finished parts stay.
    pub fn keep_win(
        &mut self,
        worker: &mut Worker,
        store: &mut ProofStore,
        (point, score): (Point, Score),
    ) -> Result<(), Stopped> {
        let square = Square::from(point);
        let is_kept = store.get(&self.board).is_some_and(|kept| kept.0 == square && kept.1 >= score);
        let is_static = matches!(self.verdict(), Verdict::Win { square: winner, .. } if winner == square);
        if !is_kept && !is_static && score < Score::win_in(1) {
            self.walk_move(worker, store, square, score)?;
        }
        Ok(())
    }

    /// The fastest win that the board, the store or the TT shows for the mover.
    pub(super) fn known_win(&mut self, tt: &TranspositionTable, store: &ProofStore) -> Option<Win> {
        match self.verdict() {
            Verdict::Win { square, plies } => Some((square, Score::win_in(self.board.ply() + plies))),
            Verdict::Open(_) => faster(store.get(&self.board), self.tt_win(tt)),
        }
    }

    fn tt_win(&self, tt: &TranspositionTable) -> Option<Win> {
        let entry = tt.probe(self.board.key(), self.board.ply())?;
        let square = Square::from_index(entry.best?.into());
        let is_proof = entry.score.is_win() && entry.bound != Bound::Upper;
        (is_proof && self.board.empty().contains(square)).then_some((square, entry.score))
    }

    /// Keeps the winner's move `square`, which should reach `target`. Gives the score of what was kept.
    fn walk_move(
        &mut self,
        worker: &mut Worker,
        store: &mut ProofStore,
        square: Square,
        target: Score,
    ) -> Searched {
        worker.count_node(self.board.ply())?;
        self.play(square);
        let score = self.walk_defences(worker, store, target);
        self.undo();
        store.insert(&self.board, square, score?);
        score
    }

    /// With the loser to move. A move that ignores the threat leaves a static win.
    fn walk_defences(&mut self, worker: &mut Worker, store: &mut ProofStore, target: Score) -> Searched {
        let (ply, loser) = (self.board.ply(), self.board.turn());
        // Only two positions with one key could lead to a position that is not lost.
        let (Verdict::Open(threat), false) = (self.verdict(), self.board.is_full()) else {
            return Err(Stopped);
        };
        let replies = self.board.replies(self.simd, threat);
        let mut slowest = Score::win_in(ply + if replies.is_some() { threat.plies_to_loss() } else { 1 });
        for square in replies.unwrap_or(*self.board.empty()).iter() {
            if !self.board.is_foul(square, loser) {
                worker.count_node(ply)?;
                self.play(square);
                let score = self.walk_attack(worker, store, target);
                self.undo();
                slowest = slowest.min(score?);
            }
        }
        Ok(slowest)
    }

    /// With the winner to move.
    fn walk_attack(&mut self, worker: &mut Worker, store: &mut ProofStore, target: Score) -> Searched {
        let ply = self.board.ply();
        let threat = match self.verdict() {
            Verdict::Win { plies, .. } => return Ok(Score::win_in(ply + plies)),
            Verdict::Open(threat) => threat,
        };
        let kept = store.get(&self.board).map(|(_, score)| score);
        if let Some(kept) = kept.filter(|&kept| kept >= target) {
            return Ok(kept);
        }
        if ply + 3 >= MAX_PLY {
            return kept.ok_or(Stopped);
        }
        let (square, score) = match (self.proofs_move(worker, threat, target)?, kept) {
            (Some(win), _) if Some(win.1) > kept => win,
            (_, Some(kept)) => return Ok(kept),
            (_, None) => self.prove_again(worker, threat)?,
        };
        self.walk_move(worker, store, square, score.min(target))
    }

    /// The move that the proof made in a position that is won. The TT has no entry for a forced block
    /// or for the inside of a VCF, so these are worked out as the search did.
    fn proofs_move(
        &mut self,
        worker: &mut Worker,
        threat: Threat,
        target: Score,
    ) -> Result<Option<Win>, Stopped> {
        let mut win = self.tt_win(worker.tt);
        if threat == Threat::Four {
            let blocks = self.board.replies(self.simd, threat).unwrap_or_default();
            let only_block = blocks.iter().next().filter(|_| blocks.iter().count() == 1);
            return Ok(only_block.map(|block| (block, target)).or(win));
        }
        for last in [self.board.last_moves()[1], None] {
            if win.is_none_or(|(_, score)| score < target) {
                win = faster(win, self.vcf_after(worker, last)?);
            }
        }
        Ok(win)
    }

    /// Deepens the VCT search and the main search by turns, until one of them finds a win.
    fn prove_again(&mut self, worker: &mut Worker, threat: Threat) -> Result<Win, Stopped> {
        let value = self.value();
        self.evaluations[self.board.ply()] = value;
        for round in 0..DEEPEST_REPAIR {
            if let Some(win) = self.vct(worker, FIRST_VCT_NODES << round)? {
                return Ok(win);
            }
            let (depth, window) = ((round + 1) * PLY, Window::above(NO_WIN));
            let node = Node { kind: Kind::Cut, depth, window, threat, value, evaluation: value, gain: 0 };
            self.expand(worker, node, worker.tt.probe(self.board.key(), self.board.ply()))?;
            if let Some(win) = self.tt_win(worker.tt) {
                return Ok(win);
            }
        }
        Err(Stopped)
    }
}

/// `first`, unless `second` wins sooner.
fn faster(first: Option<Win>, second: Option<Win>) -> Option<Win> {
    if second.map(|(_, score)| score) > first.map(|(_, score)| score) { second } else { first }
}
