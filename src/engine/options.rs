//! The engine's settings.

use super::strength::MAX_STRENGTH;

/// Settings that last from one search to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Search threads; 0 means one for each core. At most 8 a core and 1,024, as memory allows.
    pub threads: usize,
    /// The most bytes that the whole process may use. Honoured from 32 MiB up.
    pub max_memory: Option<u64>,
    /// The transposition table's size in bytes. By default it follows `max_memory` and the time limits.
    pub hash_size: Option<u64>,
    /// How many best lines to report (MultiPV), unless a search's [`Limits::lines`](crate::Limits::lines) says otherwise.
    pub lines: usize,
    /// From 0, a beginner, to 100. Lower levels answer at once, and vary unless there is a seed.
    pub strength: u8,
    /// Seeds the choices that the engine makes by chance.
    pub seed: Option<u64>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            max_memory: None,
            hash_size: None,
            lines: 1,
            strength: MAX_STRENGTH,
            seed: None,
        }
    }
}
