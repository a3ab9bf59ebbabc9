//! `pentad api` and `pentad analyse --all`, as a program uses them.

mod common;

use std::fs;
use std::path::Path;

use common::{folder_with, json, pentad};
use serde_json::Value;

fn lines(text: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(text).into_iter().map(Result::unwrap).collect()
}

fn finals(folder: impl AsRef<Path>, arguments: &str, input: impl Into<Vec<u8>>) -> Vec<Value> {
    let output = common::command(folder, arguments).write_stdin(input).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    lines(&output.stdout).into_iter().filter(|event| event["final"] == true).collect()
}

#[test]
fn an_analysis_has_the_fields_of_the_command_whatever_came_before() {
    let folder = tempfile::tempdir().unwrap();
    let request =
        r#"{"id":"a","action":"analyse","moves":"h8i9","rule":"renju","size":"15","lines":3,"nodes":20000}"#;
    let expected = json(&folder, "analyse --moves h8i9 --rule renju --lines 3 --nodes 20000 --json");
    let answers = finals(&folder, "api", format!("\u{feff}{request}\r\n\r\n{request}"));
    assert_eq!(answers.len(), 2);
    for (answer, (key, value)) in
        answers.iter().flat_map(|it| expected.as_object().unwrap().iter().map(move |field| (it, field)))
    {
        assert!(answer["id"] == "a" && (answer[key] == *value || key == "seconds"), "{key}");
    }
}

#[test]
fn with_two_jobs_a_short_search_passes_a_long_one() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut api = Command::new(assert_cmd::cargo::cargo_bin("pentad"));
    let mut api =
        api.args(["api", "--jobs", "2"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (api.stdin.take().unwrap(), BufReader::new(api.stdout.take().unwrap()).lines());
    let mut next = || output.next().unwrap().unwrap().parse::<Value>().unwrap();
    writeln!(input, r#"{{"id":1,"action":"hint","moves":["h8","i9"],"rule":"renju","time":3600}}"#).unwrap();
    writeln!(input, r#"{{"id":2,"action":"hint","moves":["h8","i9"],"rule":"renju","nodes":500}}"#).unwrap();
    assert_eq!(next()["id"], 2);
    writeln!(input, r#"{{"id":3,"action":"stop","target":1}}"#).unwrap();
    assert!([next(), next()].iter().any(|event| event["id"] == 1 && event["stopped"] == true));
    drop(input);
    assert!(api.wait().unwrap().success());
}

#[test]
fn bad_lines_do_not_end_the_stream_and_a_stop_reaches_its_target_alone() {
    let mut input = br#"{"id":1,"action":"analyse","moves":"h8","book":false,"time":3600}
        {"id":2,"action":"analyse","moves":"h8","nodes":500}
        "#
    .to_vec();
    input.extend(
        [
            &b"\xff\xfe nonsense\n"[..],
            &vec![b' '; 33 << 20],
            b"{}\n",
            br#"{"id":3,"action":"stop","target":1}"#,
        ]
        .concat(),
    );
    let mut answers = finals(env!("CARGO_TARGET_TMPDIR"), "api", input);
    answers.sort_by_key(|answer| answer["id"].as_u64());
    let ids: Vec<_> = answers.iter().map(|answer| answer["id"].as_u64()).collect();
    assert_eq!(ids, [None, None, Some(1), Some(2), Some(3)]);
    assert!(answers[1]["error"].as_str().unwrap().contains("32 MiB"));
    assert!(
        answers[2]["stopped"] == true && answers[3]["stopped"].is_null() && answers[3]["lines"].is_array()
    );
}

#[test]
fn the_database_is_the_one_on_the_command_line() {
    let folder = folder_with("g.pos", "h8i9\nh8h9\n");
    pentad(&folder, "database db import g.pos").unwrap();
    let answers =
        finals(&folder, "api --database db", r#"{"id":1,"action":"note","moves":"h8","text":"Usual."}"#);
    assert_eq!((&answers[0]["games"], &answers[0]["stored"]["note"]), (&2.into(), &"Usual.".into()));
}

#[test]
fn every_game_of_a_folder_gets_a_line_in_order_on_any_number_of_cores() {
    let folder = folder_with("a.sgf", "(;RU[renju];B[hh])(;SZ[20]RE[W+R];B[aa];W[jj])(;B[aa];W[aa];B[bb])");
    fs::write(folder.path().join("b.sgf"), "(;AB[hh][ih][jh]AW[hj][ij][jj]PL[W])".repeat(40)).unwrap();
    let [alone, together] = [1, 3].map(|threads| {
        let output =
            common::command(&folder, &format!("analyse . --all --json --nodes 500 --threads {threads}"))
                .output()
                .unwrap();
        assert_eq!(output.status.code(), Some(1));
        let mut lines = lines(&output.stdout);
        lines.iter_mut().for_each(|line| line["seconds"] = Value::Null);
        lines
    });
    assert_eq!(alone, together);
    assert!(alone.iter().map(|line| line["number"].as_u64().unwrap()).eq((1..=3).chain(1..=40)));
    assert_eq!([&alone[0]["position"], &alone[0]["rule"], &alone[1]["size"]], ["h8", "renju", "20x20"]);
    assert_eq!(
        [&alone[0]["format"], &alone[1]["format"], &alone[3]["to_move"]],
        ["pentad-analysis", "pentad-review", "white"]
    );
    assert!(alone[2]["error"].as_str().unwrap().contains("occupied"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_answer_that_cannot_be_written_is_a_failure() {
    let folder = common::folder_with("request", "{\"action\":\"about\"}\n");
    let mut api = std::process::Command::new(env!("CARGO_BIN_EXE_pentad"));
    api.arg("api").stdin(std::fs::File::open(folder.path().join("request")).unwrap());
    let output = api.stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(common::printed(output).unwrap_err().contains("No space left"));
}
