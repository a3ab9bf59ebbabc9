//! `pentad check ENTRY.zip`, and what `match` and `report` do for the authors of engines.

mod common;

use std::fs;
use std::io::{Cursor, Write};

use assert_cmd::cargo::cargo_bin;
use common::{command, folder_with, json, pentad};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The least that passes for a 64-bit Windows program which imports `library`.
fn windows_program(library: &str) -> Vec<u8> {
    const SECTION: usize = 0x200;
    let mut bytes = vec![0; 2 * SECTION];
    let numbers = [
        (0x3c, 0x40),        // Where the headers are
        (0x44, 0x0001_8664), // One section, for x86-64
        (0x54, 240),         // The size of the optional header
        (0x58, 0x20b),       // It is of 64 bits
        (0xc4, 16),          // Its directories
        (0xd0, 0x1000),      // The imports' address
        (0xd4, 40),          // And their size
        (0x150, 0x200),      // The section's size, address, size in the file and place there
        (0x154, 0x1000),
        (0x158, 0x200),
        (0x15c, 0x200),
        (SECTION + 12, 0x1040), // The address of the library's name
    ];
    let texts =
        [(0, "MZ"), (0x40, "PE"), (SECTION + 0x40, library)].map(|(at, text)| (at, text.as_bytes().to_vec()));
    for (at, part) in
        numbers.map(|(at, number): (usize, u32)| (at, number.to_le_bytes().to_vec())).into_iter().chain(texts)
    {
        bytes[at..at + part.len()].copy_from_slice(&part);
    }
    bytes
}

/// The report, and the checks of the files that did not pass.
fn check(name: &str, files: &[(&str, &[u8])], only: &str) -> (Value, Vec<String>) {
    let folder = folder_with(name, zip_of(files));
    let output = command(&folder, &format!("check {name} --json --only {only}")).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.success(), report["conforms"]);
    let faults = report["checks"].as_array().unwrap().iter().filter(|it| it["status"] != "passed");
    let faults = faults.map(|it| format!("{} {}", it["status"], it["name"]).replace('"', "")).collect();
    (report, faults)
}

#[test]
fn each_rule_for_an_entrys_files_is_checked() {
    let (plain, needy) = (&windows_program("KERNEL32.dll")[..], &windows_program("VCRUNTIME140.dll")[..]);
    let faults = |files: &[(&str, &[u8])]| check("A.ZIP", files, "entry").1.join(", ");
    assert_eq!(faults(&[("pbrain-a64.exe", plain), ("readme.txt", b"")]), "");
    assert_eq!(faults(&[("pbrain-a.exe", plain)]), "failed bits");
    assert_eq!(faults(&[("a/pbrain-a64.exe", plain)]), "failed program");
    assert_eq!(faults(&[("a64.exe", plain)]), "failed program, warned no-others");
    assert_eq!(faults(&[("pbrain-a64.exe", needy)]), "failed libraries");
    assert_eq!(faults(&[("pbrain-a64.exe", needy), ("vcruntime140.DLL", b"")]), "");
    assert_eq!(faults(&[("pbrain-a64.exe", plain), ("pbrain-b64.exe", plain)]), "warned all-used");
    assert_eq!(
        check("a.zip", &[("pbrain-a_renju64.exe", plain)], "entry --rule renju,caro").1,
        ["failed leagues"]
    );
    let mut for_arm = plain.to_vec();
    for_arm[0x45] = 0xaa;
    assert_eq!(faults(&[("pbrain-a64.exe", &for_arm)]), "failed x86");
    let noise: Vec<u8> = std::iter::repeat_with(|| fastrand::u8(..)).take(8 << 20).collect();
    assert_eq!(
        check("pbrain-a.zip", &[("pbrain-a64.exe", plain), ("net", &noise)], "entry").1,
        ["failed zip-size", "warned zip-name"]
    );
}

#[cfg(unix)]
#[test]
fn each_program_is_run_for_the_leagues_that_the_judge_gives_it() {
    let good = format!("#!/bin/sh\nexec '{}'\n", cargo_bin("pbrain-pentad").display());
    let files = [("pbrain-a64.exe", good.as_bytes()), ("pbrain-a_renju_64.exe", b"#!/bin/sh\n")];
    let (report, faults) = check("a.zip", &files, "start,renju");
    assert_eq!(faults, ["warned windows", "failed plays"]);
    let programs =
        report["programs"].as_array().unwrap().iter().map(|it| json!([it["conforms"], it["leagues"]]));
    let others = ["fastgame", "freestyle20", "freestyle15", "standard", "caro"];
    assert_eq!(programs.collect::<Value>(), json!([[true, others], [false, ["renju"]]]));
}

#[test]
fn unpacking_stays_inside_its_folder_and_its_limits() {
    let refusal = |bytes: Vec<u8>| {
        let folder = folder_with("a.zip", bytes);
        pentad(&folder, "check a.zip").unwrap_err()
    };
    for name in ["../a", r"a\..\..\b", "/a", "C:/a", "a/.. /b"] {
        assert!(refusal(zip_of(&[(name, b"")])).contains("leads out of the folder"), "{name}");
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink("a", "..", SimpleFileOptions::default()).unwrap();
    assert!(refusal(zip.finish().unwrap().into_inner()).contains("is a link"));
    let names: Vec<String> = (0..1001).map(|number| number.to_string()).collect();
    assert!(
        refusal(zip_of(&Vec::from_iter(names.iter().map(|name| (&name[..], &b""[..])))))
            .contains("1,000 files")
    );
    let mut large = zip_of(&[("a", b"small")]);
    let stated_size = large.windows(4).position(|it| it == b"PK\x01\x02").unwrap() + 24;
    large[stated_size..stated_size + 4].copy_from_slice(&(257u32 << 20).to_le_bytes());
    assert!(refusal(large).contains("256 MiB"));
    assert!(refusal(b"text".into()).contains("no ZIP file"));
}

#[test]
fn the_unlimited_league_opens_by_swap2_and_each_engine_has_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("r.folders/1-a")).unwrap();
    let arguments = "match --league unlimited --games 2 --nodes 200 --draw-after 8 --set 1:name=a --set 2:name=b -o r.jsonl --log log";
    command(&folder, arguments)
        .args([cargo_bin("pbrain-pentad"), cargo_bin("pbrain-pentad")])
        .assert()
        .success();
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    assert!(["SWAP2BOARD", "INFO rule 1", "INFO max_memory 0"].iter().all(|line| log.contains(line)));
    for own in ["1-a", "2-b"] {
        assert!(log.lines().any(|line| line.contains("INFO folder ") && line.ends_with(own)));
    }
    // One that the match has made goes again if it is empty.
    assert_eq!(fs::read_dir(folder.path().join("r.folders")).unwrap().count(), 1);
}

#[test]
fn a_report_splits_by_colour_and_opening_and_rates_only_what_is_connected() {
    let game = |players: &str, result: &str, reply: &str| {
        let (black, white) = players.split_once(' ').unwrap();
        format!(
            "(;GM[4]SZ[15]RU[freestyle]PB[{black}]PW[{white}]RE[{result}+R];B[hh]C[opening move];W[{reply}]C[opening move];B[aa])"
        )
    };
    let games =
        [("A B", "B", "ii"), ("B A", "B", "gg"), ("A B", "B", "hi"), ("B A", "W", "hi"), ("C D", "B", "aj")];
    let folder =
        folder_with("games.sgf", games.map(|(players, result, reply)| game(players, result, reply)).concat());
    let report = json(&folder, "report games.sgf --json");
    assert_eq!(report["colours"], json!({ "black": 4, "white": 1, "draws": 0 }));
    assert_eq!(report["engines"][0]["as_white"], json!({ "wins": 1, "losses": 1, "draws": 0 }));
    let column = |report: &Value, list: &str, field: &str| -> Value {
        report[list].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
    };
    assert_eq!(column(&report, "openings", "decides_nothing"), json!([true, false, false]));
    assert_eq!(column(&report, "engines", "rating"), json!([null, null, null, null]));
    assert_eq!(report["groups"], json!([["A", "B"], ["C", "D"]]));

    let ratings = column(&json(&folder, "report games.sgf --json --anchor B=2000"), "engines", "rating");
    assert!(ratings[0].as_f64() > Some(2100.0) && ratings[1] == 2000.0 && ratings[2].is_null());
    let text = pentad(&folder, "report games.sgf --by-opening").unwrap();
    assert!(
        ["no common rating: A, B; C, D", "decide nothing: 1 of 3 (h8i9)", "Black won"]
            .iter()
            .all(|it| text.contains(it))
    );
    assert!(pentad(&folder, "report games.sgf --anchor E").unwrap_err().contains("none of A, B, C, D"));
}
