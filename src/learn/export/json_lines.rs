//! One line of JSON for each game.

use std::io::{self, Write};

use crate::app::json::{self, Winner, objects};
use crate::records::played_game::{PlayedGame, SearchedMove, WHOLE_SHARE};
use crate::rules::notation::{letters, pos};
use crate::rules::{Point, SettingFields, Side};

objects! {
    GameLine {
        format: &'static str, version: u32, number: u64, #[serde(flatten)] board: SettingFields,
        result: Winner, opening: usize, moves: String, positions: Vec<Search>,
    }
    Search { to_move: json::Side, played: String, best: String, score: json::Score, distribution: Vec<Share> }
    Share { r#move: String, share: f64 }
}

pub(super) fn write(out: &mut impl Write, game: &PlayedGame) -> io::Result<()> {
    // Three decimals tell all the stored shares apart.
    let share = |&(point, share): &(Point, u8)| Share {
        r#move: letters(point),
        share: (1000.0 * f64::from(share) / f64::from(WHOLE_SHARE)).round() / 1000.0,
    };
    let search = |(searched, ply): (&SearchedMove, usize)| Search {
        to_move: Side::after(ply).into(),
        played: letters(searched.played),
        best: letters(searched.best),
        score: searched.score.into(),
        distribution: searched.distribution.iter().map(share).collect(),
    };
    let line = GameLine {
        format: "pentad-selfplay",
        version: 1,
        number: game.number,
        board: game.setting.into(),
        result: game.outcome.into(),
        opening: game.opening.len(),
        moves: pos(&game.stones().collect::<Vec<_>>()),
        positions: game.moves.iter().zip(game.opening.len()..).map(search).collect(),
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
