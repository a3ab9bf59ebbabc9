//! What a person types: an action in the game, or a command about files or the program.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::app::play::{Action, first_word};
use crate::rules::Position;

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
pub(super) enum Command {
    Act(Action),
    Save(Option<PathBuf>),
    Load(PathBuf),
    Help,
    Quit,
}

impl Command {
    pub fn parse(line: &str, position: &Position) -> Result<Command> {
        let (word, rest) = first_word(line);
        let path = Some(rest.trim_matches('"')).filter(|path| !path.is_empty()).map(expand_home);
        Ok(match word.as_str() {
            "save" => Command::Save(path),
            "load" => Command::Load(path.context("load needs the name of a file")?),
            "help" | "?" => Command::Help,
            "quit" | "exit" | "q" => Command::Quit,
            _ => Command::Act(Action::parse(line, position)?),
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
