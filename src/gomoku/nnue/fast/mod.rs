//! The fast path: the network in 16-bit integers, with each layer one vector wide, updated move by move.

mod cells;
mod evaluator;
mod tactical_cells;
mod weights;

pub(super) use evaluator::Evaluator;
pub(super) use weights::{SideWeights, plays};
