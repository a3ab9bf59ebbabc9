//! What a player can do, and how a person types it.

use anyhow::{Context, Result, bail};

use crate::engine::MAX_STRENGTH;
use crate::records::text::excerpt;
use crate::rules::{Point, Position, Size, Variant, notation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Place a stone. Where an opening rule offers the colours, this takes white.
    Move(Point),
    /// Take black, where an opening rule offers the colours.
    TakeBlack,
    /// Decline both colours, and go on to place more stones for the opponent to choose from.
    AddStones,
    Undo,
    Hint,
    Resign,
    /// Begin a new game.
    Again,
    /// Set the engine's level.
    Level(u8),
}

impl Action {
    pub fn parse(line: &str, position: &Position) -> Result<Action> {
        let (word, rest) = first_word(line);
        Ok(match word.as_str() {
            "" => bail!("type a move ({}), or help", example_move(position)),
            "undo" | "u" => Action::Undo,
            "black" | "swap" => Action::TakeBlack,
            "add" => Action::AddStones,
            "hint" => Action::Hint,
            "resign" => Action::Resign,
            "again" | "new" | "restart" => Action::Again,
            "level" | "strength" => {
                let level = rest.parse().ok().filter(|&level| level <= MAX_STRENGTH);
                Action::Level(level.context("levels run from 0 to 100")?)
            }
            _ => Action::Move(notation::parse_move(line, position)?.with_context(|| {
                format!("{} is not a move; type {}, or help", excerpt(line.trim()), example_move(position))
            })?),
        })
    }
}

/// The first word of a typed line in lower case, and the rest of the line as it was typed.
pub(crate) fn first_word(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

/// How to type a move in this game.
pub(crate) fn example_move(position: &Position) -> String {
    let (variant, size) = (position.variant(), position.size());
    match variant {
        Variant::ConnectFour => format!("a column from 1 to {}", size.width),
        _ if size == Size::square(3) => "a cell such as b2 or 5".into(),
        _ => format!("a point such as {}", notation::letters(size.centre())),
    }
}
