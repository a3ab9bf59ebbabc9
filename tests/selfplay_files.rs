//! `pentad show` and `pentad convert` on self-play files.

mod common;

use std::fs;

use common::{command, folder_with, json, pentad};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Three games, of 25, 105 and 46 searched positions.
const GAMES: &[u8] = include_bytes!("samples/selfplay-v2.games");

fn json_lines(folder: &TempDir, input: &str) -> Vec<Value> {
    let printed = pentad(folder, &format!("convert {input} --to jsonl -")).unwrap();
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn version_2_keeps_its_values() {
    let games = json_lines(&folder_with("a.games", GAMES), "a.games");
    let outline = |game: &Value| {
        let positions = game["positions"].as_array().unwrap().len();
        json!([game["number"], game["rule"], game["size"], game["result"], game["opening"], positions])
    };
    assert_eq!(
        games.iter().map(outline).collect::<Value>(),
        json!([
            [0, "freestyle", "12x12", "black", 4, 25],
            [1, "renju", "11x10", "draw", 5, 105],
            [2, "caro", "7x7", "draw", 3, 46]
        ])
    );
    let positions = &games[0]["positions"];
    assert_eq!(positions[0]["score"], json!({"estimate": 204, "proven": null, "win_chance": 0.735}));
    assert_eq!(positions[0]["distribution"][1], json!({"move": "c4", "share": 0.055}));
    assert_eq!([&positions[7]["played"], &positions[7]["best"]], ["h4", "h8"]);
    assert_eq!([&positions[14]["score"]["proven"], &positions[15]["score"]["proven"]], [11, -10]);
}

#[test]
fn version_1_has_scores_but_no_distributions() {
    let games = json_lines(&folder_with("a.games", include_bytes!("samples/selfplay-v1.games")), "a.games");
    let first = &games[0]["positions"][0];
    assert_eq!((games.len(), &games[0]["result"]), (4, &json!("white")));
    assert_eq!(
        json!([first["played"], first["score"]["estimate"], first["distribution"]]),
        json!(["k11", 206, []])
    );
}

#[test]
fn the_first_version_of_each_export_stays_as_it_is() {
    let folder = folder_with("a.games", GAMES);
    let [lines, array] = ["export-v1.jsonl", "export-v1.npy"].map(|name| {
        pentad(&folder, &format!("convert a.games --number 1 {name}")).unwrap();
        [folder.path(), "tests/samples".as_ref()].map(|at| fs::read(at.join(name)).unwrap())
    });
    assert!(lines[0] == lines[1], "the JSON lines have changed");
    assert!(read_array(&array[0]) == read_array(&array[1]), "the array has changed");
}

/// Its fields, its shape and its rows. How the header spells the first two is no part of the format.
fn read_array(mut bytes: &[u8]) -> (npyz::DType, Vec<u64>, &[u8]) {
    let header = npyz::NpyHeader::from_reader(&mut bytes).unwrap();
    (header.dtype(), header.shape().to_vec(), bytes)
}

#[test]
fn an_array_pads_small_boards_to_the_largest() {
    const BEFORE_BOARD: usize = 13;
    const ROW: usize = BEFORE_BOARD + 12 * 12 + 44;
    let folder = folder_with("a.games", GAMES);
    pentad(&folder, "convert . all.npy").unwrap();
    let bytes = fs::read(folder.path().join("all.npy")).unwrap();
    let (dtype, shape, rows) = read_array(&bytes);
    assert_eq!((dtype.num_bytes(), shape, rows.len()), (Some(ROW), vec![176], 176 * ROW));

    // The third game, caro on 7×7, after g4 f5 g3. White plays e4, with a score of 31.
    let (start, rest) = rows[130 * ROW..].split_at(BEFORE_BOARD);
    assert_eq!(start, [1, 2, 0, 0, 0, 0, 0, 0, 0, 3, 0, 9, 2]);
    let (board, search) = rest.split_at(12 * 12);
    assert_eq!(
        board[3 * 12..5 * 12],
        [0, 0, 0, 0, 0, 0, 1, 3, 3, 3, 3, 3, 0, 0, 0, 0, 0, 2, 0, 3, 3, 3, 3, 3]
    );
    assert_eq!(board[7 * 12..], [3; 5 * 12]);
    assert_eq!(search[..6], [3 * 12 + 4, 0, 3 * 12 + 4, 0, 31, 0]);
}

#[test]
fn a_game_is_shown_and_survives_as_a_record() {
    let folder = folder_with("any-name", GAMES);
    let shown = json(&folder, "show any-name --json");
    assert_eq!([&shown["rule"], &shown["result"], &shown["ending"]], ["freestyle", "black", "row"]);
    assert!(shown["moves"].as_str().unwrap().starts_with("c6e6h5d5f7e7"));
    command(&folder, "convert - all.sgf").write_stdin(GAMES).assert().success();
    assert_eq!(json(&folder, "show all.sgf -n 2 --json"), json(&folder, "show any-name -n 2 --json"));
}

#[test]
fn a_zeroed_tail_is_left_out_with_a_warning() {
    let folder = folder_with("a.games", [&GAMES[..3_000], &[0; 4_096]].concat());
    let output = command(&folder, "convert a.games --to pos -").unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().count(), 2);
    assert!(String::from_utf8(output.stderr).unwrap().contains("ends in an unfinished game"));
}

#[test]
fn what_cannot_be_exported_is_refused_with_its_cause() {
    let mut flipped = GAMES.to_vec();
    flipped[700] ^= 1;
    for (contents, cause) in [
        (flipped, "damaged at byte 651"),
        (GAMES.repeat(2), "a second file begins at byte 3709"),
        ([&GAMES[..8], &[3], &GAMES[9..]].concat(), "format version 3"),
        (b"h8i9".to_vec(), "no searches to export"),
    ] {
        let folder = folder_with("input", contents);
        let error = pentad(&folder, "convert input out.npy").unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert!(!folder.path().join("out.npy").exists());
    }
}

#[test]
fn a_file_that_is_being_written_is_open_to_readers_only() {
    const SELFPLAY: &str =
        "selfplay --out a.games --games 1000000 --nodes 100 --threads 1 --boards freestyle:9";
    let folder = TempDir::new().unwrap();
    let mut writer = std::process::Command::new(env!("CARGO_BIN_EXE_pentad"));
    let mut writer = writer.args(SELFPLAY.split(' ')).current_dir(&folder).spawn().unwrap();
    while pentad(&folder, "show a.games").is_err() {
        assert_eq!(writer.try_wait().unwrap(), None);
    }
    // On Windows, a lock on the file itself would keep readers out.
    let is_unlocked = fs::File::open(folder.path().join("a.games")).unwrap().try_lock().is_ok();
    let second = pentad(&folder, &SELFPLAY.replace("1000000", "1"));
    writer.kill().and_then(|()| writer.wait()).unwrap();
    assert!(is_unlocked && second.unwrap_err().contains("another run is writing to a.games"));
}
