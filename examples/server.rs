//! What a game server does with Pentad: it takes a player's moves, answers them, and saves and reviews the game.
//!
//!     cargo run --release --example server

use std::path::Path;

use pentad::{Engine, FirstRow, GameRecord, Limits, Options, Position, Rule, Size, Variant};

const ROWS: FirstRow = FirstRow::Bottom;

fn main() -> anyhow::Result<()> {
    let mut engine = Engine::new(Options::default().with_threads(1).with_seed(7));
    let limits = Limits::default().with_nodes(20_000);
    let mut game = Position::parse(Variant::Gomoku(Rule::Renju), Size::square(15), "h8i9", ROWS)?;

    for typed in ["a1", "z99", "a3", "o15", "o13", "a15", "o1"] {
        if let Err(why) = game.parse_move(typed, ROWS).and_then(|point| Ok(game.place(point)?)) {
            println!("{typed} is refused: {why}");
        } else if game.ending().is_none() {
            let report = engine.search(&game, &limits, |_| {})?;
            let (reply, chance) = (game.move_name(report.best_move(), ROWS), report.score().win_chance());
            println!("{typed} is answered by {reply}, with a win chance of {:.0}%", 100.0 * chance);
            game.place(report.best_move())?;
        }
    }

    let sgf = GameRecord::new(&game, ["Ann", "Pentad"]).to_sgf();
    let saved = GameRecord::read_all(sgf.as_bytes(), Path::new("game.sgf"))?.remove(0);
    assert_eq!(saved.position(), game);
    for (number, reviewed) in (1..).zip(engine.review(&saved, &limits, ROWS)?) {
        reviewed.lesson.inspect(|lesson| println!("Move {number}: {lesson}"));
    }
    Ok(())
}
