//! What the threads of one proof share besides the table: when to stop, and who is where.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::table::Hash;
use crate::platform::time::Instant;
use crate::search::Stop;
use crate::search::worker::Stopped;

/// Nodes between looks at the clock.
const CHECK_INTERVAL: u64 = 512;
const MARKS: usize = 1 << 10;

/// What the solver may spend. The default is no limit.
#[derive(Clone, Default)]
pub(crate) struct Budget {
    pub deadline: Option<Instant>,
    /// Counted from the solver's creation.
    pub nodes: Option<u64>,
    pub stop: Stop,
}

pub(super) struct Team<'a> {
    pub budget: &'a Budget,
    pub nodes: AtomicU64,
    /// Raised by the first thread with the answer, to end the others.
    pub answered: Stop,
    /// `None` for a thread that works alone.
    pub busy: Option<Busy>,
}

impl Team<'_> {
    /// Counts a thread's `fresh` nodes, and says how many more it may search before it asks again.
    #[cold]
    pub fn allowance(&self, fresh: u64) -> Result<u64, Stopped> {
        let searched = self.nodes.fetch_add(fresh, Relaxed) + fresh;
        let Budget { deadline, nodes, stop } = self.budget;
        let left = nodes.map_or(u64::MAX, |most| most.saturating_sub(searched));
        let late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        // A move that is wanted at once still gets the first few nodes.
        if left == 0 || self.answered.is_raised() || searched >= CHECK_INTERVAL && (late || stop.is_raised())
        {
            return Err(Stopped);
        }
        Ok(left.min(CHECK_INTERVAL))
    }
}

/// The positions that threads are inside. It is only advice, so a lost mark does no harm.
pub(super) struct Busy(Box<[AtomicU64; MARKS]>);

impl Busy {
    pub fn new() -> Busy {
        Busy(bytemuck::zeroed_box())
    }

    fn mark(&self, hash: Hash) -> &AtomicU64 {
        &self.0[(hash.high >> (u64::BITS - MARKS.ilog2())) as usize]
    }

    pub fn contains(&self, hash: Hash) -> bool {
        self.mark(hash).load(Relaxed) == hash.high
    }

    pub fn insert(&self, hash: Hash) {
        self.mark(hash).store(hash.high, Relaxed);
    }

    pub fn remove(&self, hash: Hash) {
        self.mark(hash).store(0, Relaxed);
    }
}
