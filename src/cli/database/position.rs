//! The flags that name a position.

use anyhow::{Result, bail};

use crate::cli::options::record::RecordOptions;
use crate::records::Conclusion;
use crate::rules::Position;

#[derive(clap::Args, Clone)]
pub(super) struct PositionOptions {
    /// The position after these moves, as in h8i9j10 [default: the empty board]
    #[arg(long, allow_hyphen_values = true)]
    pub moves: Option<String>,
    #[command(flatten)]
    pub input: RecordOptions,
}

impl PositionOptions {
    pub fn position(&self) -> Result<Position> {
        match self.input.game_of(self.moves.as_deref().unwrap_or_default())?.replay() {
            (_, Conclusion::Illegal(why) | Conclusion::Contradicted { why, .. }) => bail!("--moves: {why}"),
            (position, _) => Ok(position),
        }
    }
}
