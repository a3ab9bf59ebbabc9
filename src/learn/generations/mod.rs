//! The learning loop. A generation plays games with the best network, trains a candidate on them and on
//! older ones, and tests the candidate against the best network.
//!
//! One process, the [`Leader`], does all three, and alone writes the [`State`]. Any others [`follow`] it:
//! they read the state, and only play. Every step resumes after a kill.

mod census;
mod curves;
mod folder;
mod follower;
mod gating;
mod leader;
mod plan;
mod session;
mod settings;
mod start;
mod state;
mod training;

pub(crate) use folder::Folder;
pub(crate) use follower::follow;
pub(crate) use leader::Leader;
pub(crate) use session::{Event, Session};
pub(crate) use settings::Settings;
pub(crate) use state::{Generation, Stage, State};
