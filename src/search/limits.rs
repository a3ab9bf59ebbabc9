//! What ends a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::platform::time::Instant;

/// The limits of one search. With none of time, depth or nodes, it takes at most one second.
///
/// With one thread and only depth or node limits, a search repeats exactly on every machine.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The most that this move may take. Zero means at once.
    pub turn_time: Option<Duration>,
    /// What remains for all our moves in this game, this one included.
    pub time_left: Option<Duration>,
    /// What is added to the game's clock for each move.
    pub increment: Duration,
    /// When the clock started, if that was before the search was called.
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
    pub(crate) clock_speed: Option<u32>,
}

impl Limits {
    /// Sets [`Limits::turn_time`].
    #[must_use]
    pub fn with_turn_time(self, turn_time: Duration) -> Limits {
        Limits { turn_time: Some(turn_time), ..self }
    }

    /// Sets [`Limits::time_left`].
    #[must_use]
    pub fn with_time_left(self, time_left: Duration) -> Limits {
        Limits { time_left: Some(time_left), ..self }
    }

    /// Sets [`Limits::increment`].
    #[must_use]
    pub fn with_increment(self, increment: Duration) -> Limits {
        Limits { increment, ..self }
    }

    /// Sets [`Limits::depth`].
    #[must_use]
    pub fn with_depth(self, depth: u32) -> Limits {
        Limits { depth: Some(depth), ..self }
    }

    /// Sets [`Limits::nodes`].
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..self }
    }

    /// Sets [`Limits::lines`].
    #[must_use]
    pub fn with_lines(self, lines: usize) -> Limits {
        Limits { lines: Some(lines), ..self }
    }

    /// Sets [`Limits::analysis`].
    #[must_use]
    pub fn with_analysis(self, analysis: bool) -> Limits {
        Limits { analysis, ..self }
    }

    /// Sets [`Limits::stop`].
    #[must_use]
    pub fn with_stop(self, stop: Stop) -> Limits {
        Limits { stop, ..self }
    }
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
