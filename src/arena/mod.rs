//! Tournaments between Gomocup engines.
//!
//! [`Settings`] and a [`Plan`] fix a [`Schedule`]. A [`Tournament`] hands its games to referees, each
//! talking to two engine processes, and appends every result to a file. [`Standings`] add results up.

pub(crate) mod books;
mod clock;
mod journal;
mod league;
pub(crate) mod openings;
mod player;
mod process;
mod program;
mod referee;
mod reply;
mod report;
pub(crate) mod results;
mod schedule;
mod settings;
mod setup;
mod standings;
#[cfg(test)]
mod tests;
mod tournament;
mod transcript;

pub(crate) use crate::statistics::{Hypotheses, Sprt, Verdict};
pub(crate) use clock::{Seconds, TimeControl};
pub(crate) use journal::FileTaken;
pub(crate) use league::League;
pub(crate) use openings::Openings;
pub(crate) use program::Program;
pub(crate) use report::{PairingReport, Report};
pub(crate) use schedule::Plan;
use schedule::Schedule;
pub(crate) use settings::{EngineSettings, Settings};
pub(crate) use setup::MatchSetup;
pub(crate) use standings::{Incomparable, Standings};
pub(crate) use tournament::{Event, Tournament};
