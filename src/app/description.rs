//! A game's main line and result, as JSON shows them.

use super::json::{self, Winner, objects};
use crate::records::{Conclusion, Record};
use crate::rules::notation::FirstRow;
use crate::rules::{Ending, SettingFields, Side};

objects! {
    Description {
        format: &'static str, version: u32, #[serde(flatten)] board: SettingFields,
        /// Whether neither the file nor the user named the game and rule.
        assumed: bool,
        opening_rule: Option<String>, black: String, white: String,
        /// The stones that are on the board before `moves`.
        setup: Option<Setup>,
        moves: String, length: usize,
        /// The moves in all variations.
        nodes: usize,
        to_move: json::Side, result: Option<Winner>,
        /// What the moves alone show.
        ending: &'static str,
        summary: String,
    }
    Setup { black: String, white: String }
}

impl Description {
    pub fn new(record: &Record, first_row: FirstRow) -> Description {
        let (notation, (position, conclusion), line) =
            (record.notation(first_row), record.replay(), record.main_line());
        // Set-up stones that legal moves would give, with the same side to move, are listed as those moves.
        let plays_the_same = |plain: &Record| {
            let (again, its_conclusion) = plain.replay();
            again.turn() == position.turn()
                && again.stones().len() == position.stones().len()
                && its_conclusion == conclusion
        };
        let line = record.in_turns().ok().filter(plays_the_same).map_or(line, |plain| plain.main_line());
        let [black, white] = Side::BOTH.map(|side| notation.pos(&line.set_up_by(side)));
        Description {
            format: "pentad-game",
            version: 1,
            board: notation.setting.into(),
            assumed: record.variant.is_none(),
            opening_rule: Some(record.opening_rule.clone()).filter(|name| !name.is_empty()),
            black: record.names[0].clone(),
            white: record.names[1].clone(),
            setup: (!line.setup.is_empty()).then_some(Setup { black, white }),
            moves: notation.pos(&line.points()),
            length: line.moves.len(),
            nodes: record.tree.count_plays(),
            to_move: line.to_move().into(),
            result: record.result().map(|decision| decision.outcome.into()),
            ending: match conclusion {
                Conclusion::Ended(Ending::Row(_)) => "row",
                Conclusion::Ended(Ending::Foul(_)) => "foul",
                Conclusion::Ended(Ending::Full) => "full",
                Conclusion::Illegal(_) => "illegal_move",
                Conclusion::Undecided => "undecided",
                Conclusion::Contradicted { .. } => "contradicted",
            },
            summary: record.summary(first_row),
        }
    }
}
