//! The conformance check: does an engine speak the Gomocup protocol as managers expect?
//!
//! Each [`Check`](definition::Check) holds a [`Dialogue`](dialogue::Dialogue) with a new process of the engine. It
//! ends well, or in a [`Fault`] that names a likely [`Mistake`](mistake::Mistake). The [`Suite`] runs the checks
//! in order, and skips those that an earlier fault would only make fail again.

mod advice;
mod answers;
mod commands;
mod definition;
mod dialogue;
mod exchange;
mod extensions;
mod finding;
mod game;
mod limits;
mod managers;
mod mistake;
mod positions;
mod rules;
mod suite;
mod tested_engine;
mod transcript;

pub(crate) use finding::{Fault, Finding, Group, Status};
pub(crate) use suite::Suite;
pub(crate) use tested_engine::{TestedEngine, claims_in_name};
pub(crate) use transcript::Transcript;
