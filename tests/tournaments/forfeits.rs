//! Bad engines lose games, not the match.

use libtest_mimic::Trial;
use serde_json::json;

use crate::folder::Folder;

/// The mock's manner, its further settings, and the cause and part of the reason of its forfeits.
const OFFENCES: &[(&str, &str, &str, &str)] = &[
    ("crash", "", "crash", "out of \u{fffd}[31mideas"),
    ("orphan", "", "crash", "3)"),
    ("hang", "--set 1:move-timeout=0.3", "hang", "no move within 300 ms"),
    ("parent", "--set 1:tc=0/0.2 --tolerance 0.1", "time", "no move within 300 ms"),
    // These three must not wait for their clocks, which would take hours.
    ("garbage", "--set 1:tc=0/9999", "protocol", "answered \"h8\", but a move is two numbers"),
    ("spaced", "--set 1:tc=0/9999", "protocol", "answered \"4 10\", but a move is x,y with a comma"),
    ("unknown", "--set 1:tc=0/9999", "protocol", "answered \"UNKNOWN\", but every engine must know"),
    ("unended", "--set 1:move-timeout=1", "protocol", "wrote \"7,7\", but did not end the line"),
    ("musing", "--set 1:tc=0/1 --tolerance 0", "time", "only \"let me see\""),
    ("flood", "", "flood", "16 MiB"),
    ("long-line", "", "flood", "64 KiB"),
    ("occupied", "", "illegal_move", "the point is occupied"),
    ("off-board", "", "illegal_move", "-1,300, but the point is outside the 15x15 board"),
    ("floating", "--game connect4 --no-openings", "illegal_move", "the cell below the point is empty"),
    ("error", "--set 1:tc=0/1 --tolerance 0", "error", "ERROR no move"),
    ("greedy", "--set 1:memory=30", "memory", "MiB of 30"),
    #[cfg(target_os = "linux")]
    ("shared", "--set 1:memory=30", "memory", "MiB of 30"),
    #[cfg(target_os = "linux")]
    ("thread-child", "--set 1:memory=30", "memory", "MiB of 30"),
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
        an_engine_that_fails_start_stops_the_match,
        one_failed_start_is_a_forfeit_and_two_stop_the_match,
        stray_lines_are_counted_and_the_first_is_quoted,
        an_engine_that_answers_info_keeps_its_whole_clock,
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
        let mut games = folder.games(manner);
        for game in &mut games {
            assert_eq!(game.as_object_mut().unwrap().remove("stray_lines").is_some(), manner == "chatty");
        }
        assert_eq!(games, folder.games("plain"), "{manner}");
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

fn an_engine_that_fails_start_stops_the_match() {
    let failures = [
        ("exit-at-once", "bot cannot start: it ended"),
        ("mute --set 1:start-timeout=0.2", "bot cannot start: it gave no OK to START within 200 ms"),
        ("refuse", "bot cannot start: it answered \"ERROR unsupported size\""),
        (
            "traceback",
            "\n    Traceback:\n      File \"bot.py\"\n        import nmupy\n    No module named nmupy",
        ),
    ];
    let folder = Folder::new();
    for (manner, cause) in failures {
        folder.refuses(
            &format!("match MOCK MOCK -o r --log log --set 1:name=bot --set 1:arg={manner}"),
            1,
            cause,
        );
        assert!(!folder.path("r").exists());
    }
    assert!(folder.read("log").contains("bot !     import nmupy\n"), "{}", folder.read("log"));
    folder.expect_no_survivors();
}

fn one_failed_start_is_a_forfeit_and_two_stop_the_match() {
    const MATCH: &str = "match MOCK MOCK --depth 2 --size 7 --games 4 -o r --set 1:arg";
    let report = Folder::new().json(&format!("{MATCH}=fails-second-start"));
    assert_eq!([&report["games"], &report["engines"][0]["forfeits"]], [&json!(4), &json!({ "crash": 1 })]);

    let folder = Folder::new();
    folder.refuses(&format!("{MATCH}=starts-once"), 1, "cannot start: it ended");
    assert!(folder.games("r").is_empty());
}

fn stray_lines_are_counted_and_the_first_is_quoted() {
    let folder = Folder::new();
    let report =
        folder.json("match MOCK MOCK --depth 2 --games 2 -j 2 -o r --set 1:arg=spaced --set 1:name=bot");
    assert_eq!([0, 1].map(|engine| report["engines"][engine]["stray_lines"].as_u64()), [Some(4), Some(0)]);
    let text = folder.run("report r");
    assert!(text.contains("Stray lines:\n  bot: 4 (the first, in game 1, was \"4 10\")\n"), "{text}");
}

fn an_engine_that_answers_info_keeps_its_whole_clock() {
    let report = Folder::new().json("match MOCK MOCK --tc 0/60 --size 7 --games 1 --set 1:arg=slow-unknown");
    assert_eq!(report["engines"][0]["forfeits"], json!({}));
    assert!(report["engines"][0]["stray_lines"].as_u64() > Some(0));
}
