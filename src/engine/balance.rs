//! Finds stones that balance a position, and makes the choices of swap2.

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::engine::Engine;
use crate::platform::time::Instant;
use crate::rules::opening::OpeningRule;
use crate::rules::scatter::{point_near, scatter};
use crate::rules::{Cell, Point, Position};
use crate::search::clock::Clock;
use crate::search::{Limits, Score};

const CANDIDATES: usize = 162;
/// Each round keeps a third of the candidates, so this many rounds leave one.
const ROUNDS: u64 = 5;
/// A cautious guess at the search's speed, which turns a time limit into a budget of nodes.
const NODES_PER_MS: u64 = 800;
/// The most that all rounds together may search.
const MOST_NODES: u64 = 30_000_000;
/// New stones lie within this many cells of an earlier one.
const SPREAD: u8 = 3;
/// A score this near to zero gives neither colour an advantage worth taking.
const EVEN: i32 = 10;

/// What the engine does at one step of an opening rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum OpeningDecision {
    TakeBlack,
    /// Take white, with this as its next stone.
    TakeWhite(Point),
    /// Place these stones, and let the opponent choose.
    Offer(Vec<Point>),
}

impl Engine {
    /// Decides by search what to do at the step of `rule` that begins in `position`.
    ///
    /// The engine takes the colour that stands better. If neither does, it offers an even position.
    pub(crate) fn decide_opening(
        &mut self,
        rule: &OpeningRule,
        position: &Position,
        limits: &Limits,
    ) -> Result<OpeningDecision> {
        let step = rule.step_at(position.variant(), position.stones().len())?;
        let offer = step.placing();
        if let Some(count) = offer.filter(|_| !step.allows_colour()) {
            return self.balance(position, count, 0, limits).map(OpeningDecision::Offer);
        }
        // If an offer may follow, half of the time is kept for finding its stones.
        let limits = &Limits { started: limits.started.or(Some(Instant::now())), ..limits.clone() };
        let clock = Clock::planned(limits, position.empty_cells() / 2, &self.parameters);
        let turn_time = if offer.is_some() { clock.usual().map(|time| time / 2) } else { limits.turn_time };
        let report = self.search(position, &Limits { turn_time, ..limits.clone() }, |_| {})?;
        // White is to move, so the score is white's.
        Ok(match offer.filter(|_| report.score().value().abs() <= EVEN) {
            Some(count) => OpeningDecision::Offer(self.balance(position, count, 0, limits)?),
            None if report.score() < Score::DRAW => OpeningDecision::TakeBlack,
            None => OpeningDecision::TakeWhite(report.best_move()),
        })
    }

    /// The next `count` moves that bring the mover's score nearest to `target`.
    ///
    /// Random candidates get a short search, and the nearest get ever longer ones.
    pub(crate) fn balance(
        &mut self,
        position: &Position,
        count: usize,
        target: i32,
        limits: &Limits,
    ) -> Result<Vec<Point>> {
        let clock = Clock::planned(limits, position.empty_cells() / 2, &self.parameters);
        let budget = node_budget(clock, limits) / ROUNDS;
        let mut rng = self.options.seed.map_or_else(Rng::new, Rng::with_seed);
        // Excluded points apply only to the next stone, not to the searches that judge it.
        let excluded = std::mem::take(&mut self.excluded);
        let mut candidates: Vec<Position> = Vec::new();
        let mut aim = |so_far: &Position| point_near_stones(so_far, &mut rng);
        for next in (0..4 * CANDIDATES).filter_map(|_| scatter(position.clone(), count, &mut aim)) {
            if !candidates.contains(&next) && !excluded.contains(&next.stones()[position.stones().len()]) {
                candidates.push(next);
            }
            if candidates.len() == CANDIDATES || clock.is_out() {
                break;
            }
        }
        ensure!(!candidates.is_empty(), "there is no room for {count} more stones");

        let is_over = || clock.is_out() || limits.stop.is_raised();
        while candidates.len() > 1 && !is_over() {
            let nodes = Some((budget / candidates.len() as u64).max(100));
            let each = || Limits {
                turn_time: clock.limit().map(|limit| limit.saturating_sub(clock.elapsed())),
                nodes,
                depth: limits.depth,
                stop: limits.stop.clone(),
                ..Limits::default()
            };
            let kept = candidates.len() / 3;
            let mut misses = Vec::new();
            for candidate in candidates {
                // An unsearched candidate keeps its place behind the searched ones.
                let score = (!is_over()).then(|| self.search(&candidate, &each(), |_| {})).transpose()?;
                let score = score.map(|report| if count % 2 == 1 { -report.score() } else { report.score() });
                misses.push((score.map_or(u32::MAX, |score| score.value().abs_diff(target)), candidate));
            }
            misses.sort_by_key(|&(miss, _)| miss);
            candidates = misses.into_iter().take(kept.max(1)).map(|(_, candidate)| candidate).collect();
        }
        Ok(candidates[0].stones()[position.stones().len()..].to_vec())
    }
}

/// The nodes that many short searches may take together.
pub(super) fn node_budget(clock: Clock, limits: &Limits) -> u64 {
    let by_time = clock.usual().map_or(MOST_NODES, |time| {
        (time.saturating_sub(clock.elapsed()).as_millis() as u64).saturating_mul(NODES_PER_MS)
    });
    by_time.min(limits.nodes.unwrap_or(MOST_NODES)).min(MOST_NODES)
}

/// A random point near one of the stones, or anywhere on an empty board. `None` if the point is taken.
fn point_near_stones(position: &Position, rng: &mut Rng) -> Option<Point> {
    let size = position.size();
    let stone = rng.choice(position.stones()).copied();
    let anywhere = Point::new(rng.u8(..size.width), rng.u8(..size.height));
    let point = point_near(stone.unwrap_or(anywhere), SPREAD, size, rng);
    (position.cell(point) == Cell::Empty).then_some(point)
}
