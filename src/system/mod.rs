//! What the programs need from the operating system: pipes, files, child processes, and other machines.

#[cfg(feature = "native")]
pub(crate) mod journal;
pub(crate) mod lines;
pub(crate) mod new_file;
#[cfg(feature = "native")]
pub(crate) mod process;
#[cfg(feature = "native")]
pub(crate) mod shard;
pub(crate) mod write_lock;
