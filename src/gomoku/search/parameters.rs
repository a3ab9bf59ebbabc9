//! The tuned numbers of gomoku's search. `pentad params` lists them, and experiments vary them by name.
//!
//! Depths are in sixteenths of a ply, scores in two-hundredths of a logit, and policy in
//! sixty-fourths of a bit. A move's *surprise* is how many bits short of certain its policy is.
//! The search relies on the ranges, and does not check them again.

use crate::search::parameters::parameters;

/// What stands for one in move counts, shares and logarithms.
pub(super) const SIXTEENTHS: i32 = 16;

parameters! {
    Parameters:
    /// Reverse futility pruning (RFP): a node this far above beta is cut off.
    rfp_margin = 20, -200..=1_000, 30;
    /// Added to the RFP margin for each ply of depth.
    rfp_margin_per_ply = 66, 0..=400, 16;
    /// Added to the RFP margin when the mover faces a threat.
    rfp_margin_under_threat = 155, -200..=1_000, 40;
    /// In sixteenths, added to the RFP margin for each point by which the value was corrected.
    rfp_margin_by_correction = 6, -16..=64, 4;
    /// The RFP margin counts a larger correction as this.
    rfp_largest_correction = 400, 0..=1_000, 100;
    /// In sixteenths, the share of the RFP margin that is proportional to the network's downside.
    rfp_margin_by_downside = 12, 0..=32, 3;
    /// In sixteenths, how far back towards beta the score of a node that RFP cuts off goes.
    rfp_softening = 7, 0..=16, 4;
    /// Razoring: a node this far below alpha only gets a quiescence search.
    razoring_margin = 84, -200..=2_000, 60;
    /// Added to the razoring margin for each ply of depth.
    razoring_margin_per_ply = 115, 0..=1_000, 30;
    /// In sixteenths, the share of the razoring margin that is proportional to the network's downside.
    razoring_margin_by_downside = 12, 0..=16, 4;

    /// Late move pruning (LMP): how many moves a node searches, in sixteenths like all that LMP adds.
    lmp_moves = 37, 0..=400, 14;
    /// Added to LMP's moves for each ply of depth.
    lmp_per_ply = 15, 0..=128, 8;
    /// Added to LMP's moves for the square of the depth in plies.
    lmp_per_ply_squared = 2, 0..=16, 1;
    /// Added to LMP's moves at a PV node.
    lmp_at_pv_node = 38, -128..=400, 30;
    /// Added to LMP's moves at a cut node.
    lmp_at_cut_node = -16, -200..=128, 16;
    /// Added to LMP's moves when the mover faces a threat.
    lmp_under_threat = -26, -200..=128, 16;
    /// Added to LMP's moves after a threat of the mover's own.
    lmp_in_chain = -14, -200..=128, 12;
    /// Added to LMP's moves for each logit by which the evaluation is below alpha.
    lmp_when_behind = -12, -128..=64, 12;
    /// Added to LMP's moves while the best score is `lmp_disappointment` below the evaluation.
    lmp_when_disappointed = 32, 0..=400, 16;
    /// How far below the evaluation the best score must be for `lmp_when_disappointed`.
    lmp_disappointment = 100, 0..=1_000, 40;
    /// Added to LMP's moves while all that were searched have lost.
    lmp_when_losing = 133, 0..=1_600, 80;
    /// In sixteenths, how many times as many moves are searched at the root.
    lmp_root_factor = 37, 1..=200, 8;
    /// More surprising moves are not searched.
    surprise_limit = 215, 0..=2_000, 50;
    /// Added to the surprise limit for each ply of depth.
    surprise_limit_per_ply = 55, 0..=400, 14;
    /// Added to the surprise limit for each logit by which the evaluation is below alpha.
    surprise_limit_when_behind = -60, -400..=200, 30;
    /// Pruning and reductions count an evaluation that is further below alpha as this far.
    largest_shortfall = 600, 0..=2_000, 120;
    /// Pruning and reductions count an evaluation that is further above alpha as this far.
    largest_surplus = 200, 0..=2_000, 80;

    /// Late move reductions (LMR): in sixteenths, the reduction for each bit of surprise.
    lmr_per_bit = 88, 0..=400, 20;
    /// In sixteenths, LMR for each bit of surprise and each doubling of the depth.
    lmr_per_bit_by_depth = 19, -32..=128, 8;
    /// In sixteenths, LMR for each doubling of the move's rank and each doubling of the depth.
    lmr_by_rank_and_depth = 26, -32..=200, 14;
    /// Added to LMR at a cut node.
    lmr_at_cut_node = 12, -64..=96, 7;
    /// Added to LMR at a PV node.
    lmr_at_pv_node = -32, -128..=64, 7;
    /// Added to LMR at the root.
    lmr_at_root = -16, -128..=64, 10;
    /// Added to LMR for a four.
    lmr_of_four = 2, -96..=96, 7;
    /// Added to LMR for a three.
    lmr_of_three = -21, -96..=96, 6;
    /// Added to LMR for a four that is played instead of answering a three.
    lmr_of_delay = 8, -96..=96, 9;
    /// Added to LMR for each logit by which the evaluation is below alpha.
    lmr_when_behind = 3, -32..=64, 4;
    /// Added to LMR for a logit by which the evaluation has fallen since the mover's last turn.
    lmr_when_losing_ground = 21, -32..=96, 6;
    /// Added to LMR for each reply that has lately cut off, up to four; two count as none.
    lmr_per_cutoff = 5, -16..=32, 3;
    /// Added to the depth of a reduced move that has passed alpha.
    lmr_research = -6, -48..=32, 6;
    /// Added to the depth of a reduced move for a logit by which it has passed alpha.
    lmr_research_by_margin = 5, -32..=64, 8;
    /// Internal iterative reduction (IIR): the depth that a node with no TT move loses.
    iir_reduction = 10, 0..=31, 7;
    /// The least depth for IIR.
    iir_depth = 65, 32..=400, 20;

    /// The depth that a four and its block cost together.
    four_cost = 10, 2..=32, 4;
    /// The depth that a three costs.
    three_cost = 12, 2..=32, 3;
    /// The depth that an answer to a three costs.
    defence_cost = 8, 2..=32, 4;
    /// The depth that a four costs if it puts off the answer to a three.
    delay_cost = 8, 2..=48, 5;
    /// After a threat of the mover's own, another costs this much less depth.
    chain_discount = 5, -8..=16, 3;
    /// After a threat of the mover's own, a quiet move costs this much more depth.
    chain_break_cost = 5, -8..=32, 3;
    /// In sixteenths, the depth that a node's first move costs for each bit of surprise.
    first_cost_per_bit = 90, 0..=400, 30;
    /// How far below depth zero a threat is still answered before quiescence begins.
    quiescence_delay = 4, 0..=64, 8;
    /// Singular extension: from this depth, the TT move is tested for being the only good one.
    singular_depth = 132, 32..=400, 20;
    /// By how much the TT entry's depth may fall short for the singular test.
    singular_shortfall = 44, 0..=160, 14;
    /// Beyond this score it does not matter whether a move is singular.
    singular_score_limit = 1_000, 0..=3_000, 200;
    /// In sixteenths, how far the other moves must fall below a singular one for each ply.
    singular_margin = 130, 0..=500, 28;
    /// The depth that a singular move gains.
    singular_extension = 5, 0..=32, 6;

    /// While the best score is this far below alpha, the point of the last refutation is tried next.
    refutation_gap = 441, 0..=3_000, 130;
    /// The surprise with which the point of the last refutation is tried.
    refutation_surprise = 186, 0..=1_000, 60;
    /// Policy added to the move that last cut off after the opponent's last move.
    counter_bonus = 120, 0..=600, 36;
    /// History: policy added to a move that has always cut off.
    history_bonus = 85, 0..=800, 60;
    /// Policy added to a move that has always cut off when a threat was faced or not, as now.
    threat_history_bonus = 105, 0..=800, 60;
    /// Policy added to a move that has always cut off after the same last move.
    reply_history_bonus = 82, 0..=800, 80;
    /// How far a cut-off moves the history's records, whose limit is 1,024.
    history_step = 17, 0..=256, 16;
    /// Added to the history's step for each ply of depth.
    history_step_per_ply = 17, 0..=128, 8;
    /// In sixteenths, the share of the history's step that a move loses when it has failed to cut off.
    history_penalty = 24, 0..=96, 6;
    /// In sixteenths, the share of the history's step for the records by last move.
    reply_history_rate = 42, 0..=160, 12;

    /// Pattern history: policy added to a move whose patterns have always beaten alpha.
    pattern_bonus = 175, 0..=800, 40;
    /// In sixteenths of `pattern_bonus`, what is taken from a move whose patterns have always failed.
    pattern_penalty = 9, 0..=16, 3;
    /// In sixty-fourths, how much the success of a node's first move counts in the pattern history.
    pattern_rate_of_first_success = 14, 0..=64, 8;
    /// In sixty-fourths, how much the failure of a node's first move counts in the pattern history.
    pattern_rate_of_first_failure = 29, 0..=64, 10;
    /// In sixty-fourths, how much the success of a later move counts in the pattern history.
    pattern_rate_of_late_success = 50, 0..=64, 12;
    /// In sixty-fourths, how much the failure of a later move counts in the pattern history.
    pattern_rate_of_late_failure = 7, 0..=64, 3;

    /// Correction history: the most that is added to a value for the errors seen after the same last move.
    correction_by_last_move = 155, 0..=600, 50;
    /// The largest correction for the errors seen after the same move before the last.
    correction_by_earlier_move = 46, 0..=600, 40;
    /// The largest correction for the errors seen after the same two moves.
    correction_by_both_moves = 94, 0..=600, 40;
    /// The largest correction for the errors seen after the same last move among the same patterns.
    correction_by_last_patterns = 120, 0..=600, 50;
    /// The largest correction for the errors seen after the same earlier move among the same patterns.
    correction_by_earlier_patterns = 100, 0..=600, 45;
    /// In sixty-fourths, how much of an error the correction history learns for each ply searched.
    correction_rate = 16, 0..=96, 7;
    /// The correction history counts larger errors, proofs among them, as this.
    correction_largest_error = 256, 0..=1_000, 70;
    /// Taken from the evaluation of a side whose last move was a threat.
    threat_discount = 25, -100..=200, 20;
    /// In sixty-fourths, how far an evaluation is drawn towards that of the position before.
    smoothing = 16, 0..=64, 6;
    /// Smoothing counts a larger gap between two evaluations as this.
    smoothing_largest_gap = 400, 0..=2_000, 100;

    /// A TT estimate this much deeper than a node is not replaced by its bound.
    tt_depth_kept = 95, 0..=400, 20;
    /// Half the width of the root's first aspiration window.
    aspiration_window = 29, 1..=400, 10;
    /// The nodes that one VCF search may take.
    vcf_nodes = 91, 2..=1_000, 24;

    /// In thousandths of the nodes so far, what the VCT search gets after an iteration.
    vct_share = 40, 0..=1_000, 16;
    /// The VCT search is skipped while the root's score is below this.
    vct_floor = -200, -3_000..=3_000, 100;
    /// The depth that each pass of the VCT search adds.
    vct_depth_step = 8, 1..=64, 3;
    /// The depth that a threat costs in the VCT search.
    vct_cost = 8, 1..=32, 3;
    /// In sixteenths, the depth that a threat costs in the VCT search for each bit of surprise.
    vct_cost_per_bit = 128, 0..=600, 40;
    /// The depth that the VCT's attacker loses for each logit by which the value is below `vct_trust`.
    vct_doubt = 4, 0..=32, 2;
    /// The value from which the VCT's attacker loses no depth.
    vct_trust = 400, -1_000..=3_000, 150;
    /// The most depth that the VCT's attacker loses, so that a deep enough search tries any position.
    vct_largest_doubt = 64, 0..=256, 16;
}
