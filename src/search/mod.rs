//! Search that knows no game: plain minimax and alpha-beta, and the driver that every game shares.
//!
//! The `driver` runs iterative deepening on each thread. The `root` runs one iteration, with
//! aspiration windows and MultiPV. Below the root, a game's own [`NodeSearch`] takes over.

pub(crate) mod alphabeta;
pub(crate) mod clock;
mod depth;
pub(crate) mod driver;
mod fact;
mod limits;
mod minimax;
mod node_search;
pub(crate) mod parameters;
mod report;
mod root;
mod score;
mod stability;
pub(crate) mod stored;
pub(crate) mod transposition;
pub(crate) mod worker;

pub use alphabeta::best_move;
pub(crate) use depth::{Depth, PLY};
pub(crate) use fact::{Fact, Source};
pub use limits::{Limits, Stop};
pub use minimax::minimax;
pub(crate) use node_search::{NodeSearch, retain_unless_all_go};
pub(crate) use parameters::{DriverParameters, Parameter};
pub use report::{Line, Report};
pub use score::Score;
pub(crate) use score::{SCORE_PER_LOGIT, Window};
