//! `pentad solve` and `pentad book`, run as a user runs them.

mod common;

use std::fs;
use std::path::Path;
use std::process::Output;

use pentad::{Engine, Limits, Position, Size, Variant};
use serde_json::{Value, json};

fn pentad(arguments: &str, input: &str) -> Output {
    common::command(env!("CARGO_TARGET_TMPDIR"), arguments).write_stdin(input).output().unwrap()
}

fn solve(arguments: &str, input: &str) -> String {
    let output = pentad(&format!("solve {arguments}"), input);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn connect4_scores_follow_pons_convention() {
    // The empty board, a win at once, a win in three, a loss in two, and a finished game.
    let expected = "- 1\n121212 18\n3344 18\n33445 -18\n1212121 -18\n";
    assert_eq!(solve("--game connect4", expected), expected);
    assert_eq!(solve("--game c4 --weak", "\u{feff}# mine\r\n\r\n\"33445\",\r\n"), "33445 -1\n");
    assert_eq!(solve("--game c4 --size 10x6", "9,9,8,8"), "9,9,8,8 27\n");
}

#[test]
fn all_moves_are_scored_in_board_order() {
    assert_eq!(solve("--game c4 --all-moves", "11111133445"), "11111133445 - -15 -15 -15 -15 -15 -15\n");
    assert_eq!(solve("--game ttt --all-moves", "-\n1"), "- 0 0 0 0 0 0 0 0 0\n1 - -2 -2 -2 0 -2 -2 -2 -2\n");
    assert_eq!(solve("--game ttt --size 4", "-"), "- 6\n");
}

#[test]
fn small_empty_boards_have_their_known_results() {
    for (size, score) in [("4x4", 0), ("5x4", 0), ("4x5", 0), ("6x4", -1), ("5x5", 0)] {
        assert_eq!(solve(&format!("--game c4 --size {size}"), "-"), format!("- {score}\n"), "{size}");
    }
}

#[test]
fn gomoku_gets_a_forced_win_or_the_limit() {
    let answers = solve("--nodes 20000 --threads 1 --no-book", "h8a1i8a3j8a5\nh8i9");
    let (win, none) = answers.split_once('\n').unwrap();
    let line = win.strip_prefix("h8a1i8a3j8a5 win in 3: ").unwrap();
    let played_out = format!("h8a1i8a3j8a5{}", line.replace(' ', ""));
    assert_eq!(solve("--threads 1", &played_out), format!("{played_out} loss: the game is over\n"));
    assert_eq!(none, "h8i9 none found within 20000 nodes\n");
    assert_eq!(solve("--game c4 --no-book --nodes 1000", "-"), "- unsolved within 1000 nodes\n");
}

#[test]
fn json_of_version_1_keeps_its_fields() {
    let mut answer: Value = serde_json::from_str(&solve("--game c4 --json", "121212")).unwrap();
    assert!(answer["seconds"].take().is_number());
    let expected = json!({
        "format": "pentad-solution", "version": 1, "game": "connect4", "moves": "121212", "result": "win",
        "score": 18, "plies": 1, "line": ["1"], "limit": null, "nodes": 0, "seconds": null,
    });
    assert_eq!(answer, expected);
}

#[test]
fn a_bad_line_is_named_and_the_others_are_still_solved() {
    let output = pentad("solve --game c4", "48\n4444444\n12121212\n121212\n");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b"121212 18\n"[..]));
    let errors = String::from_utf8(output.stderr).unwrap();
    for cause in [
        "line 1: move 2 (8): columns run from 1 to 7",
        "line 2: move 7 (4): the column is full",
        "line 3: move 8 (2): the game is over",
    ] {
        assert!(errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_book_is_resumed_and_another_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.txt");
    let run = |text: &str| {
        fs::write(&path, text).unwrap();
        let outcome = common::pentad(&folder, "book --full 1 --wins 0 book.txt");
        (outcome.is_ok(), fs::read_to_string(&path).unwrap())
    };
    // With the four first moves known, only the empty board is left to solve.
    let known = "# pentad connect4 7x6 book, version 1\n1 2 4\n2 1 3\n3 0 3\n4 -1 4\n";
    assert_eq!(run(&format!("{known}- 1")), (true, format!("{known}- 1 4\n")));
    assert_eq!(run("my notes\nand more"), (false, "my notes\nand more".into()));
}

/// Every `step`th line of a published set, with columns from 1.
fn sample(name: &str, step: usize) -> Vec<(Vec<u8>, i32)> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/connect4").join(name);
    let first_column = if name.contains('/') { b'0' } else { b'1' };
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().step_by(step).map(|line| line.split_once(' ').unwrap());
    let columns = |moves: &str| moves.bytes().map(|digit| digit - first_column + 1).collect();
    lines.map(|(moves, score)| (columns(moves), score.parse().unwrap())).collect()
}

fn written(columns: &[u8]) -> String {
    columns.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
}

#[test]
#[ignore = "reads ../shared/data"]
fn published_scores_are_exact() {
    for (name, size, step) in [
        ("Test_L3_R1", "7x6", 1),
        ("Test_L2_R1", "7x6", 5),
        ("Test_L2_R2", "7x6", 50),
        ("Test_L1_R1", "7x6", 25),
        ("Test_L1_R2", "7x6", 250),
        ("9x5/endgame_L1.txt", "9x5", 10),
        ("9x5/midgame_L1.txt", "9x5", 25),
        ("10x6/endgame_L1.txt", "10x6", 10),
        ("10x6/midgame_L1.txt", "10x6", 25),
    ] {
        let lines =
            sample(name, step).into_iter().map(|(moves, score)| format!("{} {score}\n", written(&moves)));
        let expected: String = lines.collect();
        assert_eq!(solve(&format!("--game c4 --no-book --size {size}"), &expected), expected, "{name}");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_engines_move_keeps_the_published_score() {
    let (mut engine, mut limits, mut expected) = (Engine::default(), Limits::default(), String::new());
    // Far fewer than a second gives.
    limits.nodes = Some(1_000_000);
    for (mut moves, score) in [sample("Test_L3_R1", 5), sample("Test_L2_R1", 5)].concat() {
        let mut position = Position::new(Variant::ConnectFour, Size::new(7, 6)).unwrap();
        for &column in &moves {
            position.place(position.landing(column - 1).unwrap()).unwrap();
        }
        moves.push(engine.search(&position, &limits, |_| {}).unwrap().best_move().x + 1);
        expected += &format!("{} {}\n", written(&moves), -score);
    }
    assert_eq!(solve("--game c4", &expected), expected);
}
