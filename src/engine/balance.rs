//! Stones that even a game out, and the choices of the swap2 opening.

use std::time::Instant;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::Engine;
use crate::rules::{Point, Position, Variant};
use crate::search::clock::Clock;
use crate::search::{Limits, Score};

const CANDIDATES: usize = 162;
/// Each round keeps a third of the candidates, and these leave one.
const ROUNDS: u64 = 5;
/// What the rounds may search together: a cautious guess at a millisecond's work, and a cap.
const NODES_PER_MS: u64 = 800;
const MOST_NODES: u64 = 30_000_000;
/// New stones lie within this many cells of an earlier one.
const SPREAD: u8 = 3;
/// Three stones this even give neither colour an edge worth taking.
const EVEN: i32 = 10;

/// The stones on the board at each decision of swap2.
pub(crate) const SWAP2_STAGES: [usize; 3] = [0, 3, 5];

/// A decision in the swap2 opening.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Swap2 {
    TakeBlack,
    /// Take white, with this as its next stone.
    TakeWhite(Point),
    /// Place the first three stones, or the fourth and fifth, and let the opponent choose.
    Offer(Vec<Point>),
}

impl Swap2 {
    /// Refuses a board on which swap2 has nothing to decide.
    pub fn check_stage(variant: Variant, stones: usize) -> Result<()> {
        ensure!(matches!(variant, Variant::Gomoku(_)), "swap2 is an opening of gomoku");
        ensure!(SWAP2_STAGES.contains(&stones), "swap2 decides at 0, 3 or 5 stones, not at {stones}");
        Ok(())
    }
}

impl Engine {
    /// Decides by search what to do with a gomoku board of none, three or five stones.
    pub(crate) fn swap2(&mut self, position: &Position, limits: &Limits) -> Result<Swap2> {
        let stones = position.stones().len();
        Swap2::check_stage(position.variant(), stones)?;
        if stones == 0 {
            return self.balance(position, 3, 0, limits).map(Swap2::Offer);
        }
        // With three stones, half of the time is kept for finding two more.
        let limits = &Limits { started: limits.started.or(Some(Instant::now())), ..limits.clone() };
        let clock = Clock::new(limits, position.empty_cells() / 2);
        let turn_time = if stones == 3 { clock.usual().map(|time| time / 2) } else { limits.turn_time };
        let report = self.search(position, &Limits { turn_time, ..limits.clone() }, |_| {})?;
        Ok(match report.score() {
            score if stones == 3 && score.value().abs() <= EVEN => {
                Swap2::Offer(self.balance(position, 2, 0, limits)?)
            }
            score if score < Score::DRAW => Swap2::TakeBlack,
            _ => Swap2::TakeWhite(report.best_move()),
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
        let clock = Clock::new(limits, position.empty_cells() / 2);
        let by_time = clock.usual().map_or(MOST_NODES, |time| {
            (time.saturating_sub(clock.elapsed()).as_millis() as u64).saturating_mul(NODES_PER_MS)
        });
        let budget = by_time.min(limits.nodes.unwrap_or(MOST_NODES)).min(MOST_NODES) / ROUNDS;
        let mut rng = self.options.seed.map_or_else(Rng::new, Rng::with_seed);
        // They bind only the next stone, not the searches that judge it.
        let excluded = std::mem::take(&mut self.gomoku.excluded);
        let mut candidates: Vec<Position> = Vec::new();
        for next in (0..4 * CANDIDATES).filter_map(|_| scatter(position, count, &mut rng)) {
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

/// `position` with `count` more stones near the others, unless one of them ends the game.
fn scatter(position: &Position, count: usize, rng: &mut Rng) -> Option<Position> {
    let (mut next, size) = (position.clone(), position.size());
    for _ in 0..count {
        let anchor = rng
            .choice(next.stones())
            .copied()
            .unwrap_or(Point::new(rng.u8(..size.width), rng.u8(..size.height)));
        let mut near = |at: u8, length: u8| rng.u8(at.saturating_sub(SPREAD)..length.min(at + SPREAD + 1));
        next.place(Point::new(near(anchor.x, size.width), near(anchor.y, size.height)))
            .ok()
            .filter(Option::is_none)?;
    }
    Some(next)
}
