//! The engine as a player: it chooses its actions, and gives hints.

use anyhow::Result;
use fastrand::Rng;

use super::action::Action;
use super::game_state::GameState;
use crate::engine::{Engine, MAX_STRENGTH};
use crate::rules::{Point, Position, Variant};
use crate::search::{Limits, Line, Source, Stop};

/// So that games vary, in the first few plies the engine picks at random among its best few moves,
/// if they score within a margin of the best.
const VARIED_PLIES: usize = 4;
const VARIED_LINES: usize = 4;
const VARIED_MARGIN: i32 = 15;
/// A seeded game must not depend on the clock, so it is limited by nodes. This is about a second's work.
const SEEDED_NODES: u64 = 2_000_000;

pub(super) struct Opponent {
    pub engine: Engine,
    /// For each move.
    pub limits: Limits,
    rng: Rng,
    /// The last move that it chose, if that was from the database.
    pub recalled: Option<(Point, Source)>,
}

impl Opponent {
    pub fn new(engine: Engine, limits: Option<Limits>) -> Opponent {
        let seed = engine.options.seed;
        let limits = limits.unwrap_or(Limits { nodes: seed.map(|_| SEEDED_NODES), ..Limits::default() });
        Opponent { engine, limits, rng: seed.map_or_else(Rng::new, Rng::with_seed), recalled: None }
    }

    /// Draws the next seed from the last, so that a second seeded game differs from the first.
    pub fn reseed(&mut self) {
        self.engine.options.seed = self.engine.options.seed.map(|_| self.rng.u64(..));
    }

    /// What the engine does on its turn. In an opening, that can be several actions.
    pub fn decide(&mut self, game: &GameState, stop: &Stop) -> Result<Vec<Action>> {
        let position = &game.position;
        let Some(opening) = &game.opening else {
            return Ok(vec![Action::Move(self.choose_move(position, stop)?)]);
        };
        let limits = Limits { stop: stop.clone(), ..self.limits.clone() };
        Ok(self.engine.act_in_opening(opening, position, &limits)?.into_iter().map(Action::from).collect())
    }

    /// Lends the engine at full strength whatever the level, with the limits of one move.
    pub fn consult<T>(&mut self, stop: &Stop, job: impl FnOnce(&mut Engine, Limits) -> T) -> T {
        let level = std::mem::replace(&mut self.engine.options.strength, MAX_STRENGTH);
        let found =
            job(&mut self.engine, Limits { stop: stop.clone(), analysis: true, ..self.limits.clone() });
        self.engine.options.strength = level;
        found
    }

    fn choose_move(&mut self, position: &Position, stop: &Stop) -> Result<Point> {
        // Lower levels vary by themselves.
        let varies = self.engine.options.strength == MAX_STRENGTH
            && position.stones().len() < VARIED_PLIES
            && position.variant() != Variant::ConnectFour;
        let lines = Some(if varies { VARIED_LINES } else { 1 });
        let limits = Limits { lines, stop: stop.clone(), ..self.limits.clone() };
        let report = self.engine.search(position, &limits, |_| {})?;
        self.recalled = report.source(&report.lines[0]).map(|source| (report.best_move(), source));
        if self.recalled.is_some() {
            return Ok(report.best_move());
        }
        let margin = if report.score().plies_to_end().is_some() { 0 } else { VARIED_MARGIN };
        let equals: Vec<&Line> =
            report.lines.iter().filter(|line| line.score >= report.score() - margin).collect();
        Ok(self.rng.choice(equals).map_or(report.best_move(), |line| line.moves[0]))
    }
}
