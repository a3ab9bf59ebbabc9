//! Threads with room for the deepest search.

use std::{io, thread};

pub(crate) use rayon::ThreadPool;
use rayon::ThreadPoolBuilder;

/// Windows gives the main thread only 1 MiB. Pages that are never reached cost nothing.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// How many threads the machine can run at once.
pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// A pool of `count` helper threads. `None` if the count is zero, or if the system has no threads
/// to give, as in a browser.
pub(crate) fn start_helpers(count: usize) -> Option<ThreadPool> {
    let pool =
        (count > 0).then(|| ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build())?;
    pool.inspect_err(|error| log::warn!("searching on one thread: {error}")).ok()
}

/// Runs `work` on a thread with a deep stack, and waits for it. The panic hook reports any panic.
pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().name("work".into()).stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, work)?.join().map_err(|_| io::Error::other("the program failed"))
    })
}
