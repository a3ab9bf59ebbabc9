//! The swap2 opening at the table. Until it ends, black's seat is that of the player who opens.

use anyhow::{Result, ensure};

use crate::rules::Side;
use crate::rules::opening::SWAP2;

const FIRST_CHOICE: usize = SWAP2.steps[1].stones;
const LAST_CHOICE: usize = SWAP2.steps[2].stones;

/// An opening in progress. Each method takes the number of stones on the board.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Negotiation {
    /// The second player has chosen to place two more stones.
    is_adding: bool,
}

impl Negotiation {
    /// The seat of the player who is to act.
    pub fn seat(self, stones: usize) -> Side {
        if (FIRST_CHOICE..LAST_CHOICE).contains(&stones) { Side::White } else { Side::Black }
    }

    /// Whether a stone placed now takes white, and `black` may be taken instead.
    pub fn is_choosing(self, stones: usize) -> bool {
        stones == LAST_CHOICE || stones == FIRST_CHOICE && !self.is_adding
    }

    pub fn add_two(&mut self, stones: usize) -> Result<()> {
        ensure!(stones == FIRST_CHOICE, "two stones can be added only after the first three");
        self.is_adding = true;
        Ok(())
    }

    /// What the player who is to act may do.
    pub fn prompt(self, stones: usize) -> String {
        match stones {
            LAST_CHOICE => "move to take white, or type black".into(),
            _ if self.is_choosing(stones) => {
                "move to take white, or type black, or add for two more stones".into()
            }
            _ => format!("place opening stone {} ({})", stones + 1, Side::after(stones)),
        }
    }
}
