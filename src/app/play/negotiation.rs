//! An opening rule's acts and tasks, in words.

use anyhow::{Context, Result, ensure};

use super::game_state::GameState;
use crate::report::counted;
use crate::rules::Side;
use crate::rules::opening::{Act, Choice, Task};

impl GameState {
    /// Carries out an act of the opening, and seats the players at the colours that they then hold.
    pub(super) fn act(&mut self, act: Act) -> Result<String> {
        ensure!(!self.is_over(), "the game is over");
        let (name, task, turn) = (self.name(self.seat_to_act()), self.task(), self.position.turn());
        let opening =
            self.opening.as_mut().context("there is no colour to choose now, and no opening to settle")?;
        if opening.act(&mut self.position, act)? {
            self.seats.swap();
        }
        if self.opening.take_if(|opening| opening.task().is_none()).is_some() {
            self.record.opening = self.position.stones().len();
        }
        let notation = self.notation();
        let deed = match (act, task) {
            (Act::Stone(point), Some(Task::Offer { .. })) => format!("offers {}", notation.name(point)),
            (Act::Stone(point), _) => {
                self.note_move(turn, point)?;
                let verb = if task == Some(Task::Keep) { "keeps" } else { "plays" };
                format!("{verb} {}", notation.name(point))
            }
            (Act::Take(colour), _) => format!("takes {colour}"),
            (Act::Declare(count), _) => format!("declares {}", counted(count as u64, "fifth move")),
            (Act::Decline, Some(Task::Choose { other: Some(Choice::Place(_)) })) => "adds two stones".into(),
            (Act::Decline, _) => "will offer ten fifth moves".into(),
        };
        Ok(format!("{name} {deed}"))
    }

    /// What the player who is to act in the opening may do.
    pub(super) fn prompt(&self) -> Option<String> {
        let (opening, turn) = (self.opening.as_ref()?, self.position.turn());
        let number = self.position.stones().len() + 1;
        Some(match opening.task()? {
            Task::Choose { other } => {
                let otherwise = match other {
                    None => "",
                    Some(Choice::Place(_)) => ", or add for two more stones",
                    Some(_) => ", or offer for ten fifth moves",
                };
                format!("move to take {turn}, or type {}{otherwise}", !turn)
            }
            Task::Place { .. } => {
                let zone = opening.rule.reach(number).map_or(String::new(), |reach| match 2 * reach + 1 {
                    1 => " at the centre".into(),
                    side => format!(" in the central {side}x{side}"),
                });
                format!("place opening stone {number} ({turn}){zone}")
            }
            Task::Declare { most } => {
                format!("type how many fifth moves {} is to offer, from 1 to {most}", Side::Black)
            }
            Task::Offer { count } => format!("offer fifth move {} of {count}", opening.offers().len() + 1),
            Task::Keep => format!("keep one of {}", self.notation().line(opening.offers())),
        })
    }
}
