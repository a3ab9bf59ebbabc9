//! The line of a results file that says how the games after it were played.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::arena::{Plan, Settings};
use crate::records::results::{FORMAT, VERSION};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u32,
    pub settings: Settings,
    pub plan: Plan,
    /// The day, in UTC, on which the games after this header ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Each engine's answer to ABOUT, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub about: BTreeMap<String, String>,
}

impl Header {
    /// A header for today's games.
    pub fn new(settings: Settings, plan: Plan, about: BTreeMap<String, String>) -> Header {
        Header { format: FORMAT.to_owned(), version: VERSION, settings, plan, date: Some(today()), about }
    }
}

/// As `2026-05-17`.
pub(crate) fn today() -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    now.split('T').next().unwrap_or_default().to_owned()
}
