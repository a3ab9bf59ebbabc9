//! `pentad database`, and Yixin-Board's commands on the same file.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::cargo::cargo_bin_cmd;
use common::{folder_with, json, pentad};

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
    let deep = json(&folder, "analyse --moves h8i9 --depth 7 --database db --json");
    let stored = json(&folder, "analyse --moves h8g7 --depth 2 --database db --json")["stored"].take();
    assert_eq!((&stored["depth"], &stored["score"]), (&7.into(), &deep["lines"][0]["score"]));
    pentad(&folder, "database db note --moves h8i9 Indirect.").unwrap();
    let grow = "database db grow --moves h8i9 --positions 4 --nodes 1000 --json";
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
