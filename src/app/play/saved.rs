//! Turns a game into a record, and a record back into a game.

use anyhow::Result;

use super::game_state::GameState;
use super::seats::{Player, Seats};
use crate::records::{Decision, NodeId, Note, Reason, Record};
use crate::rules::notation::FirstRow;
use crate::rules::{Outcome, Side};

impl GameState {
    /// The game as it is saved. The engine's name carries its `level`.
    pub(super) fn to_record(&self, level: u8) -> Record {
        let mut record = self.record.clone();
        if !self.is_foreign || record.names.iter().all(String::is_empty) {
            record.names = Side::BOTH.map(|side| self.seats.player(side).recorded_name(level));
        }
        if let Some((side, _)) = self.resigned.filter(|&(_, node)| node == record.last_node()) {
            record.decision = Some(Decision { outcome: Outcome::Win(!side), reason: Reason::Resignation });
        }
        record.decision = record.result();
        record
    }

    /// The same game as that of the players who are present, with the line on the board as its main line.
    pub(super) fn adopted(&self) -> GameState {
        let mut game = GameState { is_foreign: false, ..self.clone() };
        if self.is_foreign {
            game.record.tree.promote(self.node);
            game.record.decision = None;
            if game.record.title.is_empty() && game.record.names.iter().any(|name| !name.is_empty()) {
                game.record.title = self.record.players();
            }
        }
        game
    }

    /// The game that `record` holds at `node`, and the engine's level if it names one.
    ///
    /// The record's players take their seats again if `is_ours`, or if one of them is our engine. Any other
    /// game is left to the players who are `present`.
    pub(super) fn restore(
        record: Record,
        node: NodeId,
        is_ours: bool,
        present: Seats,
        first_row: FirstRow,
    ) -> Result<(GameState, Option<u8>)> {
        let levels = record.names.each_ref().map(|name| Player::recorded_level(name));
        let level = levels[0].or(levels[1]);
        let mut game = GameState::new(record.setting(), present, first_row);
        game.is_foreign = level.is_none() && !(is_ours && record.names.iter().all(|name| !name.is_empty()));
        if !game.is_foreign {
            game.seats.replace([0, 1].map(|seat| match levels[seat] {
                Some(_) => Some(Player::Engine),
                None => Some(Player::Person(record.names[seat].clone())),
            }));
        }
        if let Some(Decision { outcome: Outcome::Win(side), reason: Reason::Resignation }) = record.decision {
            game.resigned = Some((!side, record.last_node()));
        }
        game.record = record;
        game.go_to(node)?;
        Ok((game, level))
    }
}

/// Whether a session could have made the record: it has none of the details that other programs add.
pub(crate) fn may_be_ours(record: &Record) -> bool {
    let is_timed = |node| record.tree.notes(node).iter().any(|note| matches!(note, Note::Time(_)));
    let details = [&record.title, &record.event, &record.date, &record.remark];
    record.variant.is_some()
        && details.iter().all(|text| text.is_empty())
        && !record.tree.preorder().any(is_timed)
}
