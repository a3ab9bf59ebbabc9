//! Who sits at the board.

use crate::engine::MAX_STRENGTH;

const ENGINE_NAME: &str = "Pentad";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Player {
    Person(String),
    Engine,
}

impl Player {
    pub fn named(name: &str) -> Player {
        match name.trim() {
            name if name.eq_ignore_ascii_case("engine") => Player::Engine,
            "" => Player::Person("Player".into()),
            name => Player::Person(name.into()),
        }
    }

    /// An empty seat goes to the engine if a person has the other, and else to a person.
    pub fn fill_seats(seats: [Option<Player>; 2]) -> [Player; 2] {
        let opposite =
            |other: &Player| if *other == Player::Engine { Player::named("") } else { Player::Engine };
        let [black, white] = seats;
        let black = black.unwrap_or_else(|| opposite(white.as_ref().unwrap_or(&Player::Engine)));
        let white = white.unwrap_or_else(|| opposite(&black));
        [black, white]
    }

    pub fn name(&self) -> &str {
        match self {
            Player::Person(name) => name,
            Player::Engine => ENGINE_NAME,
        }
    }

    /// The name in a saved game. The engine's carries its level.
    pub fn recorded_name(&self, strength: u8) -> String {
        match self {
            Player::Person(name) => name.clone(),
            Player::Engine => format!("{ENGINE_NAME} (level {strength})"),
        }
    }

    /// The level, if `name` is the engine's in a saved game.
    pub fn recorded_level(name: &str) -> Option<u8> {
        let level = name.strip_prefix(ENGINE_NAME)?.strip_prefix(" (level ")?.strip_suffix(')')?;
        level.parse().ok().filter(|&level| level <= MAX_STRENGTH)
    }
}
