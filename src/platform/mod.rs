//! All that differs between machines, and nearly all `unsafe`.

#[cfg(feature = "native")]
pub(crate) mod lines;
pub(crate) mod memory;
#[cfg(feature = "native")]
pub(crate) mod new_file;
pub(crate) mod panics;
#[cfg(feature = "native")]
pub(crate) mod process;
pub(crate) mod shard;
pub(crate) mod simd;
pub(crate) mod threads;
pub(crate) mod time;
#[cfg(feature = "native")]
pub(crate) mod write_lock;
