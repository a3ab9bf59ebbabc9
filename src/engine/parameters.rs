//! The tunable numbers of the search and the clock, by name.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::gomoku::search::Parameters;
use crate::search::{DriverParameters, Parameter};

/// Every parameter, in the order of its declaration.
pub(crate) fn all() -> impl Iterator<Item = &'static Parameter> {
    Parameters::DECLARED.iter().chain(DriverParameters::DECLARED)
}

pub(crate) fn named(name: &str) -> Result<&'static Parameter> {
    all()
        .find(|parameter| parameter.name.eq_ignore_ascii_case(name))
        .with_context(|| format!("unknown parameter {}; `pentad params` lists them", quoted(name)))
}

/// Short and ASCII, so that the protocol can repeat it.
fn quoted(text: &str) -> String {
    format!("\"{}\"", String::from_iter(text.chars().take(64).flat_map(char::escape_default)))
}

/// A parameter, and a value within its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Assignment {
    pub(super) parameter: &'static Parameter,
    pub(super) value: i32,
}

impl Assignment {
    pub fn new(name: &str, text: &str) -> Result<Assignment> {
        let parameter @ Parameter { name, min, max, .. } = named(name.trim())?;
        let value = text.trim().parse().ok().filter(|value| (min..=max).contains(&value));
        let value = value.with_context(|| {
            format!("{} is out of range for {name}, a whole number from {min} to {max}", quoted(text))
        })?;
        Ok(Assignment { parameter, value })
    }

    /// Reads `NAME=VALUE`.
    pub fn parse(text: &str) -> Result<Assignment> {
        let (name, value) = text.split_once('=').context("a parameter is set as NAME=VALUE")?;
        Assignment::new(name, value)
    }

    pub fn entry(self) -> (&'static str, i32) {
        (self.parameter.name, self.value)
    }

    /// The value in range that is nearest to `value`.
    pub fn nearest(parameter: &'static Parameter, value: f64) -> Assignment {
        Assignment { parameter, value: (value.round() as i32).clamp(parameter.min, parameter.max) }
    }
}

/// The values among `assignments` that differ from the defaults. Of two for one name, the later counts.
pub(crate) fn non_default(assignments: &[Assignment]) -> BTreeMap<&'static str, i32> {
    let last: BTreeMap<_, _> = assignments.iter().map(|it| (it.parameter.name, it)).collect();
    let changed = last.into_iter().filter(|(_, it)| it.value != it.parameter.value);
    BTreeMap::from_iter(changed.map(|(name, it)| (name, it.value)))
}
