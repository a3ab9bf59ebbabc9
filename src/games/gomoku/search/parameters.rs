//! The search's tuned numbers. `pentad tune` varies them by name.
//!
//! Depths are in sixteenths of a ply, scores in two-hundredths of a logit, and policy in
//! sixty-fourths of a bit. A move's *surprise* is how many bits short of certain its policy is.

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
    futility = 40, 30;
    futility_per_ply = 60, 16;
    /// Added to that margin when the mover faces a threat.
    futility_threatened = 40, 40;
    /// A node this far below alpha only looks for a win by fours.
    razor = 150, 60;
    razor_per_ply = 100, 30;

    /// The moves searched, in sixteenths.
    width = 32, 14;
    width_per_ply = 24, 8;
    width_per_ply_squared = 2, 1;
    /// How many more are searched while all have lost.
    width_when_losing = 160, 80;
    /// More surprising moves are not searched.
    surprise_limit = 260, 50;
    surprise_limit_per_ply = 50, 14;

    /// The reduction of every move but the first.
    reduction = -10, 6;
    /// In sixteenths, for each bit of surprise.
    reduction_per_bit = 64, 20;
    /// In sixteenths, for each bit of surprise and each doubling of the depth.
    reduction_per_bit_by_depth = 16, 8;
    /// In sixteenths, for each doubling of the move's rank and each doubling of the depth.
    reduction_by_rank_and_depth = 32, 14;
    reduction_at_cut_node = 10, 7;
    reduction_at_pv_node = -12, 7;
    reduction_of_four = 0, 7;
    reduction_of_three = 0, 6;
    /// Of a four played instead of answering a three.
    reduction_of_delay = 8, 9;
    /// For each logit by which the evaluation is below alpha.
    reduction_when_behind = 4, 4;
    /// Of a node deep enough to have been searched before, that has no stored move.
    reduction_without_stored_move = 10, 7;

    /// What a four and its block cost together.
    four_cost = 14, 4;
    three_cost = 16, 3;
    /// What an answer to a three costs.
    defence_cost = 10, 4;
    /// From this depth, a stored move is tested for being the only good one.
    singular_depth = 96, 20;
    /// In sixteenths, how far the others must fall below it for each ply.
    singular_margin = 64, 28;
    singular_extension = 14, 6;

    /// Policy added to the move that last cut off at this ply.
    killer_bonus = 64, 36;
    /// Policy added to a move that has always cut off.
    history_bonus = 96, 50;
    /// The nodes that one search for a win by fours may take.
    fours_budget = 60, 24;
}
