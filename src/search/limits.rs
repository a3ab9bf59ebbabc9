//! What ends a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::platform::time::Instant;

/// The limits of one search. With none of time, depth or nodes, it takes at most one second.
///
/// With one thread and only depth or node limits, a search repeats exactly on every machine.
#[derive(Clone, Debug, Default, derive_setters::Setters)]
#[setters(prefix = "with_", strip_option)]
#[non_exhaustive]
pub struct Limits {
    /// The most that this move may take. Zero means at once.
    pub turn_time: Option<Duration>,
    /// What remains for all our moves in this game, this one included.
    pub time_left: Option<Duration>,
    /// What is added to the game's clock for each move.
    pub increment: Duration,
    /// When the clock started, if that was before the search was called.
    #[setters(skip)]
    pub started: Option<Instant>,
    /// The deepest iteration, in plies.
    pub depth: Option<u32>,
    /// The most moves to make on the board. Keeping the proof of a win in gomoku takes some more.
    pub nodes: Option<u64>,
    /// Search on even when the move is forced, for the sake of its score; and afterwards, play proven
    /// lines of gomoku out to the five, which may take a moment beyond the limits.
    pub analysis: bool,
    /// Ends the search from another thread.
    pub stop: Stop,
    /// How many best lines to report (MultiPV). `None` means one.
    pub lines: Option<usize>,
    /// For experiments: the clock runs this many times faster than real time.
    #[setters(skip)]
    pub(crate) clock_speed: Option<u32>,
}

/// A switch that makes a search return its best move at once. Clones share the switch.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    raised: Arc<AtomicBool>,
    poll: Option<fn() -> bool>,
}

impl Stop {
    /// A switch that raises itself once `poll` says so, for WebAssembly, where no other thread can.
    #[doc(hidden)]
    pub fn polling(poll: fn() -> bool) -> Stop {
        Stop { poll: Some(poll), ..Stop::default() }
    }

    /// Ends the search that holds this switch, even if it has not begun yet.
    pub fn raise(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    /// Whether [`raise`](Stop::raise) has been called.
    pub fn is_raised(&self) -> bool {
        if self.poll.is_some_and(|poll| !self.raised.load(Ordering::Relaxed) && poll()) {
            self.raise();
        }
        self.raised.load(Ordering::Relaxed)
    }
}
