//! A match as it is asked for, before any file is opened.

use std::path::PathBuf;

use anyhow::Result;

use super::folders::plain;
use crate::arena::{Openings, Plan, Program, Settings};
use crate::system::shard::Shard;

/// All that describes a match.
pub(crate) struct MatchSetup {
    pub settings: Settings,
    pub plan: Plan,
    pub shard: Shard,
    /// One for each of the settings' engines.
    pub programs: Vec<Program>,
    pub openings: Openings,
}

impl MatchSetup {
    /// A name for the results that the same command finds again, and that other settings do not.
    pub fn default_file(&self) -> Result<PathBuf> {
        let title = match &self.settings.engines[..] {
            [first, second] => format!("{}-vs-{}", plain(&first.name), plain(&second.name)),
            engines => format!("{}-engines", engines.len()),
        };
        let checksum = crc32fast::hash(&serde_json::to_vec(&self.settings)?);
        Ok(PathBuf::from(match self.shard {
            Shard::WHOLE => format!("{title}-{checksum:08x}.jsonl"),
            Shard { number, count } => format!("{title}-{checksum:08x}-{number}of{count}.jsonl"),
        }))
    }
}
