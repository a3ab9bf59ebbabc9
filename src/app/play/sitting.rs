//! A series of games at one board.

use anyhow::{Result, ensure};

use super::action::Action;
use super::game_state::GameState;
use super::marks::Mark;
use super::opponent::Opponent;
use super::saved;
use super::seats::Player;
use crate::engine::Engine;
use crate::records::Record;
use crate::rules::opening::OpeningRule;
use crate::rules::{Point, Position};
use crate::search::{Limits, Stop};

/// The game being played, and all that lasts from one game to the next.
pub(crate) struct Sitting {
    game: GameState,
    opponent: Opponent,
    /// The last hint, until the game changes.
    hint: Option<Point>,
    /// How new games begin.
    opening_rule: Option<&'static OpeningRule>,
}

impl Sitting {
    /// `limits` apply to each of the engine's moves. Without any, a move takes about a second.
    pub fn new(game: GameState, engine: Engine, limits: Option<Limits>) -> Sitting {
        Sitting { game, opponent: Opponent::new(engine, limits), hint: None, opening_rule: None }
    }

    /// Opens this game and the later ones by `rule`.
    pub fn open_by(&mut self, rule: &'static OpeningRule) -> Result<()> {
        self.game.open_by(rule)?;
        self.opening_rule = Some(rule);
        Ok(())
    }

    /// Gives black's and white's seats to these players. `None` leaves a seat as it is.
    pub fn seat(&mut self, players: [Option<Player>; 2]) {
        self.game.seats.replace(players);
    }

    pub fn game(&self) -> &GameState {
        &self.game
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn hint(&self) -> Option<Point> {
        self.hint
    }

    pub fn level(&self) -> u8 {
        self.opponent.level()
    }

    pub fn set_level(&mut self, level: u8) {
        self.opponent.set_level(level);
    }

    /// What to show on each point, by row and then by column.
    pub fn marks(&self) -> Vec<Vec<Mark>> {
        let size = self.position().size();
        let row = |y| (0..size.width).map(|x| Mark::at(&self.game, self.hint, Point::new(x, y))).collect();
        (0..size.height).map(row).collect()
    }

    /// Carries out an action, and says what happened. After an error nothing has changed.
    ///
    /// `stop` cuts a hint's search short.
    pub fn apply(&mut self, action: Action, stop: &Stop) -> Result<String> {
        let said = match action {
            Action::Move(point) => self.game.play(point)?,
            Action::TakeBlack => self.game.take_black()?,
            Action::AddStones => self.game.add_stones()?,
            Action::Undo => self.game.undo()?,
            Action::Resign => self.game.resign()?,
            Action::Again => self.play_again()?,
            Action::Hint => return self.give_hint(stop),
            Action::Level(level) => {
                self.set_level(level);
                return Ok(format!("The engine plays at level {level}"));
            }
        };
        self.hint = None;
        Ok(said)
    }

    /// What the engine would do on its turn. The game changes only once these actions are applied.
    pub fn think(&mut self, stop: &Stop) -> Result<Vec<Action>> {
        self.opponent.decide(&self.game, stop)
    }

    /// The game as it is saved. Fails during an opening, which a record cannot hold.
    pub fn record(&self) -> Result<Record> {
        self.game.check_colours_are_chosen()?;
        Ok(saved::record_of(&self.game, self.level()))
    }

    /// Goes on with a recorded game. `is_ours` says that a sitting saved it, so that its players return.
    pub fn load(&mut self, record: &Record, is_ours: bool) -> Result<()> {
        let (game, level) = saved::restore(record, is_ours, self.game.seats.clone())?;
        self.begin(game);
        self.set_level(level.unwrap_or(self.level()));
        Ok(())
    }

    fn play_again(&mut self) -> Result<String> {
        let empty = Position::new(self.position().variant(), self.position().size())?;
        let mut game = GameState::new(empty, self.game.seats.clone());
        // A loaded game may be one that has no opening rules.
        if let Some(rule) = self.opening_rule.filter(|rule| rule.applies_to(game.position.variant())) {
            game.open_by(rule)?;
        }
        self.begin(game);
        self.opponent.reseed();
        Ok("A new game".into())
    }

    fn begin(&mut self, game: GameState) {
        (self.game, self.hint) = (game, None);
        self.opponent.forget();
    }

    fn give_hint(&mut self, stop: &Stop) -> Result<String> {
        self.game.check_colours_are_chosen()?;
        ensure!(!self.game.is_over(), "the game is over");
        let hint = self.opponent.hint(self.game.position(), stop)?;
        self.hint = Some(hint);
        Ok(format!("Hint: {}", self.game.move_name(hint)))
    }
}
