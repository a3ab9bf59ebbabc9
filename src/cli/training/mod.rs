//! The steps of `pentad learn`, as commands of their own.

pub(super) mod selfplay;
pub(super) mod train;
pub(super) mod yardstick;
