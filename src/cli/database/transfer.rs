//! `pentad database import` and `export`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::position::PositionOptions;
use crate::app::files::folders::{self, Wanted};
use crate::app::files::{RecordOutput, check_output};
use crate::cli::options::record::RecordOptions;
use crate::cli::options::work::counter;
use crate::cli::output::{print_json, print_lines, tell, warn};
use crate::database::{Database, Imported, Importer};
use crate::records::{Format, Record, Style};

#[derive(clap::Args)]
pub(super) struct ImportOptions {
    /// Records in any format, results files, folders, or - for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Take the lines as analysis, and count no games, as is done for libraries
    #[arg(long)]
    study: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: RecordOptions,
}

#[derive(clap::Args)]
pub(super) struct ExportOptions {
    /// A .sgf, .lib, .db or .pos file, or - for SGF on stdout
    out: PathBuf,
    /// Write the studied positions as a tree, and no games. A .lib or .db file gets both
    #[arg(long)]
    positions: bool,
    /// Replace the file if it exists
    #[arg(long, short)]
    force: bool,
    #[command(flatten)]
    filter: PositionOptions,
}

/// A file that cannot be read is reported, and the others are still imported.
pub(super) fn import(database: &Database, options: &ImportOptions) -> Result<()> {
    let inputs = folders::expand(&options.files, Wanted::Games, Some(database.path()), warn)?;
    let (mut importer, bar) = (Importer::new(database), counter("games"));
    let (mut failures, mut assumed) = (0, 0);
    for path in &inputs {
        importer.begin_file();
        let mut can_store = true;
        let read = options.input.for_each_game(path, |record, format| {
            bar.inc(1);
            assumed += u64::from(record.variant.is_none());
            let is_played = !options.study && !format.is_some_and(Format::is_library);
            importer.add(record, is_played).inspect_err(|_| can_store = false)
        });
        match read {
            Err(why) if can_store => {
                failures += 1;
                bar.suspend(|| tell(&format!("error: {why:#}{}", crate::cli::advice::advice(&why))));
            }
            stored => stored?,
        }
    }
    let Imported { games, known, studied } = importer.finish()?;
    bar.finish_and_clear();
    if assumed > 0 {
        warn(&format!(
            "freestyle was assumed for {assumed} of the records, which name no rule; --rule names another"
        ));
    }
    if options.json {
        print_json(
            &json!({ "format": "pentad-import", "version": 1, "games": games, "known": known, "studied": studied }),
        )?;
    } else {
        print_lines([format!(
            "Added {games} games and {studied} studied positions; {known} games were there already"
        )])?;
    }
    ensure!(failures == 0, "{failures} of the files could not be read to their end");
    Ok(())
}

pub(super) fn export(database: &Database, options: &ExportOptions) -> Result<()> {
    let (path, input) = (&options.out, &options.filter.input);
    check_output(path, [database.path()])?;
    let format = Format::of_path(path).or((path.as_os_str() == "-").then_some(Format::Sgf));
    let format = format.with_context(|| format!("end {} in .sgf, .lib, .db or .pos", path.display()))?;
    let position = options.filter.moves.is_some().then(|| options.filter.position()).transpose()?;
    let (variant, size) = (input.game.variant()?, input.game.size);
    let style = Style { first_row: input.first_row, encoding: None };
    let mut out = RecordOutput::create(path, format, style, options.force)?;
    let mut write = |record: Record| {
        let is_wanted = variant.is_none_or(|it| it == record.assumed_variant())
            && size.is_none_or(|it| it == record.size);
        if is_wanted { out.write(&record) } else { Ok(()) }
    };
    if !options.positions {
        database.for_each_game(position.as_ref(), &mut write)?;
    }
    if options.positions || format.is_library() {
        database.studies(position.as_ref())?.into_iter().try_for_each(write)?;
    } else if let [_, _, studied @ (1..)] = database.census()? {
        tell(&format!("The database also has {studied} studied positions; --positions exports them"));
    }
    ensure!(out.games > 0, "the database has nothing of that kind to export");
    out.finish(warn)
}
