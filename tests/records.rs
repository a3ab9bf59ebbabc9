//! `pentad convert` and `pentad show`, run as a user runs them.

mod common;

use std::fs;

use common::{folder_with, pentad};

const GAMES: &str = include_str!("samples/games-v1.sgf");

#[test]
fn many_games_become_numbered_files_and_come_back_from_their_folder() {
    let folder = folder_with("games.txt", "h8i9\nc3\n0,0, 1,1, 2,2\n");
    fs::create_dir(folder.path().join("out")).unwrap();
    pentad(folder.path(), "convert games.txt out/g.PSQ").unwrap();
    assert!(folder.path().join("out/g-000003.PSQ").exists());
    assert_eq!(pentad(folder.path(), "convert out --to pos -").unwrap(), "h8i9\nc3\nh8i9j10\n");
    pentad(folder.path(), "convert games.txt -n 2 one.rec").unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("one.rec")).unwrap(), "?\r\n?\r\n2,2,0\r\n-1\r\n");
}

#[test]
fn a_failed_conversion_leaves_the_output_as_it_was() {
    let folder = folder_with("bad.sgf", "(;B[hh])\n(;B[h])");
    let kept = folder.path().join("kept.pos");
    fs::write(&kept, "a1\n").unwrap();
    assert!(pentad(folder.path(), "convert bad.sgf kept.pos").unwrap_err().contains("--force"));
    let error = pentad(folder.path(), "convert bad.sgf kept.pos --force").unwrap_err();
    assert_eq!(error, "error: bad.sgf: line 2: \"h\" is not a point such as hh\n");
    assert_eq!(fs::read_to_string(&kept).unwrap(), "a1\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn an_unknown_format_and_a_broken_header_are_named_as_such() {
    let refusal =
        |name: &str, text: &str| pentad(folder_with(name, text).path(), &format!("show {name}")).unwrap_err();
    assert!(refusal("games.json", "[\n{}]").contains("its format is unknown"));
    assert!(refusal("games.pos", "[").starts_with("error: games.pos: line 1:"));
    let results = include_str!("samples/match-v1.jsonl").replacen(r#""version":1"#, r#""version":1.0"#, 1);
    assert!(refusal("a.jsonl", &results).contains("line 1: invalid type: floating point"));
}

#[test]
fn an_encoding_can_be_named() {
    let folder = folder_with("game.rec", b"\xb1\xe8\n\xc0\xcc\n7,7\n");
    assert!(
        pentad(folder.path(), "show game.rec --encoding euc-kr")
            .unwrap()
            .starts_with("김 (black) against 이")
    );
}

#[test]
fn show_draws_any_game_at_any_move() {
    let folder = folder_with("games.sgf", GAMES);
    let shown = pentad(folder.path(), "show games.sgf -n 2 --until 3").unwrap();
    assert!(
        shown.contains("connect4, 7x6\n") && shown.ends_with("  1. 4 4 3\nResult: no result\n"),
        "{shown}"
    );
    assert!(pentad(folder.path(), "show games.sgf -n 4").unwrap_err().contains("no game 4 among its 3"));
    assert_eq!(pentad(folder.path(), "show --moves 7,7;8,9"), pentad(folder.path(), "show --moves h8i10"));
    assert!(
        pentad(folder.path(), "show --game ttt --moves a1b1a2b2a3").unwrap().ends_with("Result: X wins\n")
    );
    pentad(folder.path(), "show games.sgf --svg game.svg").unwrap();
    assert!(fs::read_to_string(folder.path().join("game.svg")).unwrap().ends_with("</svg>\n"));
}

#[test]
fn the_first_version_of_a_games_json_keeps_its_fields() {
    let folder = folder_with("games.sgf", GAMES);
    let parse = |text: &str| serde_json::from_str::<serde_json::Map<_, _>>(text).unwrap();
    let shown = parse(&pentad(folder.path(), "show games.sgf --json").unwrap());
    for (key, value) in parse(include_str!("samples/game-v1.json")) {
        assert_eq!(shown[&key], value);
    }
}
