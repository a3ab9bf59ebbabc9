//! The search for a win by continuous fours (VCF). It needs no evaluation, so its nodes are cheap.

use super::searcher::Searcher;
use crate::gomoku::board::MAX_PLY;
use crate::gomoku::board::shape::{Class, Force};
use crate::gomoku::board::square::{Axis, Square};
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::platform::simd::Simd;
use crate::search::Score;
use crate::search::worker::{Stopped, Worker};

/// A proven win for the attacker, if one was found.
type Proof = Result<Option<Score>, Stopped>;

impl<S: Simd> Searcher<'_, S> {
    /// A win for the side to move, who faces no four and has no static win, with its first move.
    #[inline(always)]
    pub(super) fn vcf(&mut self, worker: &mut Worker) -> Result<Option<(Square, Score)>, Stopped> {
        self.allow_vcf_nodes(worker);
        self.try_fours(worker, None)
    }

    /// The same, from the middle of a sequence whose `last` four has been blocked.
    pub(super) fn vcf_after(
        &mut self,
        worker: &mut Worker,
        last: Option<Square>,
    ) -> Result<Option<(Square, Score)>, Stopped> {
        self.allow_vcf_nodes(worker);
        self.simd.enter(
            #[inline(always)]
            || self.try_fours(worker, last),
        )
    }

    #[inline(always)]
    fn allow_vcf_nodes(&mut self, worker: &Worker) {
        self.vcf_deadline = worker.nodes() + self.parameters.vcf_nodes as u64;
    }

    /// Tries the fours that follow up the attacker's `last` stone; without one, all that build something.
    #[inline(always)]
    fn try_fours(
        &mut self,
        worker: &mut Worker,
        last: Option<Square>,
    ) -> Result<Option<(Square, Score)>, Stopped> {
        let us = self.board.turn();
        for square in self.board.cells_with(self.simd, us, Force::FOUR).iter() {
            let follows_up = |last| {
                square.axis_to(last).is_some_and(|axis| self.board.class(square, axis, us) >= Class::Three)
            };
            if last.is_none_or(follows_up)
                && self.four_builds(square)
                && let Some(score) = self.try_four(worker, square)?
            {
                return Ok(Some((square, score)));
            }
        }
        Ok(None)
    }

    /// Whether a four on `square` also prepares another line, or may be blocked only by a foul.
    #[inline(always)]
    fn four_builds(&self, square: Square) -> bool {
        let us = self.board.turn();
        // A two leads on only where it crosses another threat, and a closed two only where that is a four.
        let is_useful = |&&axis: &&Axis| match self.board.class(square, axis, us) {
            Class::Dead | Class::One | Class::OpenOne => false,
            Class::Two => self.board.greatest_force_along(square, axis, us) >= Force::FOUR,
            Class::OpenTwo | Class::WideTwo | Class::WidestTwo => {
                self.board.greatest_force_along(square, axis, us) >= Force::THREE
            }
            _ => true,
        };
        Axis::ALL.iter().filter(is_useful).count() > 1
            || self.board.rule().has_fouls(!us)
                && self
                    .board
                    .blocks(square, us)
                    .any(|block| self.board.force(block, !us) >= Force::DOUBLE_THREE)
    }

    fn try_four(&mut self, worker: &mut Worker, square: Square) -> Proof {
        self.simd.enter(
            #[inline(always)]
            || {
                let ply = self.board.ply();
                if worker.nodes() >= self.vcf_deadline
                    || ply + 2 >= MAX_PLY
                    || self.board.is_foul(square, self.board.turn())
                {
                    return Ok(None);
                }
                worker.count_node(ply)?;
                self.board.play(square);
                let proof = self.beat_every_block(worker, square);
                self.undo();
                proof
            },
        )
    }

    /// With the defender to move, who has no five of its own. Only caro has more than one block.
    #[inline(always)]
    fn beat_every_block(&mut self, worker: &mut Worker, four: Square) -> Proof {
        let (ply, defender) = (self.board.ply(), self.board.turn());
        let Some(blocks) = self.board.replies(self.simd, Threat::Four) else { return Ok(None) };
        let mut slowest = Score::win_in(ply + 2);
        for block in blocks.iter() {
            if self.board.is_foul(block, defender) {
                continue;
            }
            worker.count_node(ply)?;
            self.board.play(block);
            let proof = self.go_on(worker, four);
            self.undo();
            let Some(score) = proof? else { return Ok(None) };
            slowest = slowest.min(score);
        }
        Ok(Some(slowest))
    }

    #[inline(always)]
    fn go_on(&mut self, worker: &mut Worker, last: Square) -> Proof {
        match self.board.verdict(self.simd) {
            Verdict::Win { plies, .. } => Ok(Some(Score::win_in(self.board.ply() + plies))),
            // The block made a four. The attack goes on only if blocking that makes one too.
            Verdict::Open(Threat::Four) => {
                let us = self.board.turn();
                let blocks = self.board.replies(self.simd, Threat::Four).unwrap_or_default();
                match blocks.iter().find(|&block| self.board.force(block, us) >= Force::FOUR) {
                    Some(block) => self.try_four(worker, block),
                    None => Ok(None),
                }
            }
            Verdict::Open(_) => Ok(self.try_fours(worker, Some(last))?.map(|(_, score)| score)),
        }
    }
}
