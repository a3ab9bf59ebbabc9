//! Opens files for the front ends: any file of games, folders of them, and a database.

pub(crate) mod folders;
mod games;
mod output;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::database::Database;
pub(crate) use games::{Games, STANDARD_STREAM};
pub(crate) use output::{NumberedFiles, RecordOutput, Sink, check_output};

/// Longer than another import takes to commit one batch.
const LOCK_TIMEOUT: Duration = Duration::from_secs(120);

/// The file is not looked at.
pub(crate) fn database_at(path: &Path) -> Database {
    Database::at(path, LOCK_TIMEOUT)
}

/// Refuses a file that is no database.
pub(crate) fn open_database(path: &Path) -> Result<Database> {
    let database = database_at(path);
    database.check()?;
    Ok(database)
}
