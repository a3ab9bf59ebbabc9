//! Fits a network to self-play games, by Adam on shuffled batches.

mod checkpoint;
mod dataset;
mod losses;
mod model;
mod recipe;
mod run;
mod samples;
mod targets;
mod trainer;

pub(crate) use losses::Epoch;
pub(crate) use recipe::{Recipe, Start};
pub(crate) use run::{Event, Training};

#[cfg(test)]
mod tests;
