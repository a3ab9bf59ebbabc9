//! The engine's settings.

use super::levels::MAX_STRENGTH;

/// Settings that last from one search to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Options {
    /// Search threads; 0 means one for each core. At most 8 a core and 1,024, as memory allows.
    pub threads: usize,
    /// The most bytes that the whole process may use. Honoured from 32 MiB up.
    pub max_memory: Option<u64>,
    /// The transposition table's size in bytes. By default it follows `max_memory` and the time limits.
    pub hash_size: Option<u64>,
    /// From 0, a beginner, to 100. Lower levels answer at once, and vary unless there is a seed.
    pub strength: u8,
    /// Seeds the choices that the engine makes by chance.
    pub seed: Option<u64>,
}

impl Default for Options {
    fn default() -> Options {
        Options { threads: 1, max_memory: None, hash_size: None, strength: MAX_STRENGTH, seed: None }
    }
}

impl Options {
    /// Sets [`Options::threads`].
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Options {
        Options { threads, ..self }
    }

    /// Sets [`Options::max_memory`].
    #[must_use]
    pub fn with_max_memory(self, max_memory: u64) -> Options {
        Options { max_memory: Some(max_memory), ..self }
    }

    /// Sets [`Options::hash_size`].
    #[must_use]
    pub fn with_hash_size(self, hash_size: u64) -> Options {
        Options { hash_size: Some(hash_size), ..self }
    }

    /// Sets [`Options::strength`].
    #[must_use]
    pub fn with_strength(self, strength: u8) -> Options {
        Options { strength, ..self }
    }

    /// Sets [`Options::seed`].
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Options {
        Options { seed: Some(seed), ..self }
    }
}
