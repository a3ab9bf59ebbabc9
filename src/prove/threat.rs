//! The opponent's threat, and the moves that are not shown to lose to it.
//!
//! The threat is his win after a pass. Its zone settles most moves at once, and the rest share one solver.

use std::sync::Arc;

use super::job::Finding;
use super::solver::Solver;
use crate::gomoku::nnue::Network;
use crate::proof::encoding::decode;
use crate::proof::{Answer, Strategy};
use crate::rules::{Game, Point, Position, Setting};
use crate::search::Limits;
use crate::search::clock::Clock;

const MEMORY: usize = 128 << 20;
/// Each open move gets a turn of this many nodes, and later turns double up to the second number.
const TURN_NODES: (u64, u64) = (256, 32_768);

#[derive(Debug, Default)]
pub(crate) struct Threat {
    /// How the opponent would win after a pass. It is empty if no win was found.
    pub line: Vec<Point>,
    /// The moves that are not shown to lose.
    pub defences: Vec<Point>,
    /// Those of them that are not shown to hold either.
    pub undecided: Vec<Point>,
    /// Whether a limit ended the search.
    pub ran_out: bool,
    pub nodes: u64,
}

impl Threat {
    pub fn find(position: &Position, network: &Arc<Network>, limits: &Limits) -> Threat {
        let (size, clock) = (position.size(), Clock::new(limits, 1));
        let mut solver = Solver::new(network, Setting::of(position).rule(), !position.turn(), MEMORY);
        let allowance = |solver: &Solver, wanted: u64| {
            let nodes = limits.nodes.map_or(wanted, |most| most.saturating_sub(solver.nodes).min(wanted));
            (nodes > 0 && !clock.is_out() && !limits.stop.is_raised()).then_some(nodes)
        };
        let passed = position.reopened(!position.turn());
        let (strategy, tolerances) = loop {
            match allowance(&solver, TURN_NODES.1).map(|nodes| solver.solve(&passed, nodes, &limits.stop)) {
                Some(Finding::Won { strategy, tolerances }) => break (strategy, tolerances),
                Some(Finding::Open(_)) => {}
                ended => {
                    return Threat { ran_out: ended.is_none(), nodes: solver.nodes, ..Threat::default() };
                }
            }
        };
        let is_in_zone =
            |&point: &Point| tolerances[size.index(point)] == 0 && position.foul(point).is_none();
        let mut defences: Vec<Point> = position.open_points().filter(is_in_zone).collect();
        let (mut undecided, mut turn) = (defences.clone(), TURN_NODES.0);
        while !undecided.is_empty() && allowance(&solver, turn).is_some() {
            undecided.retain(|&point| {
                let mut after = position.clone();
                after.play(point);
                let loses = match after.ending() {
                    Some(_) => Some(false),
                    None => {
                        allowance(&solver, turn).and_then(|nodes| solver.wins(&after, nodes, &limits.stop))
                    }
                };
                defences.retain(|&other| other != point || loses != Some(true));
                loses.is_none()
            });
            turn = (2 * turn).min(TURN_NODES.1);
        }
        let line = main_line(passed, &decode(&strategy, size).expect("the solver has written it"));
        Threat { line, defences, ran_out: !undecided.is_empty(), undecided, nodes: solver.nodes }
    }
}

/// The winner's moves against the replies that need the most answers, to the end of the game.
fn main_line(mut position: Position, strategy: &Strategy) -> Vec<Point> {
    let (start, winner, sizes) = (position.stones().len(), position.turn(), strategy.sizes());
    let mut next = strategy.answers(strategy.root()).first();
    while let Some(&Answer { reply, play, next: node, .. }) = next {
        reply.into_iter().chain([play]).for_each(|point| position.play(point));
        let replies = strategy.answers(node).iter().filter(|answer| answer.reply.is_some());
        next = replies.rev().max_by_key(|answer| sizes[answer.next.index()]);
    }
    // The defender blocks one five, and the winner makes another.
    while position.ending().is_none() {
        let is_five = |&point: &Point| {
            let mut after = position.reopened(winner);
            after.play(point);
            after.winner() == Some(winner)
        };
        let Some(five) = position.open_points().find(is_five) else { break };
        position.play(five);
    }
    position.stones()[start..].to_vec()
}
