//! What one thread has learned on top of the network. Most of it still holds at the game's next move.

use super::correction::CorrectionHistory;
use super::history::History;
use super::network_cache::NetworkCache;
use super::pattern_history::PatternHistory;

pub(crate) struct Experience {
    pub(super) history: History,
    pub(super) pattern_history: PatternHistory,
    pub(super) corrections: CorrectionHistory,
    pub(super) cache: NetworkCache,
}

impl Default for Experience {
    fn default() -> Experience {
        Experience {
            history: History::new(),
            pattern_history: PatternHistory::new(),
            corrections: CorrectionHistory::new(),
            cache: NetworkCache::new(),
        }
    }
}
