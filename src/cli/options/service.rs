//! The flags of the two commands that serve the JSON interface.

use std::path::PathBuf;

use anyhow::Result;

use super::work::{NetworkOption, ParameterOption};
use crate::app::files::open_database;
use crate::engine::MAX_THREADS;
use crate::server::ServiceConfig;

#[derive(clap::Args)]
pub(in crate::cli) struct ServiceOptions {
    /// The position database to explore, to write notes to, and for the engine to use
    #[arg(long, value_name = "DB")]
    database: Option<PathBuf>,
    /// Threads for a search that names none; 0 means all cores
    #[arg(long, value_parser = clap::value_parser!(u16).range(..=MAX_THREADS as i64))]
    threads: Option<u16>,
    #[command(flatten)]
    network: NetworkOption,
    #[command(flatten)]
    parameters: ParameterOption,
}

impl ServiceOptions {
    pub fn config(&self, usual_threads: u16) -> Result<ServiceConfig> {
        let database = self.database.as_deref().map(open_database).transpose()?;
        let threads = self.threads.unwrap_or(usual_threads).into();
        let parameters = self.parameters.assignments.clone();
        Ok(ServiceConfig { database, threads, jobs: 1, network: self.network.load()?, parameters })
    }
}
