//! Other engines as child processes, and the manager's half of the protocol with each.

pub(super) mod clock;
mod deadline;
pub(super) mod log;
pub(super) mod player;
pub(super) mod process;
pub(super) mod program;
pub(super) mod reply;
pub(super) mod requests;
pub(super) mod search_info;
mod stderr;
pub(super) mod stray;
