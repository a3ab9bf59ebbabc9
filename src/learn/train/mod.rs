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
mod yardstick;

pub(crate) use losses::Epoch;
pub(crate) use recipe::{Recipe, Start};
pub(crate) use run::{Event, Training};
pub(crate) use yardstick::{Measure, Measures, Yardstick};

#[cfg(test)]
mod tests;
