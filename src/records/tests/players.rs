//! Files that players have, with their known values. They are not ours to ship, so the test is ignored by default.

use std::fs;

use serde_json::{Value, json};

use super::gomocup::data;
use super::*;
use crate::rules::Point;

#[test]
#[ignore = "needs ../shared/data"]
fn every_file_gives_its_expected_values() {
    let expected: Vec<Value> =
        serde_json::from_slice(&fs::read(data("records/expected.json")).unwrap()).unwrap();
    assert!(expected.len() > 30);
    for wanted in expected {
        let name = wanted["file"].as_str().unwrap();
        let games = read(name, fs::read(data("records").join(name)).unwrap())
            .unwrap_or_else(|why| panic!("{name}: {why:#}"));
        let (game, line) = (&games[0], games[0].main_line());
        let winner = game
            .decision
            .map(|it| if let Outcome::Win(side) = it.outcome { side.to_string() } else { "draw".into() });
        let found = json!({
            "games": games.len(), "size": game.size.width, "rule": game.variant.map(|_| game.setting().rule().to_string()),
            "moves": pos(&game.points()), "moves_rows_from_bottom": game.notation(FirstRow::Bottom).pos(&game.points()),
            "black": game.names[0], "white": game.names[1], "nodes": game.tree.count_plays(), "winner": winner,
            "to_move": line.to_move().to_string(),
            "black_stones": pos(&line.set_up_by(Side::Black)), "white_stones": pos(&line.set_up_by(Side::White)),
        });
        for (key, value) in found.as_object().unwrap() {
            assert!(
                wanted[key] == *value || wanted[key].is_null() && key != "rule",
                "{name}: {key} is {value}"
            );
        }
        for position in wanted["first_positions"].as_array().into_iter().flatten() {
            check_stored(game, position);
        }
        assert_eq!(to_sgf(&through(Format::Sgf, game)), to_sgf(game), "{name}");
        if name.ends_with(".lib") {
            assert_eq!(to_sgf(&through(Format::RenLib, game)).len(), to_sgf(game).len(), "{name}");
        }
    }
}

fn check_stored(database: &Record, wanted: &Value) {
    let stones = |side: Side| {
        let points = parse_pos(wanted[format!("{side}_stones")].as_str().unwrap()).unwrap();
        points.into_iter().map(move |point| (point, side))
    };
    let stones: Vec<(Point, Side)> = stones(Side::Black).chain(stones(Side::White)).collect();
    let key = |diagram: &positions::Diagram| diagram.keys(database.setting()).canonical().0;
    let asked = key(&positions::Diagram { to_move: Side::after(stones.len()), stones, notes: Vec::new() });
    let mut found = Vec::new();
    positions::for_each(database, |_, diagram| {
        let evaluation = diagram.notes.iter().find_map(Note::as_evaluation).unwrap_or_default();
        found.extend((key(&diagram) == asked).then_some(json!([evaluation.label, evaluation.value])));
        Ok(())
    })
    .unwrap();
    assert_eq!(found, [json!([wanted["label"], wanted["value"].as_i64().unwrap_or(0)])]);
}
