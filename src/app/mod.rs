//! What people do with the engine: play, analyse, review and solve.
//!
//! Everything here is plain values and functions. Nothing reads a terminal, touches a file or starts a
//! thread, so every front end can use it. A long job runs on its caller's thread, tells of its progress
//! through a callback, and is cut short by a [`Stop`](crate::Stop).

pub(crate) mod analysis;
pub(crate) mod assessment;
pub(crate) mod play;
pub(crate) mod review;
pub(crate) mod solve;
