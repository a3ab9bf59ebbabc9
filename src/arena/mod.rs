//! Tournaments between Gomocup engines.
//!
//! [`Settings`] and a [`Plan`] fix a [`Schedule`]. A [`Tournament`] hands its games to referees, each
//! talking to two engine processes, and appends every result to a file. [`Standings`] add results up.

pub(crate) mod books;
mod clock;
mod journal;
mod league;
pub(crate) mod openings;
mod os;
mod player;
mod process;
mod referee;
mod report;
pub(crate) mod results;
mod schedule;
mod settings;
mod standings;
mod swap2;
mod tournament;
mod transcript;

pub(crate) use crate::statistics::{Hypotheses, Sprt, Verdict};
pub(crate) use clock::{Seconds, TimeControl};
pub(crate) use league::League;
pub(crate) use openings::Openings;
pub(crate) use process::Program;
pub(crate) use report::{PairingReport, Report};
pub(crate) use schedule::Plan;
use schedule::Schedule;
pub(crate) use settings::{EngineSettings, Settings};
pub(crate) use standings::Standings;
pub(crate) use tournament::{Entry, Event, Tournament};
