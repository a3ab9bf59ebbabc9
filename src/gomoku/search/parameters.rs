//! The search's tuned numbers. `pentad tune` varies them by name.
//!
//! Depths are in sixteenths of a ply, scores in two-hundredths of a logit, and policy in
//! sixty-fourths of a bit. A move's *surprise* is how many bits short of certain its policy is.

/// What stands for one in move counts, shares and logarithms.
pub(super) const SIXTEENTHS: i32 = 16;

/// Declares each parameter with its value, and the step by which tuning varies it.
/// `name as stored` gives the name that the parameter has in tuning files, if that differs.
macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident $(as $stored:ident)? = $value:literal, $step:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct Parameters {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Default for Parameters {
            fn default() -> Parameters {
                Parameters { $($name: $value,)* }
            }
        }

        impl Parameters {
            /// Each parameter's name in tuning files, its tuning step, and its value.
            pub fn entries(&mut self) -> Vec<(&'static str, i32, &mut i32)> {
                vec![$(([$(stringify!($stored),)? stringify!($name)][0], $step, &mut self.$name),)*]
            }
        }
    };
}

parameters! {
    /// Reverse futility pruning (RFP): a node this far above beta is cut off.
    rfp_margin as futility = 20, 30;
    rfp_margin_per_ply as futility_per_ply = 51, 16;
    /// Added to that margin when the mover faces a threat.
    rfp_margin_under_threat as futility_threatened = 155, 40;
    /// In sixteenths: added for each point by which the value was corrected, and the share of the margin
    /// that is proportional to the network's downside.
    rfp_margin_by_correction = 6, 4;
    rfp_margin_by_downside = 6, 3;
    /// In sixteenths, how far back towards beta such a node's score goes.
    rfp_softening as futility_softening = 7, 4;
    /// Razoring: a node this far below alpha only gets a quiescence search.
    razoring_margin as razor = 84, 60;
    razoring_margin_per_ply as razor_per_ply = 140, 30;

    /// Late move pruning (LMP): how many moves a node searches, in sixteenths.
    lmp_moves as width = 37, 14;
    lmp_per_ply as width_per_ply = 18, 8;
    lmp_per_ply_squared as width_per_ply_squared = 2, 1;
    lmp_at_pv_node as width_at_pv_node = 38, 30;
    lmp_at_cut_node as width_at_cut_node = -16, 16;
    lmp_under_threat as width_under_threat = -26, 16;
    /// After a threat of the mover's own.
    lmp_in_chain = -14, 12;
    /// For each logit by which the evaluation is below alpha.
    lmp_when_behind as width_when_behind = -12, 12;
    /// How many more are searched while the best score is `lmp_disappointment` below the evaluation.
    lmp_when_disappointed = 32, 16;
    lmp_disappointment = 100, 40;
    /// How many more are searched while all have lost.
    lmp_when_losing as width_when_losing = 133, 80;
    /// In sixteenths, how many times as many are searched at the root.
    lmp_root_factor as root_widening = 37, 8;
    /// More surprising moves are not searched.
    surprise_limit = 215, 50;
    surprise_limit_per_ply = 64, 14;
    /// For each logit by which the evaluation is below alpha.
    surprise_limit_when_behind = -60, 30;

    /// Late move reductions (LMR): the reduction of every move but the first.
    lmr_base as reduction = 0, 6;
    /// In sixteenths, for each bit of surprise.
    lmr_per_bit as reduction_per_bit = 88, 20;
    /// In sixteenths, for each bit of surprise and each doubling of the depth.
    lmr_per_bit_by_depth as reduction_per_bit_by_depth = 14, 8;
    /// In sixteenths, for each doubling of the move's rank and each doubling of the depth.
    lmr_by_rank_and_depth as reduction_by_rank_and_depth = 20, 14;
    lmr_at_cut_node as reduction_at_cut_node = 12, 7;
    lmr_at_pv_node as reduction_at_pv_node = -32, 7;
    lmr_at_root as reduction_at_root = -16, 10;
    lmr_of_four as reduction_of_four = 2, 7;
    lmr_of_three as reduction_of_three = -21, 6;
    /// Of a four played instead of answering a three.
    lmr_of_delay as reduction_of_delay = 8, 9;
    /// For each logit by which the evaluation is below alpha.
    lmr_when_behind as reduction_when_behind = 3, 4;
    /// For a logit by which the evaluation has fallen since the mover's last turn.
    lmr_when_losing_ground as reduction_when_losing_ground = 21, 6;
    /// For each reply that has lately cut off, up to four; two count as none.
    lmr_per_cutoff = 5, 3;
    /// Internal iterative reduction (IIR): what a node with no TT move loses, from `iir_depth` on.
    iir_reduction as reduction_without_stored_move = 10, 7;
    iir_depth as depth_of_stored_move = 65, 20;

    /// What a four and its block cost together.
    four_cost = 9, 4;
    three_cost = 11, 3;
    /// What an answer to a three costs.
    defence_cost = 7, 4;
    /// What a four costs that puts that answer off.
    delay_cost = 8, 5;
    /// After a threat of the mover's own, another costs this much less, and a quiet move this much more.
    chain_discount = 5, 3;
    chain_break_cost = 5, 3;
    /// In sixteenths, what a node's first move costs for each bit of surprise.
    first_cost_per_bit = 90, 30;
    /// Added to the depth of a reduced move that has passed alpha, and for a logit by which it has.
    lmr_research as second_look = -6, 6;
    lmr_research_by_margin as second_look_by_margin = 5, 8;
    /// How far below depth zero a threat is still answered before quiescence begins.
    quiescence_delay as horizon_under_threat = 4, 8;
    /// Singular extension: from this depth, the TT move is tested for being the only good one.
    singular_depth = 132, 20;
    /// By how much its own depth may fall short.
    singular_shortfall = 44, 14;
    /// In sixteenths, how far the others must fall below it for each ply.
    singular_margin = 130, 28;
    singular_extension = 5, 6;

    /// While the best score is this far below alpha, the point of the last refutation is tried next,
    /// with this surprise.
    refutation_gap = 441, 130;
    refutation_surprise = 186, 60;
    /// Policy added to the move that last cut off after the opponent's last move.
    counter_bonus = 120, 36;
    /// To a move that has always cut off: anywhere, when a threat was faced or not as now, and after
    /// the same last move.
    history_bonus = 85, 60;
    threat_history_bonus = 105, 60;
    reply_history_bonus = 82, 80;
    /// How far a cut-off moves those records, whose limit is 1,024.
    history_step = 17, 16;
    history_step_per_ply = 17, 8;
    /// In sixteenths of that: for a move that failed, and for the records by last move.
    history_penalty = 24, 6;
    reply_history_rate = 42, 12;

    /// Pattern history: policy added to a move whose patterns have always beaten alpha.
    pattern_bonus = 175, 40;
    /// In sixteenths of that, what is taken from a move whose patterns have always failed to.
    pattern_penalty = 9, 3;
    /// In sixty-fourths, how much one result counts: for a node's first move, and for a later one.
    pattern_rate_of_first_success = 14, 8;
    pattern_rate_of_first_failure = 29, 10;
    pattern_rate_of_late_success = 50, 12;
    pattern_rate_of_late_failure = 7, 3;

    /// Correction history: the most that is added to a value for the errors seen after the same moves.
    correction_by_last_move = 155, 50;
    correction_by_earlier_move = 46, 40;
    correction_by_both_moves = 94, 40;
    /// Likewise after each of those moves among the same patterns.
    correction_by_last_patterns = 120, 50;
    correction_by_earlier_patterns = 100, 45;
    /// In sixty-fourths, how much of an error is learned for each ply searched.
    correction_rate = 16, 7;
    /// In sixty-fourths, how far an evaluation is drawn towards that of the position before.
    smoothing = 11, 6;

    /// A TT estimate this much deeper than a node is not replaced by its bound.
    tt_depth_kept as depth_kept = 95, 20;
    /// Half the width of the root's first aspiration window.
    aspiration_window as aspiration = 29, 10;
    /// The nodes that one VCF search may take.
    vcf_nodes as fours_budget = 91, 24;

    /// In thousandths of the nodes so far, what the VCT search gets after an iteration.
    vct_share as threats_share = 40, 16;
    /// It gets none while the root's score is below this.
    vct_floor as threats_floor = -200, 100;
    /// The depth that a threat costs there, and in sixteenths, for each bit of surprise.
    vct_cost as threats_cost = 8, 3;
    vct_cost_per_bit as threats_cost_per_bit = 128, 40;
    /// The depth that the attacker loses for each logit by which the value is below `vct_trust`.
    vct_doubt as threats_doubt = 4, 2;
    vct_trust as threats_trust = 400, 150;
}
