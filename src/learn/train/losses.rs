//! How far the network is from its targets.

use serde::{Deserialize, Serialize};

/// Sums over positions.
#[derive(Clone, Copy, Debug, Default, derive_more::AddAssign)]
pub(super) struct Losses {
    pub positions: f64,
    /// Cross-entropy, less the target's own entropy, in nats.
    pub value: f64,
    /// Of the win chance.
    pub squared_error: f64,
    pub policy_positions: f64,
    /// Minus the logarithm of the chance that the policy gives the search's move.
    pub policy: f64,
    pub best_moves_found: f64,
}

/// Mean losses after one pass over the data, in nats.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Epoch {
    pub epoch: u32,
    pub training_value: f64,
    pub training_policy: f64,
    pub validation_value: f64,
    pub validation_policy: f64,
    /// The share of validation positions in which the policy's favourite is the search's move.
    pub validation_accuracy: f64,
}

impl Epoch {
    pub(super) fn new(epoch: u32, training: &Losses, validation: &Losses) -> Epoch {
        Epoch {
            epoch,
            training_value: training.value / training.positions.max(1.0),
            training_policy: training.policy / training.policy_positions.max(1.0),
            validation_value: validation.value / validation.positions.max(1.0),
            validation_policy: validation.policy / validation.policy_positions.max(1.0),
            validation_accuracy: validation.best_moves_found / validation.policy_positions.max(1.0),
        }
    }
}
