//! The flags that pick games by their details.

use anyhow::{Context, Result};

use super::position::PositionOptions;
use crate::cli::usage::Usage;
use crate::database::{Dates, Filter, Name, Wanted};
use crate::rules::symmetry::PositionKey;

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub(super) struct FilterOptions {
    /// Games of this player: whole words of the name, in any order and case. Smi* also finds Smith
    #[arg(long, value_name = "NAME")]
    player: Option<Name>,
    /// Games in which this player had black
    #[arg(long, value_name = "NAME")]
    black: Option<Name>,
    /// Games in which this player had white
    #[arg(long, value_name = "NAME")]
    white: Option<Name>,
    /// Games of this event, which is matched as a name is
    #[arg(long, value_name = "NAME")]
    event: Option<Name>,
    /// Games of a year, a month or a day, or of a range, as in 2026-03, 2020..2024 or 2025-06..
    #[arg(long)]
    date: Option<Dates>,
    /// black, white, draw or unknown; with --player also win or loss
    #[arg(long)]
    result: Option<Wanted>,
}

impl FilterOptions {
    pub fn details(&self) -> Result<Filter> {
        let filter = Filter {
            player: self.player.clone(),
            names: [self.black.clone(), self.white.clone()],
            event: self.event.clone(),
            dates: self.date.clone(),
            result: self.result,
            ..Filter::default()
        };
        filter.check().context(Usage("--result".into()))?;
        Ok(filter)
    }

    /// The details, and whatever `board` names of the rule, the size and a position.
    pub fn with(&self, board: &PositionOptions) -> Result<Filter> {
        let reaching = board.moves.is_some().then(|| board.position()).transpose()?;
        let (variant, size) = (board.input.game.variant()?, board.input.game.size);
        Ok(Filter { variant, size, reaching: reaching.as_ref().map(PositionKey::of), ..self.details()? })
    }
}
