//! Turns the game records of other managers into results.

use std::collections::BTreeMap;

use crate::records::results::{Cause, Finish, GameNumber, GameResult};
use crate::records::{Conclusion, Decision, Reason, Record};
use crate::rules::notation::pos;
use crate::rules::{Outcome, Setting};

/// Why a record says nothing about two engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Unusable {
    #[error("a player has no name")]
    Nameless,
    #[error("both players have the same name")]
    AgainstItself,
    #[error("neither the file nor the moves give a result")]
    Undecided,
    #[error("the moves go on after the game has ended under its rule")]
    OtherRule,
}

pub(crate) struct Imported {
    /// It has no number of its own yet.
    pub game: GameResult,
    pub board: Setting,
    pub date: Option<String>,
    /// Whether the result rests on a rule that nobody stated.
    pub is_assumed: bool,
}

pub(crate) fn import(record: &Record) -> Result<Imported, Unusable> {
    let [black, white] = record.names.clone();
    if black.is_empty() || white.is_empty() {
        return Err(Unusable::Nameless);
    } else if black == white {
        return Err(Unusable::AgainstItself);
    }
    let (position, conclusion) = record.replay();
    let Decision { outcome, reason } = match record.result() {
        Some(decision) => decision,
        None if conclusion != Conclusion::Undecided => return Err(Unusable::OtherRule),
        None => return Err(Unusable::Undecided),
    };
    let (ending, reason) = match (conclusion, reason) {
        (_, Reason::Time) => (Finish::Forfeit(Cause::Time), Some("overran its clock".to_owned())),
        (Conclusion::Illegal(why), _) if outcome == Outcome::Win(!position.turn()) => {
            (Finish::Forfeit(Cause::IllegalMove), Some(format!("played a point, but {why}")))
        }
        (Conclusion::Ended(ending), _) if ending.outcome() == outcome => Finish::on_the_board(ending),
        (_, Reason::Resignation) => (Finish::Stated, Some("by resignation".to_owned())),
        (_, Reason::Forfeit) => (Finish::Stated, Some("by forfeit".to_owned())),
        _ => (Finish::Stated, Some(record.remark.clone()).filter(|remark| !remark.is_empty())),
    };
    let played = record.main_line().moves.into_iter().skip(record.opening);
    let game = GameResult {
        number: GameNumber::after(0),
        black,
        white,
        result: outcome.into(),
        ending,
        reason,
        opening: record.opening,
        moves: pos(&record.points()),
        times_ms: played.map_while(|each| each.time_ms?.try_into().ok()).collect(),
        scores: Vec::new(),
        depths: Vec::new(),
        stray_lines: BTreeMap::new(),
    };
    Ok(Imported {
        game,
        board: Setting::of(&position),
        date: Some(record.date.clone()).filter(|date| !date.is_empty()),
        is_assumed: record.variant.is_none() && record.decision.is_none(),
    })
}
