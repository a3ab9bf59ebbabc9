//! `pentad database show`: one position, and the moves from it.

use anyhow::Result;
use itertools::Itertools;

use super::position::PositionOptions;
use crate::app::explorer;
use crate::cli::output::{print_json, print_lines};
use crate::database::{Continuation, Database, Entry, Findings, Tally};
use crate::records::Record;
use crate::report::diagram;
use crate::rules::notation::{Notation, side_name};
use crate::rules::{Position, Setting, Side};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Print the position as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionOptions,
}

pub(super) fn run(database: &Database, options: &Options) -> Result<()> {
    let position = options.position.position()?;
    let found = database.explore(&position)?;
    let notation = Notation::new(Setting::of(&position), options.position.input.first_row);
    if options.json {
        return print_json(&explorer::json(&found, &position, notation));
    }
    let record = options.position.input.game_of(options.position.moves.as_deref().unwrap_or_default())?;
    let mut lines = diagram::draw(&record, false, notation.first_row);
    lines.extend([String::new(), format!("{}: {}", notation.setting, results(&found.tally, notation))]);
    if found.tally.games() == 0 && found.entry.is_none() {
        let [games, _, studied] = database.census()?;
        lines.push(format!(
            "It has {games} games and {studied} studied positions in all; --rule and --size choose the board"
        ));
    }
    lines.extend(found.entry.iter().flat_map(|entry| describe(entry, notation)));
    lines.extend(table(&found, &position, notation));
    let game = |(number, record): &(u32, Record)| {
        format!("Game {number}: {}; {}", record.players(), record.summary(notation.first_row))
    };
    lines.extend((!found.games.is_empty()).then(String::new).into_iter().chain(found.games.iter().map(game)));
    print_lines(lines)
}

fn results(tally: &Tally, notation: Notation) -> String {
    let [black, white] = Side::BOTH.map(|side| side_name(notation.setting.variant(), side));
    match (tally.games(), tally.results) {
        (0, _) => "no games".into(),
        (games, [blacks, whites, draws, _]) => {
            format!("{games} games; {black} won {blacks}, {white} {whites}, and {draws} were drawn")
        }
    }
}

/// The stored analysis and notes, in lines.
pub(in crate::cli) fn describe(entry: &Entry, notation: Notation) -> Vec<String> {
    let searched = entry.evaluation().and_then(|evaluation| Some((evaluation.score()?, evaluation.depth)));
    let analysis = searched
        .map(|(score, depth)| format!("Stored: {score} at depth {depth} {}", notation.line(&entry.line)))
        .map(|line| line.trim_end().into());
    let backed_up = entry.backed_up.map(|score| format!("The opening tree gives {score}"));
    let notes = entry.comment().trim().lines().map(|line| format!("Note: {line}"));
    analysis.into_iter().chain(backed_up).chain(notes).collect()
}

fn table(found: &Findings, position: &Position, notation: Notation) -> Vec<String> {
    let row = |each: &Continuation| {
        let share =
            each.tally.share(position.turn()).map_or(String::new(), |share| format!("{:.0}%", 100.0 * share));
        let score = each.score().map_or(String::new(), |score| score.to_string());
        let labels =
            found.entry.iter().flat_map(Entry::labels).filter(|label| each.points.contains(&label.0));
        let comment = each.entry.as_ref().and_then(|entry| entry.comment().trim().lines().next());
        let notes = labels.map(|label| label.1).chain(comment).join(": ");
        let (name, games) = (notation.name(each.points[0]), each.tally.games());
        format!("{name:<4} {games:>8} {share:>7} {score:>7}  {notes}")
    };
    let heading = [String::new(), "move    games  points   score  note".into()];
    heading.into_iter().filter(|_| !found.moves.is_empty()).chain(found.moves.iter().map(row)).collect()
}
