//! Gomoku's node search: a selective alpha-beta, built on threats and steered by the network's policy.
//!
//! Read `node` first and `expand` next: they take one node from its TT probe to the end of its move
//! loop. `vcf` and `vct` look only for wins by continuous fours and by continuous threats.

mod correction;
mod expand;
mod history;
mod movepick;
mod node;
mod parameters;
mod pv;
mod reductions;
mod root;
mod searcher;
mod vcf;
mod vct;

pub(crate) use parameters::Parameters;
pub(crate) use searcher::Searcher;
