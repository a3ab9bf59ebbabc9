//! One node of the main search, up to its move loop.
//!
//! A win or loss returned from here is always proven. Guesses prune only towards estimates.

use super::parameters::{Parameters, SIXTEENTHS};
use super::searcher::Searcher;
use crate::gomoku::board::MAX_PLY;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::gomoku::nnue::{LARGEST_DOWNSIDE, LARGEST_VALUE, USUAL_DOWNSIDE};
use crate::platform::simd::Simd;
use crate::search::transposition::{Bound, Entry};
use crate::search::worker::{Searched, Worker};
use crate::search::{Depth, PLY, SCORE_PER_LOGIT, Score, Window};

/// The score of a position in which many moves have lost and none has held, short of a proof.
pub(super) const HOPELESS: Score = Score::estimate(-LARGEST_VALUE - 1_000);

/// What is expected of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// On the principal variation: its exact score is wanted.
    Pv,
    /// One move should reach beta.
    Cut,
    /// No move should reach alpha.
    All,
}

impl Kind {
    /// The kind of the node after this one's first move.
    pub fn first_child(self) -> Kind {
        match self {
            Kind::Pv => Kind::Pv,
            Kind::Cut => Kind::All,
            Kind::All => Kind::Cut,
        }
    }
}

/// A node about to search its moves.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub kind: Kind,
    pub depth: Depth,
    pub window: Window,
    pub threat: Threat,
    /// What the network says, and that after correction.
    pub value: Score,
    pub evaluation: Score,
    /// How far the evaluation has risen since the mover's last turn, within a logit.
    pub gain: i32,
}

impl Node {
    /// How far the evaluation is below alpha, up to where more would say nothing new.
    #[inline(always)]
    pub fn shortfall(&self, p: &Parameters) -> i32 {
        (self.window.alpha.value() - self.evaluation.value()).min(p.largest_shortfall).max(-p.largest_surplus)
    }
}

impl<S: Simd> Searcher<'_, S> {
    /// The score, for the side that plays it, of the legal move `square`.
    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        worker: &mut Worker,
        square: Square,
        kind: Kind,
        depth: Depth,
        window: Window,
    ) -> Searched {
        worker.count_node(self.board.ply())?;
        worker.tt.prefetch(self.board.key_after(square));
        let score = self.simd.enter(
            #[inline(always)]
            || {
                self.board.play(square);
                self.search(worker, kind, depth, -window)
            },
        );
        self.undo();
        Ok(-score?)
    }

    #[inline(always)]
    fn search(&mut self, worker: &mut Worker, kind: Kind, depth: Depth, window: Window) -> Searched {
        let ply = self.board.ply();
        self.pv.clear(ply);
        // Static wins, and the threat that the mover must answer.
        let threat = match self.board.verdict(self.simd) {
            Verdict::Win { square, plies } => {
                self.history.refutations[ply] = square;
                return Ok(Score::win_in(ply + plies));
            }
            Verdict::Open(threat) => threat,
        };
        // One comparison serves the limit on plies and the database, so a search without one pays nothing for it.
        if (self.board.is_full() || ply.wrapping_sub(self.plain_plies.0) >= self.plain_plies.1)
            && let Some(score) = self.score_without_search(depth)
        {
            return Ok(score);
        }
        // Mate distance pruning: no win from here can be as fast as one already found.
        if window.alpha >= Score::win_in(ply + 3) {
            return Ok(window.alpha);
        }
        self.threats[ply] = threat;
        if threat == Threat::Four {
            return self.block_four(worker, kind, depth, window);
        }

        // TT cutoff.
        let entry = worker.tt.probe(self.board.key(), ply);
        if let Some(entry) = entry {
            let (is_deep, is_proof) = (entry.depth >= depth, is_proof(&entry));
            // The principal variation is searched again for the sake of its moves, but keeps its proofs.
            let suffices = if kind == Kind::Pv {
                is_deep && is_proof
            } else {
                entry.cuts_off(window) && (is_deep || is_proof)
            };
            if suffices {
                return Ok(entry.score);
            }
        }

        // Static evaluation: NNUE, then correction history and smoothing.
        let correction = self.corrections.correction(self.parameters, &self.board) + self.threat_discounts();
        let value = match entry.and_then(|entry| entry.evaluation) {
            Some(value) => value,
            None => self.value(),
        };
        let corrected = (value.value() + correction).clamp(-LARGEST_VALUE, LARGEST_VALUE);
        let evaluation = self.smoothed(Score::estimate(corrected));
        self.evaluations[ply] = evaluation;
        let earlier = if ply > 2 { self.evaluations[ply - 2] } else { evaluation };
        let gain = (evaluation.value() - earlier.value()).clamp(-SCORE_PER_LOGIT, SCORE_PER_LOGIT);
        let mut node = Node { kind, depth, window, threat, value, evaluation, gain };

        // Quiescence. A threat is answered first, because the evaluation is unreliable under one.
        if depth <= 0 {
            let must_answer =
                threat == Threat::Three || threat == Threat::FourThree && evaluation >= window.beta;
            if !must_answer || depth <= -self.parameters.quiescence_delay {
                return self.quiescence(worker, &node, entry);
            }
            node.depth = 1;
        }
        // Reverse futility pruning and razoring.
        if kind != Kind::Pv
            && let Some(score) = self.prune(worker, &node, entry)
        {
            return score;
        }
        // Internal iterative reduction (IIR): a node with no TT move has not mattered so far.
        if depth >= self.parameters.iir_depth
            && kind != Kind::All
            && entry.is_none_or(|entry| entry.best.is_none())
        {
            node.depth -= self.parameters.iir_reduction;
        }
        self.expand(worker, node, entry)
    }

    /// A draw where the board or the search has no more room, or else a stored proof or a deeper stored score.
    #[cold]
    #[inline(never)]
    fn score_without_search(&self, depth: Depth) -> Option<Score> {
        let ply = self.board.ply();
        if self.board.is_full() || ply >= MAX_PLY - 1 {
            return Some(Score::DRAW);
        }
        let fact = self.stored?.fact((0..ply).map(|earlier| self.board.step(earlier).square.into()))?;
        fact.holds_at((depth.max(1) as u32).div_ceil(PLY as u32)).then(|| fact.score.delayed(ply as i32))
    }

    /// The network has learned from threats that were worth making, but the search tries the others too.
    #[inline(always)]
    fn threat_discounts(&self) -> i32 {
        let ply = self.board.ply();
        let [theirs, ours] = [ply, ply - 1].map(|ply| i32::from(self.threats[ply] != Threat::None));
        (theirs - ours) * self.parameters.threat_discount
    }

    /// The search favours moves whose value the network overrates. The position before is a second opinion.
    #[inline(always)]
    fn smoothed(&self, evaluation: Score) -> Score {
        let (ply, largest) = (self.board.ply(), self.parameters.smoothing_largest_gap);
        // The root has no evaluation.
        let expected = if ply > 1 { -self.evaluations[ply - 1] } else { evaluation };
        let gap = (expected.value() - evaluation.value()).min(largest).max(-largest);
        evaluation + gap * self.parameters.smoothing / 64
    }

    /// A block costs no depth, since there is no choice. Only caro has more than one.
    #[inline(always)]
    fn block_four(&mut self, worker: &mut Worker, kind: Kind, depth: Depth, mut window: Window) -> Searched {
        let (ply, us) = (self.board.ply(), self.board.turn());
        let mut best = Score::loss_in(ply + Threat::Four.plies_to_loss());
        self.evaluations[ply] = -self.evaluations[ply - 1];
        for block in self.board.replies(self.simd, Threat::Four).unwrap_or_default().iter() {
            if best >= window.beta || self.board.is_foul(block, us) {
                continue;
            }
            best = best.max(self.try_move(worker, block, kind.first_child(), depth, window)?);
            if best > window.alpha {
                window.alpha = best;
                self.pv.extend(ply, block);
            }
        }
        Ok(best)
    }

    /// The mover stands pat on the evaluation, unless it has a win by VCF.
    #[inline(always)]
    fn quiescence(&mut self, worker: &mut Worker, node: &Node, entry: Option<Entry>) -> Searched {
        let (mut score, mut best) = (node.evaluation, None);
        let mut bound = Bound::Lower;
        if score < node.window.beta {
            bound = Bound::Exact;
            if let Some((square, win)) = self.vcf(worker)? {
                (score, best, bound) = (win, Some(square.index() as u16), Bound::Lower);
                self.history.refutations[self.board.ply()] = square;
                self.pv.clear(self.board.ply() + 1);
                self.pv.extend(self.board.ply(), square);
            }
        }
        let replaces = |old: Entry| {
            if is_proof(&old) {
                score.is_win() && score > old.score
            } else {
                score.is_win() || old.depth == 0
            }
        };
        if entry.is_none_or(replaces) {
            let entry = Entry { score, bound, depth: 0, evaluation: Some(node.value), best };
            worker.tt.store(self.board.key(), self.board.ply(), entry);
        }
        Ok(score)
    }

    /// Ends a node whose evaluation is far from the window. A search for a proof is never ended so.
    #[inline(always)]
    fn prune(&mut self, worker: &mut Worker, node: &Node, entry: Option<Entry>) -> Option<Searched> {
        if node.window.alpha.value().abs() >= HOPELESS.value().abs() - 1 {
            return None;
        }
        // The TT's bound is a better guess, if it lies on its own side of the evaluation.
        let better = entry.filter(|entry| {
            entry.cuts_off(Window::above(node.evaluation)) && entry.score.plies_to_end().is_none()
        });
        let guess = better.map_or(node.evaluation, |entry| entry.score);
        match self.reverse_futility_pruning(worker, node, entry, guess) {
            Some(score) => Some(Ok(score)),
            None => self.razoring(worker, node, entry, guess),
        }
    }

    /// A node whose `guess` is far above beta fails high without a search.
    #[inline(always)]
    fn reverse_futility_pruning(
        &mut self,
        worker: &Worker,
        node: &Node,
        entry: Option<Entry>,
        guess: Score,
    ) -> Option<Score> {
        let (p, beta) = (self.parameters, node.window.beta);
        if !self.is_safe_lead(node, guess.value() - beta.value()) {
            return None;
        }
        if entry.is_none() {
            let (score, evaluation) = (node.evaluation, Some(node.value));
            let entry = Entry { score, bound: Bound::Lower, depth: 0, evaluation, best: None };
            worker.tt.store(self.board.key(), self.board.ply(), entry);
        }
        Some(guess - (guess.value() - beta.value()) * p.rfp_softening / SIXTEENTHS)
    }

    /// Whether a search is unlikely to lose `lead`. The margin grows with all that makes the value unsure.
    #[inline(always)]
    fn is_safe_lead(&mut self, node: &Node, lead: i32) -> bool {
        let p = self.parameters;
        let by_depth = (p.rfp_margin + p.rfp_margin_per_ply * node.depth / PLY).max(0);
        let by_threat = if node.threat == Threat::None { 0 } else { p.rfp_margin_under_threat };
        let correction = (node.evaluation.value() - node.value.value()).abs().min(p.rfp_largest_correction);
        let usual = by_depth + by_threat + p.rfp_margin_by_correction * correction / SIXTEENTHS;
        let scaled = by_depth * p.rfp_margin_by_downside / SIXTEENTHS;
        let clears =
            |downside: i32| lead >= (usual + scaled * (downside - USUAL_DOWNSIDE) / USUAL_DOWNSIDE).max(0);
        // The downside may cost an evaluation, so it is asked for only if it decides.
        clears(0) && (clears(LARGEST_DOWNSIDE) || clears(self.downside()))
    }

    /// A node whose `guess` is far below alpha fails low, unless quiescence finds a win.
    #[inline(always)]
    fn razoring(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        entry: Option<Entry>,
        guess: Score,
    ) -> Option<Searched> {
        let p = self.parameters;
        // The value is an average, so a position that may fall far may also rise far.
        let usual = (p.razoring_margin + p.razoring_margin_per_ply * node.depth / PLY).max(0);
        let scaled = usual * p.razoring_margin_by_downside / SIXTEENTHS;
        let may_recover =
            |downside: i32| guess + (usual - scaled + scaled * downside / USUAL_DOWNSIDE) > node.window.alpha;
        if may_recover(0) || may_recover(LARGEST_DOWNSIDE) && may_recover(self.downside()) {
            return None;
        }
        if entry.is_some_and(|entry| entry.bound != Bound::Lower) {
            return Some(Ok(guess));
        }
        Some(self.quiescence(worker, node, entry).map(|score| if score.is_win() { score } else { guess }))
    }
}

/// Whether the entry proves its result, and so holds at any depth.
#[inline(always)]
pub(super) fn is_proof(entry: &Entry) -> bool {
    entry.score.is_win() && entry.bound != Bound::Upper
        || entry.score.is_loss() && entry.bound != Bound::Lower
}
