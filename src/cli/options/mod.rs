//! The flags that several commands share.

pub(super) mod engine;
pub(super) mod game;
pub(super) mod opening;
pub(super) mod record;
pub(super) mod search;
pub(super) mod service;
pub(super) mod sprt;
pub(super) mod work;
