//! `pentad play`: a game in the terminal, or in plain lines through a pipe.

mod command;
mod plain;
mod saving;
mod screen;
mod session;
mod symbols;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::game_options::GameOptions;
use super::output::tell;
use super::search_options::SearchOptions;
use crate::app::play::{GameState, Player, Seats, Sitting};
use crate::engine::MAX_STRENGTH;
use crate::records::Hints;
use crate::rules::opening::SWAP2;
use session::Session;

#[derive(clap::Args)]
#[command(after_help = command::HELP)]
pub(super) struct Options {
    /// Who moves first (X in tictactoe): a person's name, or `engine`
    #[arg(long, value_name = "NAME")]
    black: Option<String>,
    /// Who moves second [default: the engine against a person, and a person against the engine]
    #[arg(long, value_name = "NAME")]
    white: Option<String>,
    /// The engine's level, from 0 to 100 [default: 100]
    #[arg(long, visible_alias = "level", value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_STRENGTH)))]
    strength: Option<u8>,
    /// The same seed and the same moves give the same game
    #[arg(long)]
    seed: Option<u64>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Go on with the last unfinished game
    #[arg(long, conflicts_with = "load")]
    resume: bool,
    /// Settle the opening and the colours by swap2; --black names who places the first stones
    #[arg(long, conflicts_with_all = ["load", "resume"])]
    swap2: bool,
    /// Use plain lines even in a terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let mut session = options.session()?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let played = if options.plain || is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        plain::run(&mut session)
    } else {
        terminal::run(&mut session)
    };
    match &session.kept {
        Ok(true) => tell("`pentad play --resume` goes on with this game"),
        Ok(false) => {}
        Err(why) => tell(&format!("warning: the unfinished game could not be kept: {why:#}")),
    }
    played
}

impl Options {
    fn session(&self) -> Result<Session> {
        let position = self.game.setting()?.empty_position();
        let mut engine = self.search.engine()?;
        engine.options.seed = self.seed;
        let named = [&self.black, &self.white].map(|name| name.as_deref().map(Player::named));
        let game = GameState::new(position, Seats::new(named.clone()));
        let mut session = Session::new(Sitting::new(game, engine, self.search.limits()));

        let unfinished =
            || saving::unfinished_path().filter(|path| path.exists()).context("there is no unfinished game");
        if let Some(path) = if self.resume { Some(unfinished()?) } else { self.load.clone() } {
            session.load(&path, Hints { variant: self.game.variant()?, size: self.game.size })?;
            session.sitting.seat(named);
        }
        if self.swap2 {
            session.sitting.open_by(SWAP2)?;
        }
        if let Some(strength) = self.strength {
            session.sitting.set_level(strength);
        }
        Ok(session)
    }
}
