//! The proof search, in two levels. docs/proofs.md explains it.
//!
//! The `tree` holds the positions near the root, and hands out a `job` for each of its leaves. A `solver`
//! runs it, and the `journal` keeps what was found. Both levels follow the least `cost`. The `prover`
//! drives them on every core, and an `attempt` on one, for a front end.

mod attempt;
mod cost;
mod job;
#[cfg(feature = "native")]
mod journal;
#[cfg(feature = "native")]
mod prover;
mod solver;
#[cfg(test)]
mod tests;
mod threat;
mod tree;

pub(crate) use attempt::Attempt;
pub(crate) use job::{Line, position_after};
#[cfg(feature = "native")]
pub(crate) use prover::{Budget, Limit, Prover, Work};
pub(crate) use threat::Threat;
pub(crate) use tree::{Book, Defences, Outcome};
