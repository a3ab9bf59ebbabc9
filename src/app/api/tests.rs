//! Each action, and requests that have been damaged at random.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fastrand::Rng;
use serde_json::{Value, json};

use super::*;
use crate::search::Stop;

const STUDY: &str = "(;FF[4]GM[4]CA[UTF-8]SZ[15]PENTAD[1 gomoku renju]RU[rif]PB[<b>]RE[B+T]AB[aa]XY[1]\n\
                     ;W[hh]C[7ms\nGood.]LB[ab:A]SCORE[1 5 2 3]TR[ac]\n(;B[])\n(;AE[hh]PL[W]))\n";

fn events(service: &mut Service, line: &str) -> Vec<Value> {
    let mut events = Vec::new();
    match Request::parse(line) {
        Ok(request) => service.answer(&request, &Stop::default(), &mut |event| events.push(event)),
        Err(event) => events.push(event),
    }
    let finals = events.iter().filter(|event| event["final"] == true);
    assert!(finals.eq(events.last()) && !events.is_empty(), "{line}");
    events
}

fn ask(request: Value) -> Value {
    events(&mut Service::default(), &request.to_string()).pop().unwrap()
}

#[test]
fn a_tree_goes_out_and_comes_back_whole() {
    let read = ask(json!({ "action": "read", "record": STUDY, "first_row": "bottom" }));
    assert_eq!(read["tree"]["nodes"][1]["labels"], json!({ "a14": "A" }));
    assert_eq!(ask(json!({ "action": "write", "tree": read["tree"], "first_row": "bottom" }))["text"], STUDY);
    let library = ask(json!({ "action": "write", "moves": "h8i9", "format": "lib" }));
    assert_eq!(ask(json!({ "action": "read", "base64": library["base64"] }))["games"][0]["moves"], "h8i9");
}

#[test]
fn a_comment_that_looks_like_a_time_stays_a_comment() {
    for comment in ["150ms", "150ms\nmore", "opening move", "\n7ms"] {
        let nodes = json!([{ "comment": comment }, { "parent": 0, "side": "black", "point": "h8", "comment": comment }]);
        let tree = json!({ "game": "gomoku", "rule": "renju", "size": "15x15", "nodes": nodes });
        let record = ask(json!({ "action": "write", "tree": tree }))["text"].take();
        assert_eq!(ask(json!({ "action": "read", "record": record }))["tree"]["nodes"], nodes);
    }
}

#[test]
fn a_board_is_assumed_only_for_a_file_that_names_none_and_fits_it() {
    let read = |board: Value, record: &str| {
        let mut request = board;
        (request["action"], request["assume"], request["record"]) =
            ("read".into(), true.into(), record.into());
        let read = ask(request);
        json!([
            read["tree"]["game"],
            read["tree"]["rule"],
            read["tree"]["size"],
            read["warnings"].as_array().map(Vec::len)
        ])
    };
    let (renju, connect4) =
        (json!({ "rule": "renju", "size": 15 }), json!({ "game": "connect4", "size": "7x6" }));
    assert_eq!(read(renju.clone(), "1. h8 i9 2. j7"), json!(["gomoku", "renju", "15x15", 1]));
    assert_eq!(read(renju, "(;SZ[9]RU[standard];B[aa])"), json!(["gomoku", "standard", "9x9", 0]));
    assert_eq!(read(connect4.clone(), "4453"), json!(["connect4", null, "7x6", 1]));
    assert_eq!(read(connect4, "h8i9"), json!(["gomoku", "freestyle", "15x15", 1]));
}

#[test]
fn a_row_that_is_set_up_wins_and_a_picture_has_the_marks() {
    let record = "(;AB[hh][ih][jh][kh][lh]AW[aa]TR[bb]LB[cc:Q])";
    let board = ask(json!({ "action": "position", "record": record }));
    assert_eq!((&board["result"], board["winning_row"].as_array().unwrap().len()), (&json!("black"), 5));
    let picture = ask(json!({ "action": "write", "record": record, "format": "svg" }))["text"].to_string();
    assert!(picture.contains(">Q<") && picture.contains("l9 15h-18z"));
}

#[test]
fn every_level_that_is_listed_plays_and_a_person_may_be_called_engine() {
    for level in ask(json!({ "action": "about" }))["levels"].as_array().unwrap() {
        let players = json!([{ "name": "Engine", "engine": false }, "engine"]);
        let play = ask(json!({ "action": "play", "level": level["name"], "players": players }));
        assert_eq!(
            (&play["status"], &play["engine_to_act"]),
            (&json!("Engine (black) to move"), &json!(false))
        );
    }
}

#[test]
fn the_clock_follows_the_player_and_a_move_taken_back_loses_its_increment() {
    let play = |acts: Value, spent_ms: Value, opening_rule: Option<&str>| {
        let clock = json!({ "start_ms": [60_000, 50_000], "increment_ms": 2000, "spent_ms": spent_ms });
        ask(
            json!({ "action": "play", "players": ["Ann", "Bob"], "acts": acts, "clock": clock, "opening_rule": opening_rule }),
        )
    };
    assert_eq!(play(json!(["h8", "i9"]), json!([null, 5000, 700]), None)["left_ms"], json!([59_300, 47_000]));
    assert_eq!(
        play(json!(["h8", "i9", "undo"]), json!([null, 5000, 700]), None)["left_ms"],
        json!([59_300, 45_000])
    );
    let swapped = play(json!(["h8", "i9", "j7", "black"]), json!([100, 100, 100, 1000]), Some("swap2"));
    assert_eq!(swapped["left_ms"], json!([51_000, 61_700]));
    let late = play(json!(["h8"]), json!([null, 50_000]), None);
    assert_eq!(
        json!([late["result"], late["manner"], late["tree"]["manner"]]),
        json!(["black", "time", "time"])
    );
}

#[test]
fn a_proof_tells_of_its_defences_and_its_file_opens() {
    let request = json!({ "action": "prove", "moves": "h8a1i9o2j8a15i8" }).to_string();
    let told = events(&mut Service::default(), &request);
    let (first, last) = (&told[0], &told[told.len() - 1]);
    let count = |list: &Value| list.as_array().unwrap().len();
    assert_eq!([&first["open"], &first["lost"], &last["open"], &last["lost"]].map(count), [218, 0, 0, 218]);
    assert_eq!(last["result"], "proved");
    assert_eq!(ask(json!({ "action": "read", "base64": last["base64"] }))["tree"], last["tree"]);
    let diagram = ask(json!({ "action": "prove", "record": "(;AB[hh][ih][jh]PL[B])", "side": "black" }));
    assert!(diagram["base64"].is_null() && count(&diagram["tree"]["nodes"]) > 1);
    assert_eq!(ask(json!({ "action": "prove", "moves": "h8h9i9", "nodes": 1 }))["limit"], "nodes");
}

#[test]
fn a_right_move_in_a_puzzle_is_answered_and_a_wrong_one_changes_nothing() {
    let record = "(;SZ[15]AB[cc][dc][ec]AW[hh][ih][jh]PL[W];W[gh];B[fh];W[kh])";
    let judge = |acts: &Value, tried: &str| {
        ask(json!({ "action": "judge", "record": record, "acts": acts, "move": tried }))
    };
    let (wrong, right) = (judge(&json!([]), "a1"), judge(&json!([]), "k8"));
    assert_eq!(
        json!([wrong["verdict"], wrong["acts"], right["verdict"], right["solved"]]),
        json!(["wrong", [], "right", false])
    );
    assert_eq!(judge(&right["acts"], if right["acts"][1] == "g8" { "l8" } else { "g8" })["solved"], true);
}

#[test]
fn the_network_gives_a_value_and_a_policy_over_legal_moves() {
    let evaluate = |moves: Value| ask(json!({ "action": "evaluate", "rule": "renju", "moves": moves }));
    let quiet = evaluate(json!(["h8", "a1", "g8", "a3", "f6", "o5", "f7", "o9"]));
    let policy = quiet["policy"].as_array().unwrap();
    let chances: Vec<f64> = policy.iter().map(|it| it["probability"].as_f64().unwrap()).collect();
    assert!(
        (chances.iter().sum::<f64>() - 1.0).abs() < 1e-4 && chances.is_sorted_by(|one, next| one >= next)
    );
    assert!(quiet["value"]["estimate"].as_i64() > Some(300) && policy.iter().all(|it| it["move"] != "f8"));
    assert_eq!(evaluate("h8g8i8a1j8a3k8".into())["policy"], json!([{ "move": "l8", "probability": 1.0 }]));
    assert_eq!(evaluate("h8a1i8a3j8a5k8".into())["value"]["proven"], -2);
    assert_eq!(evaluate(json!(["h8", "h8"]))["error"], "moves: move 2 (\"h8\"): the point is occupied");
}

#[test]
fn a_hint_is_given_at_the_level_that_is_asked_for() {
    let moves = |level: u8| {
        let hint = |seed| {
            ask(
                json!({ "action": "hint", "rule": "renju", "moves": "h8i9", "nodes": 500, "level": level, "seed": seed }),
            )
        };
        std::collections::HashSet::<String>::from_iter((0..8).map(|seed| hint(seed)["move"].to_string()))
            .len()
    };
    assert!(moves(0) > 1 && moves(100) == 1);
}

#[test]
fn an_encoding_can_be_named() {
    let base64 = BASE64_STANDARD.encode(b"(;PB[\xb1\xe8];B[hh])");
    let read = ask(json!({ "action": "read", "base64": base64, "encoding": "euc-kr" }));
    assert_eq!(read["tree"]["black"], "김");
}

#[test]
fn until_shortens_what_is_written() {
    assert_eq!(
        ask(json!({ "action": "write", "moves": "h8i9", "until": 1, "format": "pos" }))["text"],
        "h8\n"
    );
}

#[test]
fn a_stopped_solution_claims_nothing() {
    for game in [r#""game":"ttt","size":5,"win_length":4"#, r#""moves":"h8i9","book":false"#] {
        let request = Request::parse(&format!(r#"{{"action":"solve",{game}}}"#)).unwrap();
        let mut last = Value::Null;
        Service::default().answer(&request, &Stop::polling(|| true), &mut |event| last = event);
        assert_eq!((&last["result"], &last["stopped"]), (&json!("unknown"), &json!(true)));
        assert!(last["limit"].as_str().unwrap().contains("stopped"));
    }
}

#[test]
fn no_position_follows_a_move_on_a_stone() {
    let answer = ask(json!({ "action": "position", "record": "(;GM[4]SZ[15];B[hh];W[hh])" }));
    assert_eq!(answer["error"], "at move 2 the point is occupied");
}

#[test]
fn a_position_names_its_fouls_its_row_and_where_stones_land() {
    let fouls = ask(json!({ "action": "position", "rule": "renju", "moves": "f8a1g8a3h6a5h7a7" }));
    assert_eq!(fouls["forbidden"], json!({ "h8": "double three" }));
    let won = ask(json!({ "action": "position", "game": "ttt", "moves": "14253" }));
    assert_eq!((&won["result"], &won["winning_row"]), (&json!("black"), &json!(["a1", "b1", "c1"])));
    let dropped = ask(json!({ "action": "position", "game": "connect4", "size": "4x4", "moves": "11112" }));
    assert_eq!(dropped["landings"], json!(["b3", "c4", "d4"]));
}

#[test]
fn a_game_is_played_by_sending_its_acts_again() {
    let mut request = json!({ "action": "play", "opening_rule": "soosyrv-8", "players": ["engine", "engine"], "nodes": 300, "level": "novice" });
    request["think"] = true.into();
    let mut game = ask(request.clone());
    while game["result"].is_null() {
        request["acts"] = game["acts"].take();
        game = ask(request.clone());
        assert!(game["error"].is_null(), "{game}");
    }
    assert_eq!([&game["tree"]["rule"], &game["tree"]["opening_rule"]], ["renju", "soosyrv-8"]);
    assert_eq!(ask(json!({ "action": "play", "acts": ["h8", "h8"] }))["error"], "h8 is occupied");
    let choosing = ask(json!({ "action": "play", "opening_rule": "swap2", "acts": ["h8", "h9", "a1"] }));
    assert_eq!(choosing["opening"]["choices"], json!(["black", "white", "add"]));
}

#[test]
fn a_review_tells_of_each_move_and_a_solution_has_its_line() {
    let review =
        events(&mut Service::default(), r#"{"id":7,"action":"review","game":"ttt","moves":"5219734"}"#);
    assert!(review.iter().all(|event| event["id"] == 7) && review.len() == 8);
    assert_eq!(review[7]["lost_at"], 2);
    let solved = ask(json!({ "action": "solve", "moves": "h8a1i8a3j8a5", "method": "vcf" }));
    assert_eq!(solved["line"].as_array().unwrap().len(), 3);
}

#[test]
fn a_bad_request_gets_its_id_and_its_cause() {
    for (request, cause) in [
        (json!({ "id": "a", "action": "dance" }), "unknown variant `dance`"),
        (json!({ "id": "a", "action": "analyse", "node": 5 }), "unknown field `node`"),
        (json!({ "id": "a", "action": "analyse", "moves": "h8h8" }), "move 2 (h8): the point is occupied"),
        (json!({ "id": "a", "action": "analyse", "time": -1 }), "time"),
        (json!({ "id": "a", "action": "about", "version": 2 }), "speaks version 1"),
        (json!({ "id": "a", "action": "explore" }), "no database"),
        (json!({ "id": "a", "action": "read", "record": "Dear Ann" }), "format is unknown"),
    ] {
        let event = ask(request);
        assert!(event["id"] == "a" && event["error"].as_str().unwrap().contains(cause), "{event}");
    }
}

#[test]
fn any_mixture_of_fields_ends_in_one_final_event() {
    let tree = ask(json!({ "action": "read", "record": STUDY }))["tree"].take();
    let fields = json!({
        "action": ["about", "position", "play", "hint", "analyse", "review", "solve", "puzzles", "read", "write", "note", "stop"],
        "game": ["ttt", "connect4", "gomoku"], "rule": ["renju", 9], "size": [5, "4x4", 26, 0], "win_length": [0, 4],
        "moves": ["", "h8i9", "a1b1a2b2a3", "1212121", "c3"], "tree": [tree], "record": [STUDY, "a1a1a1", "(;AB[aa:oo])"],
        "base64": ["AXA=", "?"], "number": [0, 1, 2], "until": [0, 1, 99], "format": ["svg", "db", "psq"], "first_row": ["bottom"],
        "depth": [0, 1], "lines": [0, 1, u64::MAX], "method": ["vcf"], "defences": [true], "all_moves": [true], "weak": [true],
        "opening_rule": ["swap2", "rif", "taraguchi-10"], "acts": [["h8"], ["undo"], ["resign", "again"], ["b2", "back", "other"]],
        "think": [true], "level": [0, "club"], "players": [["engine", "engine"]], "time": [0, 1e300],
    });
    let (mut rng, mut service, mut answered) = (Rng::with_seed(1), Service::default(), 0);
    for _ in 0..1500 {
        let mut request = json!({ "id": 1, "nodes": rng.u8(..40) });
        for (name, values) in fields.as_object().unwrap() {
            if name == "action" || rng.u8(..7) == 0 {
                request[name] = rng.choice(values.as_array().unwrap()).unwrap().clone();
            }
        }
        let mut bytes = request.to_string().into_bytes();
        if rng.u8(..5) == 0 {
            crate::records::tests::fuzz::damage(&mut bytes, &mut rng);
        }
        answered += usize::from(
            events(&mut service, &String::from_utf8_lossy(&bytes)).pop().unwrap()["error"].is_null(),
        );
    }
    assert!((300..1200).contains(&answered), "{answered}");
}
