//! Everything that can change how a game goes. Results are comparable when their settings are equal.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::arena::{Adjudication, League, Seconds, TimeControl};
use crate::rules::Setting;

/// A match's settings, as the first line of its results file keeps them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    #[serde(flatten)]
    pub board: Setting,
    /// The number of stones at which a game is drawn.
    pub draw_after: Option<usize>,
    /// Whether only the first engine meets the others.
    pub gauntlet: bool,
    /// Whether every game gets new processes.
    pub restart: bool,
    /// Whether the engines settle the opening and their colours by swap2.
    #[serde(default)]
    pub swap2: bool,
    // This and other late fields are left out when unset, since a default file is named after all the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjudicate_win: Option<Adjudication>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjudicate_draw: Option<Adjudication>,
    pub seed: u64,
    /// The number of openings, and their checksum.
    pub openings: String,
    pub engines: Vec<EngineSettings>,
}

impl Settings {
    /// Pairings grow with the square of this.
    pub const MOST_ENGINES: usize = 256;
}

/// One engine's identity and limits. Fields are named after their flags.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EngineSettings {
    pub name: String,
    pub path: String,
    /// Of the program file, so that a rebuilt engine is not taken for the old one.
    pub checksum: String,
    pub args: Vec<String>,
    /// The checksum of each file that an argument names, such as a script or a network.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    pub dir: Option<String>,
    /// Keys and values to send as `INFO`.
    pub info: Vec<(String, String)>,
    pub tc: Option<TimeControl>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub threads: Option<u32>,
    /// In MiB; 0 is no limit. With `None`, Gomocup's limit is announced but not enforced.
    pub memory: Option<u32>,
    pub tolerance: Seconds,
    pub start_timeout: Seconds,
    /// Stands in for the clock when there is no time control.
    pub move_timeout: Seconds,
}

impl EngineSettings {
    pub fn memory_bytes(&self) -> u64 {
        u64::from(self.memory.unwrap_or(League::MEMORY)) << 20
    }
}

/// Names each field in which two values differ: `engine 2 nodes was 100, and is now 200`.
pub(crate) fn differences<T: Serialize>(old: &T, new: &T) -> Vec<String> {
    let as_value = |settings| serde_json::to_value(settings).expect("settings are plain data");
    let mut found = Vec::new();
    compare("", &as_value(old), &as_value(new), &mut found);
    found
}

fn compare(name: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    match (old, new) {
        // A file that the old settings do not know is no change: the first results files recorded none.
        _ if name.ends_with("files") => {
            let engine = name.trim_end_matches("files");
            let changed = old.as_object().into_iter().flatten().filter(|(file, sum)| new[file] != **sum);
            found.extend(changed.map(|(file, _)| format!("{engine}file {file} has changed")));
        }
        (Value::Object(old_fields), Value::Object(new_fields)) => {
            for key in BTreeSet::from_iter(old_fields.keys().chain(new_fields.keys())) {
                compare(format!("{name} {key}").trim(), &old[key], &new[key], found);
            }
        }
        (Value::Array(old), Value::Array(new)) if name == "engines" => {
            compare("the number of engines", &old.len().into(), &new.len().into(), found);
            for (number, (old, new)) in (1..).zip(old.iter().zip(new)) {
                compare(&format!("engine {number}"), old, new, found);
            }
        }
        _ if old != new => {
            let show = |value: &Value| if value.is_null() { "unset".to_owned() } else { value.to_string() };
            found.push(format!("{name} was {} and is now {}", show(old), show(new)));
        }
        _ => {}
    }
}
