//! The proof checker. It knows the rules and the proof file, and nothing of the engine.
//!
//! `check` plays the strategy out on a plain `board`, and works out from each line's `zone` which
//! replies it need not try. docs/proofs.md gives the argument for why that is sound.

mod board;
mod check;
mod zone;

pub(crate) use board::Board;
pub(crate) use check::{Verified, verify};
pub(crate) use zone::Zone;
