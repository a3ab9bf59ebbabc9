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
    /// How many best lines to report (MultiPV). `None` leaves it to the engine's options.
    pub lines: Option<usize>,
}

/// A switch that makes a search return its best move at once. Clones share the switch.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Ends the search that holds this switch, even if it has not begun yet.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`raise`](Stop::raise) has been called.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
