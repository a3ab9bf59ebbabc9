//! All that differs between machines, and nearly all `unsafe`.

pub(crate) mod lines;
pub(crate) mod memory;
pub(crate) mod new_file;
pub(crate) mod process;
pub(crate) mod shard;
pub(crate) mod simd;
pub(crate) mod threads;
