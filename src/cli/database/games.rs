//! `pentad database games`, `imports` and `remove`.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde_json::json;

use super::filter::FilterOptions;
use super::position::PositionOptions;
use crate::app::description::Description;
use crate::cli::output::{print_json, print_lines, tell};
use crate::cli::usage::Usage;
use crate::database::{Database, Import, Removed};
use crate::records::Record;
use crate::report::counted;
use crate::rules::notation::FirstRow;

#[derive(clap::Args)]
pub(super) struct ListOptions {
    /// Print one line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: PositionOptions,
    #[command(flatten)]
    filter: FilterOptions,
}

#[derive(clap::Args)]
pub(super) struct ImportsOptions {
    /// Print one line of JSON for each import
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(after_help = "`games` with the same flags lists what would go.")]
pub(super) struct RemoveOptions {
    /// The games, by the numbers that `games` gives
    #[arg(value_name = "GAME")]
    numbers: Vec<u32>,
    /// All that only this import has brought, by the number or the name that `imports` gives (repeatable)
    #[arg(long, value_name = "IMPORT", conflicts_with = "numbers")]
    import: Vec<String>,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: PositionOptions,
    #[command(flatten)]
    filter: FilterOptions,
}

pub(super) fn list(database: &Database, options: &ListOptions) -> Result<()> {
    let (filter, first_row, mut count) =
        (options.filter.with(&options.board)?, options.board.input.first_row, 0);
    database.for_each_game(&filter, |number, game| {
        count += 1;
        if !options.json {
            return print_lines([line(number, &game, first_row)]);
        }
        let mut json = json!(Description::new(&game, first_row));
        (json["number"], json["event"], json["date"]) =
            (number.into(), game.event.clone().into(), game.date.clone().into());
        json["remark"] = remark(game).into();
        print_json(&json)
    })?;
    if count == 0 {
        let [games, ..] = database.census()?;
        tell(&format!(
            "None of its {} matches. A name matches by whole words, or with a * by their start",
            counted(games, "game")
        ));
    }
    Ok(())
}

fn remark(mut game: Record) -> String {
    [game.take_opening_comment(), game.remark].into_iter().filter(|text| !text.is_empty()).join("\n")
}

fn line(number: u32, game: &Record, first_row: FirstRow) -> String {
    let (moves, mut game) = (counted(game.points().len() as u64, "move"), game.clone());
    let comment = game.take_opening_comment();
    let occasion = [&game.event, &game.date].into_iter().filter(|text| !text.is_empty()).join(", ");
    let board = format!("{}, {moves}", game.setting());
    let parts = [game.players(), game.summary(first_row), occasion, board, comment.lines().join(" ")];
    format!("{number:>6}  {}", parts.iter().filter(|part| !part.is_empty()).join("; "))
}

pub(super) fn list_imports(database: &Database, options: &ImportsOptions) -> Result<()> {
    for (number, import) in database.imports()? {
        let (games, Import { name, time, studied, .. }) = (import.games().count() as u64, import);
        let time = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(time)).to_string();
        if options.json {
            print_json(&json!({
                "format": "pentad-past-import", "version": 1,
                "number": number, "name": name, "time": time, "games": games, "studied": studied,
            }))?;
        } else {
            let (games, studied) = (counted(games, "game"), counted(studied, "studied position"));
            print_lines([format!("{number:>6}  {time}  {name}: {games} and {studied}")])?;
        }
    }
    Ok(())
}

pub(super) fn remove(database: &Database, options: &RemoveOptions) -> Result<()> {
    let filter = options.filter.with(&options.board)?;
    let has_no_moves = options.board.moves.is_some() && options.board.position()?.stones().is_empty();
    ensure!(!has_no_moves, Usage("--moves names the empty board, which every game reaches".into()));
    let is_filtered = filter.has_details()
        || filter.reaching.is_some()
        || filter.variant.is_some()
        || filter.size.is_some();
    let is_named = !options.numbers.is_empty() || !options.import.is_empty();
    ensure!(
        is_filtered != is_named,
        Usage(
            "name the games by their numbers, by --import, or by flags such as --player, and in one way only"
                .into()
        )
    );
    let mut numbers = options.numbers.clone();
    if is_filtered {
        database.for_each_game(&filter, |number, _| {
            numbers.push(number);
            Ok(())
        })?;
        ensure!(!numbers.is_empty(), "no game matches");
    }
    // This also refuses a database that is not there, which a write would make.
    let imports = database.imports()?;
    let find = |wanted: &String| {
        let name = Path::new(wanted).file_name().unwrap_or_default().to_string_lossy();
        let named = imports.iter().filter(|(_, import)| import.name == name).map(|(&number, _)| number);
        match wanted.parse().map_or_else(|_| named.collect_vec(), |number| vec![number])[..] {
            [number] => Ok(number),
            [] => bail!("no import is named {name}; `imports` lists them"),
            ref several => {
                bail!("the imports {} are all named {name}; give their numbers", several.iter().join(", "))
            }
        }
    };
    let imports: Vec<u32> = options.import.iter().map(find).try_collect()?;
    let removed =
        if imports.is_empty() { database.remove_games(&numbers) } else { database.remove_imports(&imports) };
    let Removed { games, annotated, shared, studied } = removed?;
    if annotated > 0 {
        tell(&format!(
            "The notes of {} stay as studied positions; --import takes out those too",
            counted(annotated, "game")
        ));
    }
    if shared > 0 {
        tell(&format!("Another import also has {} of it, which stayed", counted(shared, "game")));
    }
    if options.json {
        return print_json(
            &json!({ "format": "pentad-removal", "version": 1, "games": games, "studied": studied }),
        );
    }
    print_lines([format!("Removed {} and {}", counted(games, "game"), counted(studied, "studied position"))])
}
