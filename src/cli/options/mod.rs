//! The flags that several commands share.

pub(super) mod connection;
pub(super) mod engine;
pub(super) mod folders;
pub(super) mod game;
pub(super) mod record;
pub(super) mod record_output;
pub(super) mod search;
pub(super) mod sprt;
pub(super) mod work;
