//! The value of the tree under an opening rule, and its cheapest line.
//!
//! A player who may swap takes the better colour, and n fifth moves are worth the nth best. These values are never
//! stored, since they hold only under that rule.

use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;

use super::tree::{COST_OF_A_MOVE, Tree};
use crate::engine::for_side;
use crate::rules::opening::{Act, Choice, Opening, Task};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Point, Position, Side};
use crate::search::Score;

/// Until fifth moves have been searched, each is guessed to be this much worse than the one before.
const STEP_OF_FIFTHS: i32 = 40;

/// What a position needs.
#[derive(Clone, Debug)]
pub(super) enum Need {
    /// Its best moves that are no branches yet.
    Best,
    /// At least this many more fifth moves, of those that this opening can offer.
    Fifths(usize, Opening),
    /// A value for each move that this opening allows, since the best is the one that leaves the game most even.
    Each(Opening),
}

pub(super) struct Plan {
    /// For the player who holds black.
    pub value: i32,
    /// The cost of the cheapest line, and its end.
    pub next: Option<(i32, PositionKey, Need)>,
}

impl Plan {
    fn costlier(self, by: i32) -> Plan {
        Plan { next: self.next.map(|(cost, key, need)| (cost + by, key, need)), ..self }
    }
}

/// The value of the option of this `rank`, from 0 for the best for `seat`. A worse one costs the difference.
fn choose(seat: Side, options: Vec<Plan>, rank: usize) -> Plan {
    let options = options.into_iter().sorted_by_key(|plan| -for_side(seat, plan.value)).collect_vec();
    let value = options.get(rank).or(options.last()).map_or(0, |plan| plan.value);
    let regret = |plan: &Plan| for_side(seat, value - plan.value).max(0);
    let lines = options.into_iter().filter_map(|plan| {
        let regret = regret(&plan);
        plan.costlier(regret).next
    });
    Plan { value, next: lines.min_by_key(|next| next.0) }
}

impl Tree {
    /// With no rule, or after it.
    pub(super) fn plain_plan(&self, key: PositionKey) -> Plan {
        let node = &self.nodes[&key];
        let value = for_side(node.route.to_move(), node.score.unwrap_or_default().value());
        Plan { value, next: node.next.map(|(cost, key)| (cost, key, Need::Best)) }
    }

    pub(super) fn plan(&self, key: PositionKey, opening: &Opening) -> Result<Plan> {
        let Some(task) = opening.task() else { return Ok(self.plain_plan(key)) };
        let (seat, position) = (opening.seat(), self.nodes[&key].route.position(self.setting)?);
        let after = |act| {
            let mut opening = opening.clone();
            opening.act(&mut position.clone(), act)?;
            self.plan(key, &opening)
        };
        Ok(match task {
            Task::Choose { other } => {
                let kept = after(Act::Take(seat))?;
                let mut options = vec![Plan { value: for_side(seat, kept.value.abs()), ..kept }];
                options.extend(
                    matches!(other, Some(Choice::Offer(_))).then(|| after(Act::Decline)).transpose()?,
                );
                choose(seat, options, 0)
            }
            Task::Declare { most } => {
                choose(seat, (1..=most).map(|it| after(Act::Declare(it))).try_collect()?, 0)
            }
            Task::Offer { count } => self.offer(key, opening, &position, count),
            Task::Place { .. } | Task::Keep => self.place(key, opening, &position)?,
        })
    }

    fn offer(&self, key: PositionKey, opening: &Opening, position: &Position, count: usize) -> Plan {
        let (node, mut offered) = (&self.nodes[&key], opening.clone());
        let mut fifths =
            node.branches.iter().sorted_by_key(|branch| -self.score_of_move(branch.1)).collect_vec();
        fifths.retain(|&&(point, _)| {
            offered.offers().len() == count || offered.act(&mut position.clone(), Act::Stone(point)).is_ok()
        });
        let last = fifths.get(count - 1).map(|fifth| self.score_of_move(fifth.1));
        let options =
            fifths.iter().map(|fifth| self.plain_plan(fifth.1).costlier(COST_OF_A_MOVE)).collect_vec();
        let plan = choose(Side::Black, options, count - 1);
        let missing = count.saturating_sub(fifths.len());
        if node.needs_more_than(last.unwrap_or(Score::loss_in(1))) {
            let known = if fifths.is_empty() { self.plain_plan(key).value } else { plan.value };
            let guessed = missing.saturating_sub(fifths.is_empty().into()) as i32;
            let need = Need::Fifths(missing, opening.clone());
            // A proof stays one, but a guess must not pass for one.
            let value =
                if missing == 0 { known } else { Score::estimate(known - STEP_OF_FIFTHS * guessed).value() };
            return Plan { value, next: Some((0, key, need)) };
        }
        Plan { value: node.rest.filter(|_| missing > 0).map_or(plan.value, Score::value), ..plan }
    }

    /// One of each kind of the moves in the opening's central square that are no branches yet.
    pub(super) fn unvalued(&self, key: PositionKey, opening: &Opening, position: &Position) -> Vec<Point> {
        let (node, number) = (&self.nodes[&key], position.stones().len() + 1);
        let mut seen: HashSet<PositionKey> = node.branches.iter().map(|branch| branch.1).collect();
        let (keys, centre) = (node.route.keys(self.setting), position.size().centre());
        let is_central =
            |point: &Point| opening.rule.reach(number).is_none_or(|reach| point.distance(centre) <= reach);
        position
            .open_points()
            .filter(is_central)
            .filter(|&point| seen.insert(keys.after(point).key()))
            .collect()
    }

    fn place(&self, key: PositionKey, opening: &Opening, position: &Position) -> Result<Plan> {
        let (node, mut options) = (&self.nodes[&key], Vec::new());
        for &(point, child) in &node.branches {
            let mut next = opening.clone();
            if next.act(&mut position.clone(), Act::Stone(point)).is_ok() {
                options.push(self.plan(child, &next)?.costlier(COST_OF_A_MOVE));
            }
        }
        let need = if opening.rule.reach(position.stones().len() + 1).is_some() {
            let has_more = options.is_empty() || !self.unvalued(key, opening, position).is_empty();
            has_more.then(|| Need::Each(opening.clone()))
        } else {
            let best = node.branches.iter().map(|branch| self.score_of_move(branch.1)).max();
            node.needs_more_than(best.unwrap_or(Score::loss_in(1))).then_some(Need::Best)
        };
        let plan = if options.is_empty() {
            Plan { next: None, ..self.plain_plan(key) }
        } else {
            choose(opening.seat(), options, 0)
        };
        Ok(Plan { next: need.map(|need| (0, key, need)).or(plan.next), ..plan })
    }
}
