//! `pentad params`, `--param` and `pentad experiment`, at the smallest sizes that show them working.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use common::{folder_with, json, pentad};
use serde_json::{Value, json};
use tempfile::TempDir;

const SMALL: &str = "pairs = 12\nleagues = ['freestyle:9', 'renju:9']\n[engine]\nnodes = 200\n";
const FACTORS: &str = "[factors]\nsmoothing = [0, 11, 30]\nnodes = [100, 300]\n";
const SPSA: &str = "[spsa]\nrate = 0.5\nbatch = 5\nparameters = ['lmr_per_bit', 'smoothing']\n";
const RUN: &str = "experiment e.toml --json --out";

fn small(design: &str) -> TempDir {
    folder_with("e.toml", format!("{SMALL}{design}"))
}

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap_or_default()
}

fn games(folder: &TempDir, name: &str) -> Vec<Value> {
    text(folder, name).lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn with_sample(name: &str) -> TempDir {
    folder_with(
        name,
        fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)).unwrap(),
    )
}

#[track_caller]
fn assert_refused(folder: &TempDir, arguments: &str, cause: &str) {
    let refusal = pentad(folder, arguments).unwrap_err();
    assert!(refusal.contains(cause), "{refusal}");
}

#[test]
fn parameters_are_listed_and_set() {
    let folder = TempDir::new().unwrap();
    let list = json(&folder, "params --json");
    let listed =
        list["parameters"].as_array().unwrap().iter().find(|it| it["name"] == "lmr_per_bit").unwrap();
    assert!(["value", "min", "max", "step"].iter().all(|key| listed[key].is_i64()), "{listed}");
    assert!(pentad(&folder, "params").unwrap().contains(listed["description"].as_str().unwrap()));

    let nodes =
        |flags: &str| json(&folder, &format!("bench --depth 5 --json{flags}"))["runs"][0]["nodes"].clone();
    assert_eq!(nodes(&format!(" --param lmr_per_bit={}", listed["value"])), nodes(""));
    assert_ne!(nodes(" --param lmr_per_bit=0"), nodes(""));
    assert_refused(&folder, "bench --param lmr_per_bti=3", "unknown parameter \"lmr_per_bti\"");
    assert_refused(&folder, "analyse --moves h8 --param smoothing=65", "out of range for smoothing");
}

#[test]
fn the_protocol_and_the_engines_flag_set_a_parameter_alike() {
    let run = |arguments: &[&str], info: &str| {
        let mut engine = assert_cmd::Command::new(env!("CARGO_BIN_EXE_pbrain-pentad"));
        let input = format!("START 15\nINFO max_depth 6\n{info}TURN 7,7\n");
        engine.args(arguments).write_stdin(input).output().unwrap()
    };
    let search = |arguments: &[&str], info: &str| {
        common::printed(run(arguments, info)).unwrap().split_once("n/ms").unwrap().0.to_owned()
    };
    let changed = search(&[], "INFO param.lmr_per_bit 0\n");
    assert_eq!(search(&["--param", "lmr_per_bit=0"], ""), changed);
    assert_ne!(search(&[], ""), changed);
    let refused = run(&["--param=lmr_per_bit=-1"], "");
    assert_eq!(refused.status.code(), Some(2));
    assert!(common::printed(refused).unwrap_err().contains("out of range for lmr_per_bit"));
}

#[test]
fn self_play_records_only_the_parameters_that_differ() {
    let (folder, play) =
        (TempDir::new().unwrap(), "selfplay --nodes 100 --boards freestyle:9 --games 1 --out");
    pentad(&folder, &format!("{play} changed --param smoothing=64")).unwrap();
    assert_refused(&folder, &format!("{play} changed"), "parameters.smoothing 64, not unset");
    let default = &json(&folder, "params --json")["parameters"][0];
    pentad(
        &folder,
        &format!("{play} plain --param {}={}", default["name"].as_str().unwrap(), default["value"]),
    )
    .unwrap();
    pentad(&folder, &format!("{play} plain")).unwrap();
}

#[test]
fn the_harmful_factor_is_found_and_the_idle_one_is_cleared() {
    let sanity = include_str!("../experiments/sanity.toml").replace("nodes = 2000", "nodes = 1000");
    let folder = folder_with("e.toml", format!("leagues = ['freestyle:12']\n{sanity}"));
    let summary = json(&folder, &format!("{RUN} results --pairs 60"));
    let [harmful, idle] =
        [0, 1].map(|at| [0, 1].map(|end| summary["effects"][at]["interval"][end].as_f64().unwrap()));
    assert!(harmful[1] < 0.0, "{summary}");
    // One change of play in twenty would put zero just outside a 95% interval, so this one is widened to 99.7%.
    let slack = (idle[1] - idle[0]) / 4.0;
    assert!(idle[0] - slack < 0.0 && 0.0 < idle[1] + slack, "{summary}");
}

#[test]
fn a_killed_run_loses_no_finished_game_and_keeps_a_second_writer_away() {
    let folder = small(FACTORS);
    let mut command = Command::new(env!("CARGO_BIN_EXE_pentad"));
    command
        .args(format!("{RUN} killed --pairs 100000").split(' '))
        .current_dir(&folder)
        .stdout(Stdio::null());
    let mut run = command.spawn().unwrap();
    while text(&folder, "killed").lines().count() < 8 && run.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(2));
    }
    let second = pentad(&folder, &format!("{RUN} killed"));
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(second.unwrap_err().contains("another run is writing"));

    let before = text(&folder, "killed");
    let pairs = games(&folder, "killed").iter().map(|game| game["pair"].as_u64().unwrap()).max().unwrap() + 4;
    let resumed = json(&folder, &format!("{RUN} killed --pairs {pairs}"));
    assert!(text(&folder, "killed").starts_with(&before));
    assert_eq!(games(&folder, "killed").len() as u64, 2 * pairs);
    assert_eq!(resumed, json(&folder, &format!("{RUN} whole --pairs {pairs}")));
}

#[test]
fn a_run_that_is_cut_anywhere_ends_as_a_whole_one_does() {
    for design in [FACTORS, SPSA] {
        let folder = small(design);
        let whole = json(&folder, &format!("{RUN} whole --threads 1"));
        let lines = text(&folder, "whole");
        let after = |count: usize| lines.split_inclusive('\n').take(count).map(str::len).sum::<usize>();
        // In the header, after the first game of a pair, just before that line's end, and in the next line.
        for length in [9, after(14), after(14) - 1, after(14) + 20] {
            fs::write(folder.path().join("cut"), &lines[..length]).unwrap();
            assert_eq!(json(&folder, &format!("{RUN} cut --threads 3")), whole);
            assert_eq!(games(&folder, "cut").len(), 24);
        }
    }
}

#[test]
fn shards_add_up_to_the_whole() {
    let folder = small(FACTORS);
    let whole = json(&folder, &format!("{RUN} whole"));
    for (shard, pairs) in [(1, 3), (2, 3), (3, 2), (4, 2), (5, 2)] {
        assert_eq!(json(&folder, &format!("{RUN} {shard} --shard {shard}/5"))["pairs"], pairs);
    }
    assert_eq!(json(&folder, "experiment --json --report 5 4 3 2 1 1"), whole);
    fs::write(folder.path().join("joined"), text(&folder, "2") + &text(&folder, "4")).unwrap();
    assert_eq!(json(&folder, &format!("{RUN} joined")), whole);
    assert_refused(&small(SPSA), &format!("{RUN} results --shard 1/2"), "SPSA cannot be sharded");
}

#[test]
fn other_settings_and_other_files_are_refused_untouched() {
    let folder = small(FACTORS);
    pentad(&folder, &format!("{RUN} results --pairs 1")).unwrap();
    let (before, changed) = (text(&folder, "results"), format!("seed = 2\n{SMALL}vcf_nodes = 9\n{FACTORS}"));
    fs::write(folder.path().join("e.toml"), &changed).unwrap();
    assert_refused(&folder, &format!("{RUN} results"), "engine.vcf_nodes unset, not 9; seed 1, not 2");
    assert_refused(&folder, &format!("{RUN} e.toml"), "not a results file");
    assert_eq!((text(&folder, "results"), text(&folder, "e.toml")), (before, changed));
    pentad(&folder, &format!("{RUN} other --pairs 1")).unwrap();
    assert_refused(&folder, "experiment --report results other", "seed 2, not 1");
}

#[test]
fn a_misspelt_key_is_named_with_its_line() {
    let folder = small("[factors]\nsmoothing = [0, 11]\nlmr_per_bti = [60, 90]\n");
    assert_refused(&folder, &format!("{RUN} results"), "e.toml: line 7: unknown key \"lmr_per_bti\"");
    assert!(!folder.path().join("results").exists());
}

#[test]
fn a_sequential_test_stops_at_the_same_pair_on_any_threads_and_in_shards() {
    let folder =
        small("[test]\nsprt = [0, 100]\ncandidate = { nodes = 1000 }\nbaseline = { smoothing = 64 }\n");
    let one = json(&folder, &format!("{RUN} one --pairs 500 --threads 1"));
    assert!(one["sprt"]["verdict"].is_string() && one["effects"][2]["name"] == "renju:9x9", "{one}");
    let before = text(&folder, "one");
    assert_eq!(json(&folder, &format!("{RUN} one --pairs 500")), one);
    assert_eq!(text(&folder, "one"), before);

    let pairs = one["pairs"].as_u64().unwrap() + 3;
    for shard in 1..=2 {
        pentad(&folder, &format!("{RUN} {shard} --pairs {pairs} --shard {shard}/2")).unwrap();
    }
    for arguments in ["experiment --json --report 1 2", &format!("{RUN} four --pairs 500 --threads 4")] {
        let other = json(&folder, arguments);
        assert_eq!((&other["sprt"], &other["effects"]), (&one["sprt"], &one["effects"]));
    }
}

#[test]
fn books_and_networks_lie_beside_the_file_and_a_clock_runs_fast() {
    let folder = with_sample("network-v2.nn");
    let experiment = "pairs = 3\nleagues = ['renju']\nspeed = 200\ntolerance = 60\ndraw_after = 12\n\
                      openings.renju = 'book.txt'\nengine.clock = '10/1'\ntest.candidate.network = '../network-v2.nn'";
    fs::create_dir(folder.path().join("inner")).unwrap();
    fs::write(folder.path().join("inner/e.toml"), experiment).unwrap();
    fs::write(folder.path().join("inner/book.txt"), "h8i9b3\nh8h9\n").unwrap();
    let output =
        common::command(&folder, "experiment inner/e.toml --out results --threads 1").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("renju:15x15 has 2 openings for 3 pairs"));
    let printed = common::printed(output).unwrap();
    assert!(printed.contains("0 lost on time\nnetwork=../network-v2.nn against unchanged"), "{printed}");
    let games = games(&folder, "results");
    assert_eq!([&games[1]["opening"], &games[2]["opening"]], ["h8i9b3", "h8h9"]);
    assert_ne!(games[4]["opening"], games[0]["opening"]);
}

#[test]
fn a_network_with_no_fast_path_plays_by_nodes_and_is_warned_of_on_a_clock() {
    let folder = with_sample("network-v4.nn");
    for (out, budget, is_warned) in [("nodes", "nodes = 100", false), ("clock", "clock = '0/0.001'", true)] {
        let test = "[test.candidate]\nnetwork = 'network-v4.nn'";
        let file = format!("pairs = 1\nleagues = ['freestyle:9']\n[engine]\n{budget}\n{test}");
        fs::write(folder.path().join("e.toml"), file).unwrap();
        let output = common::command(&folder, &format!("{RUN} {out}")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(said.contains("network-v4.nn has no fast path"), is_warned, "{said}");
        assert_eq!(games(&folder, out).len(), 2);
    }
}

#[test]
fn the_samples_open_whole() {
    let folder = with_sample("experiment-v1.jsonl");
    let summary = json(&folder, "experiment --json --report experiment-v1.jsonl");
    assert_eq!((&summary["games"], &summary["pairs"]), (&json!(9), &json!(4)));
    let effect = &summary["effects"][0];
    assert_eq!([&effect["name"], &effect["level"], &effect["baseline"]], ["clock", "20/2+0", "10/1+0"]);

    let folder = with_sample("tuning-v2.json");
    let tuned = json(&folder, "tune --out tuning-v2.json --pairs 1 --json");
    assert_eq!((&tuned["pairs"], &tuned["values"]["razoring_margin"]), (&json!(2), &json!(777.0)));
}

#[test]
fn a_tuning_file_with_the_old_names_keeps_every_value() {
    let old = json!({"version": 1, "pairs": 5, "values": {"futility": 1.5, "threats_trust": 2.5, "reduction": 3.5}});
    let folder = folder_with("old", old.to_string());
    let tuned = json(&folder, "tune --out old --pairs 5 --json");
    let values =
        ["rfp_margin", "vct_trust", "lmr_base", "futility"].map(|name| tuned["values"][name].as_f64());
    assert_eq!((values, &tuned["version"]), ([Some(1.5), Some(2.5), Some(3.5), None], &json!(2)));
}
