//! The network: a value and a policy from the line patterns of the empty cells.
//!
//! ```text
//! each empty cell:  four pattern rows and a row for each link, added and clipped: 32 channels
//! value:            their squares, summed in 3x3 regions -> dense 32 -> summed --+
//!                   their squares, summed over the board ------------------------+-> hidden 32 -> score, downside
//!                                                                                       |
//! policy:           a cell's channels . (rows for the threat and the last two moves + steering)
//! ```
//!
//! Everything is seen from the mover's side, and is symmetric under rotation and mirroring.

mod cells;
mod evaluator;
pub(crate) mod layout;
mod linked;
mod network;
mod prepared;
mod versions;

pub(crate) use evaluator::{BIT, Evaluator, LARGEST_DOWNSIDE, LARGEST_VALUE};
pub(crate) use network::Network;
pub(crate) use prepared::Prepared;
pub(crate) use versions::Version;
