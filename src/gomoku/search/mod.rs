//! Gomoku's node search: a selective alpha-beta, built on threats and steered by the network's policy.
//!
//! Read `node` first and `expand` next: they take one node from its TT probe to the end of its move
//! loop. `vcf` and `vct` look only for wins by continuous fours and by continuous threats.
//! `proof_walk` and `line` work between iterations, on what the search has left in the TT.

mod correction;
mod expand;
mod experience;
mod history;
mod line;
mod movepick;
mod network_cache;
mod node;
mod parameters;
mod pattern_history;
mod proof_store;
mod proof_walk;
mod pv;
mod reductions;
mod root;
mod searcher;
mod vcf;
mod vct;

pub(crate) use experience::Experience;
pub(crate) use parameters::Parameters;
pub(crate) use proof_store::ProofStore;
pub(crate) use searcher::Searcher;
