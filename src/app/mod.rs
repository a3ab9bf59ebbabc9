//! What people do with the engine: play, analyse, review, solve and find puzzles.
//!
//! Everything here is plain values and functions. Nothing reads a terminal or starts a thread, and only
//! `files` touches the disk, so every front end can use it. A long job runs on its caller's thread, tells of
//! its progress through a callback, and is cut short by a [`Stop`](crate::Stop).

pub(crate) mod analysis;
pub(crate) mod api;
pub(crate) mod bulk;
pub(crate) mod description;
pub(crate) mod exercise;
#[cfg(feature = "native")]
pub(crate) mod explorer;
#[cfg(feature = "native")]
pub(crate) mod files;
pub(crate) mod json;
pub(crate) mod library;
pub(crate) mod opening;
pub(crate) mod play;
pub(crate) mod puzzles;
pub(crate) mod review;
pub(crate) mod scope;
pub(crate) mod solve;
