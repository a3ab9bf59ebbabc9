//! What a person types: an action in the game, or a command about files or the program.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::saving::Pick;
use crate::app::play::{Action, first_word};
use crate::rules::Position;
use crate::rules::notation::FirstRow;

pub(crate) const HELP: &str = "\
In a game, type a move or one of these:
  undo          Take back your last move
  hint          Ask for a good move, and the reason for it
  resign        Give the game up
  again         Start a new game, or the next puzzle
  level LEVEL   0-100, beginner, novice, casual, club, strong, expert or master
  review        Find the mistakes, and add the better lines to the game
  analyse       Show or hide the best moves
  numbers       Show or hide the numbers of the stones
  back, forward Step through the game (Page Up, Page Down); also first and last
  other         Show the next alternative to the last move (Tab)
  go            Let the engine play on from here; a move of yours branches
  note TEXT     Comment on the position
  save [NAME]   Write the game as SGF
  load FILE     Open any record; add #3 for its third game, and @12 for move 12
  quit          Leave; --resume comes back";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Act(Action),
    Save(Option<PathBuf>),
    Load(PathBuf, Pick),
    Numbers,
    Analyse,
    Help,
    Quit,
}

impl Command {
    pub fn parse(line: &str, position: &Position, first_row: FirstRow) -> Result<Command> {
        let (word, rest) = first_word(line);
        let path =
            |typed: &str| Some(typed.trim_matches('"')).filter(|path| !path.is_empty()).map(expand_home);
        Ok(match word.as_str() {
            "save" => Command::Save(path(rest)),
            "load" => {
                let (rest, until) = split_number(rest, " @");
                let (rest, number) = split_number(rest, " #");
                Command::Load(path(rest).context("load needs the name of a file")?, Pick { number, until })
            }
            "numbers" => Command::Numbers,
            "analyse" | "analyze" => Command::Analyse,
            "help" | "?" => Command::Help,
            "quit" | "exit" | "q" => Command::Quit,
            _ => Command::Act(Action::parse(line, position, first_row)?),
        })
    }
}

/// Takes a last word such as `#3` off the text.
fn split_number<'a, N: std::str::FromStr>(text: &'a str, sign: &str) -> (&'a str, Option<N>) {
    let split =
        text.rsplit_once(sign).and_then(|(rest, number)| Some((rest.trim_end(), Some(number.parse().ok()?))));
    split.unwrap_or((text, None))
}

/// No shell is here to expand `~`.
fn expand_home(typed: &str) -> PathBuf {
    match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_fits_a_small_terminal_with_the_status_and_the_prompt() {
        assert!(HELP.lines().count() <= 22 && HELP.lines().all(|line| line.len() < 80));
        assert!(crate::engine::NAMED_LEVELS.iter().all(|level| HELP.contains(level.0)));
    }
}
