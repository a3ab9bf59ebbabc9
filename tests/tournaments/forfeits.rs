//! Bad engines lose games, not the match.

use libtest_mimic::Trial;
use serde_json::json;

use crate::folder::Folder;

/// The mock's manner, its further settings, and the cause and part of the reason of its forfeits.
const OFFENCES: &[(&str, &str, &str, &str)] = &[
    ("crash", "", "crash", "out of \u{fffd}[31mideas"),
    ("exit-at-once", "", "crash", "ended"),
    ("orphan", "", "crash", "3)"),
    ("mute", "--set 1:start-timeout=0.2", "hang", "no OK to START within 200 ms"),
    ("hang", "--set 1:move-timeout=0.3", "hang", "no move within 300 ms"),
    ("parent", "--set 1:tc=0/0.2 --tolerance 0.1", "time", "no move within 300 ms"),
    ("garbage", "--set 1:tc=0/1 --tolerance 0", "time", "only \"h8\""),
    ("flood", "", "flood", "16 MiB"),
    ("long-line", "", "flood", "64 KiB"),
    ("occupied", "", "illegal_move", "the point is occupied"),
    ("off-board", "", "illegal_move", "-1,300, but the point is outside the 15x15 board"),
    ("floating", "--game connect4 --no-openings", "illegal_move", "the cell below the point is empty"),
    ("refuse", "", "error", "ERROR unsupported size"),
    ("error", "--set 1:tc=0/1 --tolerance 0", "error", "ERROR no move"),
    ("greedy", "--set 1:memory=30", "memory", "MiB of 30"),
];

pub fn trials() -> Vec<Trial> {
    let offence = |&(manner, settings, cause, reason)| {
        Trial::test(format!("forfeit_of_{manner}"), move || {
            forfeits_every_game(manner, settings, cause, reason);
            Ok(())
        })
    };
    let others = crate::trials![
        odd_but_lawful_engines_play_the_same_games,
        a_path_that_cannot_start_is_refused_before_any_game,
        a_move_onto_an_occupied_point_is_kept,
    ];
    OFFENCES.iter().map(offence).chain(others).collect()
}

fn forfeits_every_game(manner: &str, settings: &str, cause: &str, reason: &str) {
    let folder = Folder::new();
    let report = folder
        .json(&format!("match MOCK MOCK --depth 2 --games 3 -j 2 -o r --set 1:arg={manner} {settings}"));
    assert_eq!(report["engines"][0]["forfeits"], json!({ cause: 3 }));
    assert_eq!(report["engines"][1]["wins"], 3);
    for game in folder.games("r") {
        assert!(game["reason"].as_str().unwrap().contains(reason), "{game}");
    }
    folder.expect_no_survivors();
}

fn odd_but_lawful_engines_play_the_same_games() {
    let folder = Folder::new();
    for manner in ["plain", "chatty", "suggest", "one-game", "stubborn"] {
        folder.run(&format!("match MOCK MOCK --depth 2 --size 7 --games 4 --set 1:arg={manner} -o {manner}"));
        assert_eq!(folder.games(manner), folder.games("plain"), "{manner}");
    }
    assert!(folder.games("plain").iter().all(|game| game.get("reason").is_none()));
    folder.expect_no_survivors();
}

fn a_path_that_cannot_start_is_refused_before_any_game() {
    let folder = Folder::new();
    folder.write("notes.txt", "not a program");
    for (path, cause) in
        [("absent", "absent: there is no such file"), (".", "folder"), ("notes.txt", "start notes.txt")]
    {
        folder.refuses(&format!("match MOCK {path} -o r"), 1, cause);
    }
    folder.refuses("match MOCK MOCK -o r --set 2:dir=nowhere", 1, "no folder nowhere");
    assert!(!folder.path("r").exists());
    folder.expect_no_survivors();
}

fn a_move_onto_an_occupied_point_is_kept() {
    let folder = Folder::new();
    folder.run("match MOCK MOCK --depth 2 --games 1 --no-openings --set 1:arg=occupied -o r");
    folder.run("convert r game.psq");
    let game = folder.json("show game.psq");
    assert_eq!(
        [&game["length"], &game["ending"], &game["result"]],
        [&json!(3), &json!("illegal_move"), &json!("white")]
    );
}
