//! What a match records of its games, and what it concludes from them.

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::folder::Folder;

pub fn trials() -> Vec<Trial> {
    crate::trials![
        a_repeated_game_is_no_evidence,
        a_mirrored_game_is_a_repeat,
        results_keep_the_date_the_about_and_each_search,
        agreed_scores_end_a_game,
        redirected_progress_is_plain_lines,
    ]
}

fn a_repeated_game_is_no_evidence() {
    const MATCH: &str = "match MOCK MOCK --depth 2 --set 2:depth=1 --size 7 --no-openings";
    let folder = Folder::new();
    let remarks = folder.remarks(&format!("{MATCH} --sprt 0,10 -o test"));
    assert!(remarks.contains("stopped undecided, because the engines now only repeat"), "{remarks}");
    let report = folder.json("report test");
    assert_eq!([&report["games"], &report["repeats"]], [42, 40]);
    assert!(report["sprt"]["verdict"].is_null());
    let text = folder.run("report test");
    assert!(
        text.contains("Distinct games: 2, repeated: 40.") && text.contains("undecided at pair 1,"),
        "{text}"
    );
    assert_eq!(folder.json(&format!("{MATCH} --sprt 0,10 -o test")), report, "it plays no more");

    let lowest = |report: &Value| report["pairings"][0]["elo_low"].as_f64().unwrap();
    let one_pair = folder.json(&format!("{MATCH} --games 2 -o pair"));
    assert!((lowest(&report) - lowest(&one_pair)).abs() < 0.01);
}

fn a_mirrored_game_is_a_repeat() {
    let folder = Folder::new();
    folder.write("book.txt", "a2c3\n");
    let report = folder.json("match MOCK MOCK --openings book.txt --draw-after 2 --games 6 -o r");
    assert_ne!(folder.games("r")[0]["moves"], folder.games("r")[2]["moves"]);
    assert_eq!(report["repeats"], 4);
}

fn results_keep_the_date_the_about_and_each_search() {
    let folder = Folder::new();
    let report =
        folder.json("match PENTAD MOCK --nodes 200 --games 1 --no-openings --size 16 --draw-after 4 -o r");
    assert!(report["engines"][0]["about"].as_str().unwrap().starts_with("name=\"Pentad\""));
    assert_eq!(report["engines"][1]["about"], r#"name="Mock", version="1""#);
    let date = report["dates"][0].as_str().unwrap();
    assert!(date.len() == 10 && date > "2025", "{date}");
    assert!(folder.run("convert r - --to sgf").contains(&format!("DT[{date}]")));
    for field in ["scores", "depths"] {
        let known: Vec<_> =
            folder.games("r")[0][field].as_array().unwrap().iter().map(Value::is_number).collect();
        assert_eq!(known, [true, false, true, false], "{field}");
    }
}

fn agreed_scores_end_a_game() {
    let game = |flags: &str| {
        let folder = Folder::new();
        folder.run(&format!("match MOCK MOCK --depth 2 --games 1 --no-openings --draw-after 9 -o r {flags}"));
        folder.games("r").remove(0)
    };
    let won = game("--arg white-leads --adjudicate-win 700,2");
    assert_eq!([&won["result"], &won["ending"]], ["white", "adjudicated"]);
    assert_eq!([&won["scores"], &won["depths"]], [&json!([-700, 700, -700, 700]), &json!([1, 1, 2, 2])]);
    let drawn = game("--arg level --adjudicate-draw 5,1,7");
    assert_eq!([&drawn["result"], &drawn["ending"]], ["draw", "adjudicated"]);
    assert_eq!(drawn["scores"].as_array().unwrap().len(), 7);
    for flags in ["--arg white-leads --adjudicate-win 701", "--set 1:arg=white-leads --adjudicate-win 1,1"] {
        assert_eq!(game(flags)["ending"], "draw_limit", "{flags}");
    }

    let folder = Folder::new();
    folder.run("match MOCK MOCK --game ttt --games 2 -o r");
    folder.refuses("match MOCK MOCK --game ttt -o r --adjudicate-win mate", 1, "adjudicate_win was unset");
    folder.refuses("match MOCK MOCK --adjudicate-win 5,0", 2, "1 or more moves");
}

fn redirected_progress_is_plain_lines() {
    let remarks = Folder::new().remarks("match MOCK MOCK --game c4 --games 6 -o r --set 1:name=a");
    let lines: Vec<_> = remarks.lines().collect();
    assert!(lines[0].starts_with("1/6 games: a +"), "{remarks}");
    assert!(lines[lines.len() - 1].starts_with("6/6 games: a +") && !remarks.contains(['\x1b', '\r']));
}
