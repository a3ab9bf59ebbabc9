//! The network: a value and a policy from the line patterns of the empty cells.
//!
//! ```text
//! each empty cell:  a row for each of its features, added and clipped: its channels
//! value:            their squares, summed in 3x3 regions -> dense -> summed --+
//!                   their squares, summed over the board ---------------------+-> hidden -> score, downside
//!                                                                                   |
//! policy:           a cell's channels . (rows for the threat and the last two moves + steering)
//! ```
//!
//! Everything is seen from the mover's side, and is symmetric under rotation and mirroring.
//!
//! `architecture` states this as a `graph` of `layers` over named tensors. That float model trains and
//! plays every architecture. `fast` plays one of them in integers, and is tested against it.

pub(crate) mod architecture;
mod evaluator;
mod fast;
mod float;
pub(crate) mod graph;
pub(crate) mod inputs;
pub(crate) mod layers;
pub(crate) mod migration;
mod network;
mod planes;
mod tactical;
pub(crate) mod tensor;
pub(crate) mod tensor_file;
mod units;

pub(crate) use evaluator::{Evaluator, Prepared};
pub(crate) use network::Network;
pub(crate) use units::{BIT, LARGEST_DOWNSIDE, LARGEST_VALUE, USUAL_DOWNSIDE};
