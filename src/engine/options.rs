//! The engine's settings.

use super::levels::MAX_STRENGTH;

/// Settings that last from one search to the next.
#[derive(Clone, Debug, PartialEq, Eq, derive_setters::Setters)]
#[setters(prefix = "with_", strip_option)]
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
    /// Whether full strength uses the built-in proofs that black wins freestyle and standard gomoku on 15×15.
    #[cfg_attr(feature = "serde", serde(default = "uses_book"))]
    pub book: bool,
}

fn uses_book() -> bool {
    true
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            max_memory: None,
            hash_size: None,
            strength: MAX_STRENGTH,
            seed: None,
            book: uses_book(),
        }
    }
}
