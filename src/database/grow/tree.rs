//! The opening tree in memory, with the cheapest line from each of its positions.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use itertools::Itertools;

use crate::database::study::{Entries, Route, load};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Game, Point, Setting};
use crate::search::Score;

/// What one more move adds to a line's cost, in points of score.
pub(super) const COST_OF_A_MOVE: i32 = 25;
/// A position gets more branches once those that count have fallen this far below what another move may be worth.
const WIDENING_MARGIN: i32 = 100;

/// A position, in the orientation of the first line that was found to it.
pub(super) struct Node {
    pub route: Route,
    /// For the side to move.
    pub score: Option<Score>,
    is_over: bool,
    /// Those that have a value.
    pub branches: Vec<(Point, PositionKey)>,
    /// The most that another move is worth, once the position's moves have been searched.
    pub rest: Option<Score>,
    /// The cheapest position that it leads to and that needs a search, and the cost from here.
    pub next: Option<(i32, PositionKey)>,
}

impl Node {
    /// Whether another move may well be better than a branch of this score.
    pub fn needs_more_than(&self, score: Score) -> bool {
        self.rest.is_none_or(|rest| !rest.is_loss() && (score.is_loss() || score + WIDENING_MARGIN < rest))
    }
}

pub(super) struct Tree {
    pub setting: Setting,
    pub nodes: HashMap<PositionKey, Node>,
}

impl Tree {
    /// Reads the nodes of `routes` afresh, and those behind them that are not known yet.
    pub fn load(&mut self, entries: &Entries, routes: Vec<Route>) -> Result<()> {
        let (afresh, mut waiting) = (routes.len(), VecDeque::from(routes));
        for index in 0.. {
            let Some(route) = waiting.pop_front() else { break };
            let keys = route.keys(self.setting);
            if index >= afresh && self.nodes.contains_key(&keys.key()) {
                continue;
            }
            let (entry, position) = (load(&entries.table, &keys)?, route.position(self.setting)?);
            let by_rule = position.outcome().map(|outcome| Score::of_outcome(outcome, position.turn(), 0));
            let mut branches = entry.as_ref().map_or(Ok(Vec::new()), |entry| entries.branches(entry))?;
            branches.retain(|&(point, value)| value.is_some() && position.check(point).is_ok());
            waiting.extend(branches.iter().map(|&(point, _)| route.then(point)));
            let node = Node {
                route,
                score: by_rule.or(entry.as_ref().and_then(|entry| Some(entry.value()?.score))),
                is_over: by_rule.is_some(),
                branches: branches.into_iter().map(|(point, _)| (point, keys.after(point).key())).collect(),
                rest: entry.and_then(|entry| Some(entry.rest?.score)),
                next: None,
            };
            self.nodes.insert(keys.key(), node);
        }
        self.find_cheapest_lines();
        Ok(())
    }

    /// For the side that makes the move to `child`.
    pub fn score_of_move(&self, child: PositionKey) -> Score {
        (-self.nodes[&child].score.unwrap_or_default()).delayed(1)
    }

    fn find_cheapest_lines(&mut self) {
        // Children have more stones than their parents, and so come first.
        let order = self.nodes.iter().map(|(&key, node)| (node.route.plays.len(), key)).sorted().rev();
        for (_, key) in order {
            let node = &self.nodes[&key];
            let best = node.branches.iter().map(|branch| self.score_of_move(branch.1)).max();
            let cost = |&(_, child): &(Point, PositionKey)| {
                let (cost, leaf) = self.nodes[&child].next?;
                Some((cost + COST_OF_A_MOVE + best?.value() - self.score_of_move(child).value(), leaf))
            };
            let next = match best {
                _ if node.is_over || node.score.is_some_and(Score::is_proven) => None,
                Some(best) if !node.needs_more_than(best) => node.branches.iter().filter_map(cost).min(),
                _ => Some((0, key)),
            };
            self.nodes.get_mut(&key).expect("the order lists the nodes").next = next;
        }
    }
}
