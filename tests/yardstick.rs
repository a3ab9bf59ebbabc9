//! `pentad yardstick`, and the table that `train` prints.

mod common;

use std::fs;

use common::{folder_with, json, pentad};
use serde_json::Value;
use tempfile::TempDir;

const MAKE: &str = "yardstick make --nodes 2000 --boards freestyle:9,renju:9 --json";

fn error(measured: &Value, network: usize, part: &str) -> f64 {
    measured["networks"][network]["yardstick"][part]["squared_error"].as_f64().unwrap()
}

#[test]
fn a_yardstick_grows_to_the_same_file_and_measures_every_position() {
    let folder = TempDir::new().unwrap();
    json(&folder, &format!("{MAKE} --positions 12 --threads 1 --out whole"));
    json(&folder, &format!("{MAKE} --positions 5 --threads 1 --out grown"));
    assert_eq!(json(&folder, &format!("{MAKE} --positions 12 --threads 1 --out grown"))["positions"], 12);
    let [whole, grown] = ["whole", "grown"].map(|name| fs::read(folder.path().join(name)).unwrap());
    assert_eq!(whole, grown);
    let measured = json(&folder, "yardstick measure --yardstick grown --json");
    assert_eq!(measured["networks"][0]["yardstick"]["all"]["positions"], 12);
    let refusal = pentad(&folder, "yardstick make --nodes 3000 --boards freestyle:9,renju:9 --out grown");
    assert!(refusal.unwrap_err().contains("yardstick_nodes 2000, not 3000"));
}

#[test]
fn the_built_in_yardstick_puts_the_networks_of_each_release_in_order() {
    let folder = TempDir::new().unwrap();
    for version in 1..=3 {
        let name = format!("network-v{version}.nn");
        fs::copy(format!("tests/samples/{name}"), folder.path().join(name)).unwrap();
    }
    let measured = json(&folder, "yardstick measure network-v1.nn network-v2.nn network-v3.nn --json");
    let errors = [0, 1, 2].map(|network| error(&measured, network, "all"));
    assert!(errors[0] > errors[1] && errors[1] > errors[2], "{errors:?}");
    let count = |part: &str| measured["networks"][0]["yardstick"][part]["positions"].as_u64().unwrap();
    assert!(count("all") >= 10_000 && count("even") > 2_000 && count("decided") > 2_000);
    assert!(count("even") + count("decided") < count("all"));
}

#[test]
fn training_reports_what_measuring_its_network_gives() {
    let folder = folder_with("a.games", include_bytes!("samples/selfplay-v2.games"));
    let trained = json(&folder, "train a.games --out new.nn --epochs 1 --json");
    let measured = json(&folder, "yardstick measure new.nn --json");
    assert_eq!(trained["yardstick"], measured["networks"][0]["yardstick"]);
    assert!(error(&measured, 0, "decided") > error(&measured, 0, "even"));
}

#[test]
fn games_are_refused_as_a_yardstick() {
    let folder = folder_with("a.games", include_bytes!("samples/selfplay-v2.games"));
    let refusal = pentad(&folder, "yardstick measure --yardstick a.games").unwrap_err();
    assert!(refusal.contains("is not from `pentad yardstick make`"), "{refusal}");
}
