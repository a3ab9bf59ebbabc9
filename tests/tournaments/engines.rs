//! How engines are named and started, and what a match passes on from them.

use libtest_mimic::Trial;
use serde_json::json;

use crate::folder::{Folder, success};

const SHORT: &str = "--depth 2 --size 7 --games 2";

pub fn trials() -> Vec<Trial> {
    crate::trials![
        a_mended_script_is_another_engine,
        a_command_line_is_an_engine,
        a_script_is_found_from_a_virtual_environment,
        an_ignored_argument_is_passed_on_once,
        no_output_is_an_input,
    ]
}

fn a_mended_script_is_another_engine() {
    let folder = Folder::new();
    let command = format!("match MOCK MOCK {SHORT} --set 1:arg=bot.py");
    folder.write("bot.py", "crash");
    assert_eq!(folder.json(&command)["engines"][0]["forfeits"], json!({ "crash": 2 }));
    folder.run(&format!("{command} -o old"));
    folder.write("bot.py", "plain");
    assert_eq!(folder.json(&command)["engines"][0]["forfeits"], json!({}));
    folder.refuses(&format!("{command} -o old"), 1, "engine 1 file bot.py has changed");
    folder.run(&format!("{command} -o new"));
    folder.refuses("report old new", 1, "file bot.py has changed");
}

fn a_command_line_is_an_engine() {
    let folder = Folder::new();
    let python = folder.install_mock("bin/python3");
    folder.write("my bot.py", "occupied");
    let mut command = folder.command(&format!("match {SHORT} MOCK"));
    let report = success(command.arg(format!("{python} 'my bot.py'")).output().unwrap());
    assert!(report.contains("\n  my bot.py: 2 by illegal_move"), "{report}");
}

fn a_script_is_found_from_a_virtual_environment() {
    let folder = Folder::new();
    let python = folder.install_mock("venv/bin/python");
    folder.write("venv/pyvenv.cfg", "");
    folder.write("bot.py", "occupied");
    // The environment's own folder is not where its scripts run.
    folder.write("venv/bin/bot.py", "crash");
    let report = folder.json(&format!("match {python} MOCK {SHORT} --set 1:arg=bot.py"));
    assert_eq!(report["engines"][0]["forfeits"], json!({ "illegal_move": 2 }));
}

fn an_ignored_argument_is_passed_on_once() {
    let folder = Folder::new();
    folder.write("my.nn", include_bytes!("../samples/network-v2.nn"));
    let remarks = folder.remarks(
        "match PENTAD PENTAD --nodes 50 --games 2 --draw-after 12 --restart --set 1:name=a --set 2:name=b \
         --set 1:arg=--netwrok=my.nn --set 2:arg=--network=my.nn --set 2:arg=--strength=300",
    );
    for notice in [
        "a says: ignored the unknown argument \"--netwrok=",
        "a says: network: built-in\n",
        "b says: ignored --strength: \"300\" is not from 0 to 100\n",
        "b says: network: \"",
    ] {
        assert_eq!(remarks.matches(notice).count(), 1, "{notice} in {remarks}");
    }
}

fn no_output_is_an_input() {
    let folder = Folder::new();
    folder.write("op.txt", "d4e5\n");
    folder.write("bot.py", "plain");
    for (flags, cause) in [
        ("--openings op.txt --log op.txt", "cannot write op.txt: it is the input op.txt"),
        ("--openings op.txt --out ./op.txt", "cannot write ./op.txt: it is the input op.txt"),
        ("--set 1:arg=bot.py --log bot.py", "cannot write bot.py: it is the input"),
        ("--log r --out ./r", "--log and --out must be different files"),
    ] {
        folder.refuses(&format!("match MOCK MOCK {SHORT} {flags}"), 1, cause);
    }
    assert_eq!([folder.read("op.txt"), folder.read("bot.py")], ["d4e5\n", "plain"]);
    assert!(!folder.path("r").exists());
}
