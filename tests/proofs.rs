//! `pentad prove` and `pentad verify`, and what the other commands do with proofs.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::cargo::cargo_bin;
use common::{command, folder_with, json, pentad};
use pentad::{Engine, Game, Limits, Options, Point, Position, Rule, Side, Size, Variant};
use serde_json::{Value, json};
use tempfile::TempDir;

const PROOF: &[u8] = include_bytes!("samples/proof-v1.proof");
/// Black has made a double threat, and white has only a few replies that last.
const SMALL: &str = "h8a1i9o2j8a15i8";
/// It takes a few hundred jobs.
const LARGER: &str = "h8a1i9o2j8";

fn fields(json: &Value, names: &str) -> Value {
    names.split(' ').map(|name| json[name].clone()).collect()
}

#[test]
fn a_small_position_is_proved_and_verified_under_each_rule() {
    let folder = TempDir::new().unwrap();
    for rule in ["freestyle", "standard", "renju", "caro", "caro-overline"] {
        let proved = json(&folder, &format!("prove --rule {rule} --moves {SMALL} --out {rule}.proof --json"));
        let verified = json(&folder, &format!("verify {rule}.proof --json"));
        assert_eq!(
            fields(&verified, "valid rule size moves winner"),
            json!([true, rule, "15x15", SMALL, "black"])
        );
        assert_eq!(
            (&proved["result"], fields(&proved, "positions plies")),
            (&json!("proved"), fields(&verified, "positions plies"))
        );
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 5);
}

#[test]
fn white_can_be_the_winner_and_a_false_claim_names_the_defence_that_holds() {
    let folder = TempDir::new().unwrap();
    let fours = "--size 20 --moves a1k10a3l10a5m10a7n10";
    assert!(
        pentad(&folder, &format!("prove {fours} --out a"))
            .unwrap()
            .starts_with("proved: white wins after a1 k10")
    );
    assert_eq!(json(&folder, &format!("prove {fours} --side black --out b --json"))["result"], "disproved");
    let held = json(&folder, "prove --size 5 --moves a1b2b1c2c1d2e5a2d1 --out c --json");
    assert_eq!((&held["result"], &held["defences"]["holding"]), (&json!("disproved"), &Value::Null));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn what_cannot_be_proved_or_written_is_refused_before_any_work() {
    let folder = folder_with("mine", "notes");
    let error = |arguments: &str| pentad(&folder, &format!("prove {arguments}")).unwrap_err();
    assert!(error("--moves h8 --out mine").contains("mine exists; --force"));
    assert!(error("--game connect4 --out a").contains("gomoku only"));
    assert!(error("--moves a1h8a2h9a3h10a4h11a5 --out a").contains("the game is over"));
    assert!(error("--out nowhere/a").contains("cannot write nowhere/a"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_refusal_gives_the_line_to_the_hole() {
    let header = r#"{"format":"pentad-proof","version":1,"rule":"freestyle","size":"15x15","moves":"f8a1g8a3h8","winner":"black"}"#;
    // After a pass comes i8, which is cell 114. No reply is answered.
    let folder = folder_with("hole.proof", [header.as_bytes(), b"\n", &[2, 0, 114, 0]].concat());
    let output = command(&folder, "verify hole.proof --json").output().unwrap();
    let refusal: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), fields(&refusal, "valid hole")),
        (Some(1), json!([false, ["f8", "a1", "g8", "a3", "h8", "e8"]]))
    );
    assert!(
        pentad(&folder, "convert hole.proof a.sgf").unwrap_err().contains("fails after f8 a1 g8 a3 h8 e8")
    );

    let newer = header.replace(":1,", ":2,");
    for (bytes, why) in
        [(&PROOF[..PROOF.len() - 1], "cut short"), (newer.as_bytes(), "version 2"), (b"", "not a file of")]
    {
        let folder = folder_with("a", bytes);
        assert!(pentad(&folder, "verify a").unwrap_err().contains(why));
    }
}

#[test]
fn the_files_of_version_1_still_open() {
    let folder = folder_with("a.proof", PROOF);
    assert_eq!(fields(&json(&folder, "verify a.proof --json"), "valid moves"), json!([true, SMALL]));
    fs::write(folder.path().join("a.book"), include_bytes!("samples/book-v1.book")).unwrap();
    assert_eq!(
        fields(&json(&folder, "prove --from a.book --json"), "result moves"),
        json!(["proved", SMALL])
    );
    fs::create_dir(folder.path().join("b.work")).unwrap();
    fs::write(folder.path().join("b.work/2.jobs"), include_bytes!("samples/proof-work-v1.jobs")).unwrap();
    assert_eq!(
        json(&folder, &format!("prove --moves {SMALL} --out b --hours 1e-12 --json"))["result"],
        "proved"
    );
}

#[test]
fn a_proof_goes_on_after_a_limit_and_a_torn_write() {
    let (folder, prove) =
        (TempDir::new().unwrap(), format!("prove --moves {LARGER} --out a --threads 1 --json"));
    let first = json(&folder, &format!("{prove} --nodes 20000"));
    let (closed, open) =
        (first["defences"]["closed"].as_u64().unwrap(), first["defences"]["open"].as_array().unwrap());
    assert_eq!(fields(&first, "result limit"), json!(["unknown", "nodes"]));
    assert_eq!((closed > 0, closed + open.len() as u64), (true, 220));
    assert!(pentad(&folder, "prove --moves h8 --out a").unwrap_err().contains("the work on another proof"));

    let journal = folder.path().join("a.work/1.jobs");
    let bytes = fs::read(&journal).unwrap();
    fs::write(&journal, &bytes[..bytes.len() - 7]).unwrap();
    assert!(
        json(&folder, &format!("{prove} --nodes 1"))["defences"]["closed"].as_u64().unwrap() + 2 >= closed
    );
    assert_eq!(json(&folder, &prove)["result"], "proved");
    assert_eq!(fields(&json(&folder, &prove), "result nodes"), json!(["proved", 0]));
}

fn start(folder: &Path, shard: &str) -> std::process::Child {
    let arguments = ["prove", "--moves", LARGER, "--out", "a", "--threads", "1", "--shard", shard];
    Command::new(cargo_bin!("pentad"))
        .args(arguments)
        .current_dir(folder)
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn two_shards_finish_a_proof_together_though_they_are_killed() {
    let folder = TempDir::new().unwrap();
    for milliseconds in [100, 200, 300] {
        let shards = ["1/2", "2/2"].map(|shard| start(folder.path(), shard));
        std::thread::sleep(Duration::from_millis(milliseconds));
        for mut shard in shards {
            shard.kill().unwrap();
            shard.wait().unwrap();
        }
    }
    for mut shard in ["1/2", "2/2"].map(|shard| start(folder.path(), shard)) {
        assert!(shard.wait().unwrap().success());
    }
    assert_eq!(json(&folder, "verify a --json")["valid"], true);
}

#[test]
fn shards_begin_with_different_defences() {
    let open = ["1/2", "2/2"].map(|shard| {
        let arguments =
            format!("prove --moves {LARGER} --out a --threads 1 --shard {shard} --nodes 10000 --json");
        let folder = TempDir::new().unwrap();
        json(&folder, &arguments)["defences"]["open"].as_array().unwrap().clone()
    });
    let only_in = |one: &[Value], other: &[Value]| one.iter().filter(|point| !other.contains(point)).count();
    assert!(only_in(&open[0], &open[1]) > 0 && only_in(&open[1], &open[0]) > 0);
}

#[test]
fn a_proof_becomes_a_library_that_proves_the_same_and_that_the_engine_plays() {
    let folder = folder_with("a.proof", PROOF);
    for name in ["a.sgf", "a.lib", "a.db"] {
        pentad(&folder, &format!("convert a.proof {name}")).unwrap();
        let checked = json(&folder, &format!("prove --from {name} --moves {SMALL} --json"));
        assert_eq!(fields(&checked, "result holes unproved"), json!(["proved", [], []]), "{name}");
    }
    for name in ["a.proof", "a.lib"] {
        pentad(&folder, &format!("database {name}.pentad import {name}")).unwrap();
        let analyse =
            format!("analyse --moves {SMALL}k8 --database {name}.pentad --no-book --nodes 1 --json");
        assert_eq!(json(&folder, &analyse)["lines"][0]["source"], "proof", "{name}");
    }
    assert_eq!(
        json(&folder, &format!("prove --from a.proof.pentad --moves {SMALL} --json"))["result"],
        "proved"
    );
    assert!(pentad(&folder, "convert a.proof b.sgf --rule renju").unwrap_err().contains("its own rule"));
}

#[test]
fn a_librarys_holes_and_bad_moves_are_listed() {
    // White has an open two, so black cannot spare a move for the corner.
    let library = format!("{SMALL}k8i10\n{SMALL}g8o15\nh8a1i9o2j8a15i8i7\n");
    let folder = folder_with("mine.pos", library + &format!("{SMALL}g8o15k8o14k9o12k10n1k7\n"));
    let checked = json(&folder, "prove --from mine.pos --json");
    assert_eq!(checked["moves"], SMALL);
    let unproved = checked["unproved"].as_array().unwrap();
    assert!(
        unproved
            .iter()
            .any(|it| it["line"].as_str().unwrap().ends_with("o12 k10 n1") && it["result"] == "disproved")
    );
    assert!(unproved.iter().all(|it| !it["line"].as_str().unwrap().ends_with("k8 i10")));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    // The library ends before white's block.
    let folder = folder_with("mine.pos", "h8a2i8a3o15a4j8g8k8\n");
    let checked = json(&folder, "prove --from mine.pos --moves h8a2i8a3o15a4j8 --json");
    assert_eq!(checked["holes"], json!([{ "after": "h8 a2 i8 a3 o15 a4 j8 g8 k8", "defences": ["l8"] }]));
}

#[test]
fn a_book_move_that_loses_is_replaced_when_asked() {
    let folder = folder_with("mine.pos", "h8a2i8a3j8a4o15\n");
    let prove = "prove --from mine.pos --moves h8a2i8a3j8a4 --side black --out a --json";
    let checked = json(&folder, prove);
    assert_eq!(
        (&checked["result"], &checked["unproved"][0]["result"]),
        (&json!("unknown"), &json!("disproved"))
    );
    assert_eq!(json(&folder, &format!("{prove} --fill"))["result"], "proved");
}

#[test]
fn defences_are_lost_or_undecided_and_a_search_that_ran_out_says_so() {
    let solve =
        |nodes| json(".", &format!("solve --rule renju --moves h8h9i9 --defences --json --nodes {nodes}"));
    assert_eq!(fields(&solve(100), "threat defences limit"), json!([[], [], "100 nodes"]));
    let answer = solve(300_000);
    let defences = answer["defences"].as_array().unwrap();
    assert!(defences.contains(&json!("j10")) && !defences.contains(&json!("a1")));
    assert_eq!((&answer["undecided"], &answer["limit"]), (&answer["defences"], &json!("300000 nodes")));
    let lost = json(".", &format!("solve --moves {SMALL} --defences --json"));
    assert_eq!(fields(&lost, "defences undecided limit"), json!([[], [], null]));
}

#[test]
fn the_built_in_books_answer_at_once_unless_they_are_turned_off() {
    for rule in ["freestyle", "standard"] {
        let solve = |more: &str| {
            json(".", &format!("solve --rule {rule} --nodes 100 --json {more}"))["result"].clone()
        };
        assert_eq!([solve("--moves -"), solve("--moves h8"), solve("--moves h8a1")], ["win", "loss", "win"]);
        assert_eq!([solve("--moves - --no-book"), solve("--moves - --size 14")], ["unknown"; 2]);
        let source = |more: &str| {
            json(".", &format!("analyse --rule {rule} --nodes 100 --json {more}"))["lines"][0]["source"]
                .clone()
        };
        assert_eq!([source("--moves h8i9"), source("--moves h8i9 --no-book")], [json!("book"), Value::Null]);
    }
}

#[test]
fn black_keeps_a_proved_win_from_the_empty_board_to_the_five() {
    let mut rng = fastrand::Rng::with_seed(1);
    let limits = Limits::default().with_nodes(300_000);
    for (rule, reach) in
        [Rule::Freestyle, Rule::Standard].into_iter().flat_map(|rule| (1..=6).map(move |reach| (rule, reach)))
    {
        let (mut position, mut engine) =
            (Position::new(Variant::Gomoku(rule), Size::square(15)).unwrap(), Engine::default());
        while position.ending().is_none() {
            let point = if position.turn() == Side::Black {
                let report = engine.search(&position, &limits, |_| {}).unwrap();
                assert!(report.score().is_win(), "{:?}", position.stones());
                report.best_move()
            } else {
                let last = position.stones()[position.stones().len() - 1];
                let is_near = |point: &Point| point.x.abs_diff(last.x).max(point.y.abs_diff(last.y)) <= reach;
                rng.choice(position.open_points().filter(is_near).collect::<Vec<_>>()).unwrap()
            };
            position.play(point);
        }
    }
    let empty = Position::new(Variant::default(), Size::square(15)).unwrap();
    for options in [Options::default().with_book(false), Options::default().with_strength(90)] {
        assert!(
            !Engine::new(options)
                .search(&empty, &Limits::default().with_nodes(100), |_| {})
                .unwrap()
                .score()
                .is_win()
        );
    }
}
