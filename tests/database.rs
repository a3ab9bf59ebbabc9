//! `pentad database`, and Yixin-Board's commands on the same file.

mod common;

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use assert_cmd::cargo::cargo_bin_cmd;
use common::{folder_with, json, pentad};
use flate2::read::GzDecoder;
use serde_json::Value;

/// Three games reach `h8i9j8`: one by another order, and one mirrored.
const GAMES: &str = "(;PB[Ann]RE[B+];B[hh];W[ii];B[jh];W[aa])(;RE[W+];B[jh];W[ii];B[hh])(;RE[0];B[hh];W[gi];B[fh])(;B[hh];W[hi])";

fn engine(folder: impl AsRef<Path>, script: &str) -> String {
    let script = format!("yxshowinfo\ninfo usedatabase 1\nstart 15\ninfo max_node 3000\n{script}");
    common::printed(cargo_bin_cmd!("pbrain-pentad").current_dir(folder).write_stdin(script).output().unwrap())
        .unwrap()
}

#[test]
fn games_are_counted_once_under_any_symmetry_and_order() {
    let folder = folder_with("g.sgf", GAMES);
    assert!(pentad(&folder, "database db show").unwrap_err().contains("db: there is no such database"));
    assert!(pentad(&folder, "database g.sgf import g.sgf").unwrap_err().contains("not a Pentad database"));
    assert!(
        pentad(&folder, "database db import g.sgf missing.sgf g.sgf").unwrap_err().contains("missing.sgf")
    );
    assert_eq!(json(&folder, "database db import . --json")["known"], 4);
    let found = json(&folder, "database db show --moves h8i9j8 --json");
    assert_eq!((&found["games"], &found["moves"][0]["move"]), (&3.into(), &"a1".into()));
    assert_eq!(found["results"].to_string(), r#"{"black":1,"draws":1,"unknown":0,"white":1}"#);
    assert_eq!(json(&folder, "database db show --rule renju --json")["games"], 0);
    assert!(pentad(&folder, "database db show --moves h8").unwrap().contains("Game 1: Ann (black)"));
    pentad(&folder, "database db export some.pos --moves h8h7").unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("some.pos")).unwrap(), "h8h9\n");
}

#[test]
fn analysis_and_notes_are_stored_grown_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let deep = json(&folder, "analyse --no-book --moves h8i9 --depth 7 --database db --json");
    let stored =
        json(&folder, "analyse --no-book --moves h8g7 --depth 2 --database db --json")["stored"].take();
    assert_eq!((&stored["depth"], &stored["score"]), (&7.into(), &deep["lines"][0]["score"]));
    pentad(&folder, "database db note --moves h8i9 Indirect.").unwrap();
    let grow = "database db grow --no-book --moves h8i9 --positions 4 --nodes 1000 --json";
    let sizes = [0; 2].map(|_| json(&folder, grow)["positions"].as_u64().unwrap());
    assert!(sizes[0] > 8 && sizes[1] > sizes[0] + 8, "{sizes:?}");
    pentad(&folder, "database db export out.db").unwrap();
    pentad(&folder, "database copy import out.db").unwrap();
    let [original, copy] =
        ["db", "copy"].map(|name| json(&folder, &format!("database {name} show --moves h8i9 --json")));
    assert_eq!(
        (&copy["stored"]["note"], &copy["stored"]["score"]),
        (&"Indirect.".into(), &original["stored"]["score"])
    );
    assert_eq!(copy["moves"], original["moves"]);
}

#[test]
fn a_killed_import_loses_nothing_and_doubles_nothing() {
    let letter = |index: usize| char::from(b'a' + (index % 15) as u8);
    let game =
        |index: usize| format!("h8{}1{}2{}3\n", letter(index), letter(index / 15), letter(index / 225));
    let folder = folder_with("many.pos", (0..3000).map(game).collect::<String>());
    fs::write(folder.path().join("first.pos"), "a1\n").unwrap();
    pentad(&folder, "database db import first.pos").unwrap();
    let games =
        |moves| json(&folder, &format!("database db show --moves {moves} --json"))["games"].as_u64().unwrap();
    for delay in (0..8).map(|step| Duration::from_millis(5 << step)) {
        let mut import = Command::new(env!("CARGO_BIN_EXE_pentad"));
        import.args(["database", "db", "import", "many.pos"]).current_dir(&folder);
        let mut child = import.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(delay);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!((games("a1"), games("-")), (1, games("h8") + 1));
    }
    pentad(&folder, "database db import many.pos").unwrap();
    assert_eq!(games("h8"), 3000);
}

#[test]
fn a_killed_migration_leaves_the_old_file_or_the_new() {
    let mut old = Vec::new();
    GzDecoder::new(&include_bytes!("samples/study-v1.gz")[..]).read_to_end(&mut old).unwrap();
    let (folder, show) = (folder_with("db", &old), "database db show --rule renju --moves h8 --json");
    let started = Instant::now();
    let (right, lifetime) = (json(&folder, show), started.elapsed());
    assert!(right["games"] == 41 && fs::read(folder.path().join("db")).unwrap() != old);
    for step in 0..20 {
        fs::write(folder.path().join("db"), &old).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_pentad"));
        command.args(show.split(' ')).current_dir(&folder);
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(lifetime * step / 20);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(json(&folder, show), right);
    }
}

#[test]
fn a_coach_lists_filters_and_removes_games() {
    let folder = folder_with("g.sgf", GAMES);
    fs::write(folder.path().join("more.sgf"), "(;PW[Ann]DT[2026-03-01]C[Rapid];B[aa]C[Odd])").unwrap();
    pentad(&folder, "database db import g.sgf more.sgf").unwrap();
    let numbers = |flags: &str| -> Vec<u64> {
        let lines = pentad(&folder, format!("database db games --json {flags}").trim()).unwrap();
        lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["number"].as_u64().unwrap())
            .collect()
    };
    assert_eq!(
        [numbers("--player ann"), numbers("--moves h8i9j8"), numbers("--date 2026")],
        [vec![1, 5], vec![1, 2, 3], vec![5]]
    );
    assert_eq!(json(&folder, "database db games --white Ann --json")["remark"], "Rapid");
    assert_eq!(json(&folder, "database db show --moves h8i9j8 --player Ann --json")["games"], 1);
    assert!(pentad(&folder, "database db remove").unwrap_err().contains("name the games"));
    assert!(pentad(&folder, "database db remove --moves -").unwrap_err().contains("every game reaches"));
    assert_eq!(json(&folder, "database db remove 2 --json")["games"], 1);
    assert_eq!(json(&folder, "database db remove --result draw --json")["games"], 1);
    assert_eq!(json(&folder, "database db remove --import more.sgf --json")["studied"], 2);
    assert_eq!((numbers(""), &json(&folder, "database db imports --json")["games"]), (vec![1, 4], &2.into()));
}

#[test]
fn an_import_keeps_a_rule_that_the_file_states() {
    let folder = folder_with("g.sgf", "(;RU[Gomoku - Swap 2];B[hh])(;B[aa])");
    let rules = |name: &str, flag: &str| {
        pentad(&folder, &format!("database {name} import g.sgf --rule renju{flag}")).unwrap();
        ["standard", "renju"]
            .map(|rule| json(&folder, &format!("database {name} show --rule {rule} --json"))["games"].take())
    };
    assert_eq!([rules("kept", ""), rules("forced", " --override-rule")], [[1, 1], [0, 2]]);
}

#[test]
fn a_library_of_many_games_has_none_of_their_remarks_on_its_empty_board() {
    let folder = folder_with("g.sgf", "(;C[One];B[hh]C[Old];W[ig])(;C[Two];B[aa])");
    for command in ["import g.sgf", "note New --moves h8", "export all.lib"] {
        pentad(&folder, &format!("database db {command}")).unwrap();
    }
    let library = pentad(&folder, "convert all.lib - --to sgf").unwrap();
    assert!(library.ends_with("SZ[15]\n(;B[hh]C[New];W[ig])\n(;B[aa]))\n"), "{library}");
}

#[test]
fn every_front_end_plays_a_stored_win_and_says_so() {
    let folder = folder_with("w.sgf", "(;B[hh];W[ii];B[kh];W[aa]SCORE[1 0 0 0 w])");
    pentad(&folder, "database positions.pentad import --study w.sgf").unwrap();
    let line =
        json(&folder, "analyse --moves h8i9k8 --nodes 2000 --database positions.pentad --json")["lines"][0]
            .take();
    assert_eq!((&line["moves"][0], &line["source"]), (&"a1".into(), &"proof".into()));
    let answer = |command: &str, input: &str| {
        common::printed(common::command(&folder, command).write_stdin(input).output().unwrap()).unwrap()
    };
    let played = answer("play --load w.sgf --until 3 --nodes 2000 --database positions.pentad", "");
    assert!(played.contains("Pentad plays a1 (proved in the database)"), "{played}");
    let asked = |action| {
        answer(
            "api --database positions.pentad",
            &format!(r#"{{"action":"{action}","moves":"h8i9k8","nodes":2000}}"#),
        )
    };
    assert!(asked("hint").contains("a1, which wins by force (proved in the database)"));
    assert!(!asked("solve").contains(r#""result":"win""#));
    let moved = engine(&folder, "board\n7,7,2\n8,8,1\n10,7,2\ndone\n");
    assert!(moved.contains("from the database") && moved.ends_with("\n0,0\n"), "{moved}");
}

#[test]
fn a_damaged_database_is_named_the_engine_plays_on_and_salvage_saves_it() {
    let folder = folder_with("g.sgf", GAMES);
    pentad(&folder, "database positions.pentad import g.sgf").unwrap();
    let file = fs::File::options().write(true).open(folder.path().join("positions.pentad")).unwrap();
    file.set_len(file.metadata().unwrap().len() - 1).unwrap();
    let refusal = pentad(&folder, "database positions.pentad show").unwrap_err();
    assert!(refusal.contains("positions.pentad is damaged") && refusal.contains("salvage"), "{refusal}");
    let said = engine(&folder, "turn 7,7\n");
    assert!(said.contains("is damaged") && said.lines().last().unwrap().contains(','), "{said}");
    assert!(
        pentad(&folder, "play --black engine --nodes 100 --database positions.pentad")
            .unwrap()
            .contains("Pentad plays")
    );
    assert!(pentad(&folder, "database positions.pentad salvage new").unwrap().contains("Saved 4 games"));
    assert_eq!(json(&folder, "database new show --moves h8i9j8 --json")["games"], 3);
}

#[test]
fn yixin_board_shows_verdicts_of_libraries_and_of_unknown_length() {
    let scored = "(;B[hh](;W[gi]SCORE[1 29982 0 3 l])(;W[gh]SCORE[1 -29500 10 3 w])(;W[aa]))";
    let folder = folder_with("v.sgf", scored);
    pentad(&folder, "convert v.sgf v.lib").unwrap();
    let one = |point| format!("yxquerydatabaseone\n7,7\n{point}\ndone\n");
    let delete = |kind| format!("yxdeletedatabaseall {kind}\n7,7\ndone\n");
    let script = [
        "yxlibtodb\nv.lib\n".into(),
        one("6,8"),
        one("6,7"),
        delete("nonwl"),
        delete("wlnostep"),
        one("6,8"),
    ];
    let said = engine(&folder, &script.concat());
    let counts = [" l19\n", " w*\n", "deleted 1 positions"].map(|part| said.matches(part).count());
    assert_eq!(counts, [2, 1, 2], "{said}");
}

#[test]
fn a_new_file_named_db_is_a_yixin_database_and_stays_up_to_date() {
    let folder = tempfile::tempdir().unwrap();
    let write = |text, save| {
        engine(&folder, &format!("yxsetdatabase\nfresh.db\nyxedittextdatabase \"{text}\"\n7,7\ndone\n{save}"))
    };
    for (text, save) in [("hello", "yxsavedatabase\n"), ("again", "")] {
        write(text, save);
        assert!(pentad(&folder, "show fresh.db").unwrap().contains(&format!("Note: {text}")));
    }
    // Once another program has written it, it is read again and never written.
    fs::write(folder.path().join("theirs.sgf"), "(;B[aa]C[Theirs])").unwrap();
    pentad(&folder, "convert theirs.sgf fresh.db --force").unwrap();
    write("mine", "yxsavedatabase\n");
    assert!(!pentad(&folder, "convert fresh.db - --to sgf").unwrap().contains("mine"));
    assert!(pentad(&folder, "database fresh.db.pentad show --moves a1").unwrap().contains("Note: Theirs"));
}

#[test]
fn yixin_board_stores_a_search_and_a_note_whose_lines_are_not_obeyed() {
    let folder = tempfile::tempdir().unwrap();
    let note = "A \\\"plan\\\"\nEnd of the line\nRestart\n\ndone";
    let edits = format!("yxedittextdatabase \"{note}\"7,7\ndone\nyxeditlabeldatabase 6,7 A\n7,7\ndone\n");
    let first = engine(&folder, &format!("{edits}turn 7,7\n"));
    assert!(
        !first.contains("UNKNOWN") && !first.contains("ERROR") && first.matches("OK").count() == 1,
        "{first}"
    );
    let reply = first.lines().last().unwrap().replace(',', " ");
    let shown = engine(&folder, "yxquerydatabaseallt\n7,7\ndone\n");
    assert!(
        shown.ends_with(&format!("MESSAGE DATABASE DONE\nMESSAGE DATABASE TEXT \"{note}\"\n")),
        "{shown}"
    );
    let line_of =
        |point: &str| shown.lines().find_map(|line| line.strip_prefix(&format!("MESSAGE DATABASE {point} ")));
    let tag: u32 = line_of(&reply).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(tag.to_be_bytes().ends_with(b"%") && line_of("6 7").unwrap().ends_with(" A"));
    let stored = json(&folder, "database positions.pentad show --moves h8 --json");
    assert_eq!(stored["stored"]["note"], note.replace('\\', ""));

    let edited =
        engine(&folder, "yxedittvddatabase 1 87 0 0\n7,7\n0,0\ndone\nyxdeletedatabaseall nonwl\n7,7\ndone\n");
    assert!(
        edited.contains("DATABASE ONE 119 0 0 0 w*") && edited.contains("deleted 1 positions"),
        "{edited}"
    );
    let refused = engine(&folder, "info database_readonly 1\nyxdeletedatabaseone\n7,7\ndone\n");
    assert!(refused.contains("read-only"));
}

#[test]
fn yixin_board_opens_its_own_kind_of_database_without_changing_it() {
    let folder = folder_with("study.sgf", "(;B[hh]C[From Yixin.])");
    pentad(&folder, "convert study.sgf my.db").unwrap();
    let before = fs::read(folder.path().join("my.db")).unwrap();
    let script = "yxsetdatabase\nmy.db\nyxquerydatabasetext\n7,7\ndone\nyxedittextdatabase \"New.\"7,7\ndone\nyxdbsplit\npart.db\n";
    assert!(engine(&folder, script).contains("DATABASE TEXT \"From Yixin.\""));
    assert_eq!(fs::read(folder.path().join("my.db")).unwrap(), before);
    assert!(pentad(&folder, "show part.db").unwrap().contains("Note: New."));
}
