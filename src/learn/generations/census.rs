//! Counts the games in files that may still be growing, reading each game only once.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::learn::selfplay::Totals;
use crate::records::games_file::GamesReader;

#[derive(Default)]
pub(super) struct Census {
    /// How far each file has been read.
    offsets: HashMap<PathBuf, u64>,
    totals: Totals,
}

impl Census {
    /// The totals of `files` and of all that earlier calls named.
    pub fn count(&mut self, files: &[PathBuf]) -> Result<Totals> {
        for path in files {
            let mut reader = GamesReader::open(path)?;
            let offset = self.offsets.entry(path.clone()).or_insert(reader.offset());
            reader.seek(*offset)?;
            while let Some(game) = reader.next_game()? {
                self.totals.add(&game);
            }
            *offset = reader.offset();
        }
        Ok(self.totals)
    }
}
