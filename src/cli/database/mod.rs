//! `pentad database`: games, analysis and notes by position.

mod grow;
mod position;
mod show;
mod transfer;

use std::path::PathBuf;

use anyhow::Result;

use crate::app::files::open_database;
use position::PositionOptions;
pub(super) use show::describe;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The database's file, which the first write makes
    #[arg(value_name = "DB")]
    path: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add games, libraries and Yixin databases
    Import(transfer::ImportOptions),
    /// Write the games, or the studied positions, to a file
    Export(transfer::ExportOptions),
    /// Show a position's games, moves, analysis and notes
    Show(show::Options),
    /// Write a note on a position
    Note(NoteOptions),
    /// Grow an opening tree by analysis
    Grow(grow::Options),
}

#[derive(clap::Args)]
struct NoteOptions {
    /// Replaces the position's note; an empty one takes it away
    text: String,
    #[command(flatten)]
    position: PositionOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let database = &open_database(&options.path)?;
    match &options.command {
        Command::Import(options) => transfer::import(database, options),
        Command::Export(options) => transfer::export(database, options),
        Command::Show(options) => show::run(database, options),
        Command::Note(options) => database.set_comment(&options.position.position()?, &options.text),
        Command::Grow(options) => grow::run(database, options),
    }
}
