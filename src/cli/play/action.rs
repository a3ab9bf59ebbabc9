//! What a person types.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::engine::MAX_STRENGTH;
use crate::records::text::excerpt;
use crate::rules::{Point, Position, Size, Variant, notation};

pub(super) const HELP: &str = "\
In a game, type a move or one of these:
  undo          Take back your last move
  hint          Ask for a good move
  resign        Give the game up
  save [FILE]   Write the game as SGF
  load FILE     Go on with a saved game
  again         Start a new game
  level N       Set the engine's level, 0-100
  quit          Leave; --resume comes back";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Move(Point),
    /// In swap2.
    TakeBlack,
    /// In swap2.
    AddTwo,
    Undo,
    Hint,
    Resign,
    Save(Option<PathBuf>),
    Load(PathBuf),
    Again,
    Level(u8),
    Help,
    Quit,
}

impl Action {
    pub fn parse(line: &str, position: &Position) -> Result<Action> {
        let line = line.trim();
        let (word, rest) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let path = Some(rest.trim_matches('"')).filter(|path| !path.is_empty()).map(expand_home);
        Ok(match word.to_ascii_lowercase().as_str() {
            "" => bail!("type a move ({}), or help", example(position)),
            "undo" | "u" => Action::Undo,
            "black" | "swap" => Action::TakeBlack,
            "add" => Action::AddTwo,
            "hint" => Action::Hint,
            "resign" => Action::Resign,
            "save" => Action::Save(path),
            "load" => Action::Load(path.context("load needs the name of a file")?),
            "again" | "new" | "restart" => Action::Again,
            "level" | "strength" => Action::Level(
                rest.parse()
                    .ok()
                    .filter(|&level| level <= MAX_STRENGTH)
                    .context("levels run from 0 to 100")?,
            ),
            "help" | "?" => Action::Help,
            "quit" | "exit" | "q" => Action::Quit,
            _ => Action::Move(parse_move(line, position)?),
        })
    }
}

/// No shell is here to expand `~`.
fn expand_home(typed: &str) -> PathBuf {
    match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

/// How to type a move in this game.
pub(super) fn example(position: &Position) -> String {
    let (variant, size) = (position.variant(), position.size());
    match variant {
        Variant::ConnectFour => format!("a column from 1 to {}", size.width),
        _ if size == Size::square(3) => "a cell such as b2 or 5".into(),
        _ => format!("a point such as {}", notation::letters(size.centre())),
    }
}

fn parse_move(text: &str, position: &Position) -> Result<Point> {
    notation::parse_move(text, position)?
        .with_context(|| format!("{} is not a move; type {}, or help", excerpt(text), example(position)))
}
