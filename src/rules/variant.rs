//! Which game is being played, and the boards that it can use.

use std::str::FromStr;

use anyhow::{Result, bail, ensure};

use super::grid::Size;
use super::rule::Rule;

/// A game together with its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Variant {
    /// Five in a row.
    #[display("gomoku, {_0} rule")]
    Gomoku(Rule),
    /// Any k in a row.
    #[display("tictactoe, {win_length} in a row")]
    TicTacToe {
        /// How many in a row win; more win too.
        win_length: u8,
    },
    /// Four in a row, with stones that fall to the bottom.
    #[display("connect4")]
    ConnectFour,
}

impl Default for Variant {
    fn default() -> Variant {
        Variant::Gomoku(Rule::Freestyle)
    }
}

impl Variant {
    /// Three in a row.
    pub(crate) const TICTACTOE: Variant = Variant::TicTacToe { win_length: 3 };

    /// The game that these name together, if any is given. `None` if they do not belong together.
    pub(crate) fn of_parts(
        game: Option<Variant>,
        rule: Option<Rule>,
        win_length: Option<u8>,
    ) -> Option<Option<Variant>> {
        Some(match (game, rule, win_length) {
            (game, None, None) => game,
            (None | Some(Variant::Gomoku(_)), Some(rule), None) => Some(Variant::Gomoku(rule)),
            (None | Some(Variant::TicTacToe { .. }), None, Some(win_length)) => {
                Some(Variant::TicTacToe { win_length })
            }
            _ => return None,
        })
    }

    /// The name that `INFO game` and `--game` use.
    pub fn name(self) -> &'static str {
        match self {
            Variant::Gomoku(_) => "gomoku",
            Variant::TicTacToe { .. } => "tictactoe",
            Variant::ConnectFour => "connect4",
        }
    }

    pub(crate) fn is_gomoku(self) -> bool {
        matches!(self, Variant::Gomoku(_))
    }

    /// The board that the game is usually played on.
    pub fn classic_size(self) -> Size {
        match self {
            Variant::Gomoku(_) => Size::square(15),
            Variant::TicTacToe { .. } => Size::square(3),
            Variant::ConnectFour => Size::new(7, 6),
        }
    }

    /// Refuses a board that this game cannot use, naming the limit.
    pub(crate) fn check_size(self, size: Size) -> Result<()> {
        let least = match self {
            Variant::Gomoku(_) => 5,
            Variant::TicTacToe { .. } => 3,
            Variant::ConnectFour => 4,
        };
        let (name, most) = (self.name(), Size::MAX_SIDE);
        ensure!(
            [size.width, size.height].iter().all(|side| (least..=most).contains(side)),
            "{name} needs {least} to {most} cells a side, not {size}"
        );
        match self {
            Variant::ConnectFour => ensure!(
                size.cells() + usize::from(size.width) <= 128,
                "{name} needs width x (height + 1) to be at most 128, which {size} is not"
            ),
            Variant::TicTacToe { win_length } => {
                let longest = size.width.max(size.height);
                ensure!(
                    (1..=longest).contains(&win_length),
                    "win_length must be 1 to {longest} on {size}, not {win_length}"
                );
            }
            Variant::Gomoku(_) => {}
        }
        Ok(())
    }
}

impl FromStr for Variant {
    type Err = anyhow::Error;

    /// Reads a game's name or alias in any letter case, and gives the game its usual rule.
    fn from_str(text: &str) -> Result<Variant> {
        Ok(match text.trim().to_ascii_lowercase().as_str() {
            "gomoku" => Variant::default(),
            "tictactoe" | "tic-tac-toe" | "ttt" => Variant::TICTACTOE,
            "connect4" | "connect-four" | "connectfour" | "c4" => Variant::ConnectFour,
            _ => bail!("unknown game {text:?}; the games are gomoku, tictactoe and connect4"),
        })
    }
}
