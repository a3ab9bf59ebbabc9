//! The clock.

/// The standard library's `Instant`, except in a browser, where that one panics.
pub(crate) use web_time::Instant;
