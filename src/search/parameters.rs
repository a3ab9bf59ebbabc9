//! How a tunable number is declared, and those of the driver, which every game shares.

/// A tunable number. Every value from `min` to `max` is safe, whatever the others are.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Parameter {
    pub name: &'static str,
    /// The default.
    pub value: i32,
    pub min: i32,
    pub max: i32,
    /// A change that is large enough to measure. SPSA nudges by this.
    pub step: i32,
    pub description: &'static str,
}

/// Declares a struct of parameters, each as `name = value, min..=max, step;` under one line of doc comment.
macro_rules! parameters {
    ($set:ident: $(#[doc = $doc:literal] $name:ident = $value:literal, $min:literal..=$max:literal, $step:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $set {
            $(#[doc = $doc] pub $name: i32,)*
        }

        impl Default for $set {
            fn default() -> $set {
                $set::DEFAULT
            }
        }

        impl $set {
            pub const DEFAULT: $set = $set { $($name: $value,)* };
            pub const DECLARED: &[$crate::search::parameters::Parameter] = &[$($crate::search::parameters::Parameter {
                name: stringify!($name),
                value: $value,
                min: $min,
                max: $max,
                step: $step,
                description: $doc.trim_ascii(),
            },)*];

            pub fn field(&mut self, name: &str) -> Option<&mut i32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use parameters;

parameters! {
    DriverParameters:
    /// The first iteration that has an aspiration window. Shallower scores swing too much to aim at.
    aspiration_depth = 5, 2..=20, 1;
    /// The first window widens by one for each this much that the score is from even.
    aspiration_score_per_widening = 16, 2..=128, 5;
    /// When a TT entry must go, each search since it was stored counts as this much less depth.
    tt_depth_per_age = 64, 0..=512, 24;
    /// The iterations spent after a proof, looking for a faster win or a slower loss.
    iterations_after_proof = 6, 0..=30, 2;
    /// A forced move is searched only to give it a score, for about this many nodes.
    nodes_when_forced = 10_000, 0..=1_000_000, 4_000;

    /// A move aims at the game's remaining time divided by this.
    time_moves_planned = 15, 2..=80, 3;
    /// The most that a difficult move may take, in percent of the aim.
    time_longest_stretch = 400, 100..=1_500, 80;
    /// In hundredths, how many such moves the time left must pay for.
    time_stretches_paid_for = 300, 100..=1_500, 60;
    /// The percent of the aim for a forced move.
    time_when_forced = 2, 0..=100, 1;
    /// The percent of the aim once there is a proof.
    time_when_proven = 30, 0..=200, 10;
    /// The percent of the aim when the best move has taken none of the nodes.
    time_when_contested = 190, 1..=600, 30;
    /// The percent of the aim when the best move has taken all of the nodes.
    time_when_unrivalled = 25, 1..=300, 8;
    /// The percent added for a change of best move in the last iteration.
    time_for_a_change = 20, 0..=200, 10;
    /// A percent is added for each point by which the score has lately fallen, up to this.
    time_for_a_fall = 80, 0..=300, 25;
    /// A percent is taken off for each point by which the score has lately risen, up to this.
    time_for_a_rise = 20, 0..=90, 8;
    /// The most points that one iteration's fall or rise counts for.
    time_largest_swing = 100, 0..=500, 30;
}
