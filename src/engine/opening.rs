//! Makes the decisions of an opening rule, by looking ahead through the rule's own steps.
//!
//! White keeps the worst of n fifth moves, so n offers are worth the nth best move. A player who may swap
//! takes the better colour, so the one who acts before that seeks an even position.

use std::collections::HashMap;

use anyhow::{Context, Result};
use fastrand::Rng;

use super::balance::{OpeningDecision, node_budget};
use super::engine::Engine;
use crate::rules::opening::{Act, Opening, SWAP2, Task};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Point, Position, Side};
use crate::search::clock::Clock;
use crate::search::{Limits, Line, Score};

/// How many ways of placing stones are looked into, at each step that places some.
const BREADTH: usize = 6;
/// How many such steps are looked through. Beyond them, it is assumed that the position can be made even.
const PLACINGS_AHEAD: usize = 2;
/// The most fifth moves that the engine declares.
const MOST_DECLARED: usize = 8;
const FEWEST_NODES_A_LINE: u64 = 200;
/// A score beyond this is as good as a win, and no better for being higher.
const DECISIVE: i32 = 1000;

/// One step of best play in an opening.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    /// The colour that the player who decides holds before it.
    pub seat: Side,
    pub task: Task,
    pub acts: Vec<Act>,
    /// For that player, if both go on at their best through the rest of the opening.
    pub score: Score,
}

impl Engine {
    /// Best play from the present task of `opening` up to the next stone. `lines` are the position's best.
    pub(crate) fn advise_in_opening(
        &mut self,
        opening: &Opening,
        position: &Position,
        lines: &[Line],
        limits: &Limits,
    ) -> Result<Vec<Decision>> {
        let (clock, stones) = (Clock::new(limits, 1), position.stones().len());
        let mut known: Ranking = lines.iter().map(|line| (line.moves[0], line.score.value())).collect();
        known.sort_by_key(|&(_, score)| -score);
        let (rng, rankings, known) = (Rng::with_seed(0), HashMap::new(), Some((stones, known)));
        let mut planner = Planner { engine: self, limits, clock, rng, rankings, known };
        let (nodes, mut decisions) = (node_budget(clock, limits) / 3, Vec::new());
        let mut state = State { opening: opening.clone(), position: position.clone() };
        while let Some(task) = state.opening.task().filter(|_| state.position.stones().len() == stones) {
            // Two more stones of swap2 can only make the game even, so they need no looking into.
            let is_swap2 = opening.rule == SWAP2 && matches!(task, Task::Choose { .. });
            let Plan { acts, value } =
                planner.plan(&state, nodes, if is_swap2 { 0 } else { PLACINGS_AHEAD })?;
            let seat = state.opening.seat();
            state = state.after(&acts)?;
            decisions.push(Decision {
                seat,
                task,
                acts,
                score: Score::from_bits(for_side(seat, value) as i16),
            });
        }
        Ok(decisions)
    }

    /// The acts that complete the present task of `opening`, which must have one.
    pub(crate) fn act_in_opening(
        &mut self,
        opening: &Opening,
        position: &Position,
        limits: &Limits,
    ) -> Result<Vec<Act>> {
        if opening.rule == SWAP2 {
            return self.act_in_swap2(opening, position, limits);
        }
        let clock = Clock::planned(limits, position.empty_cells() / 2, &self.parameters);
        let rng = self.options.seed.map_or_else(Rng::new, Rng::with_seed);
        let mut planner = Planner { engine: self, limits, clock, rng, rankings: HashMap::new(), known: None };
        let state = State { opening: opening.clone(), position: position.clone() };
        // Many short searches are slower than one long one.
        Ok(planner.plan(&state, node_budget(clock, limits) / 3, PLACINGS_AHEAD)?.acts)
    }

    fn act_in_swap2(&mut self, opening: &Opening, position: &Position, limits: &Limits) -> Result<Vec<Act>> {
        if let Some(Task::Place { until }) = opening.task() {
            return Ok(stones(self.balance(position, until - position.stones().len(), 0, limits)?));
        }
        Ok(match self.decide_opening(SWAP2, position, limits)? {
            OpeningDecision::TakeBlack => vec![Act::Take(Side::Black)],
            OpeningDecision::TakeWhite(_) => vec![Act::Take(Side::White)],
            OpeningDecision::Offer(points) => [vec![Act::Decline], stones(points)].concat(),
        })
    }
}

fn stones(points: impl IntoIterator<Item = Point>) -> Vec<Act> {
    points.into_iter().map(Act::Stone).collect()
}

#[derive(Clone)]
struct State {
    opening: Opening,
    position: Position,
}

impl State {
    fn after(&self, acts: &[Act]) -> Result<State> {
        let mut next = self.clone();
        acts.iter().try_for_each(|&act| next.opening.act(&mut next.position, act).map(drop))?;
        Ok(next)
    }
}

#[derive(Default)]
struct Plan {
    acts: Vec<Act>,
    /// For the player who holds black before the acts.
    value: i32,
}

/// Moves with their scores for the mover, best first.
type Ranking = Vec<(Point, i32)>;

struct Planner<'a> {
    engine: &'a mut Engine,
    limits: &'a Limits,
    clock: Clock,
    rng: Rng,
    /// By the stones, the moves that were allowed, and the count of lines.
    rankings: HashMap<(Vec<Point>, Vec<Point>, usize), Ranking>,
    /// The best moves of the first position, with its count of stones, if it has been searched already.
    known: Option<(usize, Ranking)>,
}

impl Planner<'_> {
    fn plan(&mut self, state: &State, nodes: u64, placings: usize) -> Result<Plan> {
        let State { opening, position } = state;
        let options: Vec<Vec<Act>> = match opening.task() {
            None => return Ok(Plan { acts: Vec::new(), value: self.evaluate(position, nodes)? }),
            Some(Task::Choose { other }) => return self.choose(state, other.is_some(), nodes, placings),
            Some(Task::Keep) => {
                let ranking =
                    self.best(position, opening.offers().to_vec(), usize::MAX, usize::MAX, nodes)?;
                let &(worst, value) = ranking.last().context("no move was offered")?;
                return Ok(Plan { acts: stones([worst]), value });
            }
            Some(Task::Offer { count }) => {
                let count = count - opening.offers().len();
                let lines = opening.rule.fixed_offers().unwrap_or(count.max(MOST_DECLARED));
                let ranking = self.best(position, opening.distinct_points(position), count, lines, nodes)?;
                let best = ranking.get(..count).context("the board has too few different fifth moves")?;
                return Ok(Plan { acts: stones(best.iter().map(|fifth| fifth.0)), value: best[count - 1].1 });
            }
            // All counts lead to the same searches, which are remembered, so they need not share the nodes.
            Some(Task::Declare { most }) => {
                let counts = (1..=most.min(MOST_DECLARED)).map(|count| vec![Act::Declare(count)]);
                return self.best_of(state, counts.collect(), nodes, placings);
            }
            Some(Task::Place { .. }) if placings == 0 => return Ok(Plan::default()),
            Some(Task::Place { until }) if until > position.stones().len() + 1 => {
                self.random_openings(state, until)?
            }
            Some(Task::Place { .. }) => self.likely_stones(state, nodes / 4)?,
        };
        let share = nodes * 3 / 4 / options.len().max(1) as u64;
        self.best_of(state, options, share, placings - 1)
    }

    /// The first of the options that are best for the player who is to act.
    fn best_of(
        &mut self,
        state: &State,
        options: Vec<Vec<Act>>,
        nodes: u64,
        placings: usize,
    ) -> Result<Plan> {
        let mut plans = Vec::new();
        for acts in options {
            if plans.is_empty() || !self.clock.is_out() && !self.limits.stop.is_raised() {
                plans.push(Plan { value: self.plan(&state.after(&acts)?, nodes, placings)?.value, acts });
            }
        }
        let best = plans.into_iter().min_by_key(|plan| -for_side(state.opening.seat(), plan.value));
        best.context("no stone can be placed")
    }

    fn choose(&mut self, state: &State, may_decline: bool, nodes: u64, placings: usize) -> Result<Plan> {
        let (seat, nodes) = (state.opening.seat(), if may_decline { nodes / 2 } else { nodes });
        let blacks = self.plan(&state.after(&[Act::Take(seat)])?, nodes, placings)?.value;
        let lead = if blacks == 0 { self.evaluate(&state.position, 0)? } else { blacks };
        let colour = if lead > 0 { Side::Black } else { Side::White };
        let taken = Plan { acts: vec![Act::Take(colour)], value: for_side(seat, blacks.abs()) };
        if !may_decline {
            return Ok(taken);
        }
        let declined = self.best_of(state, vec![vec![Act::Decline]], nodes, placings)?;
        Ok(if for_side(seat, declined.value) > blacks.abs() { declined } else { taken })
    }

    /// A few different ways to place the stones, so that games vary.
    fn random_openings(&mut self, state: &State, until: usize) -> Result<Vec<Vec<Act>>> {
        let (mut options, mut seen) = (Vec::new(), Vec::new());
        for _ in 0..BREADTH {
            let mut next = state.clone();
            while next.position.stones().len() < until {
                let point = self.rng.choice(next.opening.distinct_points(&next.position));
                next = next.after(&stones([point.context("no stone can be placed")?]))?;
            }
            if !seen.contains(&PositionKey::of(&next.position)) {
                seen.push(PositionKey::of(&next.position));
                options.push(stones(next.position.stones()[state.position.stones().len()..].to_vec()));
            }
        }
        Ok(options)
    }

    /// Move 4 must be strong, since black's offers come next. Any other stone should leave the game even.
    fn likely_stones(&mut self, State { opening, position }: &State, nodes: u64) -> Result<Vec<Vec<Act>>> {
        let is_fourth = position.stones().len() == 3;
        let lines = if is_fourth { BREADTH } else { usize::MAX };
        let mut ranking = self.rank(position, opening.distinct_points(position), lines, nodes)?;
        ranking.sort_by_key(|&(_, score)| if is_fourth { -score } else { score.abs() });
        Ok(ranking.into_iter().take(BREADTH).map(|(point, _)| stones([point])).collect())
    }

    /// Black's score.
    fn evaluate(&mut self, position: &Position, nodes: u64) -> Result<i32> {
        let ranking = self.best(position, position.open_points().collect(), 1, 1, nodes)?;
        Ok(for_side(position.turn(), ranking[0].1))
    }

    /// At least the best `count` of `points`: as they are known, or else from a search of this many `lines`.
    fn best(
        &mut self,
        position: &Position,
        points: Vec<Point>,
        count: usize,
        lines: usize,
        nodes: u64,
    ) -> Result<Ranking> {
        let known =
            self.known.iter().filter(|known| known.0 == position.stones().len()).flat_map(|known| &known.1);
        let known: Ranking = known.filter(|it| points.contains(&it.0)).copied().collect();
        if known.len() >= count.clamp(1, points.len().max(1)) {
            Ok(known)
        } else {
            self.rank(position, points, lines, nodes)
        }
    }

    /// All of `points`. Those after the first `lines` are given the worst score.
    fn rank(&mut self, position: &Position, points: Vec<Point>, lines: usize, nodes: u64) -> Result<Ranking> {
        let key = (position.stones().to_vec(), points, lines);
        if let Some(ranking) = self.rankings.get(&key) {
            return Ok(ranking.clone());
        }
        let (points, lines) = (&key.1, lines.min(key.1.len()));
        let limits = Limits {
            turn_time: self.clock.limit().map(|limit| limit.saturating_sub(self.clock.elapsed())),
            nodes: Some(nodes.max(FEWEST_NODES_A_LINE * lines as u64)),
            depth: self.limits.depth,
            stop: self.limits.stop.clone(),
            lines: Some(lines),
            ..Limits::default()
        };
        let report = self.engine.search_among(position, points, &limits, &mut |_| {})?;
        let score =
            |point| report.lines.iter().find(|line| line.moves[0] == point).map(|line| line.score.value());
        let scored = points
            .iter()
            .map(|&point| (point, score(point).map_or(-DECISIVE - 1, |it| it.clamp(-DECISIVE, DECISIVE))));
        let mut ranking: Ranking = scored.collect();
        ranking.sort_by_key(|&(_, score)| -score);
        self.rankings.insert(key, ranking.clone());
        Ok(ranking)
    }
}

/// Turns black's value into that of `side`, and back.
pub(crate) fn for_side(side: Side, value: i32) -> i32 {
    if side == Side::Black { value } else { -value }
}
