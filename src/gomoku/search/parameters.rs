//! The search's tuned numbers. `pentad tune` varies them by name.
//!
//! Depths are in sixteenths of a ply, scores in two-hundredths of a logit, and policy in
//! sixty-fourths of a bit. A move's *surprise* is how many bits short of certain its policy is.

/// What stands for one in widths, shares and logarithms.
pub(super) const SIXTEENTHS: i32 = 16;

/// Declares each parameter with its value, and the step by which tuning varies it.
macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $value:literal, $step:literal;)*) => {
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
            /// Each parameter's name, its tuning step, and its value.
            pub fn entries(&mut self) -> Vec<(&'static str, i32, &mut i32)> {
                vec![$((stringify!($name), $step, &mut self.$name),)*]
            }
        }
    };
}

parameters! {
    /// A node this far above beta is cut off.
    futility = 54, 30;
    futility_per_ply = 55, 16;
    /// Added to that margin when the mover faces a threat.
    futility_threatened = 130, 40;
    /// In sixteenths, how far back towards beta such a node's score goes.
    futility_softening = 5, 4;
    /// A node this far below alpha only looks for a win by fours.
    razor = 84, 60;
    razor_per_ply = 118, 30;

    /// The moves searched, in sixteenths.
    width = 49, 14;
    width_per_ply = 21, 8;
    width_per_ply_squared = 2, 1;
    width_at_pv_node = 38, 30;
    width_at_cut_node = -16, 16;
    width_under_threat = -26, 16;
    /// For each logit by which the evaluation is below alpha.
    width_when_behind = -12, 12;
    /// How many more are searched while all have lost.
    width_when_losing = 133, 80;
    /// In sixteenths, how many times as many are searched at the root.
    root_widening = 28, 8;
    /// More surprising moves are not searched.
    surprise_limit = 247, 50;
    surprise_limit_per_ply = 78, 14;

    /// The reduction of every move but the first.
    reduction = -6, 6;
    /// In sixteenths, for each bit of surprise.
    reduction_per_bit = 66, 20;
    /// In sixteenths, for each bit of surprise and each doubling of the depth.
    reduction_per_bit_by_depth = 35, 8;
    /// In sixteenths, for each doubling of the move's rank and each doubling of the depth.
    reduction_by_rank_and_depth = 52, 14;
    reduction_at_cut_node = 15, 7;
    reduction_at_pv_node = -30, 7;
    reduction_at_root = -16, 10;
    reduction_of_four = 2, 7;
    reduction_of_three = -15, 6;
    /// Of a four played instead of answering a three.
    reduction_of_delay = 8, 9;
    /// For each logit by which the evaluation is below alpha.
    reduction_when_behind = 3, 4;
    /// For a logit by which the evaluation has fallen since the mover's last turn.
    reduction_when_losing_ground = 21, 6;
    /// Of a node that has no stored move, from the depth at which it should have one.
    reduction_without_stored_move = 10, 7;
    depth_of_stored_move = 65, 20;

    /// What a four and its block cost together.
    four_cost = 13, 4;
    three_cost = 12, 3;
    /// What an answer to a three costs.
    defence_cost = 7, 4;
    /// What a four costs that puts that answer off.
    delay_cost = 8, 5;
    /// In sixteenths, what a node's first move costs for each bit of surprise.
    first_cost_per_bit = 60, 30;
    /// Added to the depth of a reduced move that has passed alpha, and for a logit by which it has.
    second_look = -10, 6;
    second_look_by_margin = 5, 8;
    /// How far past the horizon a three is still answered.
    horizon_under_threat = 4, 8;
    /// From this depth, a stored move is tested for being the only good one.
    singular_depth = 112, 20;
    /// By how much its own depth may fall short.
    singular_shortfall = 44, 14;
    /// In sixteenths, how far the others must fall below it for each ply.
    singular_margin = 48, 28;
    singular_extension = 12, 6;

    /// While the best score is this far below alpha, the point of the last refutation is tried next,
    /// with this surprise.
    refutation_gap = 441, 130;
    refutation_surprise = 186, 60;
    /// Policy added to the move that last cut off after the opponent's last move.
    counter_bonus = 95, 36;
    /// To a move that has always cut off: for the mover, for the opponent, when a threat was faced or
    /// not as now, and after the same last move.
    history_bonus = 298, 60;
    their_history_bonus = 18, 50;
    threat_history_bonus = 70, 60;
    reply_history_bonus = 82, 80;
    /// How far a cut-off moves those records, whose limit is 1,024.
    history_step = 17, 16;
    history_step_per_ply = 23, 8;
    /// In sixteenths of that: for a move that failed, and for the records by last move.
    history_penalty = 24, 6;
    reply_history_rate = 42, 12;

    /// The most that is added to a value for the errors seen after the same moves.
    correction_by_last_move = 170, 50;
    correction_by_earlier_move = 46, 40;
    correction_by_both_moves = 94, 40;
    /// In sixty-fourths, how much of an error is learned for each ply searched.
    correction_rate = 13, 7;

    /// A stored estimate this much deeper than a node is not replaced by its bound.
    depth_kept = 74, 20;
    /// Half the width of the root's first window.
    aspiration = 29, 10;
    /// The nodes that one search for a win by fours may take.
    fours_budget = 91, 24;

    /// In thousandths of the nodes so far, what the search for a win by threats gets after an iteration.
    threats_share = 40, 16;
    /// It gets none while the root's score is below this.
    threats_floor = -200, 100;
    /// The depth that a threat costs there, and in sixteenths, for each bit of surprise.
    threats_cost = 8, 3;
    threats_cost_per_bit = 128, 40;
    /// The depth that the attacker loses for each logit by which the value is below `threats_trust`.
    threats_doubt = 4, 2;
    threats_trust = 400, 150;
}
