//! `pentad play` and `pentad analyse` through pipes.

mod common;

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

/// Runs `pentad` in `folder`, and types `input` with each `/` as a new line.
fn pentad(folder: &Path, arguments: &str, input: &str) -> Result<String, String> {
    let output = common::command(folder, arguments).write_stdin(input.replace('/', "\n")).output().unwrap();
    assert!(!output.stdout.contains(&0x1b), "an escape code went through the pipe");
    common::printed(output)
}

fn run(arguments: &str, input: &str) -> String {
    pentad(TempDir::new().unwrap().path(), arguments, input).unwrap()
}

fn assert_in_order(text: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in {text}")).1);
}

#[test]
fn two_people_finish_each_game() {
    let people = "play --black Ann --white Bob --game";
    let gomoku = run(&format!("{people} gomoku"), "h8/a1/8,7/a2/J8/a3/k8/a4/l8");
    assert_in_order(&gomoku, &["Bob plays a4", "[X][X][X][X][X]", "Ann wins"]);
    assert_in_order(&run(&format!("{people} connect4"), "1/2/1/2/1/2/7/2"), &["[O]", "Bob wins"]);
    assert_in_order(
        &run(&format!("{people} tictactoe"), "5/0 0/0 2/7/a2/6/2/8/9"),
        &["Ann plays c1", "draw"],
    );
}

#[test]
fn a_slip_is_explained_and_costs_no_turn() {
    let output =
        run("play --black Ann --white Bob --rule renju", "h8/h8//z99/what/a1/i8/a3/j9/a5/j10/a7/j8/k3");
    let slips = ["h8 is occupied", "type a move", "outside the 15x15 board", "is not a move", "Bob plays a1"];
    assert_in_order(&output, &[&slips[..], &[" ! ", "j8 is forbidden", "Ann plays k3"]].concat());
    let output = run("play --black Ann --white Bob --game c4 --size 4x4", "1/1/1/1/1/9/2");
    assert_in_order(&output, &["column 1 is full", "a column from 1 to 4", "Ann plays 2"]);
}

#[test]
fn undo_hint_resign_and_again() {
    let output = run("play --black Ann --nodes 500", "undo/h8/undo/hint/resign/h8/again/level 0/quit/h8");
    let expected = ["no move to take back", "Pentad plays", "Took back h8 and", "Hint: ", "Pentad wins"];
    assert_in_order(&output, &[&expected[..], &["the game is over", "A new game", "level 0"]].concat());
    assert_eq!(output.matches("Ann plays").count(), 1);
}

#[test]
fn a_game_comes_back_with_its_rule_and_players() {
    let folder = TempDir::new().unwrap();
    let run = |arguments, input| pentad(folder.path(), arguments, input);
    assert!(run("play --resume", "").unwrap_err().contains("no unfinished game"));
    std::fs::write(folder.path().join("other.sgf"), "precious").unwrap();
    let first = run("play --game c4 --black A]n\\n --white Bob", "4/4/save other.sgf/save my game.sgf/3/3/5")
        .unwrap();
    assert_in_order(&first, &["other.sgf exists", "Saved my game.sgf"]);
    assert_in_order(
        &run("play --resume", "1/2").unwrap(),
        &["connect4", "Bob (white) to move", "A]n\\n wins"],
    );
    assert!(run("play --resume", "").is_err());
    let notes = "(;GM[4]SZ[15]RU[4]PB[Cy]PW[Di];B[hh]C[a precious note];W[ii])";
    std::fs::write(folder.path().join("notes.sgf"), notes).unwrap();
    let foreign = run("play --load notes.sgf --nodes 100", "a1/save/save game.psq").unwrap();
    assert_in_order(&foreign, &["renju", "Pentad plays", "Saved pentad-1.sgf", "saved as SGF"]);
    assert_eq!(std::fs::read_to_string(folder.path().join("notes.sgf")).unwrap(), notes);
    let loaded = run("play", "load other.sgf/load my game.sgf/7").unwrap();
    assert_in_order(&loaded, &["cannot load other.sgf", "Loaded", "A]n\\n plays 7", "Bob (white) to move"]);
}

#[test]
fn a_file_that_names_no_game_is_loaded_as_the_present_one() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.pos", "h8i9"),
        ("b.txt", "4453"),
        ("c.sgf", "(;GM[4]SZ[20];B[hh])"),
        ("d.sgf", "(;GM[4]RU[1];B[hh])"),
    ];
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let run =
        |game, input| pentad(folder.path(), &format!("play --black Ann --white Bob {game}"), input).unwrap();
    assert_in_order(
        &run("--rule renju", "load a.pos/load c.sgf/load d.sgf"),
        &["a.pos: gomoku, renju", "c.sgf: gomoku, renju", "d.sgf: gomoku, standard"],
    );
    assert_in_order(
        &run("--game connect4", "load b.txt/load c.sgf"),
        &["b.txt: connect4", "c.sgf: gomoku, freestyle"],
    );
}

#[test]
fn swap2_seats_the_players_by_their_choices() {
    let people = |input| run("play --swap2 --black Ann --white Bob", input);
    assert_in_order(
        &people("black/h8/h9/j8/black"),
        &["no colour to choose", "Bob takes black", "Ann (white) to move"],
    );
    assert_in_order(
        &people("h8/h9/j8/k9/undo/undo"),
        &["Bob takes white", "Took back k9", "Took back a step", "Bob: move to take white"],
    );
    assert_in_order(
        &people("h8/h9/j8/add/a1/a2/c3"),
        &["Bob plays a2", "Ann takes white", "Bob (black) to move"],
    );
    assert_in_order(&run("play --swap2 --nodes 2000", "h8/a1/i8"), &["Pentad takes black"]);
    assert_in_order(&run("play --swap2 --nodes 2000", "a1/h8/o15"), &["Pentad takes white"]);
}

#[test]
fn a_seed_repeats_a_game_and_games_vary() {
    let game = |seed: u32| {
        run(&format!("play --black engine --white engine --strength 20 --size 9 --seed {seed}"), "")
    };
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
    assert!(run("play --black engine --white engine --game ttt", "").ends_with("draw\n"));
}

#[test]
fn analysis_shows_lines_best_first_and_plays_a_win_out() {
    let json = run("analyse --moves h8a1i8a3j8a5 --nodes 3000 --lines 3 --json", "");
    let lines = &serde_json::from_str::<Value>(&json).unwrap()["lines"];
    assert_eq!([0, 1].map(|rank| lines[rank]["score"]["proven"].clone()), [3, 3]);
    assert_eq!(lines[0]["moves"].as_array().unwrap().len(), 3);
    assert_ne!(lines[2]["score"]["proven"], 3);
}

#[test]
fn a_review_finds_the_losing_move_and_the_better_one() {
    let folder = TempDir::new().unwrap();
    let review = "analyse --game ttt --moves 5219734 --review";
    let text = pentad(folder.path(), &format!("{review} --svg graph.svg"), "");
    assert_in_order(&text.unwrap(), &["blunder", "100% |", "The game was lost at move"]);
    assert!(std::fs::read_to_string(folder.path().join("graph.svg")).unwrap().contains("<circle"));
    assert!(pentad(folder.path(), &format!("{review} --svg -"), "").unwrap().starts_with("<svg"));
    let json: Value = serde_json::from_str(&run(&format!("{review} --json"), "")).unwrap();
    assert_eq!(json["moves"][1]["fault"], "blunder");
    assert!(["a1", "c1", "a3", "c3"].contains(&json["moves"][1]["best"].as_str().unwrap()));
    assert_eq!(json["lost_at"], 2);
}
