//! `pentad database`: games, analysis and notes by position.

mod filter;
mod games;
mod grow;
mod position;
mod show;
mod transfer;

use std::path::PathBuf;

use anyhow::Result;

use super::output::print_lines;
use crate::app::files::{database_at, open_database};
use crate::database::{Database, Salvaged};
use crate::report::counted;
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
    /// List the games, by player, event, date, result or position
    Games(games::ListOptions),
    /// List the files that have been imported
    Imports(games::ImportsOptions),
    /// Take games or whole imports out again
    Remove(games::RemoveOptions),
    /// Copy all that can still be read of a damaged database into a new one
    Salvage {
        /// The new database's file
        new: PathBuf,
    },
}

#[derive(clap::Args)]
struct NoteOptions {
    /// Replaces the position's note; an empty one takes it away
    text: String,
    #[command(flatten)]
    position: PositionOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let is_damaged = matches!(options.command, Command::Salvage { .. });
    let database = &if is_damaged { database_at(&options.path) } else { open_database(&options.path)? };
    match &options.command {
        Command::Import(options) => transfer::import(database, options),
        Command::Export(options) => transfer::export(database, options),
        Command::Show(options) => show::run(database, options),
        Command::Note(options) => database.set_comment(&options.position.position()?, &options.text),
        Command::Grow(options) => grow::run(database, options),
        Command::Games(options) => games::list(database, options),
        Command::Imports(options) => games::list_imports(database, options),
        Command::Remove(options) => games::remove(database, options),
        Command::Salvage { new } => salvage(database, &database_at(new)),
    }
}

fn salvage(old: &Database, new: &Database) -> Result<()> {
    let Salvaged { games, studied, is_whole } = old.salvage(new)?;
    let (games, studied) = (counted(games, "game"), counted(studied, "studied position"));
    let outcome = if is_whole {
        "No game and no note is lost"
    } else {
        "Some may be lost, and some that you had changed or deleted may be back"
    };
    print_lines([format!(
        "Saved {games} and {studied} in {}, as one import. {outcome}",
        new.path().display()
    )])
}
