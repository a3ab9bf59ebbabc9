//! Finds the one or two moves that leave a position most even, by trying all that are near its stones.
//!
//! Every candidate gets a short search, and each round gives the most even third a longer one.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::engine::Engine;
use crate::rules::symmetry::Keys;
use crate::rules::{Game, Point, Position};
use crate::search::clock::Clock;
use crate::search::{Limits, Line, Report, retain_unless_all_go};

/// One move may lie anywhere. Each of two lies within this many cells of a stone, or as far from them as can be.
const REACH: u8 = 3;
/// For the first round, until the speed of the searches is known.
const CAUTIOUS_NODES_PER_SECOND: f64 = 300_000.0;
/// For all rounds, if neither time nor nodes are limited.
const USUAL_NODES: u64 = 5_000_000;
const FEWEST_NODES: u64 = 30;
/// Reading the database costs more than a short search, so only this few candidates do.
const MOST_LOOKED_UP: usize = 30;

impl Engine {
    /// The most even lines that begin with `count` moves, of which the first is among `firsts`. Scores are for the
    /// side to move. `progress` hears of each round.
    pub(crate) fn evenest(
        &mut self,
        position: &Position,
        firsts: &[Point],
        count: usize,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report> {
        let (clock, wanted) = (Clock::new(limits, 1), limits.lines.unwrap_or(1));
        let mut candidates = candidates(position, firsts, count);
        ensure!(!candidates.is_empty(), "there is no room for {count} more stones");
        let mut report = Report::new(Vec::new(), 0, clock.elapsed());
        let is_over = || clock.is_out() || limits.stop.is_raised();
        loop {
            let rounds = candidates.len().div_ceil(wanted).saturating_mul(2).ilog(3) + 1;
            let share = nodes_left(limits, clock, report.nodes) / u64::from(rounds);
            let nodes = (share / candidates.len() as u64).max(FEWEST_NODES);
            let (mut lines, mut depth) = (Vec::new(), u32::MAX);
            // With too little for all, the first round leaves the furthest candidates out.
            let is_first = report.lines.is_empty() && rounds > 1;
            let has_had_half =
                |used: u64| clock.has_used(50) || limits.nodes.is_some_and(|most| used > most / 2);
            let database = self.database.clone();
            self.database.take_if(|_| candidates.len() > MOST_LOOKED_UP);
            for moves in &candidates {
                let has_enough = is_first && lines.len() >= wanted && has_had_half(report.nodes);
                if has_enough || is_over() && (!lines.is_empty() || !report.lines.is_empty()) {
                    break;
                }
                let turn_time = clock.limit().map(|limit| limit.saturating_sub(clock.elapsed()));
                let each =
                    Limits { turn_time, nodes: Some(nodes), lines: None, analysis: false, ..limits.clone() };
                let mut after = position.clone();
                moves.iter().for_each(|&point| after.play(point));
                let found = self.search(&after, &each, |_| {})?;
                let score = moves.iter().fold(found.score(), |score, _| (-score).delayed(1));
                lines.push(Line { score, moves: [moves, &found.lines[0].moves[..]].concat() });
                (depth, report.nodes) = (depth.min(found.depth + count as u32), report.nodes + found.nodes);
            }
            self.database = database;
            lines.sort_by_key(|line| line.score.value().abs());
            // A round that was cut short has seen the likeliest candidates, but may have too few.
            if lines.len() >= report.lines.len() {
                (report.lines, report.depth) = (lines.iter().take(wanted).cloned().collect(), depth);
            }
            report.elapsed = clock.elapsed();
            progress(&report);
            if candidates.len() <= wanted || is_over() {
                return Ok(report);
            }
            let kept = (lines.len() / 3).max(wanted);
            candidates = lines.iter().take(kept).map(|line| line.moves[..count].to_vec()).collect();
        }
    }
}

fn nodes_left(limits: &Limits, clock: Clock, used: u64) -> u64 {
    let by_time = clock.limit().map(|limit| {
        let speed =
            if used == 0 { CAUTIOUS_NODES_PER_SECOND } else { used as f64 / clock.elapsed().as_secs_f64() };
        (limit.saturating_sub(clock.elapsed()).as_secs_f64() * speed) as u64
    });
    let by_nodes = limits.nodes.map(|nodes| nodes.saturating_sub(used));
    by_time.into_iter().chain(by_nodes).min().unwrap_or(USUAL_NODES.saturating_sub(used))
}

/// Each different position once, with the stones that are nearest to the others first.
fn candidates(position: &Position, firsts: &[Point], count: usize) -> Vec<Vec<Point>> {
    let distance = |point: &Point| {
        let to = |stone: &Point| stone.distance(*point);
        position.stones().iter().map(to).min().unwrap_or(to(&position.size().centre()))
    };
    let goes_on = |position: &Position, point| position.clone().place(point) == Ok(None);
    // The side that is far ahead evens the game by wasting its move.
    let wasted = position.open_points().max_by_key(distance);
    let distance = |point: &Point| if Some(*point) == wasted { 1 } else { distance(point) };
    let is_near = |point: &Point| count == 1 || distance(point) <= REACH;
    let mut near = firsts.to_vec();
    retain_unless_all_go(&mut near, is_near);
    let mut found = Vec::new();
    for first in near.into_iter().filter(|&first| goes_on(position, first)) {
        let mut after = position.clone();
        after.play(first);
        match count {
            1 => found.push(vec![first]),
            _ => found.extend(
                after
                    .open_points()
                    .filter(|it| is_near(it) && goes_on(&after, *it))
                    .map(|it| vec![first, it]),
            ),
        }
    }
    let keys = Keys::of(position);
    found.sort_by_key(|moves| moves.iter().map(|point| u32::from(distance(point))).sum::<u32>());
    found.into_iter().unique_by(|moves| moves.iter().copied().fold(keys, Keys::after).key()).collect()
}
