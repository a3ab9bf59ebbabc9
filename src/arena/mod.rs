//! Tournaments between Gomocup engines.
//!
//! [`Settings`] and a [`Plan`] fix a [`Schedule`]. A [`Tournament`] hands its games to referees, each
//! talking to two engine processes, and appends every result to a file. [`Standings`] add results up.

pub(crate) mod check;
mod engines;
pub(crate) mod entry;
mod referee;
mod results;
mod tournament;

pub(crate) use crate::statistics::{Hypotheses, Sprt};
pub(crate) use engines::clock::{Seconds, TimeControl};
pub(crate) use engines::program::{CommandLine, Program};
pub(crate) use referee::adjudication::Adjudication;
pub(crate) use results::collection::Collection;
pub(crate) use results::imported::Unusable;
pub(crate) use results::standings::{Incomparable, Standings};
pub(crate) use tournament::league::League;
pub(crate) use tournament::openings::Openings;
pub(crate) use tournament::results_file::FileTaken;
pub(crate) use tournament::schedule::Plan;
use tournament::schedule::Schedule;
pub(crate) use tournament::settings::{EngineSettings, Settings};
pub(crate) use tournament::setup::MatchSetup;
pub(crate) use tournament::{Event, Tournament, books};
