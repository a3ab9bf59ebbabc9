//! Opening rules, by which two players agree on the first stones and on who plays which colour.
//!
//! A rule is a `table` of steps, and an [`Opening`] follows one of them act by act.

mod fifths;
mod progress;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use progress::{Act, OffersUnknown, Opening, Task};
pub(crate) use table::{Choice, OpeningRule, SOOSYRV, SWAP2, Step};
