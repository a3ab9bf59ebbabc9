//! `pentad report` in the forms for publication, and on the games of other managers.

use std::fs;

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::folder::Folder;

const NAMES: [&str; 3] = ["<b>&\"", "=1+1", "</script><!--|*a*"];
const SAMPLE: &str = include_str!("../samples/match-v1-searches.jsonl");

pub fn trials() -> Vec<Trial> {
    crate::trials![
        names_stay_text_in_every_form,
        the_page_holds_each_game_once_with_its_searches,
        an_output_replaces_no_input_and_nothing_unasked,
        the_games_of_other_managers_are_rated,
        sgf_games_give_the_ratings_of_their_results_file,
    ]
}

fn tournament() -> Folder {
    let folder = Folder::new();
    let names: String =
        (1..).zip(NAMES).map(|(number, name)| format!(" --set {number}:name={name}")).collect();
    folder.run(&format!("match MOCK MOCK MOCK --size 9 --depth 2 --set 3:depth=1 --games 6 -o r {names}"));
    folder
}

fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn names_stay_text_in_every_form() {
    let folder = tournament();
    let report = folder.json("report r --html page --csv table --markdown text --title <i>Cup");
    let page = folder.read("page");
    for markup in ["<b>", "<i>", "<!--", "src=", "href=\"http"] {
        assert!(!page.contains(markup), "{markup}");
    }
    assert!(page.contains("<h1>&lt;i&gt;Cup</h1>") && page.contains(". &lt;b&gt;&amp;&quot;</a>"));
    assert_eq!(data_of(&page)["games"][0]["black"].as_str().map(|name| NAMES.contains(&name)), Some(true));
    assert!(folder.read("text").contains(r"\</script\>\<!--\|\*a\*"));

    let rows: Vec<_> =
        csv::Reader::from_path(folder.path("table")).unwrap().into_records().flatten().collect();
    assert_eq!(rows.len(), 3);
    for (engine, cell) in report["engines"].as_array().unwrap().iter().zip([NAMES[0], "'=1+1", NAMES[2]]) {
        let row = rows.iter().find(|row| &row[1] == cell).unwrap();
        let [rating, low, high] =
            ["rating", "rating_low", "rating_high"].map(|it| engine[it].as_f64().unwrap());
        assert!(low < rating && rating < high);
        assert_eq!(
            [&row[2], &row[3], &row[7]],
            [format!("{rating:.1}"), format!("{low:.1}"), engine["wins"].to_string()]
        );
        let against_others: f64 = row.iter().skip(13).filter_map(|points| points.parse::<f64>().ok()).sum();
        assert_eq!(against_others.to_string(), row[6]);
    }
}

fn the_page_holds_each_game_once_with_its_searches() {
    let folder = Folder::new();
    folder.write("r", SAMPLE);
    let data = data_of(&folder.run("report r r --html -"));
    let [won, adjudicated, forfeited] = &data["games"].as_array().unwrap()[..] else { panic!("{data}") };
    assert_eq!(won["winning_row"], json!([112, 113, 114, 115, 116]));
    assert_eq!([&won["scores"][6], &won["date"], &forfeited["date"]], ["+M1", "2026-05-17", "2026-05-18"]);
    assert!(adjudicated["ending"].as_str().unwrap().starts_with("adjudicated: both engines"));
    assert!(forfeited["ending"].as_str().unwrap().starts_with("forfeit (protocol): bot.py answered"));
    assert!(folder.run("report r --markdown -").contains("\nPlayed from 2026-05-17 to 2026-05-18\n"));
}

fn an_output_replaces_no_input_and_nothing_unasked() {
    let folder = Folder::new();
    folder.write("r", SAMPLE);
    folder.write("notes", "mine");
    folder.refuses("report r --html ./r --force", 1, "it is the input r");
    folder.refuses("report r --html page --csv notes", 1, "notes exists; --force replaces it");
    folder.refuses("report r --html out --csv ./out", 2, "cannot both go to");
    folder.refuses("report r --json --csv -", 2, "cannot both go to");
    assert_eq!([folder.read("r"), folder.read("notes")], [SAMPLE, "mine"]);

    folder.write(".pentad-killed.draft", "half a page");
    folder.run("report r --csv notes --force");
    assert!(folder.read("notes").starts_with("rank,engine,"));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

fn the_games_of_other_managers_are_rated() {
    const FIVE: &str = "1,1,5\n1,3,5\n2,1,5\n2,3,5\n3,1,5\n3,3,5\n4,1,5\n4,3,5\n5,1,5\n";
    const UNFINISHED: &str = "8,8,5\n9,9,5\n";
    let folder = Folder::new();
    fs::create_dir(folder.path("games")).unwrap();
    for (name, moves, rest) in [
        ("a.psq", FIVE, "ann\nbob\n0"),
        ("late.psq", UNFINISHED, "bob\nann\n15"),
        // The judge tells the winner's colour only in the file's name.
        ("3_0_1_2.psq", UNFINISHED, "ann\nbob\n-1\n2,Freestyle15_1"),
        ("saved.psq", UNFINISHED, "ann\nbob\n-1"),
        ("nameless.psq", FIVE, "0"),
    ] {
        folder.write(&format!("games/{name}"), format!("Piskvorky 15x15, 11:11, 0\n{moves}{rest}\n"));
    }
    folder.write(
        "games/z.sgf",
        "(;GM[4]RU[0]SZ[15]PB[bob]PW[ann]RE[W+R];B[hh])(;GM[4]SZ[15]PB[bob]PW[ann]RE[0];B[aa])",
    );
    let report = folder.json("report games");
    let duel = &report["pairings"][0];
    assert_eq!([&duel["wins"], &duel["losses"], &duel["draws"]], [3, 1, 1]);
    assert!((duel["elo"].as_f64().unwrap() - 400.0 * (3.5f64 / 1.5).log10()).abs() < 1e-6);
    assert_eq!(report["engines"][1]["forfeits"], json!({ "time": 1 }));
    let remarks = folder.remarks("report games");
    for remark in ["1 game in which a player has no name", "saved.psq", "no rule is stated for 1 game"] {
        assert!(remarks.contains(remark), "{remark} in {remarks}");
    }
    assert_eq!(folder.json("report games --rule renju")["rule"], "renju");
    folder.refuses("report games --sprt 0,5", 1, "needs the pairs");
}

fn sgf_games_give_the_ratings_of_their_results_file() {
    let folder = tournament();
    folder.run("convert r games.sgf");
    let ratings = |file: &str| {
        let report = folder.json(&format!("report {file}"));
        let engines = report["engines"].as_array().unwrap();
        NAMES.map(|name| {
            engines.iter().find(|engine| engine["name"] == name).unwrap()["rating"].as_f64().unwrap()
        })
    };
    assert!(ratings("r").iter().zip(ratings("games.sgf")).all(|(ours, theirs)| (ours - theirs).abs() < 0.01));
}
