//! `pentad selfplay`, `train`, `tune`, `openings` and `bench`, at the smallest sizes that show them working.

mod common;

use std::fs;
use std::path::Path;

use common::{folder_with, json, pentad};
use serde_json::Value;
use tempfile::TempDir;

const CHECKPOINT_V1_STATE_BYTES: usize = 4_118_784;
const SELFPLAY: &str = "selfplay --nodes 100 --boards freestyle:9,renju:9x8 --threads 1 --json";

fn folder_with_sample(name: &str) -> TempDir {
    folder_with(name, fs::read(Path::new("tests/samples").join(name)).unwrap())
}

#[test]
fn selfplay_resumes_from_a_torn_file_and_shards_add_up() {
    let folder = TempDir::new().unwrap();
    let whole = json(&folder, &format!("{SELFPLAY} --games 8 --out whole"));
    let bytes = fs::read(folder.path().join("whole")).unwrap();
    fs::write(folder.path().join("torn"), &bytes[..bytes.len() * 2 / 3]).unwrap();
    assert_eq!(json(&folder, &format!("{SELFPLAY} --games 8 --out torn")), whole);
    assert_eq!(fs::read(folder.path().join("torn")).unwrap(), bytes);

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

#[test]
fn version_1_files_still_open() {
    let folder = folder_with_sample("selfplay-v1.games");
    let said = pentad(&folder, "train selfplay-v1.games --out new.nn --epochs 1").unwrap();
    assert!(said.starts_with("4 games"), "{said}");

    // A whole checkpoint has 4 MB, so the sample is one with zero weights, less those and its checksum.
    let mut checkpoint = fs::read("tests/samples/checkpoint-v1.head").unwrap();
    checkpoint.resize(checkpoint.len() + CHECKPOINT_V1_STATE_BYTES, 0);
    checkpoint.extend(crc32fast::hash(&checkpoint).to_le_bytes());
    fs::write(folder.path().join("old"), checkpoint).unwrap();
    pentad(&folder, "train selfplay-v1.games --out other.nn --epochs 1 --from old").unwrap();

    let folder = folder_with_sample("network-v1.nn");
    assert!(
        json(&folder, "bench --depth 2 --network network-v1.nn --json")["runs"][0]["nodes"].as_u64()
            > Some(0)
    );

    let folder = folder_with_sample("tuning-v1.json");
    let tuned = json(&folder, "tune --out tuning-v1.json --pairs 4 --nodes 100 --boards freestyle:9 --json");
    assert_eq!(tuned["pairs"], 4);
    assert!((tuned["values"]["razor"].as_f64().unwrap() - 777.0).abs() < 20.0);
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
