//! Whatever stops a match, no game is lost or played twice.

use std::fs::{self, File};
use std::process::{Child, Stdio};

use libtest_mimic::Trial;

use crate::folder::{Folder, wait_until};

/// While a file named `stall` exists, the first engine hangs in its sixth game.
const MATCH: &str =
    "match MOCK MOCK --depth 2 --set 2:depth=1 --size 7 --games 16 --set 1:arg=stall --set 1:name=弈";

pub fn trials() -> Vec<Trial> {
    let trials = crate::trials![
        a_killed_match_resumes,
        a_file_cut_anywhere_resumes,
        a_match_can_be_extended,
        a_file_of_the_first_release_resumes,
        other_settings_are_refused_by_name,
        other_peoples_files_are_left_alone,
        the_default_file_is_found_again,
    ];
    #[cfg(unix)]
    let trials =
        [trials, crate::trials![ctrl_c_reports_and_resumes, a_full_disk_stops_the_match_and_loses_nothing]]
            .into_iter()
            .flatten()
            .collect();
    trials
}

fn start_and_stall(folder: &Folder) -> Child {
    folder.write("stall", "");
    let mut command = folder.command(&format!("{MATCH} -o r"));
    let referee = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = || fs::read_to_string(folder.path("r")).map_or(0, |text| text.lines().count());
    wait_until("the engine hangs, and has a child", || lines() == 6 && folder.living_engines() == 3);
    fs::remove_file(folder.path("stall")).unwrap();
    referee
}

/// Resumes `r`, and compares it with a match that was never interrupted.
fn check_resumption(folder: &Folder) {
    let before = fs::read(folder.path("r")).unwrap();
    let whole_lines = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |index| index + 1);
    assert_eq!(folder.json(&format!("{MATCH} -o r -j 3")), folder.json(&format!("{MATCH} -o whole")));
    assert_eq!(folder.games("r"), folder.games("whole"));
    assert_eq!(folder.games("r").len(), 16);
    assert!(folder.read("r").as_bytes().starts_with(&before[..whole_lines]));
}

fn a_killed_match_resumes() {
    let folder = Folder::new();
    let mut referee = start_and_stall(&folder);
    folder.refuses(&format!("{MATCH} -o r"), 1, "another match is writing");
    // On Windows, a lock on the file itself would keep readers out.
    File::open(folder.path("r")).unwrap().try_lock().unwrap();
    assert_eq!(folder.json("report r")["games"], 5);
    referee.kill().unwrap();
    referee.wait().unwrap();
    folder.expect_no_survivors();
    assert_eq!(folder.games("r").len(), 5);
    check_resumption(&folder);
    assert!(!folder.path(".r.pentad-lock").exists());
}

#[cfg(unix)]
fn ctrl_c_reports_and_resumes() {
    let folder = Folder::new();
    let referee = start_and_stall(&folder);
    rustix::process::kill_process(rustix::process::Pid::from_child(&referee), rustix::process::Signal::INT)
        .unwrap();
    let output = referee.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("5 of 16 games"), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("the same command resumes"), "{output:?}");
    folder.expect_no_survivors();
    check_resumption(&folder);
}

/// A limit on file size fails a write midway, just as a full disk does.
#[cfg(unix)]
fn a_full_disk_stops_the_match_and_loses_nothing() {
    let folder = Folder::new();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 3; exec "$0" "$@""#, env!("CARGO_BIN_EXE_pentad")]);
    let output = folder.launch(shell, &format!("{MATCH} -o r -j 2")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write r"), "{output:?}");
    folder.expect_no_survivors();
    check_resumption(&folder);
}

fn a_file_cut_anywhere_resumes() {
    let folder = Folder::new();
    folder.run(&format!("{MATCH} -o whole"));
    let whole = folder.read("whole");
    let header = whole.find('\n').unwrap();
    let inside_a_character = whole.rfind('弈').unwrap() + 1;
    for length in
        [0, 1, 30, header, header + 1, header + 9, inside_a_character, whole.len() - 2, whole.len() - 1]
    {
        folder.write("r", &whole.as_bytes()[..length]);
        check_resumption(&folder);
    }
    // A power cut can leave zeros where the last write should be.
    folder.write("r", format!("{}\0\0\0\0", &whole[..=header]));
    check_resumption(&folder);
}

fn a_match_can_be_extended() {
    let folder = Folder::new();
    folder.run(&format!("{} -o r", MATCH.replace("16", "5")));
    check_resumption(&folder);
}

/// That release recorded no date, no ABOUT, and none of the files among the arguments.
fn a_file_of_the_first_release_resumes() {
    let folder = Folder::new();
    folder.write("bot.py", "plain");
    let command = format!("{MATCH} -o r --set 2:arg=bot.py");
    folder.run(&command.replace("16", "6"));
    let text = folder.read("r");
    let (header, games) = text.split_once('\n').unwrap();
    let mut header: serde_json::Value = serde_json::from_str(header).unwrap();
    for (object, field) in [("", "date"), ("", "about"), ("/settings/engines/1", "files")] {
        header.pointer_mut(object).unwrap().as_object_mut().unwrap().remove(field).unwrap();
    }
    let old = format!("{header}\n{games}");
    folder.write("r", &old);
    assert!(folder.remarks(&command.replace("16", "6")).contains("already holds 6 games; 0 remain"));
    assert_eq!(folder.read("r"), old);
    assert!(folder.remarks(&command).contains("already holds 6 games; 10 remain"));
    assert_eq!((folder.games("r").len(), folder.json("report r")["games"].as_u64()), (16, Some(16)));
}

fn other_settings_are_refused_by_name() {
    let folder = Folder::new();
    folder.run(&format!("{MATCH} -o r"));
    folder.write("r", folder.read("r") + "{\"number\":1");
    folder.write("book.txt", "d4e5");
    let before = folder.read("r");
    for (change, named) in [
        ("--rule renju", r#"rule was "freestyle" and is now "renju""#),
        ("--set 2:nodes=9", "engine 2 nodes was unset and is now 9"),
        ("--openings book.txt", "openings was"),
        ("MOCK", "the number of engines was 2 and is now 3"),
    ] {
        folder.refuses(&format!("{MATCH} -o r {change}"), 1, named);
        assert_eq!(folder.read("r"), before);
    }
    folder.write("r", before.replacen(r#""checksum":""#, r#""checksum":"old"#, 1));
    folder.refuses(&format!("{MATCH} -o r"), 1, "engine 1 checksum was");
}

fn other_peoples_files_are_left_alone() {
    let folder = Folder::new();
    for contents in ["my notes", "my notes\n", r#"{"number":1}"#, r#"{"format":"pentad-match","version":2}"#]
    {
        folder.write("r", contents);
        folder.refuses(&format!("{MATCH} -o r"), 1, "r: line 1: this ");
        assert_eq!(folder.read("r"), contents);
    }
}

fn the_default_file_is_found_again() {
    let folder = Folder::new();
    let notice = |extra: &str| {
        String::from_utf8(folder.command(&format!("{MATCH} {extra}")).output().unwrap().stderr).unwrap()
    };
    assert!(notice("").starts_with("Saving the games in 弈-vs-"));
    assert!(notice("").contains("already holds 16 games; 0 remain"));
    assert!(notice("--rule caro").starts_with("Saving"));
}
