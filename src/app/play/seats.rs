//! Who sits at the board.

use crate::engine::MAX_STRENGTH;
use crate::rules::Side;

const ENGINE_NAME: &str = "Pentad";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Person(String),
    Engine,
}

impl Player {
    /// The word `engine` names the engine, and anything else a person.
    pub fn named(name: &str) -> Player {
        match name.trim() {
            name if name.eq_ignore_ascii_case("engine") => Player::Engine,
            "" => Player::Person("Player".into()),
            name => Player::Person(name.into()),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Player::Person(name) => name,
            Player::Engine => ENGINE_NAME,
        }
    }

    /// The name in a saved game. The engine's carries its level.
    pub(super) fn recorded_name(&self, strength: u8) -> String {
        match self {
            Player::Person(name) => name.clone(),
            Player::Engine => format!("{ENGINE_NAME} (level {strength})"),
        }
    }

    /// The level, if `name` is the engine's in a saved game.
    pub(super) fn recorded_level(name: &str) -> Option<u8> {
        let level = name.strip_prefix(ENGINE_NAME)?.strip_prefix(" (level ")?.strip_suffix(')')?;
        level.parse().ok().filter(|&level| level <= MAX_STRENGTH)
    }
}

/// The two players, by colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Seats {
    players: [Player; 2],
    /// The colour of the player who began with black.
    first: Side,
}

impl Seats {
    /// Seats black and white. An empty seat goes to the engine if a person has the other, and else to a person.
    pub fn new([black, white]: [Option<Player>; 2]) -> Seats {
        let opposite =
            |other: &Player| if *other == Player::Engine { Player::named("") } else { Player::Engine };
        let black = black.unwrap_or_else(|| opposite(white.as_ref().unwrap_or(&Player::Engine)));
        let white = white.unwrap_or_else(|| opposite(&black));
        Seats { players: [black, white], first: Side::Black }
    }

    pub fn player(&self, side: Side) -> &Player {
        &self.players[side.index()]
    }

    /// 0 if the player who has this colour began with black, and else 1.
    pub fn order(&self, side: Side) -> usize {
        usize::from(side != self.first)
    }

    pub fn is_engine(&self, side: Side) -> bool {
        *self.player(side) == Player::Engine
    }

    pub fn has_person(&self) -> bool {
        Side::BOTH.into_iter().any(|side| !self.is_engine(side))
    }

    /// Gives black's and white's seats to these players. `None` leaves a seat as it is.
    pub(super) fn replace(&mut self, newcomers: [Option<Player>; 2]) {
        for (seat, newcomer) in self.players.iter_mut().zip(newcomers) {
            if let Some(player) = newcomer {
                *seat = player;
            }
        }
    }

    /// Exchanges the colours.
    pub(super) fn swap(&mut self) {
        self.players.reverse();
        self.first = !self.first;
    }
}
