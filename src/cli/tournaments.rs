//! The commands for tournaments and their records.

use super::{matches, report};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play engines against each other, and say which is stronger
    Match(Box<matches::Options>),
    /// Merge results files, and print their statistics
    Report(report::Options),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Match(options) => matches::run(&options),
            Command::Report(options) => report::run(&options),
        }
    }
}
