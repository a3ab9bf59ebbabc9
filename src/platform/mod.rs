//! What a search needs from the machine: time, threads, memory and vector instructions.

pub(crate) mod aligned;
pub(crate) mod memory;
pub(crate) mod panics;
pub(crate) mod simd;
pub(crate) mod threads;
pub(crate) mod time;
