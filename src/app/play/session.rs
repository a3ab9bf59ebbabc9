//! A series of games at one board.

use anyhow::{Context, Result, bail, ensure};

use super::action::Action;
use super::drill::Drill;
use super::game_state::GameState;
use super::hint;
use super::marks::Mark;
use super::opponent::Opponent;
use super::seats::Player;
use crate::app::analysis::{Analysis, describe_source};
use crate::app::exercise::{Examiner, Ruling};
use crate::app::review::{Review, review_nodes};
use crate::app::scope::Scope;
use crate::engine::Engine;
use crate::records::{NodeId, Record};
use crate::rules::opening::{Act, OpeningRule};
use crate::rules::{Point, Position, Setting, Side};
use crate::search::{Limits, Stop};

/// How many candidates an analysis shows.
const CANDIDATES: usize = 5;
/// For a move of a puzzle that is typed a second time. Each further time has four times as many.
const SECOND_LOOK_NODES: u64 = 5_000_000;

/// The game being played, and all that lasts from one game to the next.
pub(crate) struct Session {
    game: GameState,
    opponent: Opponent,
    /// The last hint, until the game changes.
    hint: Option<Point>,
    /// How new games begin.
    opening_rule: Option<&'static OpeningRule>,
    drill: Option<Drill>,
    /// The game before each act of a person in its opening, which the record alone could not bring back.
    before_acts: Vec<GameState>,
    /// A move of a puzzle that was left undecided, and the nodes that it gets if it is tried again.
    undecided: Option<(Point, u64)>,
}

impl Session {
    /// `limits` apply to each of the engine's moves. Without any, a move takes about a second.
    pub fn new(game: GameState, engine: Engine, limits: Option<Limits>) -> Session {
        let opponent = Opponent::new(engine, limits);
        Session {
            game,
            opponent,
            hint: None,
            opening_rule: None,
            drill: None,
            before_acts: Vec::new(),
            undecided: None,
        }
    }

    /// Opens this game and the later ones by `rule`.
    pub fn open_by(&mut self, rule: &'static OpeningRule) -> Result<()> {
        self.game.open_by(rule)?;
        self.opening_rule = Some(rule);
        Ok(())
    }

    /// Sets these puzzles one after another, and introduces the first.
    pub fn drill(&mut self, puzzles: Vec<Record>) -> Result<String> {
        let solver = Side::BOTH.into_iter().find(|&side| !self.game.seats.is_engine(side));
        let solver = self.game.seats.player(solver.context("puzzles need a person")?).clone();
        self.drill = Some(Drill::new(puzzles, solver));
        self.play_again()
    }

    pub fn is_drilling(&self) -> bool {
        self.drill.is_some()
    }

    /// Gives black's and white's seats to these players. `None` leaves a seat as it is.
    pub fn seat(&mut self, players: [Option<Player>; 2]) {
        self.game.seats.replace(players);
    }

    pub fn into_engine(self) -> Engine {
        self.opponent.engine
    }

    pub fn game(&self) -> &GameState {
        &self.game
    }

    pub fn position(&self) -> &Position {
        &self.game.position
    }

    pub fn hint(&self) -> Option<Point> {
        self.hint
    }

    pub fn level(&self) -> u8 {
        self.opponent.engine.options.strength
    }

    pub fn set_level(&mut self, level: u8) {
        self.opponent.engine.options.strength = level;
    }

    /// Replaces the limits of each of the engine's moves.
    pub fn set_limits(&mut self, limits: Limits) {
        self.opponent.limits = limits;
    }

    pub fn can_undo(&self) -> bool {
        !self.before_acts.is_empty() || self.game.clone().undo().is_ok()
    }

    /// What to show on each point, by row and then by column.
    pub fn marks(&self) -> Vec<Vec<Mark>> {
        self.game.marks(self.hint)
    }

    /// Whether applying the action takes a search.
    pub fn is_slow(&self, action: &Action) -> bool {
        matches!(action, Action::Hint | Action::Review)
            || self.is_drilling() && matches!(action, Action::Move(_))
    }

    /// Carries out an action, and says what happened. After an error nothing has changed.
    ///
    /// `stop` cuts a slow action short.
    pub fn apply(&mut self, action: Action, stop: &Stop) -> Result<String> {
        let is_act = matches!(action, Action::Move(_) | Action::Opening(_)) && self.game.opening.is_some();
        let before = (is_act && !self.game.is_engines_turn()).then(|| self.game.clone());
        let said = match action {
            Action::Move(point) if self.is_drilling() && !self.game.is_engines_turn() => {
                self.attempt(point, stop)?
            }
            Action::Move(point) => {
                let recalled = self.opponent.recalled.take().filter(|recalled| recalled.0 == point);
                self.game.play(point)?
                    + &recalled.map_or(String::new(), |it| format!(" ({})", describe_source(it.1)))
            }
            Action::Opening(act) => self.game.act(act)?,
            Action::Step(direction) => self.game.step(direction)?,
            Action::Note(text) => self.game.set_comment(text),
            Action::Review => self.review(stop)?,
            Action::Go => {
                self.game.is_browsing = false;
                "The game goes on from here".into()
            }
            Action::Undo => self.game.undo().or_else(|why| {
                self.game = self.before_acts.pop().ok_or(why)?;
                anyhow::Ok("Took back a step of the opening".into())
            })?,
            Action::Resign => self.game.resign()?,
            Action::Again => self.play_again()?,
            Action::Hint => return self.give_hint(stop),
            Action::Level(level) => {
                self.set_level(level);
                return Ok(format!("The engine plays at level {}", crate::engine::describe_level(level)));
            }
        };
        self.before_acts.extend(before);
        self.hint = None;
        Ok(said + &self.take_database_fault())
    }

    /// The engine plays on without a database that has failed, and says so once.
    fn take_database_fault(&mut self) -> String {
        let Some(why) = self.opponent.engine.database_fault.take() else { return String::new() };
        self.opponent.engine.database = None;
        format!("\nThe engine goes on without its database: {why:#}")
    }

    /// What the engine would do on its turn. The game changes only once these actions are applied.
    pub fn think(&mut self, stop: &Stop) -> Result<Vec<Action>> {
        self.opponent.decide(&self.game, stop)
    }

    /// The best few moves. With `is_endless` the search goes on until `stop`, and else as long as for a move.
    pub fn analyse(
        &mut self,
        is_endless: bool,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Result<Analysis> {
        self.game.check_can_advise()?;
        let GameState { position, first_row, opening, .. } = &self.game;
        let scope = Scope { opening: opening.clone(), ..Scope::default() };
        self.opponent.consult(stop, |engine, limits| {
            let endless = Limits { depth: Some(u32::MAX), stop: stop.clone(), ..Limits::default() };
            let limits = Limits { lines: Some(CANDIDATES), ..if is_endless { endless } else { limits } };
            Analysis::of(position, &scope, *first_row, engine, &limits, progress)
        })
    }

    /// The game as it is saved. Fails during an opening, which a record cannot hold.
    pub fn record(&self) -> Result<Record> {
        self.game.check_opening_is_over()?;
        Ok(self.game.to_record(self.level()))
    }

    /// The record from which [`Session::load`] brings back these players at the end of this line.
    pub fn snapshot(&self) -> Result<Record> {
        self.game.check_opening_is_over()?;
        Ok(self.game.adopted().to_record(self.level()))
    }

    /// Goes on with a recorded game from `node`. `is_ours` says that a session saved it, so that its players return.
    pub fn load(&mut self, record: Record, node: NodeId, is_ours: bool) -> Result<()> {
        let (game, level) =
            GameState::restore(record, node, is_ours, self.game.seats.clone(), self.game.first_row)?;
        self.drill = None;
        self.begin(game);
        self.set_level(level.unwrap_or(self.level()));
        Ok(())
    }

    fn play_again(&mut self) -> Result<String> {
        if let Some(drill) = &mut self.drill {
            let (game, introduction) = drill.next_game(self.game.first_row)?;
            self.begin(game);
            return Ok(introduction);
        }
        let mut game =
            GameState::new(Setting::of(self.position()), self.game.seats.clone(), self.game.first_row);
        // A loaded game may be one that has no opening rules.
        if let Some(rule) = self.opening_rule {
            let _ = game.open_by(rule);
        }
        self.begin(game);
        self.opponent.reseed();
        Ok("A new game".into())
    }

    fn begin(&mut self, game: GameState) {
        (self.game, self.hint) = (game, None);
        self.before_acts.clear();
        self.opponent.engine.forget();
    }

    fn give_hint(&mut self, stop: &Stop) -> Result<String> {
        self.game.check_can_advise()?;
        if self.game.opening.is_some()
            && let Some(advice) = self.analyse(false, stop, |_| {})?.advice
        {
            self.hint = advice.first_stone().filter(|&it| advice.decisions[0].acts.contains(&Act::Stone(it)));
            return Ok(advice.hint(self.game.notation()));
        }
        let position = &self.game.position;
        let report =
            self.opponent.consult(stop, |engine, limits| engine.search(position, &limits, |_| {}))?;
        self.hint = Some(report.best_move());
        Ok(hint::explain(position, &report, self.game.notation()))
    }

    /// In a puzzle, any move that wins is right, and no other is played.
    fn attempt(&mut self, point: Point, stop: &Stop) -> Result<String> {
        let mut next = self.game.clone();
        let said = next.play(point)?;
        let (Some(drill), false) = (&self.drill, self.game.seats.is_engine(self.game.position.turn())) else {
            self.game = next;
            return Ok(said);
        };
        let nodes = self.undecided.take().filter(|earlier| earlier.0 == point).map(|earlier| earlier.1);
        let (earlier, notation) = (self.game.line()?.points(), next.notation());
        let judgement = self.opponent.consult(stop, |engine, limits| {
            Examiner { engine, notation, nodes, stop: limits.stop }.judge_in_puzzle(
                drill.puzzle(),
                &earlier,
                point,
                |_| {},
            )
        })?;
        match judgement.ruling {
            Ruling::Wrong => bail!("{}; try again, or type hint", judgement.reason),
            Ruling::Undecided => {
                self.undecided =
                    Some((point, nodes.map_or(SECOND_LOOK_NODES, |nodes| nodes.saturating_mul(4))));
                bail!("{}; type it again to look further, or try another", judgement.reason)
            }
            Ruling::Right => self.game = next,
        }
        let verdict = if self.game.is_over() {
            judgement.reason.to_lowercase() + "; type next"
        } else {
            "right".into()
        };
        Ok(format!("{said}: {verdict}"))
    }

    /// Reviews the line on the board. The lessons also become comments and variations of the game.
    fn review(&mut self, stop: &Stop) -> Result<String> {
        self.game.check_opening_is_over()?;
        let mut record = self.game.to_record(self.level());
        record.tree.promote(self.game.node);
        ensure!(!record.points().is_empty(), "there is no move to review");
        let first_row = self.game.first_row;
        let review = self.opponent.consult(stop, |engine, limits| {
            let nodes = limits.nodes.filter(|&nodes| nodes < review_nodes(record.assumed_variant()));
            let limits = Limits { nodes, stop: limits.stop, ..Limits::default() };
            engine.on_one_thread(|engine| Review::of(record, first_row, engine, &limits, |_| {}))
        })?;
        let main_line_end = self.game.record.last_node();
        self.game.record.tree = review.annotated()?.tree;
        self.game.record.tree.promote(main_line_end);
        let mut lines = [review.advice(), review.comments()].concat();
        lines.push(review.conclusion().unwrap_or_else(|| "Neither side is far ahead at the end".into()));
        Ok(lines.join("\n"))
    }
}
