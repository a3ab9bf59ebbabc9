//! The flags that name a game, shared by the commands.

use anyhow::{Context, Result};

use crate::cli::usage::Usage;
use crate::rules::{Rule, Setting, Size, Variant};

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Game")]
pub(in crate::cli) struct GameOptions {
    /// gomoku, tictactoe or connect4 [default: gomoku]
    #[arg(long)]
    pub game: Option<Variant>,
    /// Gomoku's rule: freestyle, standard, renju, caro or caro-overline [default: freestyle]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// The board, such as 20 or 7x6 [default: the game's usual one]
    #[arg(long)]
    pub size: Option<Size>,
    /// How many in a row win at tic-tac-toe [default: 3]
    #[arg(long, value_name = "K")]
    pub win_length: Option<u8>,
}

impl GameOptions {
    /// The game and its rule, if any flag names them.
    pub fn variant(&self) -> Result<Option<Variant>> {
        let variant = Variant::of_parts(self.game, self.rule, self.win_length);
        variant.context(Usage("--rule is for gomoku only, and --win-length for tictactoe only".into()))
    }

    /// The game and a board that it can use, with the defaults filled in.
    pub fn setting(&self) -> Result<Setting> {
        let variant = self.variant()?.unwrap_or_default();
        Setting::new(variant, self.size.unwrap_or(variant.classic_size()))
    }
}
