//! `pentad check` finds each fault that is planted in an engine, blames it on its cause, and finds no other.

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::folder::Folder;

/// The fault, the check that must fail, its mistake, and the managers under which it loses.
const FAULTS: &[(&str, &str, &str, &[&str])] = &[
    ("no-flush", "start", "no_flush", ALL),
    ("no-line-end", "start", "no_line_end", ALL),
    ("keeps-cr", "board", "carriage_return", ALL),
    ("no-about", "about", "silence", &["c-gomoku-cli"]),
    ("answers-info", "info", "reply_to_info", &["Piskvork"]),
    ("late-complaint", "unknown-info", "reply_to_info", &[]),
    ("no-comma", "board", "misspelt_move", ALL),
    ("swapped", "coordinates", "swapped_axes", ALL),
    ("from-one", "coordinates", "counts_from_one", ALL),
    ("fixed-size", "coordinates", "off_board", ALL),
    ("ignores-board", "coordinates", "ignores_board", ALL),
    ("no-begin", "begin", "unknown_command", &["Piskvork", "c-gomoku-cli", "qpiskvork"]),
    ("corner-crash", "turn", "crash", ALL),
    ("forgets-turn", "turn", "forgets_turn", ALL),
    ("forgets-own", "turn", "forgets_own_move", ALL),
    ("dies-on-unknown", "unknown", "crash", &[]),
    ("lazy-restart", "restart", "keeps_old_stones", &["Piskvork"]),
    ("lazy-takeback", "takeback", "keeps_old_stones", &["Piskvork"]),
    ("ignores-end", "end", "ignores_end", &[]),
    ("slow", "turn-time", "ignores_turn_time", &["Piskvork", "Gomocup's judge", "c-gomoku-cli"]),
    ("ignores-time-left", "time-left", "ignores_time_left", ALL),
    ("unsigned-time", "overdrawn", "crash", ALL),
    ("greedy", "memory", "memory", &["Piskvork", "Gomocup's judge"]),
    ("banner", "stray-lines", "stray_line", &["Piskvork"]),
    ("logs", "stray-lines", "stray_line", &["Piskvork"]),
    ("stderr", "stderr", "stderr", &["Piskvork"]),
    ("wordy-ok", "spelling", "inexact_ok", &["Piskvork", "c-gomoku-cli"]),
    ("lower-case", "spelling", "lower_case", &["c-gomoku-cli", "qpiskvork"]),
    ("chatty-move", "spelling", "inexact_move", &["Gomocup's judge", "c-gomoku-cli"]),
];
const ALL: &[&str] = &["Piskvork", "Gomocup's judge", "c-gomoku-cli", "qpiskvork"];

pub fn trials() -> Vec<Trial> {
    let seeded = |&(fault, check, mistake, managers)| {
        Trial::test(format!("check_finds_{fault}"), move || {
            let checks = run(&format!("--only protocol --arg=--seed-fault={fault}"), false);
            let failed: Vec<_> = checks.iter().filter(|check| check["status"] == "failed").collect();
            assert!(failed.len() == 1 && failed[0]["name"] == check, "{failed:#?}");
            assert!(fault != "keeps-cr" || checks.iter().all(|check| check["status"] != "skipped"));
            let fault = &failed[0]["fault"];
            assert_eq!([&fault["mistake"], &fault["forfeits"]], [&json!(mistake), &json!(managers)]);
            Ok(())
        })
    };
    let others = crate::trials![
        a_plain_engine_conforms_without_the_extras,
        advice_does_not_fail_an_engine,
        a_claimed_rule_must_be_played,
        a_failure_is_shown_in_full,
        a_check_that_cannot_run_is_refused,
    ];
    FAULTS.iter().map(seeded).chain(others).collect()
}

/// The findings of a check of the mock, whose verdict and exit status must be as `conforms` says.
fn run(flags: &str, conforms: bool) -> Vec<Value> {
    let folder = Folder::new();
    let output = folder.command(&format!("check MOCK --json {flags}")).output().unwrap();
    let account: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        account["conforms"] == conforms && output.status.code() == Some(i32::from(!conforms)),
        "{account:#}"
    );
    account["checks"].as_array().unwrap().clone()
}

fn statuses(checks: &[Value]) -> Vec<String> {
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    let unpassed = checks.iter().filter(|check| check["status"] != "passed");
    unpassed.map(|check| format!("{} {}", word(&check["name"]), word(&check["status"]))).collect()
}

fn a_plain_engine_conforms_without_the_extras() {
    let lacks = "standard renju caro-overline caro rectstart swap2 scores yixin-board tictactoe connect4";
    let expected: Vec<_> = lacks.split(' ').map(|name| format!("{name} unsupported")).collect();
    assert_eq!(statuses(&run("--arg=--seed-fault=none", true)), expected);
}

fn advice_does_not_fail_an_engine() {
    for (fault, check, mistake) in [
        ("colours", "five", "fields_as_colours"),
        ("suggests", "no-suggest", "suggest"),
        ("deaf", "haste", "drops_command"),
    ] {
        let checks = run(&format!("--only {check},begin --arg=--seed-fault={fault}"), true);
        assert_eq!(statuses(&checks), [format!("{check} warned")]);
        assert!(checks.iter().any(|check| check["fault"]["mistake"] == mistake));
    }
}

fn a_claimed_rule_must_be_played() {
    let checks = run("--only freestyle,standard,renju --rule freestyle,renju --arg=--seed-fault=none", false);
    assert_eq!(statuses(&checks), ["standard unsupported", "renju failed"]);
    assert_eq!(checks[2]["fault"]["mistake"], "foul");

    let folder = Folder::new();
    let engine = folder.install_mock("pbrain-bot_standard");
    folder.refuses(
        &format!("check {engine} --only rules --arg=--seed-fault=none"),
        1,
        "it failed standard\n",
    );
}

fn a_failure_is_shown_in_full() {
    let output =
        Folder::new().command("check MOCK --only coordinates,stones --arg=--seed-fault=swapped").output();
    let text = String::from_utf8(output.unwrap().stdout).unwrap();
    for part in [
        "  skip  stones ",
        "    > DONE\n    < 0,3\n",
        "  Expected:      an empty point: 3,0 or 6,0 or 9,0 or 12,0\n  Got:           0,3, which is occupied\n",
        "  Forfeit under: Piskvork, Gomocup's judge, c-gomoku-cli, qpiskvork\n",
        "  Likely cause:  The engine has x and y swapped",
        " does not conform: 1 failed, 1 skipped.\n",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

fn a_check_that_cannot_run_is_refused() {
    let folder = Folder::new();
    folder.write("empty.txt", "START 15\n");
    folder.refuses("check absent", 1, "cannot start absent: there is no such file");
    folder.refuses(
        "check MOCK --only speed",
        2,
        "there is no check \"speed\"; the groups and checks are entry, protocol,",
    );
    folder.refuses("check MOCK --only transcripts", 2, "needs a --transcript");
    folder.refuses("check MOCK --transcript empty.txt", 1, "empty.txt: it expects nothing");
}
