//! Tournaments between Gomocup engines.
//!
//! [`Settings`] and a [`Plan`] fix a [`Schedule`]. A [`Tournament`] hands its games to referees, each
//! talking to two engine processes, and appends every result to a file. [`Standings`] add results up.

mod adjudication;
pub(crate) mod books;
pub(crate) mod check;
mod clock;
mod collection;
mod entrant;
mod forfeit;
mod imported;
mod journal;
mod launch;
mod league;
mod log;
pub(crate) mod openings;
mod player;
mod process;
mod program;
mod referee;
mod repeats;
mod replay;
mod reply;
mod report;
mod requests;
pub(crate) mod results;
mod schedule;
mod scoresheet;
mod settings;
mod setup;
mod standings;
mod stderr;
mod stray;
mod tally;
mod terms;
#[cfg(test)]
mod tests;
mod thought;
mod tournament;

pub(crate) use crate::statistics::{Hypotheses, Sprt, Verdict};
pub(crate) use adjudication::Agreement;
pub(crate) use clock::{Seconds, TimeControl};
pub(crate) use collection::Collection;
pub(crate) use imported::Unusable;
pub(crate) use journal::FileTaken;
pub(crate) use league::League;
pub(crate) use openings::Openings;
pub(crate) use program::{CommandLine, Program};
pub(crate) use replay::Replay;
pub(crate) use report::{EngineReport, PairingReport, Report};
pub(crate) use schedule::Plan;
use schedule::Schedule;
pub(crate) use settings::{EngineSettings, Settings};
pub(crate) use setup::MatchSetup;
pub(crate) use standings::{Incomparable, Standings};
pub(crate) use tally::Results;
pub(crate) use tournament::{Event, Tournament};
