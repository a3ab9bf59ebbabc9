//! One thread's view of a search: the transposition table, its node count, and the order to stop.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::clock::Clock;
use super::limits::{Limits, Stop};
use super::score::Score;
use super::transposition::TranspositionTable;

/// Nodes between looks at the clock. So even a move with no time gets a search of this many nodes.
const CHECK_INTERVAL: u64 = 256;

/// The search was cut off, and has no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

pub(crate) type Searched = Result<Score, Stopped>;

/// What all threads of one search share, besides the transposition table.
pub(crate) struct Control<'a> {
    pub limits: &'a Limits,
    pub clock: Clock,
    /// Raised by the first thread to finish, to end the others.
    pub finished: Stop,
    nodes: AtomicU64,
}

impl<'a> Control<'a> {
    pub fn new(limits: &'a Limits, clock: Clock) -> Control<'a> {
        Control { limits, clock, finished: Stop::default(), nodes: AtomicU64::new(0) }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

pub(crate) struct Worker<'a> {
    pub tt: &'a TranspositionTable,
    pub control: &'a Control<'a>,
    pub deepest_ply: usize,
    nodes: u64,
    /// How many of `nodes` have been added to the shared count.
    published: u64,
    next_check: u64,
}

impl<'a> Worker<'a> {
    pub fn new(tt: &'a TranspositionTable, control: &'a Control<'a>) -> Worker<'a> {
        let next_check = control.limits.nodes.map_or(CHECK_INTERVAL, |most| most.min(CHECK_INTERVAL));
        Worker { tt, control, deepest_ply: 0, nodes: 0, published: 0, next_check }
    }

    /// Counts a move about to be made at `ply`, unless it is time to stop.
    #[inline(always)]
    pub fn count_node(&mut self, ply: usize) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            self.check_limits()?;
        }
        self.nodes += 1;
        self.deepest_ply = self.deepest_ply.max(ply + 1);
        Ok(())
    }

    /// This thread's own nodes.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Adds this thread's new nodes to the shared count, and returns that count.
    pub fn publish_nodes(&mut self) -> u64 {
        let fresh = self.nodes - self.published;
        self.published = self.nodes;
        self.control.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    fn check_limits(&mut self) -> Result<(), Stopped> {
        let Control { limits, clock, finished, .. } = self.control;
        let searched = self.publish_nodes();
        let nodes_left = limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(searched));
        if nodes_left == 0 || finished.is_raised() || limits.stop.is_raised() || clock.is_out() {
            return Err(Stopped);
        }
        self.next_check = self.nodes + nodes_left.min(CHECK_INTERVAL);
        Ok(())
    }
}
