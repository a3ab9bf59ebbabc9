//! The search for a win by continuous threats (VCT): the attacker makes only threes and fours.
//!
//! It finds narrow wins that the main search prunes, since their first moves look poor. Its failures
//! say nothing about a position's score, so the TT holds them under keys of their own.

use super::movepick::Ranked;
use super::parameters::SIXTEENTHS;
use super::searcher::Searcher;
use crate::gomoku::board::MAX_PLY;
use crate::gomoku::board::keys::Tag;
use crate::gomoku::board::shape::Force;
use crate::gomoku::board::square::{Square, SquareSet};
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::gomoku::nnue::BIT;
use crate::platform::simd::Simd;
use crate::search::transposition::{Bound, Entry};
use crate::search::worker::{Stopped, Worker};
use crate::search::{Depth, PLY, SCORE_PER_LOGIT, Score};

/// These turn a position's key into that of the failed attack from it, or of the defence in it that held.
const ATTACK: u64 = Tag::FailedAttack.key();
const DEFENCE: u64 = Tag::HeldDefence.key();
const DEEPEST: Depth = 40 * PLY;

/// A winning move and its score, if one was found.
type Win = Option<(Square, Score)>;

/// Why the search ended early. Nothing is stored on the way out.
enum Interrupted {
    Stopped,
    OutOfNodes,
}

impl From<Stopped> for Interrupted {
    fn from(_: Stopped) -> Interrupted {
        Interrupted::Stopped
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// Deepens the search for the mover's win, for about `nodes`, from where the TT says that it left off.
    pub(super) fn vct(&mut self, worker: &mut Worker, nodes: u64) -> Result<Win, Stopped> {
        self.vct_deadline = worker.nodes() + nodes;
        let mut depth = worker.tt.probe(self.board.key() ^ ATTACK, 0).map_or(0, |failure| failure.depth);
        let mark = self.ordering.mark();
        while depth < DEEPEST && worker.nodes() < self.vct_deadline {
            depth += self.parameters.vct_depth_step;
            let attacked = self.attack(worker, depth);
            self.ordering.release(mark);
            match attacked {
                Ok(None) | Err(Interrupted::OutOfNodes) => {}
                Ok(win) => return Ok(win),
                Err(Interrupted::Stopped) => return Err(Stopped),
            }
        }
        Ok(None)
    }

    fn attack(&mut self, worker: &mut Worker, depth: Depth) -> Result<Win, Interrupted> {
        self.simd.enter(
            #[inline(always)]
            || {
                let (ply, key) = (self.board.ply(), self.board.key());
                let threat = match self.board.verdict(self.simd) {
                    Verdict::Win { square, plies } => return Ok(Some((square, Score::win_in(ply + plies)))),
                    Verdict::Open(_) if ply + 2 >= MAX_PLY => return Ok(None),
                    Verdict::Open(Threat::Four) => return self.block_and_attack(worker, depth),
                    Verdict::Open(threat) => threat,
                };
                if let Some(Entry { score, bound: Bound::Lower | Bound::Exact, best: Some(best), .. }) =
                    worker.tt.probe(key, ply)
                    && score.is_win()
                {
                    return Ok(Some((Square::from_index(best.into()), score)));
                }
                let failure = worker.tt.probe(key ^ ATTACK, ply);
                if failure.is_some_and(|failure| failure.depth >= depth) {
                    return Ok(None);
                }
                let mut win = if failure.is_none() { self.vcf(worker)? } else { None };
                let mut evaluation = failure.and_then(|failure| failure.evaluation);
                if win.is_none() && depth > 0 {
                    let value = evaluation.unwrap_or_else(|| self.value());
                    evaluation = Some(value);
                    win = self.try_threats(worker, threat, depth - self.doubt(value))?;
                }
                let best = win.map(|(square, _)| square.index() as u16);
                let (key, score) = win.map_or((key ^ ATTACK, Score::DRAW), |(_, score)| (key, score));
                worker.tt.store(key, ply, Entry { score, bound: Bound::Lower, depth, evaluation, best });
                Ok(win)
            },
        )
    }

    /// The depth that the attacker loses in a position of this `value`.
    #[inline(always)]
    fn doubt(&self, value: Score) -> Depth {
        let p = self.parameters;
        ((p.vct_trust - value.value()) * p.vct_doubt / SCORE_PER_LOGIT).min(p.vct_largest_doubt).max(0)
    }

    /// The defender has made a four. After the block, the attack goes on if a threat stands.
    #[inline(always)]
    fn block_and_attack(&mut self, worker: &mut Worker, depth: Depth) -> Result<Win, Interrupted> {
        for block in self.board.replies(self.simd, Threat::Four).unwrap_or_default().iter() {
            if let Some(score) = self.try_threat(worker, block, depth)? {
                return Ok(Some((block, score)));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn try_threats(&mut self, worker: &mut Worker, threat: Threat, depth: Depth) -> Result<Win, Interrupted> {
        let mut moves = self.board.cells_with(self.simd, self.board.turn(), Force::THREE);
        if let Some(replies) = self.board.replies(self.simd, threat) {
            moves &= &replies;
        }
        if depth <= 0 || moves.is_empty() {
            return Ok(None);
        }
        let (p, mark) = (self.parameters, self.ordering.mark());
        let (mut list, mut win) = (self.rank_moves(&moves, None, threat), None);
        while win.is_none()
            && let Some(Ranked { square, surprise }) = self.ordering.next(&mut list)
            && let depth @ 1.. = depth - p.vct_cost_per_bit * surprise / (BIT * SIXTEENTHS)
        {
            win = self.try_threat(worker, square, (depth - p.vct_cost).max(0))?.map(|score| (square, score));
        }
        self.ordering.release(mark);
        Ok(win)
    }

    /// The attacker's score for playing `square`, if that wins.
    #[inline(always)]
    fn try_threat(
        &mut self,
        worker: &mut Worker,
        square: Square,
        depth: Depth,
    ) -> Result<Option<Score>, Interrupted> {
        if worker.nodes() >= self.vct_deadline {
            return Err(Interrupted::OutOfNodes);
        }
        if self.board.is_foul(square, self.board.turn()) {
            return Ok(None);
        }
        worker.count_node(self.board.ply())?;
        self.board.play(square);
        let proof = self.beat_every_reply(worker, depth);
        self.undo();
        proof
    }

    /// With the defender to move: the attacker's score, if it wins.
    fn beat_every_reply(&mut self, worker: &mut Worker, depth: Depth) -> Result<Option<Score>, Interrupted> {
        self.simd.enter(
            #[inline(always)]
            || {
                let (ply, key) = (self.board.ply(), self.board.key() ^ DEFENCE);
                let Verdict::Open(threat) = self.board.verdict(self.simd) else { return Ok(None) };
                let Some(replies) = self.board.replies(self.simd, threat) else { return Ok(None) };
                let entry = if threat == Threat::Four { None } else { worker.tt.probe(key, ply) };
                if entry.is_some_and(|entry| entry.depth >= depth) {
                    return Ok(None);
                }
                let held = entry.and_then(|entry| entry.best).map(|index| Square::from_index(index.into()));
                let mark = self.ordering.mark();
                let defence = self.defend(worker, threat, replies, held, depth)?;
                self.ordering.release(mark);
                match defence {
                    Defence::Falls(score) => return Ok(Some(score)),
                    Defence::Holds(_) if threat == Threat::Four => {}
                    Defence::Holds(square) => {
                        let (score, best) = (Score::DRAW, Some(square.index() as u16));
                        let entry = Entry { score, bound: Bound::Lower, depth, evaluation: None, best };
                        worker.tt.store(key, ply, entry);
                    }
                }
                Ok(None)
            },
        )
    }

    /// Tries the reply that `held` before, and only then asks the policy about the others.
    #[inline(always)]
    fn defend(
        &mut self,
        worker: &mut Worker,
        threat: Threat,
        mut replies: SquareSet,
        held: Option<Square>,
        depth: Depth,
    ) -> Result<Defence, Interrupted> {
        let (ply, defender) = (self.board.ply(), self.board.turn());
        let mut slowest = Score::win_in(ply + threat.plies_to_loss());
        let (mut held, mut list) = (held.filter(|&square| replies.contains(square)), None);
        while let Some(any) = replies.iter().next() {
            let square = match held.take() {
                Some(square) => square,
                None if threat == Threat::Four => any,
                None => {
                    let list = list.get_or_insert_with(
                        #[inline(always)]
                        || self.rank_moves(&replies, None, threat),
                    );
                    self.ordering.next(list).map_or(any, |ranked| ranked.square)
                }
            };
            replies.remove(square);
            if self.board.is_foul(square, defender) {
                continue;
            }
            worker.count_node(ply)?;
            self.board.play(square);
            let win = self.attack(worker, depth);
            self.undo();
            let Some((_, score)) = win? else { return Ok(Defence::Holds(square)) };
            slowest = slowest.min(score);
        }
        Ok(Defence::Falls(slowest))
    }
}

enum Defence {
    Holds(Square),
    /// With the attacker's score.
    Falls(Score),
}
