//! A proof, and its file. docs/proofs.md describes the format.
//!
//! Nothing here says whether a proof is sound: `verify` does, and `prove` makes one.

pub(crate) mod book;
mod claim;
pub(crate) mod encoding;
mod strategy;

pub(crate) use claim::{Claim, FORMAT, Proof, is_of_format};
pub(crate) use strategy::{Answer, NodeId, Strategy};
