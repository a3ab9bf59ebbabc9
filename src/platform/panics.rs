//! Recovery from a panic in a search.
//!
//! A release build plays on, because a crash forfeits the game. A debug build or a test lets the
//! panic through, so that a fallback move cannot hide a fault. WebAssembly aborts in either case.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static RECOVERS: Cell<bool> = const { Cell::new(!cfg!(any(debug_assertions, test))) };
}

/// The result of `work`, or `None` if it panics in a release build. The panic hook reports the cause.
pub(crate) fn recover<T>(work: impl FnOnce() -> T) -> Option<T> {
    if RECOVERS.get() { catch_unwind(AssertUnwindSafe(work)).ok() } else { Some(work()) }
}

/// Makes this test's thread recover as a release build does.
#[cfg(test)]
pub(crate) fn recover_as_in_release() {
    RECOVERS.set(true);
}
