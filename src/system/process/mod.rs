//! All that the referee needs from the operating system to run other programs.
//!
//! - A `ProcessGroup` is an engine and whatever it starts. All of them die when it is dropped, and when
//!   the referee dies, even by a signal that cannot be caught.
//! - `Pipes` never block for longer than they are told to.

mod received;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub(crate) use received::Received;
#[cfg(unix)]
pub(crate) use unix::{Pipes, ProcessGroup};
#[cfg(windows)]
pub(crate) use windows::{Pipes, ProcessGroup};
