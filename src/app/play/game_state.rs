//! One game between two players: whose turn it is, what they may do, and how it ended.

use anyhow::{Context, Result, bail, ensure};

use super::negotiation::Negotiation;
use super::seats::Seats;
use crate::rules::notation::move_name;
use crate::rules::opening::OpeningRule;
use crate::rules::{Ending, Foul, IllegalMove, Outcome, Point, Position, Side};

/// Each method that changes the game says what happened, in a sentence. After an error nothing has changed.
#[derive(Clone, Debug)]
pub(crate) struct GameState {
    pub(super) position: Position,
    pub(super) seats: Seats,
    pub(super) resigned: Option<Side>,
    /// The opening, until the colours are chosen.
    pub(super) negotiation: Option<Negotiation>,
    /// How many stones the opening placed. They are nobody's moves, and cannot be taken back.
    pub(super) opening_stones: usize,
}

impl GameState {
    pub fn new(position: Position, seats: Seats) -> GameState {
        GameState { position, seats, resigned: None, negotiation: None, opening_stones: 0 }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn seats(&self) -> &Seats {
        &self.seats
    }

    /// The seat of the player who is to act. In an opening, that need not be the colour of the next stone.
    fn seat_to_act(&self) -> Side {
        self.negotiation.map_or(self.position.turn(), |negotiation| negotiation.seat(self.stones()))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.resigned.map(|side| Outcome::Win(!side)).or(self.position.ending().map(Ending::outcome))
    }

    pub fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.is_over() && self.seats.is_engine(self.seat_to_act())
    }

    /// Whether a person has begun this game and not finished it, and so may want to come back to it.
    pub fn is_unfinished(&self) -> bool {
        let is_begun =
            self.last_move_of_a_person().is_some() || self.opening_stones > 0 && self.seats.has_person();
        is_begun && !self.is_over()
    }

    /// A player's name with the colour: `Ann (black)`.
    pub fn title(&self, side: Side) -> String {
        self.seats.title(self.position.variant(), side)
    }

    /// Whose turn it is, or the result.
    pub fn status(&self) -> String {
        let seat = self.seat_to_act();
        match (self.outcome(), self.negotiation) {
            (None, None) => format!("{} to move", self.title(seat)),
            (None, Some(negotiation)) => {
                format!("{}: {}", self.name(seat), negotiation.prompt(self.stones()))
            }
            (Some(Outcome::Draw), _) => "The game is a draw".into(),
            (Some(Outcome::Win(side)), _) => match (self.resigned, self.position.ending()) {
                (Some(_), _) => format!("{} wins by resignation", self.name(side)),
                (_, Some(Ending::Foul(foul))) => format!("{} wins by a foul ({foul})", self.name(side)),
                _ => format!("{} wins", self.name(side)),
            },
        }
    }

    /// Lets `rule` settle the first stones and the colours. Black's seat opens.
    pub(super) fn open_by(&mut self, rule: &'static OpeningRule) -> Result<()> {
        self.negotiation = Some(Negotiation::new(rule, &self.position)?);
        Ok(())
    }

    pub(super) fn play(&mut self, point: Point) -> Result<String> {
        self.check(point)?;
        let choice = if self.is_choosing() { self.take_colour(Side::White) + "; " } else { String::new() };
        let said = format!("{choice}{} plays {}", self.name(self.seat_to_act()), self.move_name(point));
        self.position.place(point).expect("the move was checked");
        Ok(said)
    }

    pub(super) fn take_black(&mut self) -> Result<String> {
        ensure!(self.is_choosing(), "there is no colour to choose now");
        Ok(self.take_colour(Side::Black))
    }

    pub(super) fn add_stones(&mut self) -> Result<String> {
        let stones = self.stones();
        self.negotiation.as_mut().context("stones are added only in swap2")?.add_stones(stones)?;
        Ok(format!("{} adds two stones", self.name(self.seat_to_act())))
    }

    /// Resigns for the player who is to act, or for the other if that is the engine.
    pub(super) fn resign(&mut self) -> Result<String> {
        ensure!(!self.is_over() && self.seats.has_person(), "there is no game to resign");
        let seat = self.seat_to_act();
        let side = if self.seats.is_engine(seat) { !seat } else { seat };
        self.resigned = Some(side);
        Ok(format!("{} resigns", self.name(side)))
    }

    /// Takes back a resignation, or else the last move of a person with the engine's answer to it.
    pub(super) fn undo(&mut self) -> Result<String> {
        if self.resigned.take().is_some() {
            return Ok("The game goes on".into());
        }
        let ply = self.last_move_of_a_person().context("there is no move to take back")?;
        let names: Vec<_> =
            self.position.stones()[ply..].iter().map(|&point| self.move_name(point)).collect();
        while self.stones() > ply {
            self.position.take_back();
        }
        Ok(format!("Took back {}", names.join(" and ")))
    }

    /// Refuses what makes sense only once the opening is over.
    pub(super) fn check_colours_are_chosen(&self) -> Result<()> {
        ensure!(self.negotiation.is_none(), "the colours must be chosen first");
        Ok(())
    }

    pub(super) fn move_name(&self, point: Point) -> String {
        move_name(self.position.variant(), point)
    }

    /// A foul is refused like any other slip, unless there is nothing else to play.
    fn check(&self, point: Point) -> Result<()> {
        ensure!(!self.is_over(), "the game is over; type again for another, or undo");
        let name = self.move_name(point);
        match self.position.check(point) {
            Err(IllegalMove::Occupied) => bail!("{name} is occupied"),
            checked => checked?,
        }
        if let Some(foul) = self.position.foul(point) {
            let is_cornered = self.position.open_points().all(|point| self.position.foul(point).is_some());
            let article = if foul == Foul::Overline { "an" } else { "a" };
            ensure!(is_cornered, "{name} is forbidden: it makes {article} {foul}");
        }
        Ok(())
    }

    fn is_choosing(&self) -> bool {
        self.negotiation.is_some_and(|negotiation| negotiation.is_choosing(self.stones()))
    }

    /// Ends the opening, and seats the player who is to act at `colour`.
    fn take_colour(&mut self, colour: Side) -> String {
        let seat = self.seat_to_act();
        let said = format!("{} takes {colour}", self.name(seat));
        if seat != colour {
            self.seats.swap();
        }
        (self.negotiation, self.opening_stones) = (None, self.stones());
        said
    }

    /// The ply of the last move that a person made after the opening.
    fn last_move_of_a_person(&self) -> Option<usize> {
        let by_person = |&ply: &usize| !self.seats.is_engine(Side::after(ply));
        (self.opening_stones..self.stones()).rfind(by_person).filter(|_| self.negotiation.is_none())
    }

    fn stones(&self) -> usize {
        self.position.stones().len()
    }

    fn name(&self, side: Side) -> String {
        self.seats.name(self.position.variant(), side)
    }
}
