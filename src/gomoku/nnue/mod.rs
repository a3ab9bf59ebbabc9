//! The network: a value and a policy from the line patterns of the empty cells.
//!
//! ```text
//! each empty cell:  four pattern rows, added and clipped      32 channels
//!   policy:         the cell's channels . weights chosen by the threat and the last two moves
//!   value:          cells summed in 3x3 regions -> dense 32 -> summed ----+
//!                   cells summed over the board -------------------------+-> dense 32 -> score
//! ```
//!
//! Everything is seen from the mover's side, and is symmetric under rotation and mirroring.

mod evaluator;
pub(crate) mod layout;
mod network;
mod prepared;

pub(crate) use evaluator::{BIT, Evaluator, LARGEST_VALUE};
pub(crate) use network::Network;
pub(crate) use prepared::Prepared;
