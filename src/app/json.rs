//! The values that the JSON answers share. `docs/api.md` describes their fields.

use serde::{Deserialize, Serialize};

pub(crate) use crate::records::results::Winner;
use crate::{rules, search};

/// Declares JSON objects, from which a test generates the page's TypeScript types.
macro_rules! objects {
    ($($(#[$outer:meta])* $name:ident { $($(#[$inner:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        $(#[$outer])*
        pub(crate) struct $name { $($(#[$inner])* pub $field: $type),* }
    )*};
}
pub(crate) use objects;

objects! {
    /// It has an `estimate`, or else is `proven` to end in this many plies, which are negative for a loss.
    /// A stored proof of unknown length has 500 or a few more.
    #[derive(Clone, Copy)]
    Score { estimate: Option<i32>, proven: Option<i32>, win_chance: f64 }
}

impl From<search::Score> for Score {
    fn from(score: search::Score) -> Score {
        let proven = score.plies_to_end().map(|plies| plies as i32 * score.value().signum());
        let win_chance = (score.win_chance() * 1000.0).round() / 1000.0;
        Score { estimate: proven.is_none().then_some(score.value()), proven, win_chance }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Black,
    White,
}

impl From<rules::Side> for Side {
    fn from(side: rules::Side) -> Side {
        [Side::Black, Side::White][side.index()]
    }
}

impl From<Side> for rules::Side {
    fn from(side: Side) -> rules::Side {
        rules::Side::BOTH[side as usize]
    }
}
