//! The commands for tournaments and their records.

use super::{convert, matches, report, show};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play engines against each other, and say which is stronger
    Match(Box<matches::Options>),
    /// Merge results files, and print their statistics
    Report(report::Options),
    /// Convert games between psq, rec, SGF, pos and offset notation
    Convert(convert::Options),
    /// Draw a game in the terminal, or as an SVG picture
    Show(show::Options),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Match(options) => matches::run(&options),
            Command::Report(options) => report::run(&options),
            Command::Convert(options) => convert::run(&options),
            Command::Show(options) => show::run(&options),
        }
    }
}
