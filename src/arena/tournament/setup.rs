//! A match as it is asked for, before any file is opened.

use crate::arena::{Openings, Plan, Program, Settings};
use crate::system::shard::Shard;

/// All that describes a match.
pub(crate) struct MatchSetup {
    pub settings: Settings,
    pub plan: Plan,
    pub shard: Shard,
    /// One for each of the settings' engines.
    pub programs: Vec<Program>,
    pub openings: Openings,
}
