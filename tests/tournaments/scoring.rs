//! Schedules, settings and reports.

use std::fs;

use libtest_mimic::Trial;
use pentad::{Outcome, Point, Position, Side};
use serde_json::{Value, json};

use crate::folder::{Folder, success};

const SAMPLE: &str = include_str!("../samples/match-v1.jsonl");

pub fn trials() -> Vec<Trial> {
    crate::trials![
        every_game_and_rule_is_judged_and_survives_as_sgf,
        shards_merge_into_the_whole,
        a_gauntlet_has_only_the_first_engines_pairings,
        a_sequential_test_stops_early_at_any_concurrency,
        each_engine_hears_its_own_limits,
        a_league_sets_the_board_and_the_clock,
        a_path_is_taken_literally,
        the_draw_limit_ends_a_game,
        a_league_board_starts_from_our_own_openings,
        the_first_version_of_the_results_file_still_reads,
        unlike_results_are_pooled_only_on_request,
        names_cannot_command_a_terminal,
        wrong_usage_is_explained,
    ]
}

fn points(pos: &Value) -> Vec<Point> {
    let pos = pos.as_str().unwrap();
    let rows = pos.split(char::is_alphabetic).skip(1).map(|row| row.parse::<u8>().unwrap() - 1);
    pos.bytes()
        .filter(u8::is_ascii_alphabetic)
        .zip(rows)
        .map(|(column, y)| Point::new(column - b'a', y))
        .collect()
}

fn every_game_and_rule_is_judged_and_survives_as_sgf() {
    use pentad::Variant::{ConnectFour, Gomoku, TicTacToe};
    let rules = ["freestyle", "standard", "renju", "caro", "caro-overline"];
    let mut cases =
        rules.map(|rule| (format!("--rule {rule}"), Gomoku(rule.parse().unwrap()), "9x8")).to_vec();
    cases.push(("--game c4".into(), ConnectFour, "7x6"));
    cases.push(("--game ttt".into(), TicTacToe { win_length: 3 }, "3"));
    cases.push(("--win-length 4".into(), TicTacToe { win_length: 4 }, "5x6"));
    for (flags, variant, size) in cases {
        let folder = Folder::new();
        folder.run(&format!("match MOCK MOCK {flags} --size {size} --depth 1 --games 6 -o r"));
        folder.run("convert r games.sgf");
        let games = folder.games("r");
        assert_eq!(games.len(), 6);
        for game in games {
            let position =
                Position::from_moves(variant, size.parse().unwrap(), &points(&game["moves"])).unwrap();
            let winner = match position.ending().unwrap().outcome() {
                Outcome::Win(Side::Black) => "black",
                Outcome::Win(Side::White) => "white",
                Outcome::Draw => "draw",
            };
            assert_eq!(game["result"], winner);
            let saved = folder.json(&format!("show games.sgf -n {}", game["number"]));
            assert_eq!(saved["game"], variant.name());
            for field in ["moves", "result", "ending", "black", "white"] {
                assert_eq!(saved[field], game[field], "{flags}");
            }
        }
    }
}

fn shards_merge_into_the_whole() {
    const MATCH: &str =
        "match MOCK MOCK MOCK --game c4 --depth 2 --set 2:depth=1 --set 3:arg=occupied --games 9";
    let folder = Folder::new();
    let whole = folder.json(&format!("{MATCH} -o whole"));
    folder.run(&format!("{MATCH} --shard 1/2 -o first"));
    folder.run(&format!("{MATCH} --shard 2/2 -o second -j 2"));
    folder.write("joined", folder.read("second") + &folder.read("first"));
    assert_eq!(whole["games"], 27);
    assert_eq!(folder.games("joined"), folder.games("whole"));
    assert_eq!(folder.json("report second first"), whole);
    assert_eq!(folder.run("report joined"), folder.run("report whole"));
    assert!(folder.run("report first").contains(" of 27 games"));

    let mut overlapping = folder.json("report first whole second");
    assert_eq!(overlapping["duplicates"], 27);
    overlapping["duplicates"] = json!(0);
    assert_eq!(overlapping, whole);
}

fn a_gauntlet_has_only_the_first_engines_pairings() {
    let report =
        Folder::new().json("match MOCK MOCK MOCK MOCK --gauntlet --game ttt --games 2 --set 1:name=new");
    let pairings = report["pairings"].as_array().unwrap();
    assert_eq!(pairings.iter().map(|pairing| &pairing["first"]).collect::<Vec<_>>(), ["new"; 3]);
}

fn a_sequential_test_stops_early_at_any_concurrency() {
    let folder = Folder::new();
    for (weaker, verdict) in [(2, "H1"), (1, "H0")] {
        let command = format!("match MOCK MOCK --game c4 --depth 2 --set {weaker}:depth=1 --sprt -10,40");
        let alone = folder.json(&format!("{command} -o {verdict}"));
        assert_eq!(alone["sprt"]["verdict"], verdict);
        assert!(alone["games"].as_u64().unwrap() < 400);
        assert_eq!(folder.json(&format!("{command} -o {verdict}")), alone, "a decided test plays no more");
        assert_eq!(folder.json(&format!("report {verdict}")), alone);
        assert_eq!(folder.json(&format!("{command} -j 4"))["sprt"], alone["sprt"]);
    }
}

/// Checks that the log holds each of `lines`.
fn expect_dialogue(folder: &Folder, lines: &[&str]) {
    let log = folder.read("log");
    for line in lines {
        assert!(log.contains(&format!("{line}\n")), "{line} is not in:\n{log}");
    }
}

fn each_engine_hears_its_own_limits() {
    let folder = Folder::new();
    folder.run(
        "match MOCK MOCK --games 1 --log log --info style=calm --set 1:name=a --set 2:name=b \
         --set 1:tc=60/5+0.5 --set 2:nodes=700 --set 2:info.style=wild --set 2:threads=3",
    );
    let expected = [
        "game 1 a > INFO timeout_match 60000",
        "a > INFO timeout_turn 5000",
        "a > INFO time_left 60500",
        "a > INFO style calm",
        "a < OK",
        "b > INFO max_node 700",
        "b > INFO thread_num 3",
        "b > INFO style wild",
        "b > END",
    ];
    expect_dialogue(&folder, &expected);
    for absent in ["a > INFO max_node", "b > INFO timeout_turn", "b > INFO style calm"] {
        assert!(!folder.read("log").contains(absent), "{absent}");
    }
}

fn a_league_sets_the_board_and_the_clock() {
    let folder = Folder::new();
    folder.run("match MOCK MOCK --games 1 --log log --league fastgame --draw-after 6");
    expect_dialogue(&folder, &["START 20", "INFO rule 0", "timeout_turn 5000", "timeout_match 120000"]);
    folder.run("match MOCK MOCK --games 1 --log log --league caro --tc 30/2 --draw-after 6");
    expect_dialogue(&folder, &["START 15", "INFO rule 9", "timeout_turn 2000", "max_memory 367001600"]);
}

fn a_path_is_taken_literally() {
    let folder = Folder::new();
    let name = folder.install_mock("pbrain-my engine; $HOME 'x'");
    let report = success(folder.command("match --game ttt --games 2 -o r MOCK").arg(&name).output().unwrap());
    assert!(
        report.contains("against my engine; $HOME 'x'\n") && report.contains("Forfeits: none"),
        "{report}"
    );
    assert!(fs::exists(folder.path("r")).unwrap());
}

fn the_draw_limit_ends_a_game() {
    let folder = Folder::new();
    folder.write("book.txt", "0,0, 1,-1\r\nc3d4e5\r\n");
    folder.run("match MOCK MOCK --games 4 --openings book.txt --draw-after 7 -o r");
    let games = folder.games("r");
    for (game, opening) in games.iter().zip(["h8i7", "h8i7", "c3d4e5", "c3d4e5"]) {
        assert_eq!((game["ending"].as_str(), points(&game["moves"]).len()), (Some("draw_limit"), 7));
        assert!(game["moves"].as_str().unwrap().starts_with(opening));
    }
    assert_eq!([&games[0]["black"], &games[0]["white"]], [&games[1]["white"], &games[1]["black"]]);
}

fn a_league_board_starts_from_our_own_openings() {
    let folder = Folder::new();
    folder.run("match MOCK MOCK --rule renju --games 1 --draw-after 1 -o r");
    assert_eq!(
        folder.games("r")[0]["moves"].as_str(),
        include_str!("../../openings/renju15.txt").lines().next()
    );
}

fn the_first_version_of_the_results_file_still_reads() {
    let folder = Folder::new();
    folder.write("r", SAMPLE);
    let expected: Value = serde_json::from_str(include_str!("../samples/report-v1.json")).unwrap();
    assert_same_fields(&folder.json("report r"), &expected);

    folder.write("windows", format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n\r\n")));
    assert_eq!(folder.run("report windows"), folder.run("report r"));
    folder.write("broken", SAMPLE.replacen(r#""result":"black""#, r#""result":"blue""#, 1));
    folder.refuses("report broken", 1, "broken: line 2: unknown variant `blue`");
}

/// Later versions may add fields, and the last digits of a logarithm differ between systems.
fn assert_same_fields(actual: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| assert_same_fields(&actual[key], value))
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| assert_same_fields(&actual[index], item))
        }
        Value::Number(number) => assert!((actual.as_f64().unwrap() - number.as_f64().unwrap()).abs() < 1e-4),
        _ => assert_eq!(actual, expected),
    }
}

fn unlike_results_are_pooled_only_on_request() {
    let folder = Folder::new();
    folder.write("r", SAMPLE);
    folder.write("reseeded", SAMPLE.replace(r#""seed":0"#, r#""seed":1"#));
    folder.write("deeper", SAMPLE.replacen(r#""depth":null"#, r#""depth":9"#, 1));
    folder.write("caro", SAMPLE.replace("renju", "caro"));
    assert_eq!(folder.json("report r reseeded")["games"], 12);
    folder.refuses("report r deeper", 1, "depth was unset and is now 9");
    folder.refuses("report r caro", 1, "caro rule");
    assert_eq!(folder.json("report r caro deeper --mix")["games"], 18);
}

fn names_cannot_command_a_terminal() {
    let folder = Folder::new();
    let name = "a\x1b[2J\u{9b}\"\u{202e}";
    let mut outputs = vec![
        folder.run(&format!("match MOCK MOCK MOCK --game ttt --games 2 -o r --log log --set 1:name={name}")),
    ];
    outputs.extend(
        ["report r --json", "show r", "show r --svg -", "convert r - --to sgf"].map(|it| folder.run(it)),
    );
    outputs.push(folder.read("log"));
    for output in outputs {
        assert!(output.contains("[2J") && !output.contains(['\x1b', '\u{9b}', '\u{202e}']), "{output:?}");
    }
    assert_eq!(folder.json("report r")["engines"][0]["name"], name);
}

fn wrong_usage_is_explained() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("", "needs two engines"),
        ("MOCK --shard 0/2", "count from 1"),
        ("MOCK --tc 1:30", "not a number of seconds"),
        ("MOCK --set 3:nodes=1", "the engines count from 1 to 2"),
        ("MOCK --set 1:speed=1", "the keys are"),
        ("MOCK --game c4 --rule renju", "--rule is for gomoku"),
        ("MOCK --sprt 5,0", "ELO0 < ELO1"),
        ("MOCK MOCK --sprt 0,5", "compares two engines"),
    ] {
        folder.refuses(&format!("match MOCK {arguments}"), 2, cause);
    }
}
