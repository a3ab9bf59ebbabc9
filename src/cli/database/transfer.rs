//! `pentad database import` and `export`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::filter::FilterOptions;
use super::position::PositionOptions;
use crate::app::files::folders::{self, Wanted};
use crate::app::files::{RecordOutput, check_output};
use crate::cli::options::record::RecordOptions;
use crate::cli::options::work::counter;
use crate::cli::output::{print_json, print_lines, tell, warn};
use crate::database::{Database, Filter, Imported, Importer};
use crate::records::{Format, NodeId, Note, Record, Style};
use crate::report::counted;

#[derive(clap::Args)]
pub(super) struct ImportOptions {
    /// Records in any format, results files, folders, or - for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Take the lines as analysis, and count no games, as is done for libraries
    #[arg(long)]
    study: bool,
    /// Let --rule and --game outrank what a record states. Otherwise they apply only to records that state none
    #[arg(long)]
    override_rule: bool,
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
    board: PositionOptions,
    #[command(flatten)]
    filter: FilterOptions,
}

/// A file that cannot be read is reported, and the others are still imported.
pub(super) fn import(database: &Database, options: &ImportOptions) -> Result<()> {
    let input = if options.override_rule { options.input } else { options.input.keeping_stated_rules() };
    let files = |argument| {
        folders::expand(std::slice::from_ref(argument), Wanted::Games, Some(database.path()), warn)
    };
    let inputs = options.files.iter().map(|it| Ok((it, files(it)?))).collect::<Result<Vec<_>>>()?;
    let (mut importer, bar) = (Importer::new(database, input.first_row), counter("games"));
    let (named, mut failures, mut assumed, mut others) = (input.game.variant()?, 0, 0, 0);
    for (argument, paths) in inputs {
        importer.begin(&name_of(argument));
        for path in paths {
            importer.begin_file();
            let mut can_store = true;
            let read = input.for_each_game(&path, |record, format| {
                bar.inc(1);
                assumed += u64::from(record.variant.is_none());
                others += u64::from(named.is_some() && record.variant != named);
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
    }
    let (Imported { games, known, studied }, left_out) = importer.finish()?;
    bar.finish_and_clear();
    left_out.inspect(|left_out| warn(left_out));
    if others > 0 {
        warn(&format!(
            "{others} of the records state another rule, which was kept; --override-rule replaces it"
        ));
    }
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

/// Without its folder, which is nobody's business if the database is shared.
fn name_of(argument: &Path) -> String {
    let whole = argument.canonicalize().ok().filter(|_| argument.file_name().is_none());
    whole.as_deref().unwrap_or(argument).file_name().unwrap_or_default().to_string_lossy().into()
}

pub(super) fn export(database: &Database, options: &ExportOptions) -> Result<()> {
    let path = &options.out;
    check_output(path, [database.path()])?;
    let format = Format::of_path(path).or((path.as_os_str() == "-").then_some(Format::Sgf));
    let format = format.with_context(|| format!("end {} in .sgf, .lib, .db or .pos", path.display()))?;
    let position = options.board.moves.is_some().then(|| options.board.position()).transpose()?;
    let filter = options.filter.with(&options.board)?;
    ensure!(
        !options.positions || !filter.has_details(),
        "studied positions have no players, event, date or result"
    );
    let style = Style { first_row: options.board.input.first_row, encoding: None };
    let mut out = RecordOutput::create(path, format, style, options.force)?;
    let has_studies = options.positions || format.is_library() && !filter.has_details();
    if has_studies {
        let studies = database.studies(position.as_ref())?;
        studies
            .iter()
            .filter(|record| filter.has_board_of(record))
            .try_for_each(|record| out.write(record))?;
    }
    if !options.positions {
        write_games(database, &filter, format, has_studies, &mut out)?;
    }
    if !has_studies
        && !filter.has_details()
        && let [_, _, studied @ (1..)] = database.census()?
    {
        tell(&format!("The database also has {studied} studied positions; --positions exports them"));
    }
    ensure!(out.games > 0, "the database has nothing of that kind to export");
    out.finish(warn)
}

/// A library has one empty board, which can take the remark of only one game. With `has_studies`, it has the games'
/// notes and variations already, as they have been edited since.
fn write_games(
    database: &Database,
    filter: &Filter,
    format: Format,
    has_studies: bool,
    out: &mut RecordOutput,
) -> Result<()> {
    if !format.is_library() {
        return database.for_each_game(filter, |_, game| out.write(&game));
    }
    let (mut remarks, mut remarked) = (0, None);
    database.for_each_game(filter, |_, mut game| {
        let remark = game.take_opening_comment();
        if !remark.is_empty() {
            let mut board = Record::new(game.variant, game.size, &[]);
            board.tree.annotate(NodeId::ROOT, Note::Comment(remark));
            (remarks, remarked) = (remarks + 1, Some(board));
        }
        if has_studies && game.is_annotated() {
            game.strip_annotations();
        }
        out.write(&game)
    })?;
    if remarks > 1 {
        warn(&format!(
            "{} has no room for the remarks of {}; SGF has",
            format.name(),
            counted(remarks, "game")
        ));
    }
    remarked.filter(|_| remarks == 1).map_or(Ok(()), |board| out.write(&board))
}
