//! The formulas of late move pruning (LMP) and late move reductions (LMR): how many of a node's
//! moves are searched, and how deeply each.

use super::movepick::{Ranked, log2};
use super::node::{Kind, Node};
use super::parameters::SIXTEENTHS;
use super::searcher::Searcher;
use crate::gomoku::board::shape::Force;
use crate::gomoku::board::threats::Threat;
use crate::gomoku::nnue::BIT;
use crate::platform::simd::Simd;
use crate::search::{Depth, PLY, SCORE_PER_LOGIT};

/// Every line must end, whatever the parameters.
const LEAST_COST: Depth = 2;

impl<S: Simd> Searcher<'_, S> {
    /// How many moves deserve a search at `depth`, in sixteenths.
    #[inline(always)]
    pub(super) fn usual_move_limit(&self, depth: Depth) -> i32 {
        let p = self.parameters;
        p.lmp_moves + p.lmp_per_ply * depth / PLY + p.lmp_per_ply_squared * depth * depth / (PLY * PLY)
    }

    /// The same for this node.
    #[inline(always)]
    pub(super) fn move_limit(&self, node: &Node) -> i32 {
        let p = self.parameters;
        let by_kind = match node.kind {
            Kind::Pv => p.lmp_at_pv_node,
            Kind::Cut => p.lmp_at_cut_node,
            Kind::All => 0,
        };
        let by_threat = if node.threat == Threat::None { 0 } else { p.lmp_under_threat };
        let by_score = p.lmp_when_behind * node.shortfall(p) / SCORE_PER_LOGIT;
        let by_chain = i32::from(self.is_in_chain()) * p.lmp_in_chain;
        (self.usual_move_limit(node.depth) + by_kind + by_threat + by_chain + by_score).max(1)
    }

    /// The surprise of the least likely move that this node searches.
    #[inline(always)]
    pub(super) fn surprise_limit(&self, node: &Node) -> i32 {
        let p = self.parameters;
        p.surprise_limit
            + p.surprise_limit_per_ply * node.depth / PLY
            + p.surprise_limit_when_behind * node.shortfall(p) / SCORE_PER_LOGIT
    }

    /// The depth that a move uses up. Forcing play has few branches, so it costs less than a ply.
    /// A first move is never reduced, so it pays for its surprise here.
    #[inline(always)]
    pub(super) fn cost(&self, threat: Threat, ranked: Ranked, is_late: bool) -> Depth {
        let (p, force) = (self.parameters, self.board.force(ranked.square, self.board.turn()));
        let chain = i32::from(self.is_in_chain());
        let by_move = match (threat, force) {
            (Threat::Three, force) if force < Force::FOUR => p.defence_cost,
            (Threat::Three, _) => p.delay_cost,
            (_, force) if force >= Force::FOUR => p.four_cost - chain * p.chain_discount,
            (_, force) if force >= Force::THREE => p.three_cost - chain * p.chain_discount,
            _ => PLY + chain * p.chain_break_cost,
        };
        let doubt = if is_late { 0 } else { p.first_cost_per_bit * ranked.surprise / (BIT * SIXTEENTHS) };
        (by_move + doubt).max(LEAST_COST)
    }

    /// Whether the mover's last move was a threat. Such a move seldom pays unless another follows.
    #[inline(always)]
    fn is_in_chain(&self) -> bool {
        self.threats[self.board.ply().saturating_sub(1)] != Threat::None
    }

    /// How much shallower the first search of a late move is.
    #[inline(always)]
    pub(super) fn late_move_reduction(&self, node: &Node, ranked: Ranked, rank: usize) -> Depth {
        let p = self.parameters;
        let doublings = log2((node.depth + PLY) as u32, SIXTEENTHS) - log2(PLY as u32, SIXTEENTHS);
        let per_bit = p.lmr_per_bit + p.lmr_per_bit_by_depth * doublings / SIXTEENTHS;
        let by_rank = p.lmr_by_rank_and_depth * log2(rank as u32 + 1, SIXTEENTHS) * doublings
            / (SIXTEENTHS * SIXTEENTHS);
        let by_kind = match node.kind {
            Kind::Pv => p.lmr_at_pv_node,
            Kind::Cut => p.lmr_at_cut_node,
            Kind::All => 0,
        };
        let by_move = match self.board.force(ranked.square, self.board.turn()) {
            force if force >= Force::FOUR && node.threat == Threat::Three => p.lmr_of_delay,
            force if force >= Force::FOUR => p.lmr_of_four,
            force if force >= Force::THREE => p.lmr_of_three,
            _ => 0,
        };
        let by_score =
            (p.lmr_when_behind * node.shortfall(p) - p.lmr_when_losing_ground * node.gain) / SCORE_PER_LOGIT;
        (per_bit * ranked.surprise / BIT + by_rank) / SIXTEENTHS + by_kind + by_move + by_score
    }

    /// Added to that below the root: where move after move has been refuted, the next one will be too.
    #[inline(always)]
    pub(super) fn cutoff_reduction(&self) -> Depth {
        self.parameters.lmr_per_cutoff * (i32::from(self.cutoffs[self.board.ply() + 1].min(4)) - 2)
    }

    /// The depth of the re-search of a reduced move that has beaten alpha by `margin`.
    #[inline(always)]
    pub(super) fn research_depth(&self, node: &Node, depth: Depth, margin: i32) -> Depth {
        let p = self.parameters;
        let change =
            p.lmr_research + p.lmr_research_by_margin * margin.min(SCORE_PER_LOGIT) / SCORE_PER_LOGIT;
        (depth + change).min(node.depth - LEAST_COST)
    }
}
