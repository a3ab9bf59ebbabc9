//! Runs `pentad check` on the real engine: its built-in checks, and every file of `protocol-tests/`.

mod common;

use std::fs;
use std::process::Output;

use common::{folder_with, pbrain};
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Only a hang takes as long as this timeout.
fn check(folder: impl AsRef<std::path::Path>, flags: &str) -> Output {
    let mut command = common::command(folder, &format!("check --timeout 60 {flags}"));
    for variable in pbrain::VARIABLES {
        command.env_remove(variable);
    }
    command.arg(env!("CARGO_BIN_EXE_pbrain-pentad")).output().unwrap()
}

#[test]
fn pentad_passes_every_check() {
    let output = check(ROOT, "--json --rule freestyle,standard,renju,caro,caro-overline");
    let account: Value = serde_json::from_slice(&output.stdout).unwrap();
    let checks = account["checks"].as_array().unwrap();
    assert!(checks.len() > 40 && account["conforms"] == true && output.status.success(), "{account:#}");
    for check in checks {
        assert_eq!(check["status"], "passed", "{check:#}");
    }
}

#[test]
fn every_transcript_gets_its_replies() {
    let output = check(ROOT, "--only transcripts --transcript protocol-tests");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn every_transcript_can_be_piped_in_whole() {
    let paths = fs::read_dir(format!("{ROOT}/protocol-tests")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt")) {
        let transcript = fs::read_to_string(&path).unwrap();
        let expected = transcript.lines().filter_map(|line| line.strip_prefix("# => "));
        let replies = pbrain::run(transcript.as_str());
        let is_reply = |line: &&str| !line.starts_with("MESSAGE ");
        let count = replies.iter().map(String::as_str).filter(is_reply).count();
        assert_eq!(count, expected.filter(is_reply).count(), "{}", path.display());
    }
}

#[test]
fn a_wrong_or_extra_reply_is_shown_with_its_exchange() {
    for (transcript, shown) in [
        (
            "START 3\n# => OK\nTURN 0,0\n# => any point but 1,1",
            "    < 1,1\n  Expected:      any point but 1,1 (line 4)\n",
        ),
        ("START 3\n# => OK\nTURN 0,0\n# => MESSAGE hello\n# => 1,1", "MESSAGE hello (line 4)"),
        ("START 3\n# => OK\nRESTART", "    > RESTART\n    < OK\n  Expected:      no more replies\n"),
    ] {
        let folder = folder_with("mine.txt", transcript);
        let output = check(&folder, "--only transcripts --transcript mine.txt");
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.code() == Some(1) && text.contains(shown), "{text}");
    }
}
