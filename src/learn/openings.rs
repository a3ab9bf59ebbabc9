//! Balanced openings: scatter a few stones, and keep what ever deeper searches call even.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::{random_stream, small_engine, think};
use crate::engine::Engine;
use crate::engine::parameters::Assignment;
use crate::gomoku::nnue::Network;
use crate::rules::scatter::scatter;
use crate::rules::symmetry::PositionKey;
use crate::rules::{Point, Position, Setting};

/// The first, cheapest search; each later one is [`DEEPENING`] times as large.
const FIRST_NODES: u64 = 300;
const DEEPENING: u64 = 8;
/// Scatterings tried for one opening before the search is held to be hopeless.
const ATTEMPTS: usize = 2_000;
/// Openings are made in batches of this size, so that the result does not depend on the threads.
const BATCH: u64 = 16;
/// Batches in a row that may bring nothing new.
const PATIENCE: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct OpeningGenerator {
    pub setting: Setting,
    pub stones: RangeInclusive<usize>,
    /// The size of the last search.
    pub nodes: u64,
    /// The largest score, either way, that counts as even.
    pub balance: i32,
}

impl OpeningGenerator {
    /// One opening; `None` if none turns up.
    pub(super) fn make(&self, engine: &mut Engine, rng: &mut Rng) -> Option<Position> {
        (0..ATTEMPTS).find_map(|_| self.candidate(rng).filter(|position| self.is_even(engine, position)))
    }

    /// Stones in a small box, which may lie against an edge.
    fn candidate(&self, rng: &mut Rng) -> Option<Position> {
        let (size, stones) = (self.setting.size(), rng.usize(self.stones.clone()));
        let mut span = |length: u8| {
            let side = (rng.u8(2..=6) + stones.isqrt() as u8).min(length);
            let start = rng.u8(0..=length - side);
            start..start + side
        };
        let (columns, rows) = (span(size.width), span(size.height));
        if columns.len() * rows.len() < stones {
            return None;
        }
        let aim = |_: &Position| Some(Point::new(rng.u8(columns.clone()), rng.u8(rows.clone())));
        scatter(self.setting.empty_position(), stones, aim)
    }

    /// Shallow searches are given more room, since their scores are rougher.
    fn is_even(&self, engine: &mut Engine, position: &Position) -> bool {
        let sizes = std::iter::successors(Some(FIRST_NODES), |nodes| nodes.checked_mul(DEEPENING));
        let mut score = |nodes| think(engine, position, nodes, 1).score().value().abs();
        sizes
            .take_while(|&nodes| nodes < self.nodes / 2)
            .all(|nodes| score(nodes) <= self.balance.saturating_add(60))
            && score(self.nodes) <= self.balance
    }

    /// Gives `found` each of `count` openings that differ even after rotation and mirroring.
    pub fn generate(
        &self,
        count: usize,
        seed: u64,
        parameters: &[Assignment],
        mut found: impl FnMut(&[Point]) -> Result<()>,
    ) -> Result<()> {
        let (cells, most) = (self.setting.size().cells(), *self.stones.end());
        ensure!(!self.stones.is_empty(), "the fewest stones must not be more than the most");
        ensure!(most <= cells / 3, "an opening on {} has at most {} stones", self.setting.size(), cells / 3);
        let network = Network::embedded();
        let (mut seen, mut barren) = (HashSet::new(), 0);
        for first in (0..).step_by(BATCH as usize) {
            let made = seen.len();
            if made == count {
                break;
            }
            ensure!(
                barren < PATIENCE,
                "only {made} such openings turned up; allow more stones or more imbalance"
            );
            let make = |index| {
                self.make(
                    &mut small_engine(&network, parameters, self.nodes),
                    &mut random_stream(seed, index),
                )
            };
            let batch: Vec<Position> = (first..first + BATCH).into_par_iter().filter_map(make).collect();
            for position in batch {
                if seen.len() < count && seen.insert(PositionKey::of(&position)) {
                    found(position.stones())?;
                }
            }
            barren = if seen.len() == made { barren + 1 } else { 0 };
        }
        Ok(())
    }
}
