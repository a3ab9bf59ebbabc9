//! `pentad learn`, `selfplay`, `train`, `tune`, `openings` and `bench`, at the smallest sizes that show them working.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use common::{folder_with, json, pentad};
use serde_json::Value;
use tempfile::TempDir;

const CHECKPOINT_V1_STATE_BYTES: usize = 4_118_784;
const CHECKPOINT_V2_STATE_BYTES: usize = 7_858_944;
const CHECKPOINT_V3_STATE_BYTES: usize = 8_826_624;
const SELFPLAY: &str = "selfplay --nodes 100 --boards freestyle:9,renju:9x8 --threads 1 --json";
const LEARN: &str = "learn run --nodes 100 --boards freestyle:9,renju:9 --test-nodes 100 --threads 1 --json";

/// A program that runs beside the test, and is killed when it is dropped.
struct Background(Child);

impl Background {
    fn start(folder: &TempDir, arguments: &str) -> Background {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pentad"));
        command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null());
        Background(command.spawn().unwrap())
    }

    fn wait_until(&mut self, is_done: impl Fn() -> bool) {
        while !is_done() {
            assert_eq!(self.0.try_wait().unwrap(), None, "the program has ended");
            thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// Whether a file of games has grown well past its header.
fn holds_games(folder: &TempDir, name: &str) -> bool {
    folder.path().join("run/games").join(name).metadata().is_ok_and(|file| file.len() > 2_000)
}

fn stderr(folder: &TempDir, arguments: &str) -> String {
    String::from_utf8(common::command(folder, arguments).assert().success().get_output().stderr.clone())
        .unwrap()
}

fn folder_with_sample(name: &str) -> TempDir {
    folder_with(name, fs::read(Path::new("tests/samples").join(name)).unwrap())
}

/// Leaves a run of one finished generation as a kill in its test would have.
fn reopen_test(folder: &TempDir, keep_pairs: bool) {
    let path = folder.path().join("run/learn.json");
    let mut state: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    state["generations"].as_array_mut().unwrap().pop();
    state["generations"][0]["stage"] = "testing".into();
    if !keep_pairs {
        state["generations"][0]["test"] = serde_json::json!({});
    }
    fs::write(&path, state.to_string()).unwrap();
    fs::remove_file(folder.path().join("run/best.nn")).unwrap();
}

#[test]
fn learning_resumes_after_a_kill_and_promotes_a_better_network() {
    // Random weights are easy to improve on.
    let folder = folder_with_sample("selfplay-v1.games");
    json(&folder, "train selfplay-v1.games --out random.nn --epochs 1 --rate 0 --json");
    json(&folder, &format!("{SELFPLAY} --games 200 --out given"));
    let learn = format!("{LEARN} --network random.nn --data given --epochs 8 --rate 0.02 --test-games 300");

    let mut first = Background::start(&folder, &format!("{learn} --games 1000000 --generations 1"));
    first.wait_until(|| holds_games(&folder, "0001-1-1.games"));
    assert!(pentad(&folder, "learn run --hours 1").unwrap_err().contains("another run is using"));
    drop(first);
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let kept = read("run/games/0001-1-1.games");

    let said = stderr(&folder, "learn run --games 1 --generations 1 --threads 2");
    assert!(said.contains("had games 1000000, not 1;"), "{said}");
    assert_eq!(read("run/games/0001-1-1.games"), kept);
    let run = json(&folder, "learn run --hours 0 --json");
    let generation = &run["generations"][0];
    assert!(generation["games"].as_u64() > Some(1), "{generation}");
    assert_eq!(generation["epochs"].as_array().unwrap().len(), 8);
    assert_eq!((generation["stage"].as_str(), run["best"].as_u64()), (Some("promoted"), Some(1)), "{run}");
    assert_eq!(read("run/best.nn"), read("run/networks/0001.nn"));
    assert!(String::from_utf8(read("run/curves.svg")).unwrap().contains("<circle"));

    // As if killed between the verdict and the copy.
    fs::write(folder.path().join("run/best.nn"), read("random.nn")).unwrap();
    assert_eq!(json(&folder, "learn run --generations 1 --json"), run);
    assert_eq!(read("run/best.nn"), read("run/networks/0001.nn"));
    let refusal = pentad(&folder, "learn run --generations 2 --network run/best.nn").unwrap_err();
    assert!(refusal.contains("began with the network"), "{refusal}");

    fs::remove_file(folder.path().join("run/learn.json")).unwrap();
    assert!(pentad(&folder, "learn run --generations 1").unwrap_err().contains("not its learn.json"));
}

#[test]
fn a_test_that_was_cut_short_goes_on_to_the_same_result() {
    let folder = TempDir::new().unwrap();
    let whole = json(&folder, &format!("{LEARN} --games 10 --epochs 1 --test-games 12 --generations 1"));
    reopen_test(&folder, false);
    assert_eq!(
        json(&folder, "learn run --test-games 4 --generations 1 --json")["generations"][0]["test_games"],
        4
    );
    reopen_test(&folder, true);
    let resumed = json(&folder, "learn run --test-games 12 --generations 1 --threads 3 --json");
    assert_eq!(resumed["generations"][0]["test"], whole["generations"][0]["test"]);
}

#[test]
fn a_trained_candidate_is_tested_even_when_no_time_is_left() {
    let folder = TempDir::new().unwrap();
    json(&folder, &format!("{LEARN} --games 10 --epochs 1 --test-games 2 --generations 1"));
    reopen_test(&folder, false);
    let run = json(&folder, "learn run --hours 1e-12 --test-games 4000 --json");
    assert_eq!(run["generations"][0]["test_games"], 20);
    assert_eq!(run["generations"][1]["games"], 0);
}

#[test]
fn a_run_remembers_its_parameters_and_plays_by_them() {
    let folder = TempDir::new().unwrap();
    json(&folder, &format!("{LEARN} --param smoothing=20 --generations 0"));
    json(&folder, "learn run --games 8 --test-games 2 --generations 1 --json");
    let games = fs::read(folder.path().join("run/games/0001-1-1.games")).unwrap();
    assert!(String::from_utf8_lossy(&games).contains(r#""parameters":{"smoothing":20}"#));
}

#[test]
fn the_first_version_of_a_runs_state_still_opens() {
    let folder = folder_with("learn.json", include_str!("samples/learning-v1.json"));
    let run = json(&folder, "learn . --hours 0 --json");
    let generation = &run["generations"][0];
    assert_eq!((&run["best"], &run["settings"]["nodes"]), (&1.into(), &300.into()));
    assert_eq!((&generation["games"], &generation["test_games"]), (&30.into(), &140.into()));
    assert_eq!(generation["elo"].as_f64().unwrap().round(), 512.0);
}

#[test]
fn another_shard_plays_for_the_leader() {
    let folder = TempDir::new().unwrap();
    let mut follower =
        Background::start(&folder, "learn run --shard 2/2 --hours 1 --generations 1 --threads 1");
    let learn = format!("{LEARN} --shard 1/2 --games 1 --epochs 1 --test-games 2");
    json(&folder, &format!("{learn} --generations 0"));
    follower.wait_until(|| holds_games(&folder, "0001-2-1.games"));
    let run = json(&folder, &format!("{learn} --generations 1"));
    assert!(run["generations"][0]["games"].as_u64() > Some(1), "{run}");
    assert!(follower.0.wait().unwrap().success());
}

#[test]
fn selfplay_resumes_from_a_torn_file_and_shards_add_up() {
    let folder = TempDir::new().unwrap();
    let whole = json(&folder, &format!("{SELFPLAY} --games 8 --out whole"));
    let bytes = fs::read(folder.path().join("whole")).unwrap();
    fs::write(folder.path().join("torn"), &bytes[..bytes.len() * 2 / 3]).unwrap();
    assert_eq!(json(&folder, &format!("{SELFPLAY} --games 8 --out torn")), whole);
    assert_eq!(fs::read(folder.path().join("torn")).unwrap(), bytes);

    // A power cut can leave a file at its full length, with zeros for what had not reached the disk.
    let mut zeroed = bytes.clone();
    zeroed[bytes.len() / 2..].fill(0);
    fs::write(folder.path().join("zeroed"), zeroed).unwrap();
    assert_eq!(json(&folder, &format!("{SELFPLAY} --games 8 --out zeroed")), whole);
    assert_eq!(fs::read(folder.path().join("zeroed")).unwrap(), bytes);

    let shard =
        |number| json(&folder, &format!("{SELFPLAY} --games 8 --shard {number}/3 --out part{number}"));
    assert_eq!(
        (1..=3).map(|number| shard(number)["positions"].as_u64().unwrap()).sum::<u64>(),
        whole["positions"]
    );

    let refusal = pentad(&folder, &format!("{SELFPLAY} --seed 5 --out whole")).unwrap_err();
    assert!(refusal.contains("seed 1, not 5"), "{refusal}");
    assert_eq!(fs::read(folder.path().join("whole")).unwrap(), bytes);
}

#[test]
fn a_quick_search_has_a_sixth_of_the_nodes_and_most_searches_are_quick() {
    let folder = TempDir::new().unwrap();
    let play = |name: &str, flags: &str| {
        json(
            &folder,
            &format!("selfplay --boards renju:9 --games 3 --threads 1 --json --out {name} {flags}"),
        );
        pentad(&folder, &format!("convert {name} {name}.jsonl")).unwrap();
        fs::read_to_string(folder.path().join(format!("{name}.jsonl"))).unwrap()
    };
    let quick = play("quick.games", "--nodes 600 --full-every 1000000");
    assert_eq!(quick, play("short.games", "--nodes 100 --full-every 1"));
    let usual = play("usual.games", "--nodes 600");
    assert!(usual != quick && usual != play("full.games", "--nodes 600 --full-every 1"));
    let refusal = pentad(&folder, "selfplay --boards renju:9 --nodes 600 --out full.games").unwrap_err();
    assert!(refusal.contains("full_every 1, not 8"), "{refusal}");
}

#[test]
fn training_lowers_the_losses_and_its_network_plays() {
    let folder = TempDir::new().unwrap();
    json(&folder, &format!("{SELFPLAY} --games 60 --out games"));
    assert!(pentad(&folder, "train games --out ./games").unwrap_err().contains("exists"));
    let trained = json(&folder, "train games --out new.nn --epochs 12 --json");
    for loss in ["training_value", "training_policy"] {
        let [first, last] = [0, 11].map(|epoch| trained["epochs"][epoch][loss].as_f64().unwrap());
        assert!(last < 0.9 * first, "{loss} went from {first} to {last}");
    }
    let signature =
        |flags| json(&folder, &format!("bench --depth 3 --json{flags}"))["runs"][0]["nodes"].clone();
    assert_ne!(signature(" --network new.nn"), signature(""));

    let network = fs::read(folder.path().join("new.nn")).unwrap();
    fs::write(folder.path().join("new.nn"), &network[..1000]).unwrap();
    assert!(pentad(&folder, "bench --network new.nn").unwrap_err().contains("new.nn: it is damaged"));
    assert_eq!(json(&folder, "train games --out new.nn --epochs 12 --json"), trained);
    assert_eq!(fs::read(folder.path().join("new.nn")).unwrap(), network);
    assert!(pentad(&folder, "train games --out new.nn --epochs 3").unwrap_err().contains("epochs 12, not 3"));
}

/// Writes `old`. A whole checkpoint has megabytes, so a sample is one with zero weights, less those and its checksum.
fn write_checkpoint(folder: &TempDir, sample: &str, state_bytes: usize) {
    let mut checkpoint = fs::read(Path::new("tests/samples").join(sample)).unwrap();
    checkpoint.resize(checkpoint.len() + state_bytes, 0);
    checkpoint.extend(crc32fast::hash(&checkpoint).to_le_bytes());
    fs::write(folder.path().join("old"), checkpoint).unwrap();
}

#[test]
fn a_game_that_is_given_twice_counts_once() {
    let folder = folder_with_sample("selfplay-v2.games");
    fs::copy(folder.path().join("selfplay-v2.games"), folder.path().join("copy")).unwrap();
    json(&folder, "train copy --out once.nn --epochs 1 --json");
    let said = stderr(&folder, "train copy copy selfplay-v2.games --out thrice.nn --epochs 1");
    assert!(said.contains("more than once"), "{said}");
    let [once, thrice] = ["once.nn", "thrice.nn"].map(|name| fs::read(folder.path().join(name)).unwrap());
    assert!(once == thrice);
}

/// What the file of a network says before its weights.
fn header(folder: &TempDir, network: &str) -> Value {
    let bytes = fs::read(folder.path().join(network)).unwrap();
    serde_json::Deserializer::from_slice(&bytes[12..]).into_iter().next().unwrap().unwrap()
}

#[test]
fn training_keeps_the_activation_of_its_start_unless_it_is_told_otherwise() {
    let folder = folder_with_sample("selfplay-v2.games");
    fs::copy("tests/samples/network-v1.nn", folder.path().join("first.nn")).unwrap();
    fs::write(folder.path().join("squared.toml"), "[network]\nactivation = 'squared'").unwrap();
    write_checkpoint(&folder, "checkpoint-v2.head", CHECKPOINT_V2_STATE_BYTES);
    let activation = |out: &str, flags: &str| {
        json(&folder, &format!("train selfplay-v2.games --out {out} --epochs 2 --json {flags}"));
        header(&folder, out)["architecture"]["activation"].clone()
    };
    assert_eq!(activation("kept.nn", "--from first.nn"), "linear");
    assert_eq!(activation("changed.nn", "--from first.nn --recipe squared.toml"), "squared");
    assert_eq!(activation("resumed.nn", "--from old"), "squared");
    write_checkpoint(&folder, "checkpoint-v3.head", CHECKPOINT_V3_STATE_BYTES);
    assert_eq!(activation("newest.nn", "--from old"), "squared");
}

#[test]
fn plain_training_from_a_network_is_gentle() {
    let folder = folder_with_sample("selfplay-v2.games");
    fs::copy("networks/pentad.nn", folder.path().join("good.nn")).unwrap();
    let train =
        |flags: &str| json(&folder, &format!("train selfplay-v2.games --from good.nn --json {flags}"));
    train("--out plain.nn");
    train("--out gentle.nn --epochs 1 --rate 0.0006 --lookahead 0.8");
    assert_eq!(header(&folder, "plain.nn")["checksum"], header(&folder, "gentle.nn")["checksum"]);
}

#[test]
fn a_recipe_plays_its_games_and_trains_a_wider_network_that_plays() {
    let (folder, recipe) =
        (TempDir::new().unwrap(), fs::canonicalize("tests/samples/recipe-v1.toml").unwrap());
    let mut train = common::command(&folder, "train --out wide.nn --recipe");
    let said = String::from_utf8(train.arg(recipe).assert().success().get_output().stdout.clone()).unwrap();
    assert!(said.starts_with("9 games"), "three from its file and six of its own: {said}");
    let links = &header(&folder, "wide.nn")["tensors"][0];
    assert_eq!(*links, serde_json::json!({"name": "links", "shape": [5, 420, 48]}));
    let analysis = json(&folder, "analyse --moves h8a1i8a3j8a5 --nodes 300 --network wide.nn --json");
    assert_eq!(analysis["lines"][0]["score"]["proven"], 3, "{analysis}");
    assert_eq!(json(&folder, &format!("{SELFPLAY} --games 2 --out games --network wide.nn"))["games"], 2);

    let refusal = pentad(&folder, "train wide.nn.games --out wide.nn").unwrap_err();
    assert!(refusal.contains("channels 48, not 32"), "{refusal}");
}

#[test]
fn only_a_tensor_with_a_rate_learns() {
    let folder = folder_with_sample("selfplay-v2.games");
    let train = |out: &str, rates: &str| {
        fs::write(folder.path().join("r.toml"), format!("from = 'built-in'\nrate = 0\n{rates}")).unwrap();
        json(&folder, &format!("train selfplay-v2.games --recipe r.toml --out {out} --json"));
        let bytes = fs::read(folder.path().join(out)).unwrap();
        let weights = &bytes[bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1..bytes.len() - 4];
        let (links, others) = weights.split_at(5 * 420 * 32 * 2);
        (links.to_vec(), others.to_vec())
    };
    let (still, moved) = (train("still.nn", ""), train("moved.nn", "rates.links = 0.1"));
    assert!(still.0 != moved.0 && still.1 == moved.1);
}

#[test]
fn a_faulty_recipe_is_refused_before_any_work() {
    let cases = [
        ("\u{feff}epochs = 2\r\n[network]\r\nchanels = 48\r\n", "line 3"),
        ("[network]\ninputs = ['link']", "unknown variant `link`"),
        ("[network]\nchannels = 0", "channels is 0"),
        ("rates.link = 0.1", "a rate for link, but the network's tensors are links, bucketed_links"),
        ("rates.links = nan", "links is NaN"),
        ("version = 2", "format version 2"),
        ("from = 'gone.nn'", "gone.nn"),
    ];
    for (text, cause) in cases {
        let folder = folder_with("r.toml", format!("{text}\n[selfplay]\ngames = 5\nnodes = 100"));
        let refusal = pentad(&folder, "train --recipe r.toml --out new.nn").unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn version_1_files_still_open() {
    let folder = folder_with_sample("selfplay-v1.games");
    let said = pentad(&folder, "train selfplay-v1.games --out new.nn --epochs 1").unwrap();
    assert!(said.starts_with("4 games"), "{said}");

    write_checkpoint(&folder, "checkpoint-v1.head", CHECKPOINT_V1_STATE_BYTES);
    pentad(&folder, "train selfplay-v1.games --out other.nn --epochs 1 --from old").unwrap();

    let folder = folder_with_sample("network-v1.nn");
    let analysis = json(&folder, "analyse --moves h8i9j7j9 --depth 1 --network network-v1.nn --json");
    assert_eq!(analysis["lines"][0]["moves"][0], "j8");
    // Recorded in integers; floats round otherwise.
    assert!(analysis["lines"][0]["score"]["estimate"].as_i64().unwrap().abs_diff(-55) <= 2, "{analysis}");

    let folder = folder_with_sample("tuning-v1.json");
    let tuned = json(&folder, "tune --out tuning-v1.json --pairs 4 --nodes 100 --boards freestyle:9 --json");
    assert_eq!(tuned["pairs"], 4);
    assert!((tuned["values"]["razoring_margin"].as_f64().unwrap() - 777.0).abs() < 20.0);
}

#[test]
fn tuning_says_when_it_goes_on_with_other_settings() {
    let (folder, tune) = (TempDir::new().unwrap(), "tune --out tuned --boards freestyle:9");
    assert_eq!(stderr(&folder, &format!("{tune} --pairs 1 --nodes 100")), "");
    assert_eq!(stderr(&folder, &format!("{tune} --pairs 2 --nodes 100")), "");
    let said = stderr(&folder, &format!("{tune} --pairs 3 --nodes 150"));
    assert!(said.contains("had nodes 100, not 150;"), "{said}");

    let said = stderr(&folder_with_sample("tuning-v1.json"), "tune --out tuning-v1.json --pairs 2");
    assert!(said.contains("does not record its settings"), "{said}");
}

#[test]
fn a_match_of_the_real_engine_settles_colours_by_swap2() {
    let (folder, engine) = (TempDir::new().unwrap(), env!("CARGO_BIN_EXE_pbrain-pentad"));
    let mut command = common::command(&folder, "match --swap2 --games 4 --nodes 500 --size 9 --out games");
    command.args([engine, engine]).assert().success();
    let results = fs::read_to_string(folder.path().join("games")).unwrap();
    for game in results.lines().skip(1).map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        assert!((3..=6).contains(&game["opening"].as_u64().unwrap()), "{game}");
        assert!(["row", "full"].contains(&game["ending"].as_str().unwrap()), "{game}");
    }
    assert_eq!(results.lines().count(), 5);
}

#[test]
fn openings_are_distinct_and_do_not_depend_on_the_threads() {
    let folder = TempDir::new().unwrap();
    let command = "openings --count 6 --rule renju --size 11x9 --nodes 500 --min-stones 3 --max-stones 3";
    let openings = pentad(&folder, &format!("{command} --threads 1")).unwrap();
    assert_eq!(pentad(&folder, &format!("{command} --threads 3")).unwrap(), openings);
    assert_eq!(openings.lines().collect::<std::collections::HashSet<_>>().len(), 6);
    assert!(openings.lines().all(|line| line.matches(char::is_alphabetic).count() == 3));
    let refusal =
        pentad(&folder, "openings --count 2 --min-stones 0 --max-stones 0 --nodes 100 --balance 9999");
    assert!(refusal.unwrap_err().contains("only 1 such"));
}
