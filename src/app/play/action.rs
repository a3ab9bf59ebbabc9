//! What a player can do, and how a person types it.

use anyhow::{Context, Result, bail};

use super::browsing::Direction;
use crate::engine::parse_level;
use crate::records::text::excerpt;
use crate::rules::notation::{self, FirstRow};
use crate::rules::opening::Act;
use crate::rules::{Point, Position, Side, Size, Variant};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Place, offer or keep a stone. Where an opening rule offers the colours, this takes the one to move.
    Move(Point),
    /// Any other act of an opening rule.
    Opening(Act),
    Undo,
    Hint,
    Resign,
    /// Begin a new game, or the next puzzle.
    Again,
    /// Set the engine's level.
    Level(u8),
    Step(Direction),
    /// Let the engine play on from the position on the board.
    Go,
    /// Replace the position's comment.
    Note(String),
    /// Review the game, and add what the review finds to it.
    Review,
}

impl Action {
    pub fn parse(line: &str, position: &Position, first_row: FirstRow) -> Result<Action> {
        let (word, rest) = first_word(line);
        let count = || {
            if rest.is_empty() { Ok(1) } else { rest.parse().ok().context("a count of moves is a number") }
        };
        // Gomoku has no move that is one number.
        let may_declare = position.variant().is_gomoku() && matches!(position.stones().len(), 3 | 4);
        Ok(match word.as_str() {
            "" => bail!("type a move ({}), or help", example_move(position)),
            "undo" | "u" => Action::Undo,
            "black" => Action::Opening(Act::Take(Side::Black)),
            "white" => Action::Opening(Act::Take(Side::White)),
            "swap" => Action::Opening(Act::Take(!position.turn())),
            "add" | "offer" => Action::Opening(Act::Decline),
            "declare" => Action::Opening(Act::Declare(count()?)),
            "hint" => Action::Hint,
            "resign" => Action::Resign,
            "again" | "new" | "restart" | "next" => Action::Again,
            "level" | "strength" => Action::Level(parse_level(rest)?),
            "back" | "<" => Action::Step(Direction::Back(count()?)),
            "forward" | ">" => Action::Step(Direction::Forward(count()?)),
            "first" => Action::Step(Direction::Back(usize::MAX)),
            "last" => Action::Step(Direction::Forward(usize::MAX)),
            "other" => Action::Step(Direction::Across),
            "go" => Action::Go,
            "note" => Action::Note(rest.into()),
            "review" => Action::Review,
            _ if may_declare && rest.is_empty() && word.parse::<u8>().is_ok() => {
                Action::Opening(Act::Declare(word.parse()?))
            }
            _ => Action::Move(notation::parse_move(line, position, first_row)?.with_context(|| {
                format!("{} is not a move; type {}, or help", excerpt(line.trim()), example_move(position))
            })?),
        })
    }
}

impl From<Act> for Action {
    fn from(act: Act) -> Action {
        if let Act::Stone(point) = act { Action::Move(point) } else { Action::Opening(act) }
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
