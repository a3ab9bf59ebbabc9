//! A thread with room for the deepest search.

use std::{io, thread};

/// Windows gives the main thread only 1 MiB. Pages that are never reached cost nothing.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on such a thread, and waits for it. The panic hook has told of any panic.
pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().name("work".into()).stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, work)?.join().map_err(|_| io::Error::other("the program failed"))
    })
}
