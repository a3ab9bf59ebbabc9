//! `pentad play`: a game in the terminal, or in plain lines through a pipe.

mod action;
mod marks;
mod plain;
mod player;
mod saving;
mod screen;
mod sitting;
mod swap2;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::game_options::GameOptions;
use super::output::tell;
use super::search_options::SearchOptions;
use crate::engine::MAX_STRENGTH;
use crate::records::Hints;
use crate::rules::Position;
use crate::search::Limits;
use player::Player;
use sitting::Sitting;

/// A seeded game must not depend on the clock. This is about a second's work.
const SEEDED_NODES: u64 = 2_000_000;

#[derive(clap::Args)]
#[command(after_help = action::HELP)]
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
    let mut sitting = options.sitting()?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let played = if options.plain || is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        plain::run(&mut sitting)
    } else {
        terminal::run(&mut sitting)
    };
    match &sitting.kept {
        Ok(true) => tell("`pentad play --resume` goes on with this game"),
        Ok(false) => {}
        Err(why) => tell(&format!("warning: the unfinished game could not be kept: {why:#}")),
    }
    played
}

impl Options {
    fn sitting(&self) -> Result<Sitting> {
        let (variant, size) = self.game.resolve()?;
        let mut engine = self.search.engine()?;
        engine.options.seed = self.seed;
        let seeded = Limits { nodes: self.seed.map(|_| SEEDED_NODES), ..Limits::default() };
        let limits = self.search.limits().unwrap_or(seeded);
        let named = [&self.black, &self.white].map(|name| name.as_deref().map(Player::named));
        let mut sitting =
            Sitting::new(Position::new(variant, size)?, Player::fill_seats(named.clone()), engine, limits);

        let unfinished =
            || saving::unfinished_path().filter(|path| path.exists()).context("there is no unfinished game");
        if let Some(path) = if self.resume { Some(unfinished()?) } else { self.load.clone() } {
            sitting.load(&path, Hints { variant: self.game.variant()?, size: self.game.size })?;
            for (seat, player) in sitting.players.iter_mut().zip(named) {
                *seat = player.unwrap_or(seat.clone());
            }
        }
        if self.swap2 {
            sitting.use_swap2()?;
        }
        if let Some(strength) = self.strength {
            sitting.engine.options.strength = strength;
        }
        Ok(sitting)
    }
}
